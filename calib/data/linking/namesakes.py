"""Merging people who are known only by a name, or only by initials, into the one other person whom that fits."""

from collections import defaultdict
from dataclasses import dataclass

import polars as pl


@dataclass(slots=True)
class _Spelling:
    spelling: int
    person: str
    has_id: bool
    surname: str
    given: str
    initials: str
    initials_only: bool


def merge_namesakes(
    spellings: pl.DataFrame, listed: pl.DataFrame, *, merge_initials: bool
) -> tuple[pl.DataFrame, int, int, int]:
    """The spellings with their `person` corrected; and the names that took an id, were merged, or are ambiguous.

    Args:
        spellings: The columns of `_Spelling`, but the last.
        listed: Each `paper` and `spelling`.
        merge_initials: Whether initials may merge into a longer name.
    """
    in_doubt = _in_doubt(spellings)
    if in_doubt.is_empty():
        return spellings, 0, 0, 0
    names = [_Spelling(*row) for row in in_doubt.iter_rows()]
    matched, merged, ambiguous = _adopt_ids(names), 0, 0
    if merge_initials:
        papers = listed.join(in_doubt, on="spelling", how="semi").group_by("spelling").agg("paper")
        merged, ambiguous = _merge_initials(names, dict(papers.iter_rows()))
    people = spellings["person"].clone().scatter(in_doubt["spelling"], [name.person for name in names])
    return spellings.with_columns(people), matched, merged, ambiguous


def _in_doubt(spellings: pl.DataFrame) -> pl.DataFrame:
    """The spellings of all who share a surname and first initial with someone whom they might be."""
    short, has_id = pl.col("initials_only"), pl.col("has_id")
    names = spellings.drop_nulls("surname").select(
        *list(_Spelling.__annotations__)[:-1],
        initials_only=(pl.col("given") != "") & (pl.col("given") == pl.col("initials")),
    )
    ambiguous = (short.any() & (~short | has_id).any()) | (has_id.any() & ~has_id.all())
    if not names.select(ambiguous).item():
        return names.clear()
    people = names.filter((ambiguous & (pl.len() > 1)).over("surname", pl.col("initials").str.head(1)))
    return names.join(people, on="person", how="semi", maintain_order="left")


def _adopt_ids(names: list[_Spelling]) -> int:
    """A name without an id takes the id that goes by it, if there is exactly one."""
    ids = defaultdict(set)
    for name in names:
        if name.has_id and not name.initials_only:
            ids[name.surname, name.given].add(name.person)
    adopting = [name for name in names if not name.has_id and len(ids[name.surname, name.given]) == 1]
    for name in adopting:
        (name.person,), name.has_id = ids[name.surname, name.given], True
    return len(adopting)


def _merge_initials(names: list[_Spelling], papers_by_spelling: dict[int, list[int]]) -> tuple[int, int]:
    """Merge `Doe, J` into the one person whose initials start so, unless the two share a paper.

    Returns the number of names merged, and the number without an id that fit someone and were not.
    """
    merged = 0
    for with_id in (True, False):
        ids = {name.person for name in names if name.has_id}
        papers = defaultdict(set)
        for name in names:
            papers[name.person].update(papers_by_spelling[name.spelling])
        fitting, into = _fitting_people(names, with_id=with_id), {}
        for short, (person, *others) in fitting.items():
            two_ids = with_id and person in ids
            if not others and not two_ids and papers[short].isdisjoint(papers[person]):
                papers[person] |= papers[short]
                into[short] = person
        for name in names:
            name.person = into.get(name.person, name.person)
            name.has_id = name.person in ids
        merged += len(into)
    return merged, len(fitting) - len(into)


def _fitting_people(names: list[_Spelling], *, with_id: bool) -> dict[str, set[str]]:
    """For each person known by initials alone, the other ids and the full names that those initials fit."""
    full = {name.person for name in names if not name.initials_only}
    short: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for name in names:
        if name.person not in full and name.has_id == with_id:
            short[name.surname, name.initials].add(name.person)
    fitting: defaultdict[str, set[str]] = defaultdict(set)
    for name in names:
        if name.person in full or name.has_id:
            for length in range(1, len(name.initials) + 1):
                # Ids that share their initials are ambiguous, and stay as they are.
                alike = short.get((name.surname, name.initials[:length]), ())
                if len(alike) == 1 and name.person not in alike:
                    fitting[next(iter(alike))].add(name.person)
    # `Doe, JA`, whom no full name fits, is one more person that `Doe, J` could be.
    for (surname, initials), alike in short.items():
        unfitted = {person for person in alike if person not in fitting}
        for length in range(1, len(initials)):
            for person in filter(fitting.__contains__, short.get((surname, initials[:length]), ())):
                fitting[person] |= unfitted
    return fitting
