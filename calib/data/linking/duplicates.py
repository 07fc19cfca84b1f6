"""Which records are one paper."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from calib.data.names import fold, parse_name
from calib.data.record import Database, Record
from calib.data.sources import Source
from calib.errors import InputError

Copies = tuple[Record, ...]


def merge_duplicates(sources: Sequence[Source]) -> list[Copies]:
    """Each paper's differing records, the fullest first, in an order that the files' order does not affect.

    A database is trusted on its own records: chapters or abstracts that share a DOI stay apart.
    """
    papers = _same_id(sources)
    if len({_origin(copies[0]) for copies in papers}) > 1:
        papers = _join(_join(papers, lambda record: record.doi), _title_key)
    papers = [copies if len(copies) == 1 else _fullest_first(copies) for copies in papers]
    # Shorter ids first, so that p9 comes before p10. Two stable sorts need no tuple for each paper.
    papers.sort(key=lambda copies: copies[0].id or repr(copies[0]))
    papers.sort(key=lambda copies: len(copies[0].id))
    return papers


def _same_id(sources: Sequence[Source]) -> list[Copies]:
    papers: defaultdict[Database, dict[Hashable, Copies]] = defaultdict(dict)
    for source in sources:
        for record in source.records:
            seen = papers[record.database]
            key = record.id or _content_key(record)
            copies = seen.get(key, ())
            if record in copies:
                continue
            if copies and record.database is Database.TABLE:
                raise InputError(
                    f"{source.name}: id '{record.id}' is given to two rows that differ, in this table or in "
                    "it and an earlier one. Give each paper one row, with an id of its own."
                )
            seen[key] = (*copies, record)
    return [copies for seen in papers.values() for copies in seen.values()]


def _content_key(record: Record) -> Hashable:
    if not record.title:
        return record
    return (
        record.doi,
        fold(record.title),
        record.year,
        record.volume,
        record.page,
        fold(record.first_author()),
    )


def _origin(record: Record) -> Hashable:
    return record.database, bool(record.id)


def _title_key(record: Record) -> Hashable:
    title = fold(record.title)
    return (title, record.year, parse_name(record.first_author()).surname) if len(title) >= 20 else None


def _join(papers: list[Copies], key: Callable[[Record], Hashable]) -> list[Copies]:
    """Join the papers that share a key, unless two come from one database or have different DOIs."""
    groups: defaultdict[Hashable, list[Copies]] = defaultdict(list)
    joined = []
    for copies in papers:
        if shared := next(filter(None, map(key, _fullest_first(copies))), None):
            groups[shared].append(copies)
        else:
            joined.append(copies)
    for group in groups.values():
        origins = [origin for copies in group for origin in set(map(_origin, copies))]
        dois = {record.doi for copies in group for record in copies if record.doi}
        joined += [sum(group, ())] if len(set(origins)) == len(origins) and len(dois) <= 1 else group
    return joined


def _fullest_first(copies: Copies) -> Copies:
    """Whole author lists first, then databases that have author ids, then the later, final version."""

    def rank(record: Record) -> tuple[bool, int, int, int, str]:
        preference = list(Database).index(record.database)
        incomplete = record.authors_cut or not record.authors
        return incomplete, preference, -(record.year or 0), -len(record.authors), repr(record)

    return tuple(sorted(copies, key=rank)) if len(copies) > 1 else copies
