"""Files, uploads and streams in, Documents out. Bad input yields a Failure and never raises."""

from yaosu.read.files import find_files, split_bytes, split_file, split_stream
from yaosu.read.rows import Columns
from yaosu.read.unread import Piece, Unread

__all__ = ["Columns", "Piece", "Unread", "find_files", "split_bytes", "split_file", "split_stream"]
