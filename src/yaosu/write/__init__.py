"""Results out: JSON Lines, contest lines, a terminal table, spreadsheets and a report."""

from yaosu.write.formats import FORMATS, format_for, write

__all__ = ["FORMATS", "format_for", "write"]
