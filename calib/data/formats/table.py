"""The plain table: `id,year,authors,references`, the last two joined by semicolons."""

import ast
from contextlib import suppress

import polars as pl

from calib.data.formats import slips
from calib.data.kinds import TableFormat
from calib.data.records import Database, as_records, items, refuse

_COLUMNS = {
    "id": "id paperid",
    "year": "year publicationyear pubyear",
    "authors": "authors author",
    "references": "references reference refs citedreferences",
    "doi": "doi",
    "types": "type documenttype",
    "source": "journal",
}


def _records(fields: pl.DataFrame) -> pl.DataFrame:
    refuse(fields, pl.col("id").is_null(), "the id is empty. Give each paper one row, with an id of its own.")
    fields = fields.with_columns(_tidy(fields[name]) for name in ("id", "authors", "references", "types"))
    fields = slips.with_numbers_restored(fields)
    lists = fields.select(authors=items("authors"), references=items("references"))
    fields = fields.with_columns(authors_odd=slips.joined_authors(fields, lists["authors"]))
    slips.refuse_joined_references(fields, lists["references"])
    authors, references = pl.lit(lists["authors"]), pl.lit(lists["references"])
    doi = pl.coalesce("doi", pl.when(pl.col("id").str.contains("/", literal=True)).then("id"))
    return as_records(fields, Database.TABLE, authors=authors, author_ids=authors, references=references, doi=doi)


def _tidy(cells: pl.Series) -> pl.Series:
    """Printable text with single spaces. A line break separates items only where no semicolon does."""
    beyond_ascii = cells.str.len_bytes() > cells.str.len_chars()
    rows = (beyond_ascii | cells.str.starts_with("[") | cells.str.contains(r"[\x00\t\n\r]|  ")).arg_true()
    if rows.is_empty():
        return cells
    cell = pl.col(cells.name)
    odd = pl.DataFrame({cells.name: map(_unlisted, cells[rows])}, {cells.name: pl.String})
    broken = pl.when(cell.str.contains(";")).then(cell).otherwise(cell.str.replace_all("\n", ";"))
    tidy = broken.str.replace_all(r"[\x00\u200b\ufeff]", "").str.replace_all(r"\s+", " ").str.normalize("NFC")
    return cells.clone().scatter(rows, odd.select(tidy).to_series())


def _unlisted(cell: str) -> str:
    """pandas saves a column of lists as `['a', 'b']`, and of arrays as `['a' 'b']`."""
    if cell[0] == "[" and cell[-1] == "]":
        with suppress(ValueError, SyntaxError):
            return ";".join(map(str, ast.literal_eval(cell.replace("'\n '", "', '").replace("' '", "', '"))))
    return cell


_LISTS = f"{_COLUMNS['authors']} {_COLUMNS['references']}".split()
_SIGNATURES = [f"{paper} {other}" for paper in _COLUMNS["id"].split() for other in _LISTS]
TABLE = TableFormat("plain table", _SIGNATURES, _COLUMNS, _records, typed=True)
