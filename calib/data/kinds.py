"""The two kinds of format, tables and tagged text, and the fields that both hand to a format's own code."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TextIO

import polars as pl

from calib.data.records import MISSING

USUAL_COLUMNS = {name: name for name in ("authors", "references", "year", "doi", "title", "volume", "issn")}


@dataclass(frozen=True)
class TableFormat:
    """One kind of table, in whatever file it comes. Headings are written as `heading` gives them.

    Attributes:
        name: What the account calls it.
        signatures: Each is some headings, joined by spaces, that together identify the format.
        columns: For each field its headings, joined by spaces, the preferred one first.
        build: Turns the fields into records. A field that has no column is null.
        quoted: Whether a quotation mark opens a quoted cell, even between tabs.
        typed: Whether people write the table themselves, and so may misspell a heading or leave off a cell.
        joiner: What joins a list's items in a cell. Real lists, in Parquet or a data frame, are joined so too.
        realign: Given the headings, mends a row that has too many cells.
    """

    name: str
    signatures: Sequence[str]
    columns: Mapping[str, str]
    build: Callable[[pl.DataFrame], pl.DataFrame]
    quoted: bool = True
    typed: bool = False
    joiner: str = ";"
    realign: Callable[[list[str], list[str]], list[str]] | None = None


@dataclass(frozen=True)
class TextFormat:
    """One kind of text that is no table. `pattern` is found near its start, and `read` gives its records."""

    name: str
    pattern: str
    read: Callable[[TextIO], pl.DataFrame]


def heading(cell: str) -> str:
    """A heading without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", cell).lower()


def cleaned(fields: pl.DataFrame, names: Iterable[str]) -> pl.DataFrame:
    """The fields without spaces round them, null where they are empty, and with each of these names."""
    text = pl.col(pl.String)
    fields = fields.with_columns(text.str.strip_chars())
    fields = fields.with_columns(pl.when(~text.is_in(MISSING)).then(text).name.keep())
    return fields.with_columns(pl.lit(None, pl.String).alias(name) for name in names if name not in fields)


def fields_of(entries: Iterable[Mapping[str, str | None]], names: Iterable[str]) -> pl.DataFrame:
    """These fields of the entries that a parser gave, numbered from 1."""
    schema, rows = dict.fromkeys(names, pl.String), list(entries)
    columns = {name: [row.get(name) for row in rows] for name in schema}
    return cleaned(pl.DataFrame(columns, schema), schema).with_row_index("number", 1)
