"""Workbooks, Parquet files and data frames, as text."""

import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
import polars as pl

from calib.data.tables.rows import Rows
from calib.errors import InputError

if TYPE_CHECKING:
    from pandas import DataFrame
    from pyarrow.parquet import ParquetFile


def sheets(file: BinaryIO, name: str) -> Iterator[tuple[str, Rows]]:
    """Each sheet's name and rows."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_filelike(file) as workbook:
            for sheet in workbook.sheet_names:
                cells = workbook.get_sheet_by_name(sheet, load_merged_cells=False)
                yield sheet, text_rows(cells.to_python(skip_empty_area=False))
    except CalamineError as error:
        raise InputError(
            f"{name}: not a workbook that can be read ({error}). "
            "If it is an archive within an archive, unpack the outer one; otherwise save it again."
        ) from error


def text_rows(rows: Iterable[Iterable[object]]) -> Rows:
    return enumerate(([_text(cell, ";") for cell in row] for row in rows), 1)


def parquet_column(file: ParquetFile, position: int, joiner: str) -> pl.Series:
    column = file.read([file.schema_arrow.names[position]], use_threads=False).column(0)
    if str(column.type) in ("string", "large_string", "int32", "int64"):
        return pl.Series(column).cast(pl.String)
    return pl.Series([_text(cell, joiner) for cell in column.to_pylist()], dtype=pl.String)


def frame_column(frame: DataFrame, position: int, joiner: str) -> pl.Series:
    column = frame.iloc[:, position]
    cells = column.astype(object).where(column.notna(), None).tolist()
    return pl.Series([_text(cell, joiner) for cell in cells], dtype=pl.String)


def _text(cell: Any, joiner: str) -> str:
    """A cell as a text file would hold it. Nested values become JSON."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float | np.floating):
        return "" if np.isnan(cell) else str(cell).removesuffix(".0")
    is_list = isinstance(cell, list | tuple | set | np.ndarray)
    if isinstance(cell, dict) or (is_list and any(isinstance(item, dict) for item in cell)):
        return json.dumps(cell, default=lambda value: value.tolist() if hasattr(value, "tolist") else str(value))
    if is_list:
        return joiner.join(_text(item, joiner) for item in cell)
    return "" if cell is None else str(cell)
