"""Lens CSV, which has ids for works but not for authors."""

from calib.data.record import Database, Record, author_line, lines, parse_doi, parse_year
from calib.data.tables.layout import Layout


def _record(fields: dict[str, str]) -> Record:
    get = fields.get
    kind = get("type", "")
    return Record(
        Database.LENS,
        fields["id"],
        parse_year(get("year", "")),
        "\n".join(map(author_line, filter(str.strip, get("authors", "").split(";")))),
        lines(get("references", "").split(";")),
        doi=parse_doi(get("doi", "")),
        title=get("title", ""),
        types=lines([kind, "article" if kind == "journal article" else ""]),
        journals=lines([get("source"), *get("issn", "").split(";")]),
        volume=get("volume", ""),
        page=get("page", ""),
    )


LAYOUT = Layout(
    "Lens CSV",
    [{"lensid"}],
    {
        "id": ["lensid"],
        "year": ["publicationyear"],
        "authors": ["authors"],
        "references": ["references"],
        "doi": ["doi"],
        "title": ["title"],
        "type": ["publicationtype"],
        "source": ["sourcetitle"],
        "issn": ["issns"],
        "volume": ["volume"],
        "page": ["startpage"],
    },
    _record,
)
