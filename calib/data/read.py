"""Exports and tables in; one corpus, and the account of how it was made, out."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from calib.data import cautions, limits
from calib.data.account import Account, FileAccount
from calib.data.aliases import read_aliases
from calib.data.linking.authors import identify_authors
from calib.data.linking.duplicates import merge_duplicates
from calib.data.linking.filters import NO_YEAR, common_types, fill_years, select, years_of
from calib.data.linking.references import Citations, Rule, match_references
from calib.data.options import ReadOptions
from calib.data.record import Record
from calib.data.sources import Source, read_source
from calib.errors import InputError
from simulator.corpus import Corpus

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Reading:
    corpus: Corpus
    history: float  # papers hidden before the years chosen, as a multiple of those kept
    account: Account


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Reading makes millions of objects and no cycles; searching for them costs a tenth of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_collector_paused()
def read_corpus(sources: Sequence[Path | DataFrame], options: ReadOptions | None = None) -> Reading:
    """Read files and data frames as one corpus, sorted by year and then by id."""
    options = options or ReadOptions()
    aliases = read_aliases(options.aliases) if options.aliases else {}
    read = _read_sources(sources)
    papers = merge_duplicates(read)
    given_years = years_of(papers)
    selection = select(papers, given_years, options)
    matched = match_references(papers)
    years = fill_years(given_years, selection.keep, matched)

    order = np.flatnonzero(selection.keep)
    if years is not None:
        order = order[np.argsort(years[order], kind="stable")]
    records = [papers[paper][0] for paper in order.tolist()]
    too_large = [_team_exceeds(record, options.max_team) for record in records]
    teams = ["" if large else record.authors for record, large in zip(records, too_large, strict=True)]
    authorships = identify_authors(teams, options.authors, aliases)
    citations, unused = _citations_among(order, matched)
    corpus = Corpus.from_pairs(
        len(order),
        authorships=(authorships.paper, authorships.author),
        citations=(citations.citing, citations.cited),
        years=None if years is None else years[order],
    )

    record_count = sum(len(source.records) for source in read)
    account = Account(
        files=[FileAccount(source.name, source.format, len(source.records), source.sha256) for source in read],
        records=record_count,
        duplicates=record_count - len(papers),
        left_out=selection.left_out,
        papers=corpus.paper_count,
        papers_without_year=int((given_years[order] == NO_YEAR).sum()),
        papers_without_authors=int((corpus.authors.lengths() == 0).sum()) - sum(too_large),
        author_lists_cut=sum(record.authors_cut for record in records),
        teams_set_aside=sum(too_large),
        authors=corpus.author_count,
        authors_by=options.authors,
        names=authorships.counts,
        references=int(citations.listed.sum()),
        citations=len(citations.cited),
        citations_by_rule={rule.name.lower(): int((citations.rule == rule).sum()) for rule in Rule},
        references_unused=unused,
        warnings=[],
        years=[int(dated.min()), int(dated.max())] if len(dated := given_years[given_years != NO_YEAR]) else [],
        types=common_types(papers),
        filters=options.filters(),
    )
    warnings = [
        *cautions.about_sources(read),
        *cautions.about_counts(account, dated=years is not None, max_team=options.max_team),
        *cautions.about_corpus(corpus, records),
    ]
    return Reading(corpus, selection.before / len(order), replace(account, warnings=warnings))


def _read_sources(sources: Sequence[Path | DataFrame]) -> list[Source]:
    if not isinstance(sources, Sequence) or isinstance(sources, str):
        raise TypeError("give the files or data frames in a list, even if there is only one")
    read, total = [], 0
    for position, source in enumerate(sources, 1):
        read.append(read_source(source, position))
        total += len(read[-1].records)
        limits.check_records(total, f"the files up to {read[-1].name}")
    if not total:
        names = ", ".join(source.name for source in read[:5]) or "no file given"
        raise InputError(f"{names}: no records. Give an export or a table that holds at least one paper.")
    return read


def _team_exceeds(record: Record, most: int) -> bool:
    return record.authors.count("\n") >= most and len(record.authors.strip().split("\n")) > most


def _citations_among(order: NDArray[np.intp], matched: Citations) -> tuple[Citations, dict[str, int]]:
    """The distinct citations among the kept papers, renumbered, and why their other references gave none."""
    position = np.full(len(matched.listed), -1, np.int32)
    position[order] = np.arange(len(order))
    citing, cited, listed = position[matched.citing], position[matched.cited], matched.listed[order]
    inside = np.flatnonzero((citing >= 0) & (cited >= 0))
    rows = inside[citing[inside] != cited[inside]]
    rows = rows[np.argsort(matched.rule[rows], kind="stable")]
    first = rows[np.unique(citing[rows].astype(np.int64) << 32 | cited[rows], return_index=True)[1]]
    found = int((citing >= 0).sum())
    unused = {
        "not in the records": int(listed.sum()) - found,
        "to papers left out": found - len(inside),
        "to the paper itself": len(inside) - len(rows),
        "repeated": len(rows) - len(first),
    }
    return Citations(citing[first], cited[first], matched.rule[first], listed), unused
