"""The original's line breaks, as offsets in the model's copy. Some sources have none."""

from bisect import bisect_left

from yaosu.prepare.clean import Copy


def line_starts(copy: Copy, start: int, end: int) -> list[int]:
    lines = copy.line_starts
    return lines[bisect_left(lines, start) : bisect_left(lines, end)]


def starts_line(copy: Copy, at: int) -> bool:
    return at == 0 or bool(line_starts(copy, at, at + 1))


def line_up_to(copy: Copy, at: int) -> str:
    return copy.text[max(line_starts(copy, 0, at + 1), default=0) : at]
