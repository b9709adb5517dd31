import json
import os
import subprocess
import sys
from textwrap import dedent

import openpyxl
import pyarrow.parquet
import pytest
from results import ALL, SCHEMA

import yaosu
from yaosu.write import write


@pytest.fixture(scope="session")
def extractor():
    return yaosu.load()


@pytest.fixture
def run(tmp_path):
    """The command line, in an empty folder. `.lines` gives standard output as JSON objects."""

    class Done(subprocess.CompletedProcess):
        @property
        def lines(self):
            return [json.loads(line) for line in self.stdout.splitlines()]

    def command(*arguments, stdin="", **more):
        full = [sys.executable, "-m", "yaosu", *map(str, arguments)]
        done = subprocess.run(
            full, input=stdin, capture_output=True, encoding="utf-8", cwd=tmp_path, **more
        )
        assert "Traceback" not in done.stderr
        return Done(full, done.returncode, done.stdout, done.stderr)

    return command


@pytest.fixture
def rigged(tmp_path_factory):
    """Gives an environment in which every Python process first runs some code of the test's."""

    def environment(code):
        folder = tmp_path_factory.mktemp("site")
        (folder / "sitecustomize.py").write_text(dedent(code), "utf-8")
        paths = [str(folder), *filter(None, [os.environ.get("PYTHONPATH")])]
        return os.environ | {"PYTHONPATH": os.pathsep.join(paths)}

    return environment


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
