"""PubMed's CSV and its MEDLINE text. Neither has references."""

import re
from collections.abc import Iterator
from typing import TextIO

import polars as pl

from calib.data.kinds import TableFormat, TextFormat, fields_of
from calib.data.records import Database, RecordError, as_records, items

_COLUMNS = {"id": "pmid", "year": "publicationyear", "source": "journalbook"}
_COLUMNS |= {name: name for name in ("authors", "doi", "title")}
_TAGS = {"id": "PMID", "title": "TI", "source": "JT", "abbreviation": "TA", "volume": "VI"}


def _records(fields: pl.DataFrame, authors: pl.Expr) -> pl.DataFrame:
    return as_records(fields, Database.PUBMED, id=pl.col("id").str.strip_suffix(".0"), authors=authors)


def _table_records(fields: pl.DataFrame) -> pl.DataFrame:
    """Authors are `Doe JA, Roe K; A Study Group.` As in MEDLINE text, a group is no author."""
    authors = items(pl.col("authors").str.replace_all(";", ",").str.strip_suffix("."), ",")
    return _records(fields, authors.list.filter(pl.element().str.contains(r"^\S+$| \p{Lu}{1,4}(?: \w{1,3})?$")))


def _entries(text: TextIO) -> Iterator[dict[str, str | None]]:
    from Bio import Medline

    # The parser ends a record at any empty line, and nowhere else.
    lines = (line.lstrip("\ufeff") for line in text if line.strip())
    spaced = (piece for line in lines for piece in (["\n", line] if line.startswith("PMID-") else [line]))
    entries = (entry for entry in Medline.parse(spaced) if "PMID" in entry)
    for number, entry in enumerate(entries, 1):
        if "SO" not in entry and "BTI" not in entry:
            raise RecordError(number, "no closing SO line, so the file is cut short. Export it again.")
        ids = [*entry.get("AID", []), entry.get("LID", "")]
        yield {field: entry.get(tag) for field, tag in _TAGS.items()} | {
            "year": entry.get("DP", "")[:4],
            "authors": ";".join(entry.get("FAU") or entry.get("AU", [])),
            "types": ";".join(entry.get("PT", [])).replace("Journal Article", "Journal Article;Article"),
            "issn": ";".join(re.findall(r"\d{4}-\w{4}", entry.get("IS", ""))),
            "doi": next((found for found in ids if "[doi]" in found), None),
        }


def _read_medline(text: TextIO) -> pl.DataFrame:
    return _records(fields_of(_entries(text), [*_COLUMNS, *_TAGS, "types", "issn"]), items("authors"))


TABLE = TableFormat("PubMed CSV", ["pmid authors journalbook", "pmid authors firstauthor"], _COLUMNS, _table_records)
MEDLINE = TextFormat("PubMed MEDLINE text", r"^PMID- *\d", _read_medline)
