"""OpenAlex works as the API nests them: JSON (an array, pages or one work a line), Parquet or a data frame."""

import ast
import gc
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, TextIO

import polars as pl

from calib.data.formats import openalex
from calib.data.kinds import TableFormat, TextFormat, fields_of
from calib.data.records import RecordError

type Work = dict[str, Any]
COMPLETE = "authorships_complete"  # our mark on a work whose authors were fetched in full
_KEYS = {"id": "id", "year": "publication_year", "cut": "is_authors_truncated", "complete": COMPLETE}
_KEYS |= {"xpac": "is_xpac", "doi": "doi", "types": "type"}
_NESTED = {"authorships": "authorships", "primary_location": "primarylocation", "biblio": "biblio"}


def _flat(work: Work) -> dict[str, str]:
    """A work's fields as its CSV has them."""
    source = (work.get("primary_location") or {}).get("source") or {}
    biblio = work.get("biblio") or {}
    authorships = work.get("authorships") or ()
    authors = [authorship.get("author") or authorship for authorship in authorships]
    return {field: str(work.get(key)) for field, key in _KEYS.items()} | {
        "title": str(work.get("title") or work.get("display_name")),
        "author_ids": _joined(author.get("id") for author in authors),
        "authors": _joined(author.get("display_name") for author in authors),
        "raw_names": _joined(authorship.get("raw_author_name") or openalex.NAMELESS for authorship in authorships),
        "references": "|".join(filter(None, work.get("referenced_works") or ())),
        "source": str(source.get("display_name")),
        "issn": _joined([source.get("issn_l"), *(source.get("issn") or ())]),
        "volume": str(biblio.get("volume")),
        "page": str(biblio.get("first_page")),
    }


def _joined(values: Iterable[str | None]) -> str:
    return "|".join([value.replace("|", " ") if value else "" for value in values])


def _entries(works: Iterable[Any]) -> Iterator[dict[str, str]]:
    number = 1
    try:
        for work in works:
            if not work.get("id") or not {"authorships", "referenced_works"} & work.keys():
                raise RecordError(
                    number,
                    "not an OpenAlex work, which has an id such as W123, authorships and referenced_works. "
                    "No other JSON is read: save other data as a table with id, year, authors and references.",
                )
            yield _flat(work)
            number += 1
    except (AttributeError, TypeError) as error:
        raise RecordError(number, "not shaped like an OpenAlex work. Use the JSON as it came.") from error
    except json.JSONDecodeError as error:
        raise RecordError(number, f"from here on, the JSON is cut short or damaged ({error}).") from error


def _read_json(text: TextIO) -> pl.DataFrame:
    works = chain.from_iterable(map(_works, _documents(text)))
    collecting = gc.isenabled()
    gc.disable()  # parsing makes millions of objects, and no cycles to search for
    try:
        return openalex.records(fields_of(_entries(works), openalex.COLUMNS))
    finally:
        if collecting:
            gc.enable()


def _works(document: Any) -> Iterator[Any]:
    if isinstance(document, dict) and "results" in document:
        document = document["results"]
    if isinstance(document, list):
        yield from chain.from_iterable(map(_works, document))
    else:
        yield document


def _documents(text: TextIO) -> Iterator[Any]:
    """The JSON values that follow each other in the text. JSON Lines is never held whole."""
    first = text.readline()
    one_a_line = first.startswith("{") and first.rstrip().endswith("}") and first.count("{") == first.count("}")
    decoder, value = json.JSONDecoder(), re.compile(r"[^\s\ufeff]")
    for piece in chain([first], text) if one_a_line else [first + text.read()]:
        start = value.search(piece)
        while start:
            document, end = decoder.raw_decode(piece, start.start())
            yield document
            start = value.search(piece, end)


def _nested_records(fields: pl.DataFrame) -> pl.DataFrame:
    """A table of works. Columns that are flat already stay, and the nested ones fill in the others."""
    works = (
        {"id": "unused", **{key: _value(row[key], row["number"]) for key in _NESTED}}
        for row in fields.select("number", *_NESTED).iter_rows(named=True)
    )
    inner = fields_of(_entries(works), ["authors", "author_ids", "raw_names", "source", "issn", "volume", "page"])
    return openalex.records(fields.with_columns(pl.coalesce(inner[name], name) for name in inner.columns[1:]))


def _value(cell: str | None, number: int) -> Any:
    """A nested value, which pandas saves in a text table as Python writes it."""
    try:
        return cell and (json.loads(cell) if cell.lstrip("[{ ")[:1] == '"' else ast.literal_eval(cell))
    except (ValueError, SyntaxError) as error:
        problem = f"'{cell!s:.40}' is cut short, or is not JSON. Save the works as JSON or Parquet."
        raise RecordError(number, problem) from error


JSON = TextFormat("OpenAlex JSON", r'\A\s*(\{\s*["}]|\[\s*[{\]])', _read_json)
NESTED = TableFormat("OpenAlex works", ["id authorships"], openalex.COLUMNS | _NESTED, _nested_records, joiner="|")
