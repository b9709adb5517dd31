"""Every output format, read back as its users would read it."""

import csv
import errno
import io
import json
import os
import re
import subprocess
import sys
import threading
from dataclasses import replace
from datetime import date, datetime
from html.parser import HTMLParser
from pathlib import Path

import openpyxl
import pyarrow.parquet
import pytest

from yaosu.document import Cell, Failure, Table
from yaosu.errors import UsageError, YaosuError
from yaosu.events import Argument, Event, Result, Trigger
from yaosu.schema import builtin_schema, parse_schema
from yaosu.write import FORMATS, contest_line, format_for, rows, workbook, write
from yaosu.write.html import render

SCHEMA = builtin_schema()
posix = pytest.mark.skipif(os.name != "posix", reason="needs devices, pipes and file modes")


def found(text, role, words, value=None, **more):
    start = text.index(words)
    return Argument(role, words, start, start + len(words), value=value, **more)


def filing():
    grid = [
        ["股东", "股数（万股）", "开始日", "到期日", "补充质押"],
        ["远山集团", "3,354", "2018 年 5 月<br>21 日", "至解除为止", "否"],
    ]
    text = "本公司今日接到通知。股东已将股份质押给青禾银行。特此公告。\n"
    start, cells = len(text), []
    for row, line in enumerate(grid):
        for column, words in enumerate(line):
            cells.append(Cell(len(text), len(text) + len(words), row, column))
            text += words + ("\t" if column < len(line) - 1 else "\n")
    arguments = (
        found(text, "接收方", "青禾银行", "青禾银行股份有限公司", page=1),
        found(text, "质押方", "远山集团", "远山控股集团有限公司", page=2),
        found(text, "质押金额", "3,354", 33540000, unit="股", page=2),
        found(text, "质押开始日期", grid[1][2], "2018-05-21", page=2),
        found(text, "质押结束日期", "至解除为止", qualifier="open_ended", page=2),
        found(text, "是否补充质押", "否", False, page=2),
    )
    meta = {"stock_code": "000001", "title": "质押公告", "date": "2018-05-23", "ocr": False}
    table = Table(start, len(text) - 1, tuple(cells))
    return Result("a.pdf", "in/a.pdf", "m", text, meta, (table,), (Event("股权质押", arguments),))


def news():
    text = "𠮷川建设与白石工程拟中标𠮷川大桥项目，金额约3至5亿港元，另有200万元。"
    arguments = (
        found(text, "中标方", "𠮷川建设", "𠮷川建设"),
        found(text, "中标方", "白石工程", "白石工程"),
        found(text, "项目名称", "𠮷川大桥项目", "𠮷川大桥项目"),
        found(text, "中标金额", "3至5亿港元", 3e8, value_max=5e8, unit="港元", qualifier="about"),
        found(text, "中标金额", "200万元", 2000000, unit="元"),
    )
    event = Event("中标", arguments, Trigger("中标", 10, 12), "planned", 0.8)
    return Result("7", "news.csv", "m", text, {"栏目": "要闻"}, events=(event,))


def saying(words, **meta):
    """A result with `words` in every place that a user controls."""
    event = Event("中标", (found(words, "项目名称", words, words),))
    return Result(words, words, "m", words, {"title": words, "own": words, **meta}, events=(event,))


QUIET = Result("b.txt", "in/b.txt", "m", "今日无事。")
FAILED = Failure("c.pdf", "in/c.pdf", "not a PDF: the file is empty")
ALL = [FAILED, news(), filing(), QUIET]


@pytest.fixture
def output(tmp_path):
    def run(format, results=ALL, schema=SCHEMA):
        path = tmp_path / f"out.{format}"
        write(iter(results), format, schema, path)
        if format == "xlsx":
            return openpyxl.load_workbook(path)
        if format == "parquet":
            return pyarrow.parquet.read_table(path)
        return path.read_bytes().decode()

    return run


def records(sheet):
    header, *body = sheet.values
    return [dict(zip(header, row, strict=True)) for row in body]


def csv_records(text):
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:], newline="")))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.marks, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data
        if self.tags and self.tags[-1][0] == "mark":
            self.marks.append((data, set(self.tags[-1][1]["title"].split("\n"))))

    def handle_endtag(self, tag):
        self.tags.append((f"/{tag}", {}))

    def values(self, name):
        return [attributes[name] for _, attributes in self.tags if name in attributes]


# Choosing a format and a place


def test_the_extension_picks_the_format_in_any_case():
    assert format_for(Path("a.b.XLSX")) == "xlsx"
    assert format_for(Path("a.Htm")) == "html"
    with pytest.raises(UsageError, match=r"a\.xls\b.*\.xlsx.*ccks"):
        format_for(Path("a.xls"))
    with pytest.raises(UsageError, match="Choose from jsonl"):
        write([], "xml", SCHEMA, None)


@pytest.mark.parametrize("format", FORMATS)
def test_no_results_and_lone_surrogates_are_written(output, format):
    output(format, [])
    output(format, [saying("甲\udc80", **{"列\udc80": ["\udc80"]})])


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("error", [KeyboardInterrupt, FileNotFoundError])
def test_a_failed_run_keeps_the_old_file_and_its_own_error(tmp_path, format, error):
    def results():
        yield filing()
        raise error

    (path := tmp_path / "out").write_text("old")
    with pytest.raises(error):
        write(results(), format, SCHEMA, path)
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("name", ["missing/out.csv", "."])
def test_an_unwritable_place_is_found_before_any_work(tmp_path, name):
    results = iter(ALL)
    with pytest.raises(UsageError, match="cannot write"):
        write(results, "csv", SCHEMA, tmp_path / name)
    assert next(results) is FAILED


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("format", FORMATS)
def test_a_full_disk_is_a_clear_error(format):
    with pytest.raises(YaosuError, match="Free some space"):
        write(ALL, format, SCHEMA, Path("/dev/full"))


def test_a_full_temporary_folder_is_a_clear_error(output, monkeypatch):
    def full(self):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("xlsxwriter.Workbook._store_workbook", full)
    with pytest.raises(YaosuError, match="No space left"):
        output("xlsx")


@posix
def test_replacing_a_file_keeps_its_mode_and_links_to_it(tmp_path):
    (real := tmp_path / "real").touch(0o600)
    (link := tmp_path / "link").symlink_to(real)
    write([QUIET], "jsonl", SCHEMA, link)
    assert link.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o600
    assert json.loads(real.read_bytes())["id"] == "b.txt"


@posix
@pytest.mark.parametrize(("format", "magic"), [("xlsx", b"PK"), ("parquet", b"PAR1")])
def test_pipes_and_devices_are_written_in_place(tmp_path, format, magic):
    os.mkfifo(pipe := tmp_path / "pipe")
    got = []
    reader = threading.Thread(target=lambda: got.append(pipe.read_bytes()), daemon=True)
    reader.start()
    write(ALL, format, SCHEMA, pipe)
    reader.join()
    assert got[0].startswith(magic)
    assert pipe.is_fifo()
    write(ALL, format, SCHEMA, Path(os.devnull))


@posix
def test_standard_output_is_utf8_in_any_locale_and_loads_no_other_format(tmp_path):
    script = """
import pathlib, sys
from yaosu.document import Failure
from yaosu.schema import builtin_schema
from yaosu.write import write
for path in None, pathlib.Path("/dev/stdout"):
    write([Failure("\\u7532", None, "x")], "jsonl", builtin_schema(), path)
assert not {"rich", "pyarrow", "xlsxwriter"} & set(sys.modules)
"""
    (log := tmp_path / "log").write_text("old\n")
    with log.open("ab") as out:
        env = os.environ | {"PYTHONIOENCODING": "ascii"}
        subprocess.run([sys.executable, "-c", script], stdout=out, env=env, check=True)
    assert log.read_text("utf-8") == "old\n" + '{"id": "甲", "source": null, "error": "x"}\n' * 2


class Terminal(io.BytesIO):
    def isatty(self):
        return True


@pytest.mark.parametrize("format", ["xlsx", "parquet"])
def test_binary_formats_refuse_a_terminal(monkeypatch, format):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(Terminal()))
    with pytest.raises(UsageError, match=f"-o events.{format}"):
        write(ALL, format, SCHEMA, None)


@pytest.mark.parametrize("format", ["jsonl", "table", "fewfc", "ccks", "csv", "html"])
def test_a_document_is_out_before_the_next_is_read(monkeypatch, format):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BufferedWriter(raw := io.BytesIO())))

    def results():
        yield filing()
        assert b"a.pdf" in raw.getvalue()

    write(results(), format, SCHEMA, None)


# Lines


def test_json_lines_read_back_as_the_results(output):
    failed, *lines = map(json.loads, output("jsonl").splitlines())
    assert failed == FAILED.to_dict()
    assert [Result.from_dict(line) for line in lines] == ALL[1:]


def test_a_json_line_is_one_strict_line_whatever_it_holds(output):
    result = saying("甲\u2028\x85\udc80\r\n乙", rate=float("nan"), day=date(2018, 1, 2))
    (line,) = map(json.loads, output("jsonl", [result]).splitlines())
    assert line["text"] == result.text
    assert (line["meta"]["rate"], line["meta"]["day"]) == (None, "2018-01-02")


def test_fewfc_has_role_codes_offsets_and_the_trigger():
    line = contest_line(news(), "fewfc", SCHEMA)
    mentions = line["events"][0]["mentions"]
    assert list(line) == ["id", "content", "events"]
    assert [m["role"] for m in mentions] == ["trigger", "sub", "sub", "项目名称", *["amount"] * 2]
    assert all(line["content"][slice(*m["span"])] == m["word"] for m in mentions)


def test_ccks_has_full_names_and_the_rest_as_written():
    assert contest_line(filing(), "ccks", SCHEMA)["events"] == [
        {
            "event_type": "股权质押",
            "质押方": "远山控股集团有限公司",
            "接收方": "青禾银行股份有限公司",
            "质押金额": "3,354",
            "质押开始日期": "2018年5月21日",
            "质押结束日期": "至解除为止",
        }
    ]


def test_ccks_has_only_its_own_types_and_roles_and_only_what_was_done():
    text = "5月1日至5月9日減持２０萬股"
    roles = {"减持开始日期": "5月1日", "减持结束日期": "5月9日", "减持金额": "２０萬股"}
    sale = Event("股东减持", tuple(found(text, role, words) for role, words in roles.items()))
    events = sale, replace(sale, status="planned"), Event("中标", ())
    assert contest_line(Result("1", None, "m", text, events=events), "ccks", SCHEMA) == {
        "doc_id": "1",
        "events": [{"event_type": "股东减持", "减持金额": "２０萬", "减持开始日期": "5月9日"}],
    }


@pytest.mark.parametrize("format", ["fewfc", "ccks"])
def test_contest_files_keep_failures_and_documents_without_events(output, format):
    lines = list(map(json.loads, output(format).splitlines()))
    assert lines[0] == FAILED.to_dict()
    assert lines[3]["events"] == []


# The terminal


def test_the_table_shows_values_failures_and_quiet_documents(output):
    text = output("table")
    for words in ("33,540,000 股", "≈ 300,000,000 – 500,000,000 港元", FAILED.error, "no events"):
        assert words in text
    assert "\x1b" not in text


def test_the_table_obeys_neither_markup_nor_escapes(output):
    text = output("table", [saying("[red]:smile:[/x]\x1b[2J\x9b\u202e")])
    assert r"[red]:smile:[/x]\x1b[2J\x9b\u202e" in text
    assert not re.search("[\x1b\x9b\u202e]", text)


@pytest.mark.parametrize("columns", ["10", "60"])
def test_a_narrow_terminal_cuts_nothing_off(monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", columns)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(terminal := Terminal()))
    write([saying("桥" * 150 + "Z" * 150)], "table", SCHEMA, None)
    text = terminal.getvalue().decode()
    assert text.count("桥") == text.count("Z") == 4 * 150  # id, title, value, as written


# Flat rows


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


# Spreadsheets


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


# The report


def test_the_report_is_whole_and_every_link_leads_to_a_mark(output):
    page = Page(output("html"))
    ids = page.values("id")
    assert len(set(ids)) == len(ids)
    assert len(links := page.values("href")) == 12
    assert {link.removeprefix("#") for link in links} <= set(ids)
    assert not page.values("src")
    for words in ("3 documents · 2 events · 1 failure", FAILED.error, QUIET.text, "33,540,000 股"):
        assert words in page.text


def test_nested_and_overlapping_spans_are_all_marked():
    text = "😀甲乙丙丁戊己"
    spans = {"a": "甲乙丙丁", "b": "乙", "c": "丁戊"}
    event = Event("T", tuple(found(text, role, words) for role, words in spans.items()))
    page = Page(render(Result("1", None, "m", text, events=(event,))))
    assert text in page.text
    assert [(words, "".join(sorted(t[-1] for t in titles))) for words, titles in page.marks] == [
        ("甲", "a"),
        ("乙", "ab"),
        ("丙", "a"),
        ("丁", "ac"),
        ("戊", "c"),
    ]


def test_tables_keep_merged_cells_and_holes():
    text = "前\n甲\t乙\n\t\t丙\n后"
    cells = Cell(2, 3, 0, 0, rows=2), Cell(4, 5, 0, 1, columns=2), Cell(8, 9, 1, 2)
    html = render(Result("1", None, "m", text, tables=(Table(2, 9, cells),)))
    assert (
        '<p>前</p><div class="ys-grid"><table><tr><td rowspan="2">甲</td><td colspan="2">乙</td>'
        "</tr><tr><td></td><td>丙</td></tr></table></div><p>后</p>"
    ) in html


def test_a_notebook_fragment_styles_only_itself():
    css = re.search(r"<style>(.*)</style>", render(filing()), re.DOTALL)[1]
    rules = re.findall(r"([^{}]+)\{", re.sub(r"/\*.*?\*/", "", css))
    assert all(s.strip().startswith((".yaosu", "@media")) for r in rules for s in r.split(","))


# Users' text stays text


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


def test_markup_stays_text(output):
    words = "\"><script>alert(1)</script><x y='"
    odd = Event(words, (found(words, words, words),), Trigger(words, 0, len(words)))
    result = saying(words, company=words)
    cell = Table(0, len(words), (Cell(0, len(words), 0, 0),))
    results = [result, replace(result, events=(odd,), tables=(cell,)), Failure(words, words, words)]
    for html in output("html", results), render(results[1]):
        page = Page(html)
        assert words in page.text
        assert not {"script", "x"} & {tag for tag, _ in page.tags}
        assert not page.values("y")
    assert records(output("xlsx", [result])["中标"])[0]["项目名称"] == words
    assert csv_records(output("csv", [result]))[0]["项目名称"] == words
    assert output("parquet", [result])["项目名称"][0].as_py() == words
    assert words in output("table", [result])
    assert json.loads(output("jsonl", [result]))["text"] == words
