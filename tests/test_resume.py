import json
import os
import shutil
from pathlib import Path

import openpyxl
import pytest
from filings import bid

from yaosu import Columns, YaosuError
from yaosu.read import find_files
from yaosu.resume import journal
from yaosu.resume.journal import Job, run_journaled

KILLED_AT = """
    import os, pathlib
    from yaosu.resume import journal, ledger
    journal._COMMIT_EVERY_S = 0
    owner, calls = {owner}, []
    real = owner.{method}
    def dying(*arguments, **options):
        calls.append(1)
        if len(calls) == {call}:
            os.kill(os.getpid(), 9)
        return real(*arguments, **options)
    owner.{method} = dying
"""
FULL_DISK = """
    import resource, signal
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))
"""


def feed(path, numbers):
    path.write_text("".join(json.dumps({"id": n, "text": bid(n)}) + "\n" for n in numbers))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    for number in range(3):
        (tmp_path / f"in/{number}.txt").write_text(bid(number), "utf-8")
    feed(tmp_path / "in/feed.jsonl", range(10, 14))
    return tmp_path / "in"


@pytest.fixture
def go(extractor, folder):
    """One run in this process. Gives the ids that the model was given."""

    def once(name="out.jsonl", resume=True, model="m", types=None, inputs=(folder,)):
        read = []

        def extract(pieces):
            for result in extractor.extract_many(pieces):
                read.append(result.id)
                yield result

        output = folder.parent / name
        job = Job(output, output.suffix[1:], model, extractor.schema.only(types), Columns())
        run_journaled(job, find_files(inputs), extract, resume)
        return read

    return once


def ids(path):
    return [json.loads(line)["id"] for line in path.read_text("utf-8").splitlines()]


@pytest.mark.parametrize(
    ("owner", "method", "call", "kept"),
    [
        ("ledger.Ledger", "note", 2, 0),
        ("ledger.Ledger", "record", 6, 5),
        ("pathlib.Path", "replace", 1, 7),
        ("ledger.Ledger", "close_up", 1, 7),
        ("pathlib.Path", "unlink", 2, 7),
    ],
)
def test_a_killed_run_resumes_to_the_same_output(
    run, rigged, extractor, folder, monkeypatch, owner, method, call, kept
):
    killer = rigged(KILLED_AT.format(owner=owner, method=method, call=call))
    assert run("extract", "in", "-o", "out.jsonl", env=killer).returncode == -9
    done = run("extract", "in", "-o", "out.jsonl", "--resume")
    assert done.stderr.startswith(f"{7 - kept} documents")
    monkeypatch.chdir(folder.parent)
    lines = Path("out.jsonl").read_text("utf-8").splitlines()
    assert list(map(json.loads, lines)) == [r.to_dict() for r in extractor.extract_many(Path("in"))]
    assert os.listdir(".out.jsonl.resume") == ["ledger.sqlite"]  # noqa: PTH208


def test_a_daily_run_reads_only_what_is_new_or_changed(go, folder):
    assert len(go(resume=False)) == 7
    assert go() == []
    (folder / "0.txt").unlink()
    (folder / "00.txt").write_text(bid(5), "utf-8")
    (folder / "1.txt").write_text(bid(6000), "utf-8")
    os.utime(folder / "2.txt", (0, 0))
    feed(folder / "feed.jsonl", range(10, 15))
    assert go() == ["00.txt", "1.txt", "14"]
    assert go() == []
    assert ids(folder.parent / "out.jsonl") == [
        *("0.txt", "1.txt", "2.txt", "10", "11", "12", "13", "14", "00.txt")
    ]
    assert bid(6000) in (folder.parent / "out.jsonl").read_text("utf-8")


def test_a_failure_is_tried_again_and_never_doubled(go, folder):
    (folder / "3.txt").touch()
    go()
    assert go() == ["3.txt"]
    assert ids(folder.parent / "out.jsonl").count("3.txt") == 1


def test_a_file_named_twice_is_read_twice(go, folder):
    assert go(inputs=[folder / "0.txt"] * 2) == ids(folder.parent / "out.jsonl") == ["0.txt"] * 2


def test_a_workbook_grows(go, folder):
    go("out.xlsx")
    (folder / "new.txt").write_text(bid(7), "utf-8")
    assert go("out.xlsx") == ["new.txt"]
    assert openpyxl.load_workbook(folder.parent / "out.xlsx")["中标"].max_row == 1 + 8


def test_a_plain_run_leaves_no_copy_of_the_texts(go, folder):
    go("out.csv", resume=False)
    assert sorted(path.name for path in folder.parent.iterdir()) == ["in", "out.csv"]
    with pytest.raises(YaosuError, match="no record of how"):
        go("out.csv")


def test_other_options_and_an_edited_output_are_refused(go, folder):
    go()
    output = folder.parent / "out.jsonl"
    before = output.read_bytes()
    with pytest.raises(YaosuError, match="another model"):
        go(model="other")
    with pytest.raises(YaosuError, match="another --types"):
        go(types=["中标"])
    output.write_bytes(before + b"\n")
    with pytest.raises(YaosuError, match="has changed"):
        go()
    output.write_bytes(before)
    assert go() == []
    output.unlink()
    assert len(go(model="other")) == 7


def test_input_and_output_may_move_together(run, folder, tmp_path):
    (tmp_path / "a").mkdir()
    shutil.move(folder, tmp_path / "a")
    run("extract", "a/in", "-o", "a/out.jsonl")
    shutil.move(tmp_path / "a", tmp_path / "b")
    done = run("extract", tmp_path / "b/in", "-o", "b/out.jsonl", "--resume")
    assert done.stderr == "0 documents, 0 events, 0 failures; 7 kept from before\n"


def test_two_runs_cannot_write_one_output(go, folder):
    go()
    with (
        journal._locked(folder.parent / ".out.jsonl.resume"),
        pytest.raises(YaosuError, match="another run is writing"),
    ):
        go()


def test_a_full_disk_keeps_the_old_output_and_the_work_done(go, run, rigged, folder):
    run("extract", "in", "-o", "out.jsonl")
    output = folder.parent / "out.jsonl"
    before = output.read_bytes()
    feed(folder / "more.jsonl", range(100, 220))
    done = run("extract", "in", "-o", "out.jsonl", "--resume", env=rigged(FULL_DISK))
    assert (done.returncode, output.read_bytes()) == (2, before)
    assert "cannot write out.jsonl" in done.stderr
    assert run("extract", "in", "-o", "out.jsonl", "--resume").returncode == 0
    assert len(set(ids(output))) == len(ids(output)) == 127


def test_a_folder_that_another_user_planted_is_not_used(go, folder, monkeypatch):
    folder.parent.chmod(0o1777)
    monkeypatch.setattr(os, "getuid", lambda: folder.stat().st_uid + 1)
    with pytest.raises(YaosuError, match="another user's"):
        go()


def test_a_stream_cannot_be_resumed(run):
    done = run("extract", "-", "-o", "out.jsonl", "--resume", stdin=bid(0))
    assert (done.returncode, "needs files" in done.stderr) == (2, True)
