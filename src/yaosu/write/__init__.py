"""Results out: JSON Lines, contest lines, a terminal table, spreadsheets and a report."""

from yaosu.write.flat import rows
from yaosu.write.formats import FORMATS, format_for, write
from yaosu.write.lines import contest_line

__all__ = ["FORMATS", "contest_line", "format_for", "rows", "write"]
