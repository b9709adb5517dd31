import datetime
import io
import json

import pandas
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import read_bytes, read_here, read_one, xlsx

from yaosu.read import Columns, split_stream

NEWS = "远山股份公告，控股股东将其持有的500万股质押给青江银行。"


def read(data, name, **columns):
    return list(
        read_bytes(data.encode() if isinstance(data, str) else data, name, Columns(**columns))
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030", "big5"])
def test_text_is_unchanged_in_any_encoding(encoding):
    words = "遠山股份公告，控股股東將其持有的股份質押給青江銀行。\r\n  第二行\n"
    assert read_one(words.encode(encoding), "a.TXT").text == words


def test_json_lines_go_on_after_a_bad_line():
    data = '{"id": 7, "content": "甲", "标题": "题", "code": "000001"}\n\n'
    data += '{"text": \n[1]\n{"text": 5}\n{"正文": "乙"}'
    first, *bad, last = read(data, "a.jsonl")
    assert (first.id, first.text, first.meta) == ("7", "甲", {"title": "题", "code": "000001"})
    assert [failure.error.split(":")[0] for failure in bad] == ["line 3", "line 4", "line 5"]
    assert (last.id, last.text) == ("5", "乙")


def test_a_line_of_bad_bytes_costs_only_itself():
    good = json.dumps({"text": NEWS}, ensure_ascii=False).encode() + b"\n"
    items = read(good + b'{"text": "\xff\x81"}\n' + good, "a.jsonl")
    assert [getattr(item, "text", None) for item in items] == [NEWS, None, NEWS]


def test_what_json_allows_can_be_written_again():
    (document,) = read(r'{"text": "a\ud800b", "\udc00": [NaN, "\ud800"]}', "\udcff.jsonl")
    assert document.text == "a\ufffdb"
    assert json.dumps(
        [document.source, document.meta], ensure_ascii=False, allow_nan=False
    ).encode()


@pytest.mark.parametrize(
    "data", ['[{"text": "甲"},\n{"text": "乙"}]', '{"text": "甲"}\n{"text": "乙"}']
)
def test_a_json_file_is_an_array_or_lines(data):
    assert [document.text for document in read(data, "a.json")] == ["甲", "乙"]


@pytest.mark.parametrize("separator", [",", "\t", ";", ", "])
@pytest.mark.parametrize("above", ["", "五月新闻\r\n\r\n"])
def test_csv_as_people_save_it(separator, above):
    rows = [
        ["日期", "代码", " Text "],
        ["2018/5/1", "000001", f'"{NEWS}\r\n""甲"",乙"'],
        ["", "", ""],
    ]
    data = above + "".join(separator.join(row) + "\r\n" for row in rows)
    (document,) = read(data.encode("gb18030"), "a.csv")
    assert (document.id, document.text) == ("1", f'{NEWS}\r\n"甲",乙')
    assert document.meta == {"date": "2018/5/1", "代码": "000001"}


def test_one_column_needs_no_quotes_and_a_cell_may_be_long():
    assert [d.text for d in read("text\n3,000股\n" + "股" * 200_000, "a.csv")] == [
        "3,000股",
        "股" * 200_000,
    ]


def test_csv_rows_that_cannot_be_trusted():
    extra, good, unclosed = read('id,text\n1,3,000股\n2,甲\n3,"乙\n4,丙\n', "a.csv")
    assert "line 2: 3 cells under 2 columns" in extra.error
    assert good.text == "甲"
    assert "line 4: a quotation mark" in unclosed.error


def test_columns_named_by_the_user():
    data = "编号,摘要,头条,刊出\nA1,甲,题,2018-05-01\n"
    (document,) = read(data, "a.csv", text="摘要", id="编号", title="头条", date="刊出")
    assert (document.id, document.text) == ("A1", "甲")
    assert document.meta == {"title": "题", "date": "2018-05-01"}
    assert "编号, 摘要, 头条, 刊出" in read(data, "a.csv")[0].error
    assert "no column named '号'" in read(data, "a.csv", text="摘要", id="号")[0].error


def test_xlsx_cells_and_sheets():
    first = [
        ["五月新闻"],
        [],
        ["id", "日期", "股票代码", "正文"],
        [7, datetime.date(2018, 5, 1), 1, NEWS],
    ]
    one, two, notes = read(xlsx(甲=first, 空=[], 乙=[["text"], ["乙"]], 说明=[["来源"]]), "a.xlsx")
    assert (one.id, one.text, one.meta) == ("7", NEWS, {"date": "2018-05-01", "股票代码": "000001"})
    assert (two.id, two.text) == ("2", "乙")
    assert notes.error.startswith("sheet 说明: no column")


def test_a_feed_is_answered_before_its_next_line():
    stream = io.BytesIO(first := b'{"text": "a"}\n' + b'{"text": "b"}\n')
    documents = split_stream(stream)
    assert (next(documents).text, stream.tell()) == ("a", len(first) // 2)
    assert next(documents).text == "b"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_stream_is_json_lines_or_one_text(encoding):
    for data, expected in [
        (f'{{"text": "{NEWS}"}}\n' * 2, [NEWS] * 2),
        (f"\n{NEWS}\n乙", [f"\n{NEWS}\n乙"]),
    ]:
        assert [
            d.text for d in read_here(split_stream(io.BytesIO(data.encode(encoding))))
        ] == expected


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(st.text("质押,;|\"'\n\t 𠮷\\{a\u2028", max_size=12).map("远山{}股".format), min_size=1)
)
def test_any_text_comes_back_from_any_file_of_rows(texts):
    frame = pandas.DataFrame({"n": range(len(texts)), "text": texts})
    files = {
        "a.csv": frame.to_csv(index=False).encode("utf-8-sig"),
        "a.tsv": frame.to_csv(index=False, sep="\t").encode("utf-16"),
        "a.jsonl": frame.to_json(orient="records", lines=True, force_ascii=False).encode(),
        "a.xlsx": xlsx(rows=[["text"], *([text] for text in texts)]),
        "a.parquet": frame.to_parquet(),
    }
    for name, data in files.items():
        assert [document.text for document in read_bytes(data, name)] == texts
