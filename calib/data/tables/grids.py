"""Workbooks, Parquet files and data frames, as rows of text."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, BinaryIO
from zipfile import BadZipFile, ZipFile, is_zipfile

import numpy as np

from calib.data import limits
from calib.data.tables.layout import Rows
from calib.errors import InputError

if TYPE_CHECKING:
    from pandas import DataFrame

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
PARQUET_START = b"PAR1"


def sheets(file: BinaryIO, name: str) -> Iterator[tuple[str, Rows]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if is_zipfile(file):
            limits.check_bytes(sum(part.file_size for part in ZipFile(file).infolist()), name)
        file.seek(0)
        with CalamineWorkbook.from_filelike(file) as workbook:
            for sheet in workbook.sheet_names:
                cells = workbook.get_sheet_by_name(sheet, load_merged_cells=False)
                yield sheet, _as_text(cells.to_python(skip_empty_area=False), 1)
    except (CalamineError, BadZipFile) as error:
        raise InputError(
            f"{name}: not a workbook that can be read ({error}). "
            "If it is a zip archive, unpack it; otherwise save it again."
        ) from error


def parquet_rows(file: BinaryIO, name: str) -> Rows:
    from pyarrow import ArrowException
    from pyarrow.parquet import ParquetFile

    try:
        table = ParquetFile(file)
        limits.check_records(table.metadata.num_rows, name)
        batches = (zip(*batch.to_pydict().values(), strict=True) for batch in table.iter_batches())
        yield from _as_text(chain([table.schema_arrow.names], chain.from_iterable(batches)), 0)
    except ArrowException as error:
        raise InputError(f"{name}: the Parquet file is cut short or damaged. Save it again.") from error


def frame_rows(frame: DataFrame, name: str) -> Rows:
    limits.check_records(len(frame), name)
    if frame.index.name is not None and frame.index.name not in frame.columns:
        frame = frame.reset_index()
    cells = frame.astype(object).where(frame.notna(), None)
    return _as_text(chain([frame.columns], cells.itertuples(index=False, name=None)), 0)


def _as_text(rows: Iterable[Iterable[object]], first: int) -> Rows:
    return enumerate(([_text(cell) for cell in row] for row in rows), first)


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, list | tuple | set | np.ndarray):
        return ";".join(map(_text, cell))
    if isinstance(cell, float | np.floating):
        return "" if np.isnan(cell) else str(cell).removesuffix(".0")
    return "" if cell is None else str(cell)
