"""The plain table: `id,year,authors,references`, the last two joined by semicolons."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from unicodedata import normalize

from calib.data.record import MISSING, Database, Record, RecordError, parse_doi, parse_year
from calib.data.tables.layout import Layout
from calib.errors import InputError

_COLUMNS = {
    "id": ["id", "paperid"],
    "year": ["year", "publicationyear", "pubyear"],
    "authors": ["authors", "author"],
    "references": ["references", "reference", "refs", "citedreferences"],
    "doi": ["doi"],
    "type": ["type", "documenttype"],
    "journal": ["journal"],
}


def _record(fields: dict[str, str]) -> Record:
    paper = fields["id"]
    if not paper:
        raise RecordError("the id is empty. Give each paper one row, with an id of its own.")
    doi = fields.get("doi") or paper
    return Record(
        Database.TABLE,
        paper if paper.isascii() else normalize("NFC", paper),
        parse_year(fields.get("year", "")),
        _items(fields.get("authors", "")),
        _items(fields.get("references", "")),
        doi=parse_doi(doi) if "/" in doi else "",
        types=_items(fields["type"]) if "type" in fields else "",
        journals=fields.get("journal", ""),
    )


def _items(cell: str) -> str:
    """The cell's items, one a line. pandas saves a column of lists as `['a', 'b']`."""
    if cell in MISSING:
        return ""
    if cell[:1] == "[" and re.fullmatch(r"\[(['\"\d].*)?\]", cell):
        with suppress(ValueError, SyntaxError):
            cell = ";".join(map(str, ast.literal_eval(cell.replace("' '", "', '"))))
    if not cell.isprintable():  # a line break separates items only where no semicolon does
        cell = re.sub(r"[\0\u200b\ufeff]", "", cell).replace("\t", " ").replace("\n", " " if ";" in cell else ";")
    return (cell if cell.isascii() else normalize("NFC", cell)).replace(";", "\n")


LAYOUT = Layout(
    "plain table",
    [{paper, other} for paper in _COLUMNS["id"] for other in _COLUMNS["authors"] + _COLUMNS["references"]],
    _COLUMNS,
    _record,
    typed=True,
)


def check_separators(records: Sequence[Record], name: str) -> None:
    """Refuse lists that are joined by something else than semicolons: each would be read as one item."""
    ids = {record.id for record in records}
    for column, cells in (
        ("authors", [record.authors for record in records]),
        ("references", [record.references for record in records]),
    ):
        suspects = [row for row, cell in enumerate(cells) if "\n" not in cell and cell not in ids]
        joined = any("\n" in cell for cell in cells)
        if joined:
            suspects = [row for row in suspects if cells[row].count(",") > (column == "authors")]
        if not suspects:
            continue
        items = ids if column == "references" else set("\n".join(cells).split("\n"))
        for row in suspects:
            # Where other rows have semicolons, only a list that is made of known items is taken for one.
            known = all(part.strip() in items for part in cells[row].split(","))
            if known if joined else _is_list(cells[row], items, names=column == "authors"):
                raise InputError(
                    f"{name}, paper '{records[row].id}': '{cells[row][:60]}' looks like several {column}, but "
                    "has no semicolon. Join its items with ';' (or end a single item with one)."
                )


def _is_list(cell: str, items: set[str], *, names: bool) -> bool:
    parts = re.split(r"\s*(?:[,|]| and | & )\s*", cell)
    if not names:
        parts = " ".join(parts).split()
    if len(parts) < 2:
        return False
    if any(part in items for part in parts if part):
        return True
    surname_and_given = len(parts) == 2 and "," in cell and not all(re.search(r"\d|\w\w \w\w", p) for p in parts)
    return names and not surname_and_given
