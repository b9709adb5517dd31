"""Progress, failures and the closing count, on standard error."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from yaosu.document import Failure
from yaosu.events import Result
from yaosu.write.display import counted


def say(line: str) -> None:
    # A file's name may hold escape sequences, which a terminal would obey.
    plain = "".join(char if char.isprintable() else " " for char in line)
    print("\r\x1b[K" * sys.stderr.isatty() + plain, file=sys.stderr)


@dataclass
class Tally:
    shows_progress: bool = False
    say: Callable[[str], None] = say
    counts: Counter[str] = field(default_factory=Counter)

    def watch(self, results: Iterable[Result | Failure]) -> Iterator[Result | Failure]:
        for result in results:
            if isinstance(result, Failure):
                self.add({"failure": 1}, [f"{result.source or result.id}: {result.error}"])
            else:
                pages = result.meta.get("unread_pages")
                scans = f'{result.source}: pages {pages} are scans; pip install ".[ocr]" reads them'
                self.add({"document": 1, "event": len(result.events)}, [scans] if pages else [])
            yield result

    def add(self, counts: Mapping[str, int], remarks: Iterable[str]) -> None:
        self.counts.update(counts)
        for remark in remarks:
            self.say(remark)
        if self.shows_progress:
            print(f"\r{self}", end="", file=sys.stderr, flush=True)

    def __str__(self) -> str:
        return ", ".join(counted(self.counts[n], n) for n in ("document", "event", "failure"))
