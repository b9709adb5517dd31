"""Sheets with a row for each event."""

import csv
from datetime import date

import pytest
from openpyxl import Workbook

from yaosu.errors import InputError
from yaosu.labels.cells import fillers
from yaosu.labels.infer import schema_for
from yaosu.labels.load import load_examples
from yaosu.prepare.clean import clean
from yaosu.schema import builtin_schema

SCHEMA = builtin_schema()
TEXT = "2024年3月5日，远山集团派发1,200.50元，占12.35%；青禾科技、林远派发80元。"
HEADER = ["正文", "事件类型", "触发词", "公司", "日期", "金额", "比例", "备注"]


@pytest.fixture(params=["xlsx", "utf-8-sig", "utf-16", "gb18030"])
def load(request, tmp_path):
    def load(*rows):
        if request.param == "xlsx":
            path, book = tmp_path / "a.xlsx", Workbook()
            for row in rows:
                book.active.append(row)
            book.save(path)
        else:
            path = tmp_path / "a.CSV"
            with path.open("w", encoding=request.param, newline="") as out:
                csv.writer(out, delimiter="\t" if "16" in request.param else ",").writerows(rows)
        return load_examples(path, SCHEMA)

    return load


def texts(example):
    return [[label.text for label in record.labels] for record in example.records]


def test_rows_become_events_in_the_texts_own_spelling(load):
    paid, quiet = examples = load(
        ["分红标注"],
        [],
        HEADER,
        [TEXT, "分红", "派发", "远山集团", date(2024, 3, 5), 1200.5, 0.1235, "已核对"],
        ["今日无事", "分红"],
        [TEXT, "分红", "派发", "青禾科技；林远", None, "80元"],
    )
    assert texts(paid) == [
        ["派发", "远山集团", "2024年3月5日", "1,200.50", "12.35%"],
        ["派发", "青禾科技", "林远", "80元"],
    ]
    assert (quiet.records, quiet.labelled) == ((), {"分红": {"公司", "日期", "金额", "比例"}})
    assert (paid.format, paid.document.id, quiet.document.id) == ("sheet", "1", "2")
    assert schema_for(examples, SCHEMA)["分红"].role("日期").kind == "date"


def test_merged_cells_repeated_columns_and_half_width_role_names(load):
    (example,) = load(
        ["Text", "Type", "Trigger", "原告(个人)", "原告(个人)", "#来源"],
        ["林远、吴岚起诉，何川上诉", "起诉", "起诉", "林远", "吴岚", "晚报"],
        [None, None, "上诉", "何川"],
    )
    assert texts(example) == [["起诉", "林远", "吴岚"], ["上诉", "何川"]]
    assert example.labelled == {"起诉": {"原告（个人）"}}


def test_every_fault_is_reported_with_its_row(load):
    with pytest.raises(InputError) as caught:
        load(
            HEADER,
            [],
            [TEXT, "分红", "派发", "近水集团", date(2024, 3, 6)],
            [TEXT, "投资", "派发", "远山集团"],
            [TEXT, None, "派发"],
            [TEXT, "分红", None, "林远"],
            [TEXT, "停产", None, "林远"],
            [TEXT, "停产", None, "远山集团"],
        )
    causes = [
        " 3: 公司 '近水集团' is not in the text",
        " 3: 日期 '2024-03-06' is not in the text",
        " 4: 投资 has no role '公司'",
        " 5: the row has no type",
        " 6: each 分红 event needs one trigger",
        " 8: 停产 has several events in this text and no trigger",
    ]
    for fault, cause in zip(str(caught.value).split("\n"), causes, strict=True):
        assert cause in fault


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        (["句子", "type"], "no column is named text"),
        (["text", "id"], "no column is named type"),
        (["text", "annotation_id"], "export as JSON"),
    ],
)
def test_a_wrong_header_is_named(load, header, cause):
    with pytest.raises(InputError, match=cause):
        load(header, [TEXT, "远山集团"])


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [("a.xls", b"\xd0\xcf\x11\xe0", "save it as .xlsx"), ("a.xlsx", b"PK\3\4", "damaged")],
)
def test_an_unreadable_workbook_is_named(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        load_examples(tmp_path / name, SCHEMA)


@pytest.mark.parametrize(
    ("cell", "text", "found"),
    [
        (0.12350000000000001, "增长１２．３５％", "１２．３５％"),
        ("35.00%", "增长35%", "35%"),
        (-0.08, "由8%变为-8%", "-8%"),
        (0.2, "增长10%-20%", "20%"),
        ("35", "增长35%", "35"),
        ("0.35", "增长35%至0.35元", "0.35"),
        (1, "代码000001", "000001"),
        ("1.2E+11", "共120,000,000,000元", "120,000,000,000"),
        ("2024/3/1", "2024/3/15和2024年3月1日", "2024年3月1日"),
        ("2024-03-01", "2024年3月投产", "2024年3月"),
        ("2031-03-05", "于3月5日投产", "3月5日"),
        ("远山 集团", "遠山集團投产", "遠山集團"),
        ("甲、乙", "由甲、乙承担", "甲、乙"),
    ],
)
def test_a_retyped_cell_is_found(cell, text, found):
    assert fillers(cell, clean(text)) == [found]


@pytest.mark.parametrize(
    ("cell", "text", "cause"),
    [
        (35, "共350元", "not in the text"),
        ("5万元", "共2.5万元", "not in the text"),
        ("1.23E+11", "共123,456,789,012元", "not in the text"),
        ("2024-03-05", "2023年3月5日", "not in the text"),
        ("甲；丙", "甲和乙", "'丙' is not in the text"),
        ("；", "甲和乙", "not in the text"),
        (0.35, "增长35%至0.35元", "could be 35% or 0.35"),
    ],
)
def test_a_cell_is_never_guessed(cell, text, cause):
    with pytest.raises(ValueError, match=cause):
        fillers(cell, clean(text))
