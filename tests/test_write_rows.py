"""A row per event: xlsx, CSV and Parquet."""

import json
import re
import sys
from dataclasses import replace
from datetime import date, datetime

import pytest
from results import ALL, FAILED, QUIET, SCHEMA, csv_records, filing, found, news, records, saying

from yaosu.document import Failure
from yaosu.errors import UsageError
from yaosu.events import Event, Result
from yaosu.schema import parse_schema
from yaosu.write import workbook
from yaosu.write.columns import Layout
from yaosu.write.flat import event_rows


def rows(result, schema):
    return event_rows(result, Layout(schema), mixed=False)


def test_a_row_is_typed_and_quotes_its_sentence_and_table_row():
    (row,) = rows(filing(), SCHEMA)
    assert (row["质押金额"], row["质押金额_unit"], row["是否补充质押"]) == (33540000, "股", False)
    assert (row["质押开始日期"], row["date"]) == (date(2018, 5, 21), date(2018, 5, 23))
    assert (row["质押结束日期"], row["用途"], row["page"]) == (None, None, 2)
    assert row["notes"] == "质押结束日期: 至解除为止 (open ended)"
    assert row["evidence"].splitlines() == [
        "股东已将股份质押给青禾银行。",
        "远山集团 | 3,354 | 2018 年 5 月<br>21 日 | 至解除为止 | 否",
    ]


def test_a_row_keeps_ranges_bounds_and_further_fillers():
    (row,) = rows(news(), SCHEMA)
    assert (row["中标方"], row["meta.栏目"]) == ("𠮷川建设；白石工程", "要闻")
    assert (row["中标金额"], row["中标金额_unit"]) == (3e8, "港元")
    assert row["notes"] == "中标金额: ≈ 300,000,000 – 500,000,000 港元；2,000,000 元"


def test_evidence_in_text_without_punctuation_is_marked_as_an_excerpt():
    text = "一" * 5000 + "大桥" + "二" * 5000
    event = Event("中标", (found(text, "项目名称", "大桥"),))
    (row,) = rows(Result("1", None, "m", text, events=(event,)), SCHEMA)
    assert row["evidence"] == f"…{'一' * 300}大桥{'二' * 300}…"


def test_roles_that_clash_get_columns_of_their_own(output):
    types = {"a": {"roles": {"id": {}, "x": {"kind": "date"}}}, "b": {"roles": {"x": {}}}}
    event = Event("a", (found("甲", "id", "甲", "甲"),))
    result = Result("1", None, "m", "甲", events=(event,))
    (row,) = output("parquet", [result], parse_schema({"types": types})).to_pylist()
    assert (row["id"], row["a.id"], row["a.x"], row["b.x"]) == ("1", "甲", None, None)


def test_a_workbook_has_a_sheet_per_type_with_typed_cells(output):
    book = output("xlsx")
    assert book.sheetnames == ["中标", "股权质押", "documents", "failures"]
    assert book.active.title == "中标"
    (row,) = records(book["股权质押"])
    assert (row["stock_code"], row["质押金额"], row["是否补充质押"]) == ("000001", 33540000, False)
    assert (row["质押开始日期"], row["质押结束日期"]) == (datetime(2018, 5, 21), "至解除为止")
    assert [(d["id"], d["events"], d["meta.栏目"]) for d in records(book["documents"])] == [
        ("7", 1, "要闻"),
        ("a.pdf", 1, None),
        ("b.txt", 0, None),
    ]
    assert records(book["failures"]) == [FAILED.to_dict()]
    assert all(sheet.auto_filter.ref == sheet.dimensions for sheet in book)


def test_columns_do_not_depend_on_what_was_found(output):
    bare = replace(filing(), events=(Event("股权质押", ()),))
    headers = [next(output("xlsx", [result])["股权质押"].values) for result in (bare, filing())]
    assert headers[0] == headers[1]
    assert output("csv", []).splitlines()[0] == output("csv", [filing()]).splitlines()[0]


def test_columns_that_only_a_later_document_has_go_into_meta(output):
    first, second = csv_records(output("csv", [news(), saying("桥", 栏目="快讯")]))
    assert (first["meta.栏目"], second["meta.栏目"]) == ("要闻", "快讯")
    assert json.loads(second["meta"]) == {"own": "桥"}


def test_a_full_sheet_continues_on_another(output, monkeypatch):
    monkeypatch.setattr(workbook, "_MOST_ROWS", 3)
    book = output("xlsx", [saying(str(n)) for n in range(5)])
    assert book.sheetnames[:3] == ["中标", "中标 (2)", "中标 (3)"]
    assert [row["id"] for sheet in book.worksheets[:3] for row in records(sheet)] == list("01234")


def test_what_excel_cannot_hold_is_not_lost(output):
    long = "𠮷" * 17000 + "完"
    meta = {"long": long, "big": 10**17 + 1, "old": date(1890, 1, 1), "bell": "a\x07b"}
    book = output("xlsx", [replace(QUIET, meta=meta)])
    (row,) = records(book["documents"])
    assert row["meta.long"].startswith("[whole in sheet 'long texts', number 1] 𠮷")
    assert "".join(piece["text"] for piece in records(book["long texts"])) == long
    assert (row["meta.big"], row["meta.old"]) == ("100000000000000001", "1890-01-01")
    assert row["meta.bell"] == "a_x0007_b"  # The file's own escape, which Excel undoes.


def test_any_type_name_gets_a_sheet(output):
    names = ["死亡/失联", "死亡:失联", "长" * 40, "长" * 41, "Documents", "History", "'x'"]
    schema = parse_schema({"types": {name: {"roles": {}} for name in names}})
    book = output("xlsx", [replace(QUIET, events=tuple(Event(n, ()) for n in names))], schema)
    assert [records(sheet)[0]["type"] for sheet in book.worksheets[:-2]] == names


def test_csv_keeps_codes_numbers_and_failures(output):
    own = saying("桥", loss=-5.5, typed="-3", code="0012", stock_code="600000")
    mine, failed, _, pledge = csv_records(output("csv", [own, *ALL]))
    assert (mine["meta.loss"], mine["meta.typed"]) == ("-5.5", "-3")
    assert (mine["meta.code"], mine["stock_code"]) == ('="0012"', '="600000"')
    assert (failed["id"], failed["error"]) == ("c.pdf", FAILED.error)
    assert (pledge["stock_code"], pledge["质押金额"]) == ('="000001"', "33540000")
    assert (pledge["质押开始日期"], pledge["质押结束日期"]) == ("2018-05-21", "至解除为止")


def test_parquet_columns_are_typed(output):
    table = output("parquet", [*ALL, saying("桥", date="上周", 栏目=3)])
    failed, bid, pledge, odd = table.to_pylist()
    assert (failed["error"], bid["中标金额"]) == (FAILED.error, 3e8)
    assert (pledge["stock_code"], pledge["质押开始日期"]) == ("000001", date(2018, 5, 21))
    assert (odd["date"], odd["meta.栏目"], json.loads(odd["meta"])["date"]) == (None, "3", "上周")


def test_parquet_without_its_extra_names_the_install_command(output, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(UsageError, match=re.escape('pip install ".[parquet]"')):
        output("parquet")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "words", ["=1+2", "{=1+2}", "+1+2", "-1+2", "@SUM(A1)", "http://a.example"]
)
def test_a_formula_stays_text(output, words):
    results = [saying(words), Failure(words, words, words)]
    book = output("xlsx", results)
    cells = [cell for sheet in book for row in sheet for cell in row if cell.value == words]
    assert len(cells) == 13
    assert all(cell.data_type == "s" and not cell.hyperlink for cell in cells)
    guarded = {v for row in csv_records(output("csv", results)) for v in row.values() if words in v}
    assert guarded == {f"'{words}" if words[0] in "=+-@" else words}
    assert output("parquet", results)["项目名称"][0].as_py() == words
    assert words in output("table", results)
