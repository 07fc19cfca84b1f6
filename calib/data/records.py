"""Bibliographic records as every format hands them on: a data frame with a row each, and null for what is missing."""

import re
import signal
from enum import StrEnum

import polars as pl

if hasattr(signal, "siginterrupt"):
    # Importing polars makes system calls resume after Ctrl-C, so that a wait for simulations could not be stopped.
    signal.siginterrupt(signal.SIGINT, True)

# How programs write an empty value. Case matters, because Na and Nan are names.
MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "none", "\\N", "-"]
DOI = r"10\.[0-9]+/\S*[^\s.,;\]]"
_JOURNAL_FIELDS = ("source", "abbreviation", "iso_abbreviation", "issn", "eissn")


class Database(StrEnum):
    """In the order of preference, where two hold the same paper."""

    OPENALEX = "OpenAlex"
    SCOPUS = "Scopus"
    WOS = "Web of Science"
    LENS = "Lens"
    DIMENSIONS = "Dimensions"
    PUBMED = "PubMed"
    OTHER = "another source"
    TABLE = "plain table"


SCHEMA: dict[str, pl.DataType | type[pl.DataType]] = {
    "database": pl.Enum(Database),
    "id": pl.String,
    "year": pl.Int64,
    "authors": pl.List(pl.String),
    "author_ids": pl.List(pl.String),  # in the authors' order; a plain table's label is both name and id
    "references": pl.List(pl.String),
    "first_author": pl.String,  # as references spell the name, where the export says
    "types": pl.String,  # one a line
    "journals": pl.String,  # the name, its abbreviations and the ISSNs, one a line
    **dict.fromkeys(["doi", "title", "volume", "page", "article_number"], pl.String),
    **dict.fromkeys(["authors_cut", "authors_odd", "references_cut", "xpac"], pl.Boolean),
}


class RecordError(ValueError):
    """What is wrong with one line, row or record of a file. Whoever knows the file adds its name."""

    def __init__(self, number: int, problem: str, title: str = "") -> None:
        super().__init__(f"{number} ({title}): {problem}" if title else f"{number}: {problem}")


def as_records(fields: pl.DataFrame, database: Database, **columns: pl.Expr) -> pl.DataFrame:
    """Records from a format's fields.

    Args:
        fields: Text, and the `number` of each line or record in its file. A field named as in `SCHEMA` is taken
            as it is, and `source`, `abbreviation`, `iso_abbreviation`, `issn` and `eissn` name the journal.
        database: Where the records come from, which decides how their references are matched.
        columns: How to work out the other columns of `SCHEMA`, or to correct a field.
    """
    fields = fields.with_columns(database=pl.lit(database), **columns)
    absent = [name for name in (*SCHEMA, *_JOURNAL_FIELDS) if name not in fields]
    fields = fields.with_columns(pl.lit(None, SCHEMA.get(name, pl.String)).alias(name) for name in absent)
    fields = fields.with_columns(pl.col("types", "issn").str.replace_all(r"\s*[;|]\s*", "\n"))
    records = fields.with_columns(
        pl.col(pl.Boolean).fill_null(False),
        year=_years(fields),
        doi=pl.col("doi").str.to_lowercase().str.extract(DOI, 0),
        first_author=pl.coalesce("first_author", pl.col("authors").list.first()),
        journals=pl.concat_str(_JOURNAL_FIELDS, separator="\n", ignore_nulls=True),
    )
    records = records.select(pl.col(name).cast(kind) for name, kind in SCHEMA.items())
    # What is left of a row of dashes or units describes no paper.
    return records.filter(pl.any_horizontal(pl.col("id", "title", "doi", "authors", "references").is_not_null()))


def refuse(fields: pl.DataFrame, wrong: pl.Expr, problem: str) -> None:
    """Stop at the first row that is wrong. `problem` may name that row's fields, in braces."""
    for row in fields.filter(wrong).head(1).iter_rows(named=True):
        raise RecordError(row["number"], problem.format_map(row))


def items(text: str | pl.Expr, separator: str = ";") -> pl.Expr:
    """The list that a field holds, without blank items."""
    pieces = (pl.col(text) if isinstance(text, str) else text).str.split(separator)
    return pieces.list.eval(pl.element().str.strip_chars()).list.filter(pl.element() != "")


def first_page(field: str) -> pl.Expr:
    """The first page of a range such as `347-50` or `347 – 350`."""
    return pl.col(field).str.extract(r"^\w+", 0)


def bare_number(text: pl.Expr) -> pl.Expr:
    """What `007`, `7.0` and `7` share, as do `0704.0010` and `704.001`, or `1e+05` and `100,000`. Else null."""
    number = pl.when(text.str.contains(r"^(?:[0-9]+(?:\.[0-9]+)?|[0-9]{1,3}(?:,[0-9]{3})+)$")).then(text)
    power = pl.when(text.str.contains(r"^[0-9.]+e\+[01][0-9]$")).then(text).cast(pl.Float64, strict=False)
    digits = pl.coalesce(number.str.replace_all(",", ""), power.cast(pl.Int64, strict=False).cast(pl.String))
    return digits.str.strip_chars_start("0").str.replace(r"\.0*$|(\.[0-9]*[1-9])0+$", "$1")


def aligned(table: pl.DataFrame, *lists: str) -> pl.DataFrame:
    """Pad these columns with nulls, so that each row's lists are equally long."""
    table = table.with_columns(pl.col(name).fill_null([]) for name in lists if table[name].has_nulls())
    lengths = table.select(pl.col(lists).list.len())
    longest = lengths.max_horizontal()
    short = [name for name in lists if not lengths[name].equals(longest)]
    return table.with_columns(pl.col(short).list.gather(pl.int_ranges(longest), null_on_oob=True))


def _years(fields: pl.DataFrame) -> pl.Series:
    first_rows = fields.select("year", "number").drop_nulls().unique("year", maintain_order=True)
    years = {text: _year(text, number) for text, number in first_rows.iter_rows()}
    return fields["year"].cast(pl.String).replace_strict(years, default=None, return_dtype=pl.Int64)


def _year(text: str, number: int) -> int | None:
    """A year or simulation step, also as spreadsheets write it: `2007.0`, `2,007`, or within a date."""
    if text.casefold() in {"n.d.", *map(str.casefold, MISSING)}:
        return None
    whole = re.fullmatch(r"'?([-+]?\d{1,9})(?:[.,]0{1,2})?", text)
    grouped = re.fullmatch(r"([12])[,.'\s](\d{3})(?:[.,]0+)?", text)
    date = re.fullmatch(r"(\d{4})[-/.]\d\d?[-/.]\d\d?(?:[T ].*)?|\d\d?[-/.]\d\d?[-/.](\d{4})", text)
    found = whole or grouped or date
    if not found:
        raise RecordError(number, f"'{text[:40]}' is not a year. Write a whole number such as 2007, or leave it empty.")
    return int("".join(found.groups("")))
