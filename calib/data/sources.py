"""Telling from its content what a file is, and handing it to the right reader."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple, TypeVar

from calib.data import files, limits
from calib.data.formats import lens, openalex, scopus, table, wos
from calib.data.record import Database, Record
from calib.data.tables import delimited, grids
from calib.data.tables.layout import HEADER_WITHIN, Layout, Rows, read_rows, recognise
from calib.errors import InputError

if TYPE_CHECKING:
    from pandas import DataFrame

T = TypeVar("T")
LAYOUTS = (wos.TAGGED, wos.EXCEL, lens.LAYOUT, openalex.LAYOUT, scopus.LAYOUT, table.LAYOUT, scopus.WITHOUT_IDS)


class Source(NamedTuple):
    """One file or data frame, read."""

    name: str
    format: str
    sha256: str | None
    records: list[Record]


def read_source(source: Path | str | DataFrame, position: int) -> Source:
    if isinstance(source, str | os.PathLike):
        name = str(source)
        found, records = _read_file(Path(source))
        checksum = files.checksum(Path(source))
    else:
        name, checksum = f"data frame {position}", None
        found, records = _read_grid(grids.frame_rows(source, name), LAYOUTS, f"{name}, row")
    if not found:
        raise InputError(
            f"{name}: not a Web of Science, Scopus, OpenAlex or Lens export, and no header of a plain table "
            f"in its first {HEADER_WITHIN} rows. "
            "A plain table has the columns id, year, authors and references. "
            "BibTeX and RIS are not read: export as plain text or CSV. A study's name must end in .yaml."
        )
    table.check_separators([record for record in records if record.database is Database.TABLE], name)
    return Source(name, found, checksum, records)


def _read_file(path: Path) -> tuple[str, list[Record]]:
    with files.open_bytes(path) as file:
        start = files.peek(file, 4)
        if not start:
            raise InputError(f"{path}: the file is empty. Export or save it again.")
        if not start.startswith((*grids.WORKBOOK_STARTS, grids.PARQUET_START)):
            with files.as_text(file) as text:
                head = text.read(2**14)
                text.seek(0)
                if openalex.is_json(head):
                    return "OpenAlex JSON", _within_limit(openalex.read_json(text, str(path)), path)
                if wos.is_plain_text(head):
                    return "Web of Science plain text", _within_limit(wos.read_plain_text(text, str(path)), path)
    return read_table(path, LAYOUTS)


def _within_limit(records: Iterator[Record], path: Path) -> list[Record]:
    found = list(islice(records, limits.MAX_RECORDS + 1))
    limits.check_records(len(found), str(path))
    return found


def read_table(path: Path, layouts: Sequence[Layout[T]]) -> tuple[str, list[T]]:
    """The name of the layout found in a text table, workbook or Parquet file, if any, and what it holds."""
    with files.open_bytes(path) as file:
        start = files.peek(file, 4)
        if start == grids.PARQUET_START:
            return _read_grid(grids.parquet_rows(file, str(path)), layouts, f"{path}, row")
        if start in grids.WORKBOOK_STARTS:
            return _read_workbook(file, layouts, str(path))
        limits.check_records(files.line_count(file) - 1, str(path))
        with files.as_text(file) as text:
            return _read_delimited(text, layouts, str(path))


def _read_delimited(lines: Iterable[str], layouts: Sequence[Layout[T]], name: str) -> tuple[str, list[T]]:
    head = list(islice(lines, HEADER_WITHIN))
    if not (header := delimited.find_header(head, layouts)):
        return "", []
    layout, separator = header
    lines = chain(head, lines)
    if layout.quoted or separator != "\t":
        rows = delimited.quoted_rows(lines, separator, name)
    else:
        rows = delimited.unquoted_rows(lines, separator)
    return layout.name, list(read_rows(rows, layouts, f"{name}, line"))


def _read_workbook(file: BinaryIO, layouts: Sequence[Layout[T]], name: str) -> tuple[str, list[T]]:
    """Every sheet that has a header is read. The format names those that were, and those that were not."""
    notes, items, any_found = [], [], False
    for sheet, rows in grids.sheets(file, name):
        found, more = _read_grid(rows, layouts, f"{name}, sheet '{sheet}', row")
        notes.append(f"sheet '{sheet}': {found or 'no known header, not read'}")
        items += more
        any_found |= bool(found)
    return "; ".join(notes) if any_found else "", items


def _read_grid(rows: Rows, layouts: Sequence[Layout[T]], place: str) -> tuple[str, list[T]]:
    head = list(islice(rows, HEADER_WITHIN))
    layout = next(filter(None, (recognise(row, layouts) for _, row in head)), None)
    return (layout.name, list(read_rows(chain(head, rows), layouts, place))) if layout else ("", [])
