"""Looking papers up by what a reference says of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from calib.data.linking.duplicates import Copies
from calib.data.names import fold, parse_name
from calib.data.record import Record

TITLE_START = 12  # letters; a shorter title identifies nothing
LONG_TITLE = 40


class Entry(NamedTuple):
    paper: int
    surname: str  # the first author's, folded
    record: Record


def place(letter: str, year: str, volume: str, page: str) -> str:
    """Where a paper stands, from text in lower case. `v034` is volume 34, and `p0347` page or article 347.

    The first letter of the first author's surname makes chance hits rare, so few need a closer look.
    """
    return f"{letter} {year} {volume.lstrip('v0')} {page.lstrip('p0')}"


class Index:
    """Each table is built when first asked for. A key that fits two papers finds neither."""

    def __init__(self, papers: Sequence[Copies]) -> None:
        self.papers = papers

    def _records(self) -> Iterator[tuple[int, Record]]:
        return ((paper, record) for paper, copies in enumerate(self.papers) for record in copies)

    @cached_property
    def _entries(self) -> list[Entry]:
        return [Entry(paper, parse_name(record.first_author()).surname, record) for paper, record in self._records()]

    @cached_property
    def ids(self) -> dict[str, int]:
        return {record.id: paper for paper, record in self._records() if record.id}

    @cached_property
    def dois(self) -> dict[str, int]:
        found: dict[str, int] = {}
        shared = {
            record.doi
            for paper, record in self._records()
            if record.doi and found.setdefault(record.doi, paper) != paper
        }
        return {doi: paper for doi, paper in found.items() if doi not in shared}

    @cached_property
    def places(self) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        for entry in self._entries:
            record = entry.record
            # A column of numbers with gaps is saved as `34.0`.
            volume, *pages = (
                text.lower().removesuffix(".0") for text in (record.volume, record.page, record.article_number)
            )
            for page in set(pages) - {""}:
                where = place(entry.surname[:1], str(record.year), volume, page)
                found.setdefault(where, []).append(entry)
        return found

    @cached_property
    def titles(self) -> dict[tuple[int | None, str], dict[str, list[Entry]]]:
        """By year and the start of the title, then by the whole title."""
        found: defaultdict[tuple[int | None, str], dict[str, list[Entry]]] = defaultdict(dict)
        for entry in self._entries:
            record = entry.record
            # Scopus puts the original of a translated title after it, in brackets.
            for title in {fold(record.title), fold(record.title.partition(" [")[0])}:
                if len(title) >= TITLE_START:
                    found[record.year, title[:TITLE_START]].setdefault(title, []).append(entry)
        return dict(found)

    def by_place(self, authors: str, source: str, where: str) -> int | None:
        """The paper at this place that has this first author and source."""
        if where not in self.places:
            return None
        authors = fold(authors)
        fitting = [
            entry
            for entry in self.places[where]
            if authors.startswith(entry.surname) and _is_source(source, entry.record.journals)
        ]
        if len(fitting) < 2:
            return fitting[0].paper if fitting else None
        if _only(fitting) is None:
            fitting = [entry for entry in fitting if authors.startswith(_with_initials(entry.record))]
        return _only(fitting)

    def by_title(self, authors: str, year: int, title: str) -> int | None:
        """The paper with this year and folded title, whose first author is among the folded `authors`.

        Work by a group is often cited with no author at all, and then a long title must do.
        """
        entries = self.titles.get((year, title[:TITLE_START]), {}).get(title, ())
        if not authors and len(title) >= LONG_TITLE:
            return _only(entries)
        return _only(entry for entry in entries if entry.surname in authors)


def _with_initials(record: Record) -> str:
    name = parse_name(record.first_author())
    return name.surname + name.initials


def _only(entries: Iterable[Entry]) -> int | None:
    papers = {entry.paper for entry in entries}
    return papers.pop() if len(papers) == 1 else None


@lru_cache(maxsize=1 << 14)
def _is_source(source: str, journals: str) -> bool:
    names = journals.lower().splitlines()
    return source in names or any(_abbreviates(_source(source), _source(name)) for name in names)


def _source(name: str) -> str:
    return fold(name.strip().lower().removeprefix("the "))


def _abbreviates(one: str, other: str) -> bool:
    """Whether the shorter name starts like the longer, and takes its letters from it in order."""
    short, long = sorted((one, other), key=len)
    letters = iter(long)
    return bool(short) and short[0] == long[0] and all(letter in letters for letter in short)
