"""Tables saved by bibliometrix: records of any database, in capitals, under Web of Science's tags."""

import polars as pl

from calib.data.formats import scopus, wos
from calib.data.kinds import TableFormat
from calib.data.records import Database, as_records, items

_COLUMNS = dict(wos.TAGGED.columns) | {
    "id": "ut idoa",
    "origin": "dboriginal db",
    "references": "crraw cr",  # merging collections empties CR
    "author_ids": "authorsid auid",
    "page": "bp pagestart",
    "article_number": "ar artno",
}
_BY_ID = {"OPENALEX": Database.OPENALEX, "LENS": Database.LENS, "PUBMED": Database.PUBMED}


def _records(fields: pl.DataFrame) -> pl.DataFrame:
    references = pl.col("references")
    is_scopus = pl.col("id").str.contains(r"(?i)^2-s2\.0")
    fields = fields.with_columns(
        origin=pl.when(is_scopus).then(pl.lit("SCOPUS")).otherwise(pl.col("origin").str.to_uppercase()),
        references=pl.when(~references.str.contains("(?i)^(?:none|NA,0000,NA)$")).then(references),
        authors=pl.col("authors").str.replace_all(r",? (\p{Lu}{1,3}(?:;|$))", ", $1"),  # `DOE JA` is no Doe Ja
    )
    parts = fields.partition_by("origin", as_dict=True) or {(None,): fields}
    return pl.concat(_from_database(origin, part) for (origin,), part in parts.items())


def _from_database(origin: str | None, fields: pl.DataFrame) -> pl.DataFrame:
    if origin == "SCOPUS":
        names = pl.col("authors") + ";"
        return scopus.records(wos.spaced_references(fields).with_columns(names))
    fields = fields.with_columns(_full_names(fields))
    if origin not in _BY_ID:
        return wos.table_records(fields.drop("author_ids"))
    addresses = pl.col("id", "references", "author_ids").str.replace_all("(?i)https://openalex.org/", "")
    return as_records(
        fields.with_columns(addresses),
        _BY_ID[origin],
        authors=items(pl.coalesce("full_names", "authors")),
        author_ids=items("author_ids").list.eval(pl.element().str.extract("^A[0-9]+$", 0)),
        references=items("references"),
    )


def _full_names(fields: pl.DataFrame) -> pl.Expr:
    """In capitals, `DOE, JAN` would pass for initials. It is initials only if it is also the short name."""
    name, short_names = pl.element(), fields.select(items("authors").explode()).to_series().unique().implode()
    return (
        items("full_names")
        .list.eval(pl.when(name.is_in(short_names)).then(name).otherwise(name.str.to_titlecase()))
        .list.join(";")
    )


TABLE = TableFormat("bibliometrix table", ["au db", "au sr", "au authorsid"], _COLUMNS, _records)
