"""Scopus CSV, in its layouts since 2016."""

import re
from dataclasses import replace
from itertools import zip_longest

from calib.data.record import Database, Record, author_line, lines, parse_doi, parse_year
from calib.data.tables.layout import Layout

_INITIALS = r"(?:-?[^\W\d]{1,2}\.[- ]?)+"
_SUFFIX = r"(?:Jr|Sr|I{2,3}|IV)\.?"
_AUTHOR = re.compile(r"[^\d,:/]{2,40}+(?:, [^\d,:/]{1,25}+)?")


def _record(fields: dict[str, str]) -> Record:
    get = fields.get
    short_names = _names(get("authors", ""))
    return Record(
        Database.SCOPUS,
        get("id", ""),
        parse_year(get("year", "")),
        _authors(short_names, get("full_names", ""), get("author_ids", "")),
        _references(get("references", "")),
        doi=parse_doi(get("doi", "")),
        title=get("title", ""),
        types=get("type", ""),
        journals=lines([get("source"), get("abbreviation"), *get("issn", "").split(";")]),
        volume=get("volume", ""),
        page=get("page", ""),
        article_number=get("article_number", ""),
        short_name=short_names[0] if short_names else "",
    )


def _names(cell: str) -> list[str]:
    """Split `Doe J., Roe K.`, `Doe, J., Roe, K.`, `Doe J.; Roe K.` or `Doe, J.; Roe, K.`."""
    between = ";" if ";" in cell else rf",(?!\s*(?:{_INITIALS}|{_SUFFIX})(?: {_SUFFIX})?\s*(?:,|$))"
    return lines(re.split(between, " ".join(cell.split()))).splitlines()


def _authors(short_names: list[str], full_names: str, id_cell: str) -> str:
    named = re.findall(r"([^;]+)\((\d+)\)\s*(?:;|$)", full_names)
    if len(named) >= len(short_names) and named:
        return "\n".join(author_line(name, author_id) for name, author_id in named)
    ids = [item.strip() for item in id_cell.split(";") if item.strip().isdecimal()]
    if len(ids) == 1 and len(short_names) == 2:  # `Doe, Jane`
        short_names = [", ".join(short_names)]
    # A name without an id shifts the rest, but the set of ids, which is what counts, stays right.
    return "\n".join(author_line(*author) for author in zip_longest(short_names, ids, fillvalue=""))


def _references(cell: str) -> str:
    """One reference a line. The newest layout also puts `; ` between the authors of one reference."""
    references, authors = [], []
    for piece in cell.replace("\n", " ").split("; "):
        authors.append(piece)
        if not _AUTHOR.fullmatch(piece):
            references.append(", ".join(authors))
            authors = []
    return lines([*references, ", ".join(authors)])


def _realign(headings: list[str], row: list[str]) -> list[str]:
    """Scopus writes a cell for every funding text, even where its header names too few."""
    funding = [position for position, heading in enumerate(headings) if heading.startswith("funding")]
    if not funding or headings[-1] != "eid" or not row[-1].startswith("2-s2.0-"):
        return row
    return row[: funding[-1]] + row[funding[-1] + len(row) - len(headings) :]


LAYOUT = Layout(
    "Scopus CSV",
    [{"eid", "authors"}, {"authorsid"}],
    {
        "id": ["eid"],
        "year": ["year"],
        "authors": ["authors"],
        "full_names": ["authorfullnames"],
        "author_ids": ["authorsid", "authorids"],
        "references": ["references"],
        "doi": ["doi"],
        "title": ["title"],
        "type": ["documenttype"],
        "source": ["sourcetitle"],
        "abbreviation": ["abbreviatedsourcetitle"],
        "issn": ["issn"],
        "volume": ["volume"],
        "page": ["pagestart"],
        "article_number": ["artno"],
    },
    _record,
    realign=_realign,
)

# An export made without ids. A plain table can have these columns too, so this is tried after it.
WITHOUT_IDS = replace(LAYOUT, signatures=[{"authors", "title", "year", "sourcetitle"}])
