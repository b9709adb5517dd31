"""The HTML report."""

import json
import re
from dataclasses import replace

from results import FAILED, QUIET, Page, csv_records, filing, found, records, saying

from yaosu.document import Cell, Failure, Table
from yaosu.events import Event, Result, Trigger
from yaosu.write.html import render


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
