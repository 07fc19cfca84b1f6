"""Telling from its content what a file is, and handing it to the right format."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

import polars as pl

from calib.data import files
from calib.data.formats import TABLE_FORMATS, TEXT_FORMATS
from calib.data.limits import SizeLimits
from calib.data.tables.reading import BINARY_STARTS, Found, UnknownTableError, errors_at, read_frame, read_table
from calib.errors import InputError

if TYPE_CHECKING:
    from pandas import DataFrame


class Source(NamedTuple):
    """One file or data frame, read. A file in an archive has the archive's checksum."""

    name: str
    format: str
    records: pl.DataFrame
    sha256: str | None = None


def read_source(source: Path | str | DataFrame, position: int, limits: SizeLimits) -> Iterator[Source]:
    """Read a file, each file of an archive, or a data frame, which is named by its `position` among the sources."""
    if not isinstance(source, str | os.PathLike):
        name = f"data frame {position}"
        with _refusing_unknown(name):
            yield Source(name, *read_frame(source, name, TABLE_FORMATS, limits))
        return
    with files.named_errors(str(source)), Path(source).open("rb") as file:
        members = files.unpacked(file, str(source), limits)
        with Path(source).open("rb") as whole:
            checksum = hashlib.file_digest(whole, "sha256").hexdigest()
        for name, content in members:
            with files.named_errors(name), _refusing_unknown(name):
                yield Source(name, *_read_file(content, name, limits), checksum)


def _read_file(file: BinaryIO, name: str, limits: SizeLimits) -> Found:
    start = files.peek(file, 4)
    if not start:
        raise InputError(f"{name}: the file is empty. Export or save it again.")
    if start in BINARY_STARTS:
        return read_table(file, name, TABLE_FORMATS, limits)
    with files.as_text(file) as text:
        head = text.read(2**14)
        text.seek(0)
        for form in TEXT_FORMATS:
            if re.search(form.pattern, head, re.MULTILINE):
                with errors_at(f"{name}, record"):
                    return form.name, form.read(text)
        return read_table(file, name, TABLE_FORMATS, limits)


@contextmanager
def _refusing_unknown(name: str) -> Iterator[None]:
    try:
        yield
    except UnknownTableError as found:
        raise InputError(
            f"{name}: not a known export or table. Columns found: {found}. A plain table has the columns id, year, "
            "authors and references, and needs id with one of the last two: rename yours, or give the export from "
            "Web of Science, Scopus, OpenAlex, Lens, Dimensions or PubMed as it came. A study's name ends in .yaml."
        ) from None
