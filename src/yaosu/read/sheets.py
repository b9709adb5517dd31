"""CSV, xlsx and Parquet: a header row, perhaps under a title, and then a document per row."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice
from typing import IO, Any

from yaosu.document import Document, Failure
from yaosu.errors import InputError, needs_extra
from yaosu.read import limits
from yaosu.read.archive import open_zip
from yaosu.read.lines import check_decoded, text_lines
from yaosu.read.rows import Columns, row_document

_HEADER_WITHIN = 30
_PARQUET_ROWS = 256
_SEPARATORS = ",\t;|"
_STOCK_CODE = re.compile(r"(?:证券|股票|公司)?代码|(?:stock_?)code", re.IGNORECASE)
_CELL_NAME = re.compile(rb"""\sr=["']([A-Z]{1,7})(\d{1,10})["']""")

_Row = tuple[str, Sequence[Any] | InputError]
# Each row's document, with its place in the file for messages about it.
Placed = Iterator[tuple[str, Document | Failure]]


def read_csv(stream: IO[bytes], source: str, columns: Columns) -> Placed:
    # The module's own limit, 131,072 characters a cell, is less than one long announcement.
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES.most))
    lines = text_lines(stream)
    opening = list(islice(lines, _HEADER_WITHIN))
    separator, spaced = _separator(opening, columns)
    yield from _documents(
        _csv_rows(chain(opening, lines), separator, spaced), count(1), source, columns
    )


def _separator(opening: list[str], columns: Columns) -> tuple[str, bool]:
    """The separator that brings the text column's name out, and whether a space follows it.

    Prose is too full of commas for counting them to work.
    """
    for line in opening:
        splits = [
            (next(csv.reader([line], delimiter=s, skipinitialspace=True)), s) for s in _SEPARATORS
        ]
        for names, separator in sorted(splits, key=lambda split: -len(split[0])):
            if columns.candidates("text", names):
                return separator if len(names) > 1 else "\0", f"{separator} " in line
    return max(_SEPARATORS, key="".join(opening[:1]).count), False


def _csv_rows(lines: Iterable[str], separator: str, spaced: bool) -> Iterator[_Row]:
    ended = False

    def watched() -> Iterator[str]:
        nonlocal ended
        yield from lines
        ended = True

    reader = csv.reader(watched(), delimiter=separator, skipinitialspace=spaced)
    place = "line 1"
    for cells in reader:
        try:
            if ended:
                raise InputError(
                    "a quotation mark opens here and never closes; is the file cut short?"
                )
            check_decoded("".join(cells))
            yield place, cells
        except InputError as error:
            yield place, error
        place = f"line {reader.line_num + 1}"


def read_xlsx(stream: IO[bytes], source: str, columns: Columns) -> Placed:
    from python_calamine import CalamineWorkbook

    _check_extent(stream)
    stream.seek(0)
    numbers = count(1)
    with CalamineWorkbook.from_filelike(stream) as book:
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            if sheet.start is None:
                continue
            rows = (
                (f"sheet {name}, row {number}", [_whole(cell) for cell in cells])
                for number, cells in enumerate(sheet.iter_rows(), 1)
            )
            try:
                yield from _documents(rows, numbers, source, columns)
            except InputError as error:
                yield f"sheet {name}", Failure(name, source, f"sheet {name}: {error}")


def read_parquet(stream: IO[bytes], source: str, columns: Columns) -> Placed:
    with needs_extra("parquet"):
        from pyarrow.parquet import ParquetFile

    table = ParquetFile(stream, buffer_size=2**20)
    columns.require(table.schema_arrow.names)
    batches = table.iter_batches(_PARQUET_ROWS, use_threads=False)
    for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
        yield f"row {number}", row_document(row, number, f"row {number}", source, columns)


def _check_extent(stream: IO[bytes]) -> None:
    """calamine allots the whole rectangle, so one stray cell far out would exhaust the memory."""
    with open_zip(stream, limits.OFFICE_BYTES) as package:
        if not any(name.startswith("xl/") for name in package.namelist()):
            raise InputError("not an Excel file: it has no workbook; check its extension")
        for name in package.namelist():
            if "sheet" in name.lower():
                height, letters = 0, set()
                for cell in _CELL_NAME.finditer(package.read(name)):
                    height = max(height, int(cell[2]))
                    letters.add(cell[1])
                widths = (sum((c - 64) * 26**i for i, c in enumerate(w[::-1])) for w in letters)
                limits.SHEET_CELLS.check(height * max(widths, default=0))


def _whole(cell: Any) -> Any:
    """Excel keeps every number as a float, and an id of 7 must not become 7.0."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def _is_blank(cells: Sequence[Any]) -> bool:
    return not any(str(cell).strip() for cell in cells)


def _documents(
    rows: Iterable[_Row], numbers: Iterator[int], source: str, columns: Columns
) -> Placed:
    filled = (row for row in rows if isinstance(row[1], InputError) or not _is_blank(row[1]))
    header = _header(filled, columns)
    names = _unique(header)
    for place, cells in filled:
        if not isinstance(cells, InputError) and [str(cell).strip() for cell in cells] == header:
            continue  # Files pasted together repeat their header.
        number = next(numbers)
        if isinstance(cells, InputError):
            yield place, Failure(str(number), source, f"{place}: {cells}")
        elif not _is_blank(cells[len(names) :]):
            cause = (
                f"{len(cells)} cells under {len(names)} columns; put the text in quotation marks"
            )
            yield place, Failure(str(number), source, f"{place}: {cause}")
        else:
            row = {
                name: _typed(name, cell, columns)
                for name, given, cell in zip(names, header, cells, strict=False)
                if given or cell != ""
            }
            yield place, row_document(row, number, place, source, columns)


def _header(rows: Iterator[_Row], columns: Columns) -> list[str]:
    widest: list[str] = []
    for _, cells in islice(rows, _HEADER_WITHIN):
        if isinstance(cells, InputError):
            raise cells
        names = [str(cell).strip() for cell in cells]
        if columns.candidates("text", names):
            widest = names
            break
        widest = max(widest, names, key=lambda row: sum(map(bool, row)))
    columns.require([name for name in widest if name])
    return widest


def _unique(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, name in enumerate(header, 1):
        names[name if name and name not in names else f"{name or 'column'}_{position}"] = None
    return list(names)


def _typed(name: str, cell: Any, columns: Columns) -> Any:
    if isinstance(cell, int) and _STOCK_CODE.fullmatch(name):
        return f"{cell:06}"  # Excel has made a number of 000001.
    return str(cell) if not isinstance(cell, str) and columns.candidates("text", [name]) else cell
