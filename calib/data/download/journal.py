"""Downloading a journal from OpenAlex, into a cache that resumes."""

import gzip
import hashlib
import io
import json
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from platformdirs import user_cache_path

from calib.atomic import written_whole
from calib.data.download.api import RefusedError, Service, connect, get
from calib.data.formats.openalex import LISTED_AUTHORS
from calib.data.formats.openalex_json import COMPLETE, Work
from calib.data.limits import SizeLimits
from calib.data.options import OpenAlexQuery
from calib.errors import InputError

type Get = Callable[[str, dict[str, str]], dict[str, Any]]
type Progress = Callable[[int, int], None]

_FIELDS = "id,doi,title,publication_year,type,primary_location,biblio,authorships,referenced_works"
_MOST_MISSING = 0.001  # the database changes while it is paged through, but only by a little


def download(
    query: OpenAlexQuery,
    *,
    progress: Progress | None = None,
    cache: Path | None = None,
    service: Service | None = None,
) -> list[Path]:
    """The files that hold the journal's works. A finished download is reused, so that a study keeps its numbers.

    Args:
        query: The journal, and perhaps its years.
        progress: Gets the works fetched and their total, after each page.
        cache: The folder for downloads, by default in the user's cache.
        service: Where OpenAlex is, and how patient to be with it.
    """
    service = service or Service()
    wanted = f"primary_location.source.issn:{query.issn}"
    if query.years:
        wanted += f",publication_year:{query.years[0]}-{query.years[1]}"
    digest = hashlib.sha256(f"{service.url} {wanted} {_FIELDS}".encode()).hexdigest()[:12]
    folder = (cache or user_cache_path("coevolution-calib") / "openalex") / f"{query.issn}-{digest}"
    finished, pages = folder / "works.jsonl.gz", folder / "pages"
    if _is_whole(finished):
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
    while True:
        # By cursor and not by number, so that a page fetched anew is never followed by another page's successor.
        path = folder / f"{hashlib.sha256(cursor.encode()).hexdigest()[:24]}.json.gz"
        if _is_whole(path):
            page = json.loads(gzip.decompress(path.read_bytes()))
        else:
            page = _fetch_page(get, wanted, cursor)
            with _written_whole(path) as file:
                json.dump(page, file)
        yield page
        if not page["works"] or page["next"] in (None, cursor):
            return
        cursor = page["next"]


def _is_whole(path: Path) -> bool:
    """Whether a gzipped file is there, and neither empty nor cut short, as a power cut may leave it."""
    try:
        with gzip.open(path) as file:
            return file.seek(0, io.SEEK_END) > 0
    except OSError, EOFError, zlib.error:
        return False


def _fetch_page(get: Get, wanted: str, cursor: str) -> dict[str, Any]:
    answer = get("/works", {"filter": wanted, "select": _FIELDS, "per_page": "100", "cursor": cursor})
    try:
        total, following, works = answer["meta"]["count"], answer["meta"]["next_cursor"], answer["results"]
    except KeyError, TypeError:
        raise InputError("OpenAlex's answer is not a page of works. Try again later.") from None
    SizeLimits().check_records(total, f"OpenAlex, {wanted}")
    return {"total": total, "next": following, "works": [_with_all_authors(get, work) for work in works]}


def _with_all_authors(get: Get, work: Work) -> Work:
    if not work.get("is_authors_truncated") and len(work.get("authorships") or ()) != LISTED_AUTHORS:
        return work
    try:
        whole = get(f"/works/{work['id'].rpartition('/')[2]}", {"select": "id,authorships"})
    except RefusedError as error:
        if error.status == 404:  # merged away since it was listed; the account reports it as cut
            return work
        raise
    return work | {"authorships": whole["authorships"], COMPLETE: True}


def _join(pages: Iterator[dict[str, Any]], finished: Path, progress: Progress | None) -> None:
    seen: set[str] = set()
    total = 0
    with _written_whole(finished) as file:
        for page in pages:
            file.writelines(json.dumps(work) + "\n" for work in page["works"])
            seen.update(work["id"] for work in page["works"])
            total = max(total, page["total"])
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
