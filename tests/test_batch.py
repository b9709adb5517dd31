import os
import subprocess
import sys
from itertools import count, islice

import pandas
import pytest
import samples
from filings import bid

import yaosu
from yaosu import extractor as pipeline
from yaosu.batch import crew, spread

BAD_PDFIUM = """
    import ctypes, os, pypdfium2
    from yaosu.read import limits
    limits.STALLED_SECONDS = 3
    opens = pypdfium2.PdfDocument.__init__
    def rigged(self, data):
        if b"hang" in data:
            ctypes.PyDLL(None).pause()  # keeps the interpreter's lock, as a stuck parser may
        if b"crash" in data:
            ctypes.string_at(0)
        if b"unlucky" in data and not os.path.exists("struck"):
            open("struck", "w").close()
            os.kill(os.getpid(), 9)
        if b"noisy" in data:
            os.write(1, b"a warning from C")
        opens(self, data)
    pypdfium2.PdfDocument.__init__ = rigged
"""


def pdf(number, mark=""):
    return samples.pdf(samples.text(72, 100, bid(number))) + f"%{mark}\n".encode()


def test_every_number_of_jobs_gives_the_same_results(extractor, tmp_path, monkeypatch):
    (tmp_path / "a.pdf").write_bytes(pdf(0))
    (tmp_path / "b.pdf").touch()
    items = [*map(bid, range(20)), tmp_path, *map(bid, range(20))]
    alone = list(extractor.extract_many(items, jobs=1))
    assert [type(result) for result in alone].count(yaosu.Failure) == 1
    assert list(extractor.extract_many(items, jobs=2)) == alone
    # With no thread allowed the model, every document has to go through a process.
    monkeypatch.setattr(spread, "_WARM_UP_S", 0)
    monkeypatch.setattr(spread, "_THREADS", 0)
    assert list(extractor.extract_many(items, jobs=3)) == alone


def test_endless_input_is_drawn_only_as_needed(extractor):
    numbers = count()
    results = extractor.extract_many(map(bid, numbers), jobs=2)
    assert [result.id for result in islice(results, 3)] == ["1", "2", "3"]
    assert next(numbers) < 50


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_file_that_hangs_or_crashes_its_parser_costs_one_line(run, rigged, tmp_path, jobs):
    (tmp_path / "in").mkdir()
    marks = ["", "hang" if jobs == 2 else "", "crash", "unlucky", "noisy"]
    for number, mark in enumerate(marks):
        (tmp_path / f"in/{number}.pdf").write_bytes(pdf(number, mark))
    done = run("extract", "in", "--jobs", jobs, env=rigged(BAD_PDFIUM))
    assert done.returncode == 1
    for number, (mark, line) in enumerate(zip(marks, done.lines, strict=True)):
        if mark in ("hang", "crash"):
            assert ("no progress" if mark == "hang" else "crashed") in line["error"]
        else:
            assert line["text"].strip() == bid(number)


def test_a_fault_in_one_document_spares_the_rest(extractor, monkeypatch):
    prepare = pipeline.prepare
    monkeypatch.setattr(pipeline, "prepare", lambda text: prepare(text) if text else 1 / 0)
    first, bad, last = extractor.extract_many([bid(0), "", bid(1)])
    assert "ZeroDivisionError" in bad.error
    assert first.events and last.events


def test_a_plain_script_can_read_files_beside_a_module_of_its_own(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf(0))
    (tmp_path / "pickle.py").write_text("raise SystemExit('the wrong pickle')")
    script = "import yaosu, pathlib; print(len(yaosu.load().extract(pathlib.Path('a.pdf')).events))"
    done = subprocess.run([sys.executable, "-P", "-c", script], cwd=tmp_path, capture_output=True)
    assert (done.stdout, done.stderr) == (b"1\n", b"")


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_does_not_share_its_parents_readers(extractor, tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf(0))
    extractor.extract(tmp_path / "a.pdf")
    assert crew._resting
    if not (child := os.fork()):
        os._exit(len(crew._resting))
    assert os.waitpid(child, 0)[1] == 0


def test_a_column_of_texts_gives_a_frame_with_its_index(extractor):
    news = pandas.DataFrame({"text": [bid(0), "今天天气很好。", None, bid(1)]}, index=[7, 8, 9, 7])
    events = extractor.frame(news["text"])
    assert list(events.index) == [7, 9, 7]
    assert events["中标金额"].dropna().tolist() == [1_000_000, 1_010_000]
    assert events.loc[9, "error"] == "the text is missing"
    assert "质押方" not in events


def test_a_frame_as_input_keeps_its_columns(extractor):
    news = pandas.DataFrame(
        {"正文": [bid(0)], "日期": [pandas.Timestamp("2024-03-05")], "desk": [3], "gap": [None]}
    )
    [row] = extractor.frame(news).to_dict("records")
    assert (row["date"], row["meta.desk"]) == (pandas.Timestamp("2024-03-05"), 3)
    with pytest.raises(yaosu.YaosuError, match="no column named"):
        extractor.frame(news[["desk"]])


def test_a_frame_without_events_has_the_columns_asked_for(extractor):
    events = extractor.frame([], types=["中标"])
    assert (len(events), str(events["中标金额"].dtype)) == (0, "float64")


def test_parquet_rows_are_documents(extractor, tmp_path):
    pandas.DataFrame({"id": ["a", "b"], "Content": [bid(0), None]}).to_parquet(
        tmp_path / "n.parquet"
    )
    good, bad = extractor.extract_many([tmp_path / "n.parquet"])
    assert (good.id, len(good.events), bad.error) == ("a", 1, "row 2: the text is missing")
