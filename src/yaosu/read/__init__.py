"""Files, uploads and streams in, Documents out. Bad input yields a Failure and never raises."""

from yaosu.read.files import find_files, read_bytes, read_file, read_stream
from yaosu.read.rows import Columns

__all__ = ["Columns", "find_files", "read_bytes", "read_file", "read_stream"]
