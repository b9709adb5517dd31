"""The choice of a format and a place."""

import errno
import io
import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from results import (
    ALL,
    FAILED,
    QUIET,
    SCHEMA,
    Terminal,
    filing,
    saying,
)

from yaosu.errors import UsageError, YaosuError
from yaosu.write import FORMATS, format_for, write

posix = pytest.mark.skipif(os.name != "posix", reason="needs devices, pipes and file modes")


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
