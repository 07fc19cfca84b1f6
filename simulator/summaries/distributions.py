"""The seven distributions and their quantiles."""

import math

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Corpus, Indices
from simulator.kernels.compiling import kernel, loop
from simulator.kernels.lists import gather
from simulator.summaries.catalog import LEVELS
from simulator.summaries.circles import Circles


def distributions(corpus: Corpus, circles: Circles, citations: Indices) -> dict[str, Indices]:
    """The value of each paper or author, zeros included."""
    references = corpus.references.lengths()
    received, made = np.zeros((2, corpus.author_count), np.uint32)
    _sum_over_papers(circles, gather(citations, circles.papers), received)
    _sum_over_papers(circles, gather(references, circles.papers), made)
    return {
        "team_size": corpus.authors.lengths(),
        "collaborators_per_author": circles.degrees,
        "papers_per_author": circles.paper_counts,
        "citations_per_author": received,
        "references_per_author": made,
        "citations_per_paper": citations,
        "references_per_paper": references,
    }


def quantile_summaries(name: str, weights: NDArray[np.float64]) -> dict[str, float]:
    """The quantiles over k ≥ 1 of the distribution that gives k the weight `weights[k]`."""
    found = quantiles(weights, np.array(list(LEVELS.values())))
    return {f"{name}.{level}": value for level, value in zip(LEVELS, found.tolist(), strict=True)}


@kernel
def histogram(values: Indices) -> NDArray[np.float64]:
    largest = np.uint32(0)
    for value in values:
        largest = max(largest, value)
    counts = np.zeros(largest + 1)
    for value in values:
        counts[value] += 1
    return counts


@kernel
def quantiles(weights: NDArray[np.float64], levels: NDArray[np.float64]) -> NDArray[np.float64]:
    """Q(u) = k − ½ + (u − F(k−1)) / P(k) at rising levels, where k is the least value with F(k) ≥ u.

    Unlike a plain quantile of small counts, this moves smoothly with the distribution.
    """
    total = 0.0
    for weight in weights[1:]:
        total += weight
    found, value, below = np.empty(len(levels)), 1, 0.0
    for index, level in enumerate(levels):
        # The tolerance keeps a level that F meets exactly, such as 0.9 of 10, from rounding past it.
        while total and below + weights[value] < level * total * (1 - 1e-14):
            below += weights[value]
            value += 1
        found[index] = value - 0.5 + (level * total - below) / weights[value] if total else math.nan
    return found


@loop
def _sum_over_papers(circles: Circles, of_teams: Indices, of_authors: Indices) -> None:
    for index, author in enumerate(circles.teams.items):
        of_authors[author] += of_teams[circles.owners[index]]
