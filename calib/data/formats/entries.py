"""What RIS and BibTeX share: each entry is mapped as the database that wrote it requires."""

from collections.abc import Iterable, Mapping

import polars as pl

from calib.data.formats import scopus, wos
from calib.data.kinds import fields_of
from calib.data.records import Database, as_records, first_page, items


def records(entries: Iterable[Mapping[str, str | None]]) -> pl.DataFrame:
    """Records from entries with the fields of `wos.TAGS`, authors joined by `;` and references one a line.

    An entry's `origin` is any text of it that may name Scopus or give its id there.
    """
    fields = fields_of(entries, [*wos.TAGS, "author_ids", "origin"]).with_columns(first_page("page"))
    from_wos = pl.col("id").str.contains("(?i)^(?:WOS|ISI):").fill_null(False)
    from_scopus = ~from_wos & pl.col("origin").str.contains("(?i)scopus").fill_null(False)
    # Newer addresses give only the number.
    eid = "2-s2.0-" + pl.col("origin").str.extract(r"(?i)(?:2-s2\.0-|scopus\.com/pages/publications/)([0-9]+)")
    parts = [
        wos.records(fields.filter(from_wos).drop("author_ids"), ";", "\n"),
        scopus.records(fields.filter(from_scopus).with_columns(pl.col("authors") + ";", id=eid)),
        as_records(
            fields.filter(~from_wos & ~from_scopus).drop("id", "references", "author_ids"),
            Database.OTHER,
            authors=items("authors"),
        ),
    ]
    return pl.concat(parts)
