import json
import subprocess
import sys

import pandas
import pytest
from filings import bid

# In every Python process of the run, refuse and note any contact beyond this machine's loopback.
LOOPBACK_ONLY = """
    import sys
    def watch(event, arguments):
        if event == "socket.connect" and isinstance(arguments[1], tuple):
            host = arguments[1][0]
        elif event == "socket.getaddrinfo":
            host = arguments[0]
        else:
            return
        if host not in ("127.0.0.1", "::1", "localhost", None):
            print(host, file=open({log!r}, "a"), flush=True)
            raise OSError("not loopback")
    sys.addaudithook(watch)
"""
# A head and a second node, which is killed while it works.
TWO_NODES = """
import pathlib, subprocess, sys, time
from yaosu.cluster import private_ray
with private_ray():
    from ray.cluster_utils import Cluster
    small = {"num_cpus": 1, "object_store_memory": 100_000_000}
    checks = {"health_check_period_ms": 500, "health_check_initial_delay_ms": 0}
    cluster = Cluster(initialize_head=True, head_node_args=small | {"_system_config": checks})
    try:
        doomed = cluster.add_node(**small)
        command = ["cluster", "in", "-o", "out", "--address", cluster.address]
        run = subprocess.Popen([sys.executable, "-m", "yaosu", *command])
        while run.poll() is None and not pathlib.Path(f"busy-{doomed.node_id}").exists():
            time.sleep(0.05)
        assert run.poll() is None, "the run ended before the second node took a task"
        cluster.remove_node(doomed, allow_graceful=False)
        sys.exit(run.wait(200))
    finally:
        cluster.shutdown()
"""
# Each load of the model is noted, and each node says when it is in the middle of writing a file.
WATCHED_WORKERS = """
    import os
    if any("default_worker" in word for word in sys.orig_argv):
        from yaosu.extractor import Extractor
        load, extract = Extractor.__init__, Extractor._extract
        def loading(*arguments):
            print(os.getpid(), file=open({folder!r} + "/loads", "a"), flush=True)
            load(*arguments)
        def extracting(*arguments):
            import ray, time
            node = ray.get_runtime_context().get_node_id()
            open({folder!r} + "/busy-" + node, "w").close()
            for _ in range(600):
                if sum(name.startswith("busy-") for name in os.listdir({folder!r})) < 2:
                    time.sleep(0.1)
            return extract(*arguments)
        Extractor.__init__, Extractor._extract = loading, extracting
"""


@pytest.fixture
def offline(tmp_path):
    yield LOOPBACK_ONLY.format(log=str(tmp_path / "contacts"))
    assert not (tmp_path / "contacts").exists(), (tmp_path / "contacts").read_text()


def test_a_local_ray_writes_the_rows_that_extract_does(run, rigged, offline, tmp_path):
    (tmp_path / "in").mkdir()
    news = pandas.DataFrame({"text": [*map(bid, range(5)), None], "desk": list("abcdef")})
    news.to_parquet(tmp_path / "in/a.parquet")
    (tmp_path / "in/b.txt").write_text(bid(9), "utf-8")
    done = run("cluster", "in", "-o", "out", env=rigged(offline))
    alone = run("extract", tmp_path / "in", "-o", "alone.parquet")
    assert (done.returncode, done.stderr) == (1, alone.stderr)
    rows = pandas.read_parquet(tmp_path / "out")
    assert len(rows) == 7
    pandas.testing.assert_frame_equal(rows, pandas.read_parquet(tmp_path / "alone.parquet"))


def test_a_node_killed_during_the_run_loses_and_doubles_nothing(rigged, offline, tmp_path):
    (tmp_path / "in").mkdir()
    for file in range(8):
        lines = (json.dumps({"id": n, "text": bid(n)}) for n in range(60 * file, 60 * file + 60))
        (tmp_path / f"in/{file}.jsonl").write_text("\n".join(lines))
    environment = rigged(offline + WATCHED_WORKERS.format(folder=str(tmp_path)))
    subprocess.run([sys.executable, "-c", TWO_NODES], cwd=tmp_path, env=environment, check=True)
    assert pandas.read_parquet(tmp_path / "out")["id"].tolist() == list(map(str, range(480)))
    assert {path.suffix for path in (tmp_path / "out").iterdir()} == {".parquet"}
    loads = (tmp_path / "loads").read_text().split()
    assert 2 <= len(loads) == len(set(loads)) < 8


def test_a_folder_in_use_is_refused(run, tmp_path):
    (tmp_path / "a.txt").write_text(bid(0), "utf-8")
    done = run("cluster", "a.txt", "-o", ".")
    assert (done.returncode, "new or empty folder" in done.stderr) == (2, True)
