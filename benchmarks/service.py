"""The service's latency, throughput and memory, on Linux: python -m benchmarks.service DATA.

It starts its own server on loopback. The clients share the cores with it.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

YAOSU = [sys.executable, "-m", "yaosu"]
_CLIENTS = 16
_ROUNDS = 10
_MOST_SECONDS = 900


@dataclass(frozen=True)
class Server:
    pid: int
    port: int
    deadline: float

    def send(self, texts: list[str]) -> list[float | None]:
        """One client on one connection: each request's seconds, or None where it failed."""
        times: list[float | None] = []
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=30)) as connection:
            for text in texts:
                if time.monotonic() > self.deadline:
                    raise SystemExit(f"stopped after {_MOST_SECONDS} s; give fewer --requests")
                body, start = json.dumps({"text": text}).encode(), time.perf_counter()
                try:
                    connection.request("POST", "/v1/extract", body)
                    answered = json.load(connection.getresponse()).get("text") == text
                except (OSError, HTTPException, ValueError):
                    connection.close()
                    answered = False
                times.append(time.perf_counter() - start if answered else None)
        return times

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return round(int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024, 1)


@contextmanager
def serving(options: list[str], scratch: Path) -> Iterator[Server]:
    command = [*YAOSU, "serve", "--port", "0", "--database", str(scratch / "review.sqlite")]
    log = scratch / "server.log"
    with log.open("wb") as out, subprocess.Popen([*command, *options], stderr=out) as process:
        try:
            deadline = time.monotonic() + _MOST_SECONDS
            while not (port := re.search(r"127\.0\.0\.1:(\d+)\n", log.read_text())):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise SystemExit(f"the server did not start: {log.read_text()}")
                time.sleep(0.05)
            yield Server(process.pid, int(port[1]), deadline)
        finally:
            process.kill()


def command_line_rate(texts: list[str], options: list[str], scratch: Path) -> float:
    """Sentences a second on all cores, without the start-up, which the service does not repeat."""

    def seconds(some: list[str]) -> float:
        path = scratch / "sentences.jsonl"
        path.write_text("".join(json.dumps({"text": text}) + "\n" for text in some))
        start = time.perf_counter()
        command = [*YAOSU, "extract", str(path), *options]
        subprocess.run(command, capture_output=True, check=True, timeout=_MOST_SECONDS)
        return time.perf_counter() - start

    return len(texts) / (seconds(texts + texts[:1]) - seconds(texts[:1]))


def measure(data: Path, requests: int, options: list[str]) -> dict[str, object]:
    lines = (data / "fewfc/full/dev_base.jsonl").read_text("utf-8").split("\n")
    sentences = [json.loads(line)["content"] for line in lines if line]
    # Every round sends the same texts, so that only a leak can make one's memory differ.
    texts = list(islice(cycle(sentences), max(2, requests // _ROUNDS)))
    shares = [texts[client::_CLIENTS] for client in range(_CLIENTS)]
    with TemporaryDirectory() as scratch:
        with serving(options, Path(scratch)) as server, ThreadPoolExecutor(_CLIENTS) as pool:
            server.send(texts[:10])
            alone = server.send(texts[:1000])
            together, memory, start = [], [], time.perf_counter()
            for _ in range(_ROUNDS):
                together += [one for times in pool.map(server.send, shares) for one in times]
                memory.append(server.megabytes())
            rate = len(together) / (time.perf_counter() - start)
        reference = command_line_rate(texts * 2, options, Path(scratch))
    milliseconds = [1000 * seconds for seconds in alone if seconds]
    return {
        "one_client": {
            "requests": len(alone),
            "failed": alone.count(None),
            "median_characters": statistics.median(map(len, texts[:1000])),
            "median_ms": round(statistics.median(milliseconds), 1),
            "p95_ms": round(statistics.quantiles(milliseconds, n=20, method="inclusive")[-1], 1),
        },
        "many_clients": {
            "clients": _CLIENTS,
            "requests": len(together),
            "failed": together.count(None),
            "per_s": round(rate, 1),
            "command_line_per_s": round(reference, 1),
            "share_of_command_line": round(rate / reference, 3),
            "resident_mb_after_each_tenth": memory,
        },
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--requests", type=int, default=20_000)
    parser.add_argument("--model")
    given = parser.parse_args()
    model = ["--model", given.model] if given.model else []
    print(json.dumps(measure(given.data, given.requests, model), indent=1))
