"""What OpenAlex's website exports: CSV, under the API's names or its own headings, and tagged text."""

import re
from typing import TextIO

import polars as pl

from calib.data.formats import wos
from calib.data.kinds import USUAL_COLUMNS, TableFormat, TextFormat
from calib.data.records import MISSING, Database, aligned, as_records, items, refuse

LISTED_AUTHORS = 100  # list results stop here, not always with a flag
NAMELESS = "?"  # in place of a name, so that a list of one nameless author is not empty
_UNKNOWN_AND_DELETED = ["A9999999999", "A5317838346"]
COLUMNS = USUAL_COLUMNS | {
    "id": "workid id",
    "year": "publicationyear year",
    "author_ids": "authorshipsauthorid authorids",
    "authors": "authorshipsauthordisplayname author authors",
    "raw_names": "authorshipsrawauthorname",
    "cut": "isauthorstruncated",
    "complete": "authorshipscomplete",
    "xpac": "isxpac",
    "references": "referencedworks cites",
    "title": "title displayname",
    "types": "type",
    "source": "primarylocationsourcedisplayname source",
    "issn": "primarylocationsourceissn primarylocationsourceissnl issn",
    "volume": "bibliovolume",
    "page": "bibliofirstpage",
}


def records(fields: pl.DataFrame) -> pl.DataFrame:
    """Records from the fields of `COLUMNS`, with lists joined by `|`. `Cites` may be a count, which is passed over."""
    work = pl.col("id").str.to_uppercase().str.extract("W[0-9]+$", 0)
    problem = "'{id}' is not the id of an OpenAlex work, such as W123. Give the export as it came."
    refuse(fields, pl.col("id").is_not_null() & work.is_null(), problem)
    flags = pl.col("cut", "complete", "xpac").str.contains("(?i)^(?:true|1)$").fill_null(False)
    fields = _with_teams(fields).with_columns(flags)
    return as_records(
        fields,
        Database.OPENALEX,
        id=work,
        references=pl.col("references").str.to_uppercase().str.extract_all("W[0-9]+"),
        authors_cut=~pl.col("complete") & (pl.col("cut") | (pl.col("authors").list.len() == LISTED_AUTHORS)),
    )


def _with_teams(fields: pl.DataFrame) -> pl.DataFrame:
    lists = ("authors", "author_ids", "raw_names")
    teams = aligned(fields.select("number", pl.col(lists).str.split("|")), *lists).explode(lists)
    text = pl.col("authors", "raw_names")
    teams = teams.with_columns(text.str.strip_chars(), pl.col("author_ids").str.extract("[Aa][0-9]+", 0))
    teams = teams.with_columns(
        pl.when(~text.is_in([*MISSING, NAMELESS])).then(text).name.keep(), pl.col("author_ids").str.to_uppercase()
    )
    known = ~pl.col("author_ids").is_in(_UNKNOWN_AND_DELETED).fill_null(False)
    teams = teams.select(
        "number",
        authors=pl.coalesce(pl.when(known).then("authors"), "raw_names"),
        author_ids=pl.when(known).then("author_ids"),
    )
    teams = teams.set_sorted("number").group_by("number").agg("authors", "author_ids")
    return fields.drop(lists).join(teams, on="number", how="left", maintain_order="left")


def _read_text(text: TextIO) -> pl.DataFrame:
    """Web of Science's tags, with `RI Jane Doe/https://openalex.org/A1, ...` for the authors who have an id."""
    fields = wos.tagged_fields(text, wos.TAGS | {"author_ids": "RI"})
    fields = fields.with_columns(items(pl.coalesce("full_names", "authors"), "\r").alias("authors"))
    ids = [_ids_of(names or [], pairs or "") for names, pairs in fields.select("authors", "author_ids").iter_rows()]
    fields = fields.with_columns(pl.col("authors").list.join("|"), author_ids=pl.Series(ids, dtype=pl.String))
    return records(fields.with_columns(pl.lit(None, pl.String).alias(name) for name in COLUMNS if name not in fields))


def _ids_of(names: list[str], pairs: str) -> str | None:
    ids: dict[str, list[str]] = {}
    for name, author_id in re.findall(r"(?:^|, )(.*?)/(?:https://openalex.org/)?(A\d+)(?=, |$)", pairs):
        ids.setdefault(name.strip(), []).append(author_id)
    return "|".join(ids[name].pop(0) if ids.get(name) else "" for name in names) or None


_BY_API_NAMES = ["id authorshipsauthorid", "id authorshipsauthordisplayname", "id referencedworks"]
_BY_HEADINGS = ["workid author", "workid cites", "author authorids", "author citationcount", "author title cites"]
TABLE = TableFormat("OpenAlex CSV", _BY_API_NAMES, COLUMNS, records, joiner="|")
WEBSITE = TableFormat("OpenAlex CSV", [*_BY_HEADINGS, "workid authorids"], COLUMNS, records, joiner="|")
TEXT = TextFormat("OpenAlex text", r"(?i:^FN OpenAlex)", _read_text)
