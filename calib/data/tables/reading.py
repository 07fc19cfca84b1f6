"""Finding a known table in a text file, workbook, Parquet file or data frame, and reading it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, BinaryIO

import polars as pl

from calib.data import files
from calib.data.kinds import TableFormat, cleaned
from calib.data.limits import SizeLimits
from calib.data.records import RecordError
from calib.data.tables import delimited, grids
from calib.data.tables.rows import HEADER_WITHIN, Rows, positions, read_rows, recognise
from calib.errors import InputError

if TYPE_CHECKING:
    from pandas import DataFrame

type Found = tuple[str, pl.DataFrame]  # the format's name, and what it built
_PARQUET_START = b"PAR1"
BINARY_STARTS = (_PARQUET_START, files.ZIP_START, b"\xd0\xcf\x11\xe0")


class UnknownTableError(Exception):
    """No row is a known header. The message shows the row that is most like one."""

    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        filled = [[cell.strip()[:40] for cell in row if cell.strip()] for row in rows[:5]]
        self.cells = max(filled, key=len, default=[])
        super().__init__(", ".join(map(repr, self.cells[:40])) + ", ..." * (len(self.cells) > 40) or "none")


@contextmanager
def errors_at(place: str) -> Iterator[None]:
    """Put the file's name, and what its numbers count, before what is wrong with a record."""
    try:
        yield
    except RecordError as error:
        raise InputError(f"{place} {error}") from error


def read_table(file: BinaryIO, name: str, formats: Sequence[TableFormat], limits: SizeLimits) -> Found:
    """Read a text table, a workbook or a Parquet file in the first of these formats that fits its header."""
    start = files.peek(file, 4)
    if start == _PARQUET_START:
        return _read_parquet(file, name, formats, limits)
    if start in BINARY_STARTS:
        return _read_workbook(file, name, formats)
    limits.check_records(files.line_count(file) - 1, name)
    with files.as_text(file) as text:
        return _read_rows(delimited.split_lines(text, formats), formats, f"{name}, line")


def read_frame(frame: DataFrame, name: str, formats: Sequence[TableFormat], limits: SizeLimits) -> Found:
    """As `read_table`, for a pandas data frame. A named index counts as a column."""
    limits.check_records(len(frame), name)
    if frame.index.name is not None and frame.index.name not in frame.columns:
        frame = frame.reset_index()
    header = list(map(str, frame.columns))
    if recognise(header, formats):
        return _read_columns(header, partial(grids.frame_column, frame), formats, name)
    cells = frame.astype(object).where(frame.notna(), None).itertuples(index=False)
    return _read_rows(chain([(0, header)], grids.text_rows(cells)), formats, f"{name}, row")


def _read_parquet(file: BinaryIO, name: str, formats: Sequence[TableFormat], limits: SizeLimits) -> Found:
    from pyarrow import ArrowException
    from pyarrow.parquet import ParquetFile

    try:
        table = ParquetFile(file)
        limits.check_records(table.metadata.num_rows, name)
        return _read_columns(table.schema_arrow.names, partial(grids.parquet_column, table), formats, name)
    except ArrowException as error:
        raise InputError(f"{name}: the Parquet file is cut short or damaged. Save it again.") from error


def _read_columns(
    header: list[str], column: Callable[[int, str], pl.Series], formats: Sequence[TableFormat], name: str
) -> Found:
    form = recognise(header, formats)
    if not form:
        raise UnknownTableError([header])
    with errors_at(f"{name}, row"):
        columns = {field: column(position, form.joiner) for field, position in positions(form, header, 0).items()}
        fields = cleaned(pl.DataFrame(columns), form.columns).with_row_index("number", 1)
        return form.name, form.build(fields.filter(pl.any_horizontal(pl.col(list(columns)).is_not_null())))


def _read_workbook(file: BinaryIO, name: str, formats: Sequence[TableFormat]) -> Found:
    """Every sheet that has a header is read. The format names those that were, and those that were not."""
    notes, tables, unknown = [], [], []
    for sheet, rows in grids.sheets(file, name):
        try:
            found, table = _read_rows(rows, formats, f"{name}, sheet '{sheet}', row")
            tables.append(table)
        except UnknownTableError as error:
            found = "no known header, not read"
            unknown.append(error.cells)
        notes.append(f"sheet '{sheet}': {found}")
    if not tables:
        raise UnknownTableError(unknown)
    return "; ".join(notes), pl.concat(tables)


def _read_rows(rows: Rows, formats: Sequence[TableFormat], place: str) -> Found:
    with errors_at(place):
        head = list(islice(rows, HEADER_WITHIN))
        form = next(filter(None, (recognise(row, formats) for _, row in head)), None)
        if not form:
            raise UnknownTableError([row for _, row in head if any(row)])
        return form.name, pl.concat(read_rows(chain(head, rows), formats))
