"""One run of `yaosu extract`, start-up included: its time and its memory. Linux only."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

_EVERY_S = 0.1


def _megabytes(pid: int) -> float:
    """Of a process and its descendants, with each shared page counted once."""
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
        lists = [path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")]
        return own / 1024 + sum(_megabytes(int(child)) for child in " ".join(lists).split())
    return 0.0


def run_extract(*arguments: str | Path) -> dict[str, float]:
    command = [sys.executable, "-m", "yaosu", "extract", *arguments]
    start, peak = time.perf_counter(), 0.0
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.returncode is None:
        peak = max(peak, _megabytes(process.pid))
        with suppress(subprocess.TimeoutExpired):
            process.wait(max(_EVERY_S, min(1.0, (time.perf_counter() - start) / 100)))
    if process.returncode:
        raise SystemExit(f"yaosu extract {arguments[0]} failed")
    return {"seconds": round(time.perf_counter() - start, 2), "peak_mb": round(peak)}
