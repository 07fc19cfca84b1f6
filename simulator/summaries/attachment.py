"""Attachment exponents: the α for which a node with k links gains new ones at a rate in proportion to k^α.

Jeong, Néda and Barabási (2003) measure it in one interval. Here it maximises the likelihood of all the years' links,
as in PAFit (Pham, Sheridan and Shimodaira, 2015), with that power law as the attachment function.
"""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import softmax

from simulator.corpus import Corpus, Indices, Years
from simulator.kernels.lists import owners_of
from simulator.summaries.careers import Careers

# More years than this, as when they are a model's steps, are pooled into this many periods.
_MOST_PERIODS = 200
_STEEPEST = 10.0


def attachment_exponents(corpus: Corpus, careers: Careers) -> dict[str, float]:
    """Of a paper's citations and of an author's collaborators."""
    if corpus.years is None:
        return {}
    cited = corpus.references.items
    return {
        "citation.attachment": attachment_exponent(cited, citation_years(corpus), np.ones(len(cited), np.uint32)),
        "coauthor.attachment": attachment_exponent(careers.authors, careers.years[careers.teams], careers.gained),
    }


def citation_years(corpus: Corpus) -> Years:
    """A citation dates from when both its papers exist."""
    years = np.asarray(corpus.years)
    return np.maximum(years[owners_of(corpus.references)], years[corpus.references.items])


def attachment_exponent(nodes: Indices, years: Years, gains: Indices) -> float:
    """The most likely α, given that each of the `nodes` gained so many links in that year. NaN if there is none.

    A year's links choose among the nodes that had k ≥ 1 links before that year. Those that go elsewhere play no part.
    """
    present, gained = _tally_by_degree(nodes, years, gains)
    degrees, links = np.flatnonzero(present.any(axis=0)), gained.sum(axis=1)
    if not links.any():
        return math.nan
    log_degrees = np.log(degrees + 1)
    observed = gained.sum(axis=0)[degrees] @ log_degrees
    with np.errstate(divide="ignore"):
        log_present = np.log(present[links > 0][:, degrees])

    def slope(alpha: float) -> float:
        chances = softmax(log_present + alpha * log_degrees, axis=1)
        return float((observed - links[links > 0] @ chances @ log_degrees) / links.sum())

    has_maximum = slope(-_STEEPEST) > 1e-9 and slope(_STEEPEST) < -1e-9
    return brentq(slope, -_STEEPEST, _STEEPEST) if has_maximum else math.nan


def _tally_by_degree(nodes: Indices, years: Years, gains: Indices) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """By period, and by degree from 1 up as it began: how many nodes there were, and the links that they gained."""
    distinct, ranks = np.unique(years, return_inverse=True)
    count = min(len(distinct), _MOST_PERIODS)
    periods = ranks * count // max(len(distinct), 1)
    totals = np.bincount(nodes, gains)
    degrees, width = np.zeros(len(totals), np.int64), int(totals.max(initial=0)) + 1
    present, gained = np.zeros((2, count, width))
    for period in range(count):
        now = periods == period
        new_links = np.bincount(nodes[now], gains[now], len(degrees))
        present[period] = np.bincount(degrees, minlength=width)
        gained[period] = np.bincount(degrees, new_links, width)
        degrees += new_links.astype(np.int64)
    return present[:, 1:], gained[:, 1:]
