"""Runs the analyses on one corpus and names the results, so that those of many corpora line up."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations, product

import numpy as np

from simulator.analyses.boundary import boundary
from simulator.analyses.crossover import fit_crossover, goodness
from simulator.analyses.curves import Curve, Floats, density, law_density, mean_by
from simulator.analyses.hubs import hub_shares
from simulator.analyses.matthew import mean_growth
from simulator.analyses.yearly import pattern_shares, snapshot, spaced_years, trends
from simulator.corpus import Corpus, Indices, Years
from simulator.kernels.lists import count_items
from simulator.summaries.attachment import attachment_exponents
from simulator.summaries.careers import Careers, careers_of
from simulator.summaries.circles import Circles, circles_of
from simulator.summaries.cohorts import trend_summaries
from simulator.summaries.collaboration import collaboration_summaries
from simulator.summaries.communities import louvain
from simulator.summaries.components import citation_components, coauthor_components
from simulator.summaries.costly import linked_nodes, path_length, simple_graph
from simulator.summaries.distributions import distributions, histogram
from simulator.summaries.measure import summarize
from simulator.summaries.ranks import spearman

INDEXES = ("papers", "collaborators", "citations")
# More years than this, as when they are a model's steps, are pooled into this many periods.
MOST_PERIODS = 50
_COHORTS = 2
_LEAST_TAIL = 10
# Twice what a figure needs, so that most corpora of a good model have enough too.
_COHORT_TAIL = 20
_LEAST_SOURCES = 256


@dataclass(frozen=True)
class Survey:
    """Named results. What a corpus does not define is absent, or NaN."""

    scalars: dict[str, float] = field(default_factory=dict)
    curves: dict[str, Curve] = field(default_factory=dict)

    def __or__(self, other: Survey) -> Survey:
        return Survey(self.scalars | other.scalars, self.curves | other.curves)


def survey(corpus: Corpus, cutoffs: Mapping[str, int], snapshots: int) -> Survey:
    """All the quick analyses.

    Args:
        corpus: Real or simulated.
        cutoffs: For each of the `INDEXES` to split authors by, the least value that is in its tail, as
            `cutoffs_of` gives them.
        snapshots: At how many years to describe the network so far.
    """
    careers = careers_of(corpus)
    values = _values(corpus, careers.circles)
    scalars = summarize(corpus) | trend_summaries(corpus) | attachment_exponents(corpus, careers)
    found = Survey(scalars, _distributions(corpus, values))
    if not corpus.author_count:
        return found
    found |= _correlations(values) | Survey(collaboration_summaries(corpus, careers), _snapshots(corpus, snapshots))
    if "collaborators" in cutoffs:
        found |= Survey(hub_shares(careers, _citations(corpus), cutoffs["collaborators"]))
    if corpus.years is not None and np.ptp(corpus.years):
        ends = spaced_years(corpus.years, MOST_PERIODS)
        yearly = trends(careers, ends) | pattern_shares(careers, ends)
        found.curves.update({f"yearly/{name}": curve for name, curve in yearly.items()})
        found |= _cohorts(corpus, careers, values, cutoffs, ends)
    return found


def histograms_of(corpus: Corpus) -> dict[str, Floats]:
    return {name: histogram(values) for name, values in _values(corpus, circles_of(corpus)).items()}


def survey_laws(histograms: Mapping[str, Floats]) -> Survey:
    """Tables 5 and 6 for each distribution."""
    found = Survey()
    for name, counts in histograms.items():
        found.scalars[f"boundary/{name}"] = boundary(counts)
        law = fit_crossover(counts)
        if law:
            numbers = law._asdict() | goodness(counts, law)
            found.scalars.update({f"law/{name}/{key}": number for key, number in numbers.items()})
            found.curves[f"law/{name}"] = law_density(law.weights(len(counts) - 1))
    return found


def survey_network(corpus: Corpus, network: str, effort: float) -> Survey:
    """Modularity and path length. The paths start from `effort` / links random nodes, if there are more."""
    links = simple_graph(corpus, network)
    if not len(links.items):
        return Survey()
    nodes, most = linked_nodes(links), max(int(effort / len(links.items)) // 64 * 64, _LEAST_SOURCES)
    sources = nodes if len(nodes) <= most else np.random.default_rng(0).choice(nodes, most, replace=False)
    return Survey(
        {
            f"{network}.modularity": louvain(links)[1],
            f"{network}.path_length": path_length(links, sources),
            f"sources/{network}": len(sources) if len(sources) < len(nodes) else math.nan,
        }
    )


def cutoffs_of(corpus: Corpus) -> dict[str, int]:
    """Where the tail of each author index begins. Under `matthew/`, a lower place if the first cohorts need one."""
    careers = careers_of(corpus)
    indexes = _indexes(_values(corpus, careers.circles))
    cutoffs = {index: _cutoff(values) for index, values in indexes.items()}
    if corpus.years is None:
        return cutoffs
    cohorts = np.searchsorted(spaced_years(corpus.years, MOST_PERIODS), careers.debuts)
    for index, values in indexes.items():
        ranked = (np.sort(values[cohorts == cohort]) for cohort in range(_COHORTS))
        reached = [int(each[-_COHORT_TAIL]) for each in ranked if len(each) > _COHORT_TAIL]
        lowered = max(min(reached, default=cutoffs[index]), 2)
        if lowered < cutoffs[index]:
            cutoffs[f"matthew/{index}"] = lowered
    return cutoffs


def _cutoff(values: Indices) -> int:
    """The boundary of Table 6, or else, if there is none with enough authors beyond it, that of the top 1%."""
    found = boundary(histogram(values))
    return int(
        found if np.count_nonzero(values >= found) >= _LEAST_TAIL else max(np.ceil(np.quantile(values, 0.99)), 1)
    )


def _citations(corpus: Corpus) -> Indices:
    return count_items(corpus.references, corpus.paper_count)


def _values(corpus: Corpus, circles: Circles) -> dict[str, Indices]:
    """The distributions that the corpus defines."""
    return {name: values for name, values in distributions(corpus, circles, _citations(corpus)).items() if values.any()}


def _indexes(values: Mapping[str, Indices]) -> dict[str, Indices]:
    return {index: values[f"{index}_per_author"] for index in INDEXES if f"{index}_per_author" in values}


def _distributions(corpus: Corpus, values: Mapping[str, Indices]) -> dict[str, Curve]:
    counts = {name: histogram(column) for name, column in values.items()}
    if corpus.author_count:
        counts["coauthor_components"] = np.bincount(coauthor_components(corpus)[0]).astype(np.float64)
    if len(corpus.references.items):
        counts["citation_components"] = np.bincount(citation_components(corpus)).astype(np.float64)
    return {f"distribution/{name}": density(weights) for name, weights in counts.items()}


def _correlations(values: Mapping[str, Indices]) -> Survey:
    """Figure 5: the mean of one author index against another."""
    found = Survey()
    for (first, x), (second, y) in combinations(_indexes(values).items(), 2):
        found.scalars[f"correlation/{first}/{second}"] = spearman(x, y)
        found.curves[f"correlation/{first}/{second}"] = mean_by(x, y)
    return found


def _snapshots(corpus: Corpus, count: int) -> dict[str, Curve]:
    if corpus.years is None:
        return {f"snapshot/all/{name}": curve for name, curve in snapshot(corpus).items()}
    return {
        f"snapshot/{year}/{name}": curve
        for year in spaced_years(spaced_years(corpus.years, MOST_PERIODS), count)
        for name, curve in snapshot(corpus.subset(corpus.years <= year)).items()
    }


def _cohorts(
    corpus: Corpus, careers: Careers, values: Mapping[str, Indices], cutoffs: Mapping[str, int], ends: Years
) -> Survey:
    """Figure 6: the growth of the first cohorts, apart for those who end in an index's head and in its tail."""
    found, cohorts, indexes = Survey(), np.searchsorted(ends, careers.debuts), _indexes(values)
    for cohort, index in product(range(min(_COHORTS, len(ends) - 1)), (name for name in indexes if name in cutoffs)):
        in_tail = indexes[index] >= cutoffs.get(f"matthew/{index}", cutoffs[index])
        for part, chosen in {"head": (cohorts == cohort) & ~in_tail, "tail": (cohorts == cohort) & in_tail}.items():
            name = f"matthew/{ends[cohort]}/{index}/{part}"
            found.scalars[f"{name}/authors"] = int(chosen.sum())
            if chosen.any():
                found.curves[name] = mean_growth(corpus, careers, index, chosen, ends)
    return found
