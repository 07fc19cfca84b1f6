"""The coauthor network of Xie (2021), year by year."""

import numpy as np

from simulator.analyses.curves import Curve, density, mean_by, shares
from simulator.analyses.neighbours import neighbourhoods
from simulator.corpus import Corpus, Years
from simulator.summaries.careers import Careers
from simulator.summaries.circles import circles_of
from simulator.summaries.components import coauthor_components
from simulator.summaries.patterns import patterns
from simulator.summaries.ranks import spearman


def spaced_years(years: Years, most: int) -> Years:
    """The distinct years, or an evenly spaced choice of them that ends with the last.

    >>> spaced_years(np.arange(2001, 2010), 3).tolist()
    [2003, 2006, 2009]
    """
    distinct = np.unique(years)
    count = min(most, len(distinct))
    return distinct[np.arange(1, count + 1) * len(distinct) // max(count, 1) - 1]


def trends(careers: Careers, ends: Years) -> dict[str, Curve]:
    """Of the network up to each year: Spearman's correlation of degree and papers, and the one-paper share."""
    dates, authors = careers.years[careers.teams], len(careers.debuts)
    periods, rows = np.searchsorted(ends, dates), []
    papers, degrees = np.zeros((2, authors), np.int64)
    for period in range(len(ends)):
        now = np.flatnonzero(periods == period)
        papers += np.bincount(careers.authors[now], minlength=authors)
        degrees += np.bincount(careers.authors[now], careers.gained[now], authors).astype(np.int64)
        active = np.flatnonzero(papers)
        rows.append((spearman(degrees[active], papers[active]), np.count_nonzero(papers == 1), len(active)))
    correlations, one_timers, totals = np.array(rows).T
    defined = np.isfinite(correlations)
    return {
        "spearman": Curve(ends[defined].astype(np.float64), correlations[defined]),
        "one_paper_share": shares(ends, one_timers, totals),
    }


def pattern_shares(careers: Careers, ends: Years) -> dict[str, Curve]:
    """Each pattern's share of the teams, or the pairs, of the years since the end before."""
    periods, found = np.searchsorted(ends, careers.years), {}
    for group, counts in patterns(careers).items():
        sums = np.array([np.bincount(periods, count, len(ends)) for count in counts.values()])
        for name, part in zip(counts, sums, strict=True):
            found[f"{group}.{name}"] = shares(ends, part, sums.sum(axis=0))
    return found


def snapshot(corpus: Corpus) -> dict[str, Curve]:
    """The degree and hyperdegree distributions, C(k), N(k), and the giant component's share of each size of team."""
    if not corpus.author_count:
        return {}
    circles = circles_of(corpus)
    clustering, neighbour_degree = neighbourhoods(circles)
    return {
        "degree": density(np.bincount(circles.degrees)),
        "hyperdegree": density(np.bincount(circles.paper_counts)),
        "clustering": clustering,
        "neighbour_degree": neighbour_degree,
        "giant": mean_by(corpus.authors.lengths(), coauthor_components(corpus)[1]),
    }
