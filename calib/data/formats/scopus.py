"""Scopus CSV, in its layouts since 2016."""

from dataclasses import replace

import polars as pl

from calib.data.kinds import USUAL_COLUMNS, TableFormat
from calib.data.records import Database, as_records, items, refuse

CUT_AT = 10  # references, in some exports
_INITIALS = r"(?:-?\pL{1,2}\.[- ]?)+"
_SUFFIX = r"(?:Jr|Sr|I{2,3}|IV)\.?"
_AUTHOR = r"[^0-9,:;/\s][^0-9,:;/]{1,39}(?:, [^0-9,:;/]{1,25})?"
# References are joined by `; `, and in the newest layout so are the authors within one.
_REFERENCE = rf"(?:{_AUTHOR};\s)*[^;\s](?:[^;]|;\S)*"
_COLUMNS = USUAL_COLUMNS | {
    "id": "eid",
    "full_names": "authorfullnames",
    "author_ids": "authorsid authorids",
    "types": "documenttype",
    "source": "sourcetitle",
    "abbreviation": "abbreviatedsourcetitle",
    "page": "pagestart",
    "article_number": "artno",
}


def records(fields: pl.DataFrame) -> pl.DataFrame:
    """Records from the fields of a Scopus export, in any of its forms."""
    short, ids, full = pl.col("authors"), pl.col("ids"), pl.col("full_names")
    fields = fields.with_columns(
        _names(short),
        pl.col("references").str.extract_all(_REFERENCE),
        ids=pl.col("author_ids").str.replace(r"\.0$", "").str.extract_all("[0-9]+"),
        named=full.str.extract_all(r"\([0-9]+\)").list.eval(pl.element().str.strip_chars("()")),
    )
    all_named = (pl.col("named").list.len() >= pl.max_horizontal(short.list.len(), 1)).fill_null(False)
    rounded = ~all_named & pl.col("author_ids").str.contains(r"(?i)[0-9]E\+")
    refuse(fields, rounded, "a spreadsheet has rounded the author id to '{author_ids}'. Give the export as it came.")
    one_person = (ids.list.len() == 1) & (short.list.len() == 2)  # `Doe, Jane`
    short = pl.when(one_person).then(short.list.join(", ").repeat_by(1)).otherwise(short)
    lengths = fields["references"].list.len()
    return as_records(
        fields,
        Database.SCOPUS,
        id=pl.col("id").str.to_lowercase(),
        authors=pl.when(all_named).then(items(full.str.replace_all(r"\([0-9]+\)", ""))).otherwise(short),
        # A name without an id shifts the rest, but the set of ids, which is what counts, stays right.
        author_ids=pl.when(all_named).then("named").otherwise(ids),
        first_author=pl.col("authors").list.first(),
        references_cut=pl.lit((lengths >= CUT_AT) & _are_cut(lengths)),
    )


def _names(cell: pl.Expr) -> pl.Expr:
    """Split `Doe J., Roe K.`, `Doe, J., Roe, K.`, `Doe J.; Roe K.` or `Doe, J.; Roe, K.`."""
    by_commas = pl.when(~cell.str.contains(";", literal=True)).then(cell).str.replace_all(",", ",;")
    rest_of_name = rf";(\s*(?:{_INITIALS}|{_SUFFIX})(?: {_SUFFIX})?\s*(?:,|$))"
    return items(pl.coalesce(by_commas.str.replace_all(rest_of_name, "$1").str.replace_all(",;", ";"), cell))


def _are_cut(lengths: pl.Series) -> bool:
    """Whole lists thin out gradually; cut ones pile up at the limit. A stray `; ` makes a few look longer."""
    at_limit, longer = (lengths == CUT_AT).sum(), (lengths > CUT_AT).sum()
    just_below = lengths.is_between(CUT_AT - 2, CUT_AT - 1).sum()
    return at_limit >= max(5, 10 * longer, 2 * just_below)


def _realign(headings: list[str], row: list[str]) -> list[str]:
    """Scopus writes a cell for every funding text, even where its header names too few."""
    funding = [position for position, heading in enumerate(headings) if heading.startswith("funding")]
    if not funding or headings[-1] != "eid" or not row[-1].startswith("2-s2.0-"):
        return row
    return row[: funding[-1]] + row[funding[-1] + len(row) - len(headings) :]


TABLE = TableFormat("Scopus CSV", ["eid authors", "authorsid"], _COLUMNS, records, realign=_realign)
WITHOUT_IDS = replace(TABLE, signatures=["authors title year sourcetitle"])
