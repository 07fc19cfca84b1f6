"""Dimensions CSV and Excel. Its export for bibliometric mapping has references, each with the id of what it cites."""

import polars as pl

from calib.data.kinds import USUAL_COLUMNS, TableFormat
from calib.data.records import Database, as_records, first_page, items

_COLUMNS = USUAL_COLUMNS | {
    "id": "publicationid",
    "year": "pubyear publicationyear",
    "references": "citedreferences publicationreferences",
    "types": "publicationtype",
    "source": "sourcetitle sourcetitleanthologytitle",
    "page": "pagination",
}


def _records(fields: pl.DataFrame) -> pl.DataFrame:
    references = pl.col("references").str.to_lowercase().str.extract_all(r"\bpub\.[0-9]+\b")
    return as_records(
        fields,
        Database.DIMENSIONS,
        id=pl.col("id").str.to_lowercase(),
        authors=items("authors"),
        references=references,
        page=first_page("page"),
    )


TABLE = TableFormat("Dimensions table", ["publicationid pubyear", "publicationid dimensionsurl"], _COLUMNS, _records)
