"""OpenAlex works: JSON (an array, API pages or one work a line) and the website's CSV."""

import json
import re
from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import Any, TextIO

from calib.data.record import Database, Record, RecordError, author_line, lines, parse_doi, parse_year
from calib.data.tables.layout import Layout
from calib.errors import InputError

Work = dict[str, Any]
LISTED_AUTHORS = 100  # list results stop here, not always with a flag
COMPLETE = "authorships_complete"  # our mark on a work whose authors were fetched in full
_NO_AUTHOR = {"A9999999999", "A5317838346", "None", "null"}  # the first two stand for unknown and deleted


def short_id(address: str | None) -> str:
    return (address or "").strip().rpartition("/")[2]


def authors_cut(work: Work) -> bool:
    listed = len(work.get("authorships") or ())
    return not work.get(COMPLETE) and (bool(work.get("is_authors_truncated")) or listed == LISTED_AUTHORS)


def _record(work: Work) -> Record:
    work_id = short_id(work.get("id"))
    if not re.fullmatch(r"W\d+", work_id) or not {"authorships", "referenced_works"} & work.keys():
        raise RecordError(
            "not an OpenAlex work, which has an id such as W123, authorships and referenced_works. "
            "No other JSON is read: save other data as a table with id, year, authors and references."
        )
    source = (work.get("primary_location") or {}).get("source") or {}
    biblio = work.get("biblio") or {}
    references = work.get("referenced_works") or ()
    authorships = enumerate(work.get("authorships") or ())
    return Record(
        Database.OPENALEX,
        work_id,
        parse_year(str(work.get("publication_year") or "").strip()),
        "\n".join(_author(authorship, f"{work_id}#{position}") for position, authorship in authorships),
        lines(map(short_id, references)),
        doi=parse_doi(work.get("doi") or ""),
        title=work.get("title") or work.get("display_name") or "",
        types=work.get("type") or "",
        journals=lines([source.get("display_name"), source.get("issn_l"), *(source.get("issn") or ())]),
        volume=str(biblio.get("volume") or ""),
        page=str(biblio.get("first_page") or ""),
        authors_cut=authors_cut(work),
    )


def _author(authorship: Work, place: str) -> str:
    """An author with neither id nor name is called by their place, so that they merge with nobody."""
    author = authorship.get("author") or {}
    author_id, name = short_id(author.get("id")), author.get("display_name")
    if author_id in _NO_AUTHOR:
        author_id, name = "", None
    return author_line(name or authorship.get("raw_author_name") or place, author_id)


def _row_record(fields: dict[str, str]) -> Record:
    get = fields.get
    ids, names, raw_names, issns, references = (
        fields[column].split("|") if get(column) else []
        for column in ("author_ids", "names", "raw_names", "issn", "references")
    )
    authorships = [
        {"author": {"id": author_id, "display_name": name}, "raw_author_name": raw_name}
        for author_id, name, raw_name in zip_longest(ids, names, raw_names)
    ]
    work = {
        **fields,
        "authorships": authorships,
        "referenced_works": references,
        "is_authors_truncated": get("cut", "").lower() == "true",
        "primary_location": {"source": {"display_name": get("source"), "issn": issns}},
        "biblio": {"volume": get("volume"), "first_page": get("page")},
    }
    return _record(work)


LAYOUT = Layout(
    "OpenAlex CSV",
    [{"id", "authorshipsauthorid"}, {"id", "authorshipsauthordisplayname"}, {"id", "referencedworks"}],
    {
        "id": ["id"],
        "publication_year": ["publicationyear"],
        "author_ids": ["authorshipsauthorid"],
        "names": ["authorshipsauthordisplayname"],
        "raw_names": ["authorshipsrawauthorname"],
        "cut": ["isauthorstruncated"],
        "references": ["referencedworks"],
        "doi": ["doi"],
        "title": ["title", "displayname"],
        "type": ["type"],
        "source": ["primarylocationsourcedisplayname"],
        "issn": ["primarylocationsourceissn", "primarylocationsourceissnl"],
        "volume": ["bibliovolume"],
        "page": ["bibliofirstpage"],
    },
    _row_record,
)


def is_json(head: str) -> bool:
    return re.match(r'\s*(\{\s*["}]|\[\s*[{\]])', head) is not None


def read_json(text: TextIO, name: str) -> Iterator[Record]:
    works = chain.from_iterable(map(_works, _documents(text, name)))
    for number, work in enumerate(works, 1):
        try:
            yield _record(work)
        except RecordError as error:
            raise InputError(f"{name}, record {number}: {error}") from error
        except (AttributeError, TypeError) as error:
            raise InputError(
                f"{name}, record {number}: not shaped like an OpenAlex work. Use the JSON as it came."
            ) from error


def _works(document: Any) -> Iterator[Any]:
    if isinstance(document, dict) and "results" in document:
        document = document["results"]
    if isinstance(document, list):
        yield from chain.from_iterable(map(_works, document))
    else:
        yield document


def _documents(text: TextIO, name: str) -> Iterator[Any]:
    """The JSON values that follow each other in the text. JSON Lines is never held whole."""
    first = text.readline()
    one_a_line = first.startswith("{") and first.rstrip().endswith("}") and first.count("{") == first.count("}")
    decoder, gap = json.JSONDecoder(), re.compile(r"[^\s\ufeff]")
    for line, piece in enumerate(chain([first], text) if one_a_line else [first + text.read()]):
        end = 0
        while start := gap.search(piece, end):
            try:
                document, end = decoder.raw_decode(piece, start.start())
            except json.JSONDecodeError as error:
                raise InputError(
                    f"{name}, line {line + (1 if one_a_line else error.lineno)}: the JSON is cut short or "
                    f"damaged ({error.msg}). Download it again."
                ) from error
            yield document
