"""Lens CSV, which has ids for works but not for authors."""

import polars as pl

from calib.data.kinds import USUAL_COLUMNS, TableFormat
from calib.data.records import Database, as_records, items

_COLUMNS = USUAL_COLUMNS | {
    "id": "lensid",
    "year": "publicationyear",
    "types": "publicationtype",
    "source": "sourcetitle",
    "issn": "issns",
    "page": "startpage",
}


def _records(fields: pl.DataFrame) -> pl.DataFrame:
    types = pl.col("types").replace("journal article", "journal article\narticle")
    return as_records(fields, Database.LENS, authors=items("authors"), references=items("references"), types=types)


TABLE = TableFormat("Lens CSV", ["lensid"], _COLUMNS, _records)
