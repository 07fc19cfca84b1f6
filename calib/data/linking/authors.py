"""Which names and ids are one person."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from calib.data.names import Name, parse_name
from calib.data.record import MISSING

_PLACEHOLDERS = {
    "[anonymous]",
    "anonymous",
    "anon",
    "anon.",
    "[no author name available]",
    "unknown",
    "unknown author",
    "et al",
    "et al.",
}


@dataclass(frozen=True)
class AuthorCounts:
    without_id: int  # distinct spellings
    matched_to_an_id: int  # of those, the full names that exactly one id goes by
    initials_merged: int
    initials_ambiguous: int
    placeholders: int  # authorships such as [Anonymous]
    repeated_on_a_paper: int
    aliases_used: int
    aliases_unused: list[str]


class Authorships(NamedTuple):
    paper: NDArray[np.int64]
    author: NDArray[np.int64]  # numbered by first appearance
    counts: AuthorCounts


class _Spellings(NamedTuple):
    """Each distinct way in which an author is listed. An author without an id has an empty one."""

    ids: list[str]
    names: list[str]


def identify_authors(teams: Sequence[str], by: str, aliases: Mapping[str, str]) -> Authorships:
    """Number the people in these `Record.authors`, told apart `by` id, name or initials."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    listed = chain.from_iterable(team.split("\n") for team in teams)
    spelling = np.fromiter(map(numbers.__getitem__, listed), np.int64)
    paper = np.repeat(np.arange(len(teams)), [team.count("\n") + 1 for team in teams])
    spellings = _split(numbers)
    del numbers
    without_id = sum(1 for id_, name in zip(*spellings, strict=True) if name and not id_ and _is_named(name))
    placeholder = np.array([bool(name) and not _is_named(name) for name in spellings.names], bool)
    used = _apply_aliases(spellings, aliases, exact=by == "id")
    people, names = _people(spellings, by)
    matched = _adopt_ids(people, names)
    merged, ambiguous = _merge_initials(people, names, paper, spelling) if by != "initials" else (0, 0)

    first_seen: defaultdict[Hashable, int] = defaultdict(count().__next__, {None: -1})
    author = np.fromiter(map(first_seen.__getitem__, people), np.int64)[spelling]
    nobody = author < 0
    paper, author = paper[~nobody], author[~nobody]
    counts = AuthorCounts(
        without_id=without_id,
        matched_to_an_id=matched,
        initials_merged=merged,
        initials_ambiguous=ambiguous,
        placeholders=int(placeholder[spelling[nobody]].sum()),
        repeated_on_a_paper=int((np.diff(np.sort(paper << 32 | author)) == 0).sum()),
        aliases_used=len(used),
        aliases_unused=sorted(aliases.keys() - used),
    )
    return Authorships(paper, author, counts)


def _split(lines: Iterable[str]) -> _Spellings:
    ids, names = [], []
    for line in lines:
        author_id, tab, name = line.partition("\t")
        if not tab:
            name = " ".join(line.split()) if " " in line or not line.isascii() else line
            author_id = name if _is_named(name) else ""
        ids.append(author_id)
        names.append(name)
    return _Spellings(ids, names)


def _is_named(name: str) -> bool:
    return bool(name) and name.lower() not in _PLACEHOLDERS and name not in MISSING


def _apply_aliases(spellings: _Spellings, aliases: Mapping[str, str], *, exact: bool) -> set[str]:
    """Respell each alias as its author, and return those met. If `exact`, a table's labels are not parsed."""
    if not aliases:
        return set()
    ids, names = spellings
    name_of = dict(zip(ids, names, strict=True))
    by_name = {parse_name(alias)[:2]: alias for alias in aliases}
    used = set()
    for position, (author_id, name) in enumerate(zip(ids, names, strict=True)):
        label = exact and author_id == name
        alias = author_id if author_id in aliases or label else by_name.get(parse_name(name)[:2])
        if alias is not None and alias in aliases:
            author = aliases[alias]
            ids[position] = author if label or author in name_of else ""
            names[position] = name_of.get(author, author)
            used.add(alias)
    return used


def _people(spellings: _Spellings, by: str) -> tuple[list[Hashable], dict[int, Name]]:
    """For each spelling an id (a string), a name (a pair) or None; and the parsed names, if needed."""
    people: list[Hashable] = [
        author_id if author_id and (by == "id" or not name) else None
        for author_id, name in zip(*spellings, strict=True)
    ]
    if not any(person is None and _is_named(name) for person, name in zip(people, spellings.names, strict=True)):
        return people, {}
    names = {position: parse_name(name) for position, name in enumerate(spellings.names) if _is_named(name)}
    for position, name in names.items():
        if people[position] is None:
            people[position] = name.surname, name.initials if by == "initials" else name.given
    return people, names


def _adopt_ids(people: list[Hashable], names: dict[int, Name]) -> int:
    """A name without an id takes the id that goes by it, if there is exactly one."""
    ids: defaultdict[Hashable, set[Hashable]] = defaultdict(set)
    for position, name in names.items():
        if isinstance(people[position], str) and not name.initials_only:
            ids[name[:2]].add(people[position])
    adopting = [position for position in names if len(ids.get(people[position], ())) == 1]
    for position in adopting:
        (people[position],) = ids[people[position]]
    return len(adopting)


def _merge_initials(
    people: list[Hashable], names: dict[int, Name], paper: NDArray[np.int64], spelling: NDArray[np.int64]
) -> tuple[int, int]:
    """Merge `Doe, J` into the one person whose initials start so, unless the two share a paper.

    Returns the number of names merged, and the number without an id that fit someone and were not.
    """
    merged = 0
    for with_id in (True, False):
        fitting = _fitting_people(people, names, with_id=with_id)
        into = {short: next(iter(found)) for short, found in fitting.items() if len(found) == 1}
        papers = _papers_of(into.keys() | into.values(), people, paper, spelling)
        for short, person in list(into.items()):
            two_ids = with_id and isinstance(person, str)
            if two_ids or not papers[short].isdisjoint(papers[person]):
                del into[short]
            else:
                papers[person] |= papers[short]
        for position in names:
            people[position] = into.get(people[position], people[position])
        merged += len(into)
    return merged, len(fitting) - len(into)


def _fitting_people(people: list[Hashable], names: dict[int, Name], *, with_id: bool) -> dict[Hashable, set[Hashable]]:
    """For each person known by initials alone, the other ids and the full names that those initials fit."""
    full = {people[position] for position, name in names.items() if not name.initials_only}
    short: defaultdict[tuple[str, str], set[Hashable]] = defaultdict(set)
    for position, name in names.items():
        if people[position] not in full and isinstance(people[position], str) == with_id:
            short[name.surname, name.initials].add(people[position])
    fitting: defaultdict[Hashable, set[Hashable]] = defaultdict(set)
    for position, name in names.items() if short else ():
        person = people[position]
        if person in full or isinstance(person, str):
            for length in range(1, len(name.initials) + 1):
                # Ids that share their initials are ambiguous, and stay as they are.
                alike = short.get((name.surname, name.initials[:length]), ())
                if len(alike) == 1 and person not in alike:
                    fitting[next(iter(alike))].add(person)
    # `Doe, JA`, whom no full name fits, is one more person that `Doe, J` could be.
    for (surname, initials), alike in short.items():
        unfitted = {person for person in alike if person not in fitting}
        for length in range(1, len(initials)):
            for person in filter(fitting.__contains__, short.get((surname, initials[:length]), ())):
                fitting[person] |= unfitted
    return fitting


def _papers_of(
    wanted: set[Hashable], people: list[Hashable], paper: NDArray[np.int64], spelling: NDArray[np.int64]
) -> dict[Hashable, set[int]]:
    papers: defaultdict[Hashable, set[int]] = defaultdict(set)
    if wanted:
        rows = np.array([person in wanted for person in people])[spelling]
        for written, listed in zip(paper[rows].tolist(), spelling[rows].tolist(), strict=True):
            papers[people[listed]].add(written)
    return papers
