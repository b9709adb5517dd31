"""JSON Lines, the contests' lines and the terminal's table."""

import io
import json
import re
import sys
from dataclasses import replace
from datetime import date

import pytest
from results import ALL, FAILED, SCHEMA, Terminal, filing, found, news, saying

from yaosu.events import Event, Result
from yaosu.write import write
from yaosu.write.lines import contest_line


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
