"""Summaries by cohort, which tell how far the first authors to arrive keep their lead.

An author's debut is the year of their first paper. Founders made theirs in the first tenth of the papers, and late
papers are the last quarter. A year that straddles a boundary counts in proportion, so order within a year, like the
order of a paper's authors, does not matter.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Corpus, Indices, Lists, Years
from simulator.kernels.compiling import kernel
from simulator.kernels.lists import gather, row
from simulator.summaries.circles import Circles
from simulator.summaries.network import ratio


class Periods(NamedTuple):
    """For each year that has papers, how much of it lies in each period."""

    first_tenth: NDArray[np.float64]
    later_half: NDArray[np.float64]
    last_quarter: NDArray[np.float64]


def cohort_summaries(years: Years, circles: Circles) -> dict[str, float]:
    """The five summaries, or none if all the papers are of one year."""
    distinct, papers = np.unique(years, return_counts=True)
    if len(distinct) < 2:
        return {}
    periods = Periods(_portions(papers, 0, 0.1), _portions(papers, 0.5, 1), _portions(papers, 0.75, 1))
    dates = gather(np.searchsorted(distinct, years).astype(np.uint32), circles.papers)
    debuts = _debuts(circles, dates)
    founders, their_papers, squares, persisting = _tally_founders(circles.written, dates, debuts, periods)
    late, with_founder, all_recent, log_top = _tally_late_papers(circles, dates, debuts, periods)
    return {
        "cohort.founder_papers": ratio(their_papers, founders),
        "cohort.founder_persistence": ratio(persisting, squares),
        "cohort.senior_founder_share": ratio(with_founder, late),
        "cohort.senior_recent_share": ratio(all_recent, late),
        "cohort.top_author_papers": math.exp(ratio(log_top, late)),
    }


def trend_summaries(corpus: Corpus) -> dict[str, float]:
    """The shares of the authorships and of the references that are in the later half of the papers."""
    if corpus.years is None:
        return {}
    years = corpus.years - corpus.years.min()
    papers = np.bincount(years)
    if len(papers) < 2:
        return {}
    later = _portions(papers, 0.5, 1)[years]
    return {
        name: ratio(np.sum(later * lists.lengths()), len(lists.items))
        for name, lists in {"trend.authorships": corpus.authors, "trend.references": corpus.references}.items()
    }


def _portions(papers: NDArray[np.int64], start: float, stop: float) -> NDArray[np.float64]:
    """How much of each year lies between these fractions of all the papers."""
    ends = np.cumsum(papers)
    inside = np.minimum(ends, stop * ends[-1]) - np.maximum(ends - papers, start * ends[-1])
    return np.where(inside > 1e-6, inside / np.maximum(papers, 1), 0)


@kernel
def _debuts(circles: Circles, dates: Indices) -> Indices:
    debuts = np.full(len(circles.paper_counts), dates.max(), np.uint32)
    for index, author in enumerate(circles.teams.items):
        debuts[author] = min(debuts[author], dates[circles.owners[index]])
    return debuts


@kernel
def _tally_founders(written: Lists, dates: Indices, debuts: Indices, periods: Periods) -> tuple[float, ...]:
    """Over the founders, the sums of 1, of papers, of papers squared, and of papers times those in the later half."""
    founders = papers = squares = persisting = 0.0
    for author, debut in enumerate(debuts):
        weight = periods.first_tenth[debut]
        if weight:
            career = row(written, author)
            founders += weight
            papers += weight * len(career)
            squares += weight * len(career) ** 2
            for team in career:
                persisting += weight * len(career) * periods.later_half[dates[team]]
    return founders, papers, squares, persisting


@kernel
def _tally_late_papers(circles: Circles, dates: Indices, debuts: Indices, periods: Periods) -> tuple[float, ...]:
    """The late papers, those whose senior author is a founder or is recent, and the sum of ln(top author's papers)."""
    late = with_founder = all_recent = log_top = 0.0
    for team, date in enumerate(dates):
        weight = periods.last_quarter[date]
        if weight:
            senior, top = date, np.uint32(1)
            for author in row(circles.teams, team):
                senior, top = min(senior, debuts[author]), max(top, circles.paper_counts[author])
            late += weight
            with_founder += weight * periods.first_tenth[senior]
            all_recent += weight * periods.later_half[senior]
            log_top += weight * math.log(top)
    return late, with_founder, all_recent, log_top
