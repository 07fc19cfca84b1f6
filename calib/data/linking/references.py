"""Matching each database's references to the papers of the corpus."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import accumulate, compress, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from calib.data.linking.duplicates import Copies
from calib.data.linking.index import TITLE_START, Index, place
from calib.data.names import fold
from calib.data.record import Database, parse_doi

_WORTH_SCREENING = 20_000  # references in a batch; fewer are matched sooner than pyarrow loads
_SCOPUS_YEAR = re.compile(r"\((\d{4})\)")
_SCOPUS_SOURCE = re.compile(r",\s*([^,]++)(?=, (\d+\w*)\b(.*))")
_SCOPUS_PAGE = re.compile(r"\b(?:pp?|art\. no)\. (\w+)")


class Rule(IntEnum):
    """The ways of matching, the surest first."""

    ID = 0
    DOI = 1
    AUTHOR_YEAR_SOURCE_VOLUME_PAGE = 2
    TITLE_AND_YEAR = 3


Match = tuple[int, Rule]


class Citations(NamedTuple):
    """One row for each reference that was matched, so a pair of papers may come twice."""

    citing: NDArray[np.int32]
    cited: NDArray[np.int32]
    rule: NDArray[np.int32]
    listed: NDArray[np.int32]  # for each paper, the references that its records list


def match_references(papers: Sequence[Copies]) -> Citations:
    index = Index(papers)
    found, listed = [np.empty((3, 0), np.int32)], np.zeros(len(papers), np.int32)
    for database, citing, references in _batches(papers):
        found.append(_match_batch(database, citing, references, index))
        np.add.at(listed, citing, 1)
    citing_papers, cited_papers, rules = np.concatenate(found, axis=1)
    return Citations(citing_papers, cited_papers, rules, listed)


def _batches(papers: Sequence[Copies]) -> Iterator[tuple[Database, NDArray[np.int32], list[str]]]:
    """References from one database, each with the paper that lists it, in batches that bound the memory."""
    size = max(2_000, len(papers) // 20)
    for start in range(0, len(papers), size):
        batches: defaultdict[Database, tuple[list[int], list[str]]] = defaultdict(lambda: ([], []))
        for paper, copies in enumerate(papers[start : start + size], start):
            for record in copies:
                if record.references:
                    citing, references = batches[record.database]
                    references += filter(None, map(str.strip, record.references.split("\n")))
                    citing += [paper] * (len(references) - len(citing))
        for database, (citing, references) in batches.items():
            yield database, np.array(citing, np.int32), references


def _match_batch(
    database: Database, citing: NDArray[np.int32], references: list[str], index: Index
) -> NDArray[np.int32]:
    """The rows citing, cited and rule. Only what cannot be settled in bulk is matched one by one."""
    match = {Database.WOS: _match_wos, Database.SCOPUS: _match_scopus}.get(database, _match_respelt_id)
    rows = np.full((3, len(references)), -1, np.int32)
    rows[0], rows[2] = citing, Rule.ID
    if match is _match_respelt_id:
        rows[1] = list(map(index.ids.get, references, repeat(-1)))
    unmatched = rows[1] < 0
    if match is _match_wos and len(references) >= _WORTH_SCREENING:
        from calib.data.linking.screen import may_match

        unmatched = may_match(references, index)
    found = list(map(match, compress(references, unmatched.tolist()), repeat(index)))
    if matches := list(filter(None, found)):
        rows[1:, list(compress(np.flatnonzero(unmatched).tolist(), found))] = list(zip(*matches, strict=True))
    return rows[:, rows[1] >= 0]


def _match_respelt_id(reference: str, index: Index) -> Match | None:
    """A DOI, or a number as it is saved from a column with gaps."""
    respelt = reference[:-2] if reference.endswith(".0") else f"{reference}.0"
    if respelt in index.ids:
        return index.ids[respelt], Rule.ID
    return _match_doi([parse_doi(reference)], index) if "/" in reference else None


def _match_doi(dois: list[str], index: Index) -> Match | None:
    for doi in dois:
        if (paper := index.dois.get(doi)) is not None:
            return paper, Rule.DOI
    return None


def _dois_in(text: str) -> list[str]:
    return [doi.rstrip(".,]") for doi in re.findall(r"10\.\d+/\S+", text.lower())]


def _match_wos(reference: str, index: Index) -> Match | None:
    """`Doe JA, 1997, J THINGS, V34, P347, DOI 10.1/x`, where all after the source may be missing."""
    head, _, doi = reference.lower().partition(", doi ")
    if doi in index.dois:
        return index.dois[doi], Rule.DOI
    if " " in doi:  # several in brackets, or an article number first
        if found := _match_doi(_dois_in(doi), index):
            return found
        if doi.startswith("artn "):
            head = f"{head}, {doi.partition(',')[0]}"
    parts = head.split(", ")
    if len(parts) < 4:
        return None
    dated = 1 if parts[1].isdecimal() else 2  # there may be a comma after the surname
    volume, page = parts[-2], parts[-1]
    if len(parts) < dated + 4 or volume[:1] != "v" or "vol" in volume:
        volume = ""
    if page[:1] != "p":
        kind, _, page = page.partition(" ")
        if kind not in ("artn", "unsp"):
            return None
    where = place(head[0] if "a" <= head < "{" else fold(head)[:1], parts[dated], volume, page)
    if where not in index.places:
        return None
    paper = index.by_place(" ".join(parts[:dated]), ", ".join(parts[dated + 1 : -2 if volume else -1]), where)
    return None if paper is None else (paper, Rule.AUTHOR_YEAR_SOURCE_VOLUME_PAGE)


def _match_scopus(reference: str, index: Index) -> Match | None:
    """Two layouts, in which the title may be missing:

    Doe, J., Title (1997) J. Things, 34 (2), pp. 347-350
    Doe J., Title, J. Things, 34, 2, pp. 347-350, (1997)
    """
    if "10." in reference and (found := _match_doi(_dois_in(reference), index)):
        return found
    for dated in _SCOPUS_YEAR.finditer(reference):
        year, text = int(dated[1]), f"{reference[: dated.start()]},{reference[dated.end() :]}"
        for source, volume, page in _scopus_places(text.lower()):
            if (paper := index.by_place(text, source, place(fold(text)[:1], dated[1], volume, page))) is not None:
                return paper, Rule.AUTHOR_YEAR_SOURCE_VOLUME_PAGE
        for authors, title in _scopus_titles(text, year, index):
            if (paper := index.by_title(authors, year, title)) is not None:
                return paper, Rule.TITLE_AND_YEAR
    return None


def _scopus_places(text: str) -> Iterator[tuple[str, str, str]]:
    """Source, volume, and each page or article number after them."""
    for found in _SCOPUS_SOURCE.finditer(text):
        for page in _SCOPUS_PAGE.findall(found[3]):
            yield found[1], found[2], page


def _scopus_titles(text: str, year: int, index: Index) -> Iterator[tuple[str, str]]:
    """Each run of whole comma-separated parts that starts like a title of that year, and what precedes it."""
    parts = [fold(part) for part in text.split(",")]
    letters, bounds = "".join(parts), [0, *accumulate(map(len, parts))]
    for position, start in enumerate(bounds):
        if (year, letters[start : start + TITLE_START]) in index.titles:
            yield from ((letters[:start], letters[start:stop]) for stop in reversed(bounds[position + 1 :]))
