import json
import os
import subprocess
import sys

import openpyxl
import pytest
from filings import filing

BID = "白鹭电气中标南岭电网配电设备采购项目，中标金额2.3亿元。"


@pytest.mark.parametrize("arguments", [["--text", BID], ["-"], []])
def test_a_pipe_gets_json_lines_in_any_locale(run, arguments):
    done = run("extract", *arguments, stdin=BID, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    [line] = done.lines
    assert (done.returncode, line["text"], line["events"][0]["type"]) == (0, BID, "中标")
    assert done.stderr == "1 document, 1 event, 0 failures\n"


def test_a_malformed_line_costs_only_itself(run, tmp_path):
    rows = [json.dumps({"id": "a", "text": BID, "desk": "risk"}), '{"text": ', '{"content": ""}']
    (tmp_path / "feed.jsonl").write_text("\n".join(rows))
    done = run("extract", "feed.jsonl")
    first, bad, empty = done.lines
    assert done.returncode == 1
    assert (first["id"], first["meta"]["desk"], len(first["events"])) == ("a", "risk", 1)
    assert "line 2" in bad["error"]
    assert empty["events"] == []


def test_a_live_feed_is_answered_line_by_line():
    command = [sys.executable, "-m", "yaosu", "extract", "-"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as feed:
        for name in "ab":
            print(json.dumps({"id": name, "text": BID}), file=feed.stdin, flush=True)
            assert json.loads(feed.stdout.readline())["id"] == name


def test_a_folder_becomes_a_workbook_that_is_never_its_own_input(run, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/bid.TXT").write_bytes(BID.encode("gb18030"))
    (tmp_path / "in/empty.pdf").touch()
    for _ in range(2):
        done = run("extract", "in", "-o", "in/events.xlsx")
        assert done.returncode == 1
        assert done.stderr.endswith("1 document, 1 event, 1 failure\n")
    assert openpyxl.load_workbook(tmp_path / "in/events.xlsx")["中标"].max_row == 2


def test_the_contest_formats(run):
    [line] = run("extract", "--text", BID, "--format", "fewfc").lines
    assert {"word": "白鹭电气", "span": [0, 4], "role": "sub"} in line["events"][0]["mentions"]
    body = "股东周明远先生于2018年5月2日至2018年5月21日减持公司股份200万股。"
    [line] = run(
        "extract", "--text", filing("关于股东减持股份的公告", body), "--format", "ccks"
    ).lines
    assert line["events"] == [
        {
            "event_type": "股东减持",
            "减持的股东": "周明远",
            "减持金额": "200万",
            "减持开始日期": "2018年5月21日",
        }
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--types", "中标，股权抵押"], "Did you mean 股权质押"),
        (["--model", "nowhere"], "nowhere is not a model folder"),
        (["--format", "yaml"], "unknown format"),
        (["-o", "events.doc"], "cannot tell the output format"),
        (["feed.jsonl", "-o", "feed.jsonl"], "both input and output"),
    ],
)
def test_a_wrong_call_says_what_to_do(run, tmp_path, arguments, message):
    (tmp_path / "feed.jsonl").write_text("{}")
    done = run("extract", "--text", BID, *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert (tmp_path / "feed.jsonl").read_text() == "{}"


def test_schema_lists_types_and_roles(run):
    assert "质权公司" in run("schema").stdout
    assert list(run("schema", "--json", "--types", "lawsuit").lines[0]["types"]) == ["起诉"]
