"""Downloading a journal from OpenAlex, into a cache that resumes."""

import gzip
import hashlib
import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, TextIO

from platformdirs import user_cache_path

from calib.atomic import written_whole
from calib.data import limits
from calib.data.download.api import RefusedError, Service, connect, get
from calib.data.formats.openalex import COMPLETE, Work, authors_cut, short_id
from calib.data.options import OpenAlexQuery
from calib.errors import InputError

Get = Callable[[str, dict[str, str]], dict[str, Any]]
Progress = Callable[[int, int], None]

_FIELDS = "id,doi,title,publication_year,type,primary_location,biblio,authorships,referenced_works"
_MOST_MISSING = 0.001  # the database changes while it is paged through, but only by a little


def download(
    query: OpenAlexQuery,
    *,
    progress: Progress | None = None,
    cache: Path | None = None,
    service: Service | None = None,
) -> list[Path]:
    """The files that hold the journal's works. `progress` gets the works fetched and their total.

    A finished download is never fetched again, so that a study keeps its numbers.
    """
    service = service or Service()
    wanted = f"primary_location.source.issn:{query.issn}"
    if query.years:
        wanted += f",publication_year:{query.years[0]}-{query.years[1]}"
    digest = hashlib.sha256(f"{service.url} {wanted} {_FIELDS}".encode()).hexdigest()[:12]
    folder = (cache or user_cache_path("coevolution-calib") / "openalex") / f"{query.issn}-{digest}"
    finished, pages = folder / "works.jsonl.gz", folder / "pages"
    if finished.exists():
        return [finished]
    try:
        pages.mkdir(parents=True, exist_ok=True)
        with connect(service) as client:
            _join(_pages(partial(get, client, service), wanted, pages), finished, progress)
    except RefusedError as error:
        raise InputError(f"{error} If a download was being resumed, delete {folder} to start anew.") from None
    except _IncompleteError as error:
        shutil.rmtree(pages)
        raise InputError(f"OpenAlex, {wanted}: {error}") from None
    except OSError as error:
        raise InputError(f"{folder}: the cache cannot be used ({error}). Make room, or delete it.") from error
    shutil.rmtree(pages)
    return [finished]


class _IncompleteError(Exception):
    """The pages fetched do not make up the journal, and are not worth keeping."""


def _pages(get: Get, wanted: str, folder: Path) -> Iterator[dict[str, Any]]:
    """Each page in turn, from the cache where it is there."""
    cursor = "*"
    for number in count():
        path = folder / f"{number:06}.json.gz"
        if path.exists():
            page = json.loads(gzip.decompress(path.read_bytes()))
        else:
            page = _fetch_page(get, wanted, cursor)
            with _written_whole(path) as file:
                json.dump(page, file)
        yield page
        if not page["works"] or page["next"] in (None, cursor):
            return
        cursor = page["next"]


def _fetch_page(get: Get, wanted: str, cursor: str) -> dict[str, Any]:
    answer = get("/works", {"filter": wanted, "select": _FIELDS, "per_page": "100", "cursor": cursor})
    try:
        total, following, works = answer["meta"]["count"], answer["meta"]["next_cursor"], answer["results"]
    except KeyError, TypeError:
        raise InputError("OpenAlex's answer is not a page of works. Try again later.") from None
    limits.check_records(total, f"OpenAlex, {wanted}")
    return {"total": total, "next": following, "works": [_with_all_authors(get, work) for work in works]}


def _with_all_authors(get: Get, work: Work) -> Work:
    if not authors_cut(work):
        return work
    try:
        whole = get(f"/works/{short_id(work['id'])}", {"select": "id,authorships"})
    except RefusedError as error:
        if error.status == 404:  # merged away since it was listed; the account reports it as cut
            return work
        raise
    return work | {"authorships": whole["authorships"], COMPLETE: True}


def _join(pages: Iterator[dict[str, Any]], finished: Path, progress: Progress | None) -> None:
    seen: set[str] = set()
    with _written_whole(finished) as file:
        for page in pages:
            file.writelines(json.dumps(work) + "\n" for work in page["works"])
            seen.update(work["id"] for work in page["works"])
            total = page["total"]
            if progress:
                progress(len(seen), total)
        if not seen:
            raise _IncompleteError("no works. Check the ISSN and the years.")
        if len(seen) < total * (1 - _MOST_MISSING):
            raise _IncompleteError(f"the pages ended after {len(seen):,} of {total:,} works. Try again.")


@contextmanager
def _written_whole(path: Path) -> Iterator[TextIO]:
    """A gzipped text file that gets its name only once it is complete."""
    with written_whole(path) as unfinished, gzip.open(unfinished, "wt", 4, encoding="utf-8") as file:
        yield file
