"""Runs the papers' analyses on the data and on corpora from the posterior, for `analyses.json`."""

from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial, reduce
from importlib.metadata import version
from operator import or_

import numpy as np

from calib.results.bands import as_bands, as_points
from calib.results.schema import SNAPSHOTS, Analyses
from calib.runs.executors import spread
from calib.study.loading import LoadedStudy
from calib.study.observed import Observed
from calib.study.published import curve_weights
from calib.study.schema import Published
from simulator.analyses.crossover import Crossover
from simulator.analyses.curves import Floats, law_density
from simulator.analyses.survey import (
    MOST_PERIODS,
    Survey,
    cutoffs_of,
    histograms_of,
    survey,
    survey_laws,
    survey_network,
)
from simulator.analyses.yearly import spaced_years
from simulator.corpus import Corpus
from simulator.model import LimitError

# The range of 19 corpora holds another one nine times in ten. Larger corpora get fewer, by their size and never by
# the clock, so that the file is the same on any machine.
_MOST_CORPORA, _LEAST_CORPORA, _LAW_CORPORA = 19, 3, 5
_QUICK_LINKS, _COSTLY_LINKS = 25e6, 6e6
# Sources of shortest paths, times links.
_OBSERVED_PATHS, _PREDICTED_PATHS = 2e9, 1e8
_NETWORKS = ("coauthor", "citation")

type _WithHistograms = tuple[Survey, dict[str, Floats]]


def analyses_of(
    loaded: LoadedStudy,
    observed: Observed,
    grow: Callable[[int], Corpus] | None,
    available: int,
    pool: Executor,
) -> Analyses:
    """`grow(i)`, for i below `available`, is a corpus from the posterior. `pool` must be one of threads."""
    published = observed.published
    grow_like_data = partial(_grow_like, observed, grow)
    reference = observed.corpus or next(filter(None, map(grow_like_data, range(available))), None)
    cutoffs = cutoffs_of(reference) if reference else {}
    parts = [pool.submit(part, observed.corpus) for part in _observed_parts(cutoffs)] if observed.corpus else []
    quick, costly = (_affordable(reference, links) for links in (_QUICK_LINKS, _COSTLY_LINKS))
    predict = partial(_predict, grow_like_data, cutoffs, costly)
    grown = [found for found in pool.map(predict, range(min(quick, available))) if found]
    data = reduce(or_, (part.result() for part in parts), _published(published))
    data, *predicted = _with_laws([(data, histograms_of(observed.corpus) if observed.corpus else {}), *grown])
    years = np.array([year for year, papers in observed.papers_per_year.items() if papers], np.int32)
    periods = spaced_years(years, MOST_PERIODS)
    return Analyses(
        study=loaded.name,
        source=published.source if published else "",
        versions={name: version(name) for name in ("coevolution-calib", "scipy")},
        records=observed.corpus is not None,
        warnings=observed.warnings,
        hand_tuned_figures=_hand_tuned(loaded),
        cutoffs=cutoffs,
        years=periods.tolist(),
        snapshots=spaced_years(periods, SNAPSHOTS).tolist(),
        observed=as_points(_with_figures(data, observed.figures)),
        predicted=as_bands(predicted),
    )


def _grow_like(observed: Observed, grow: Callable[[int], Corpus] | None, index: int) -> Corpus | None:
    """None past a limit of the model. Where the data have no years, the model's steps must not pass for years."""
    try:
        corpus = grow(index) if grow else None
    except LimitError:
        return None
    return replace(corpus, years=None) if corpus and not observed.papers_per_year else corpus


def _affordable(corpus: Corpus | None, links: float) -> int:
    """How many corpora like this one have that many links in all."""
    if corpus is None:
        return 0
    teams = corpus.authors.lengths().astype(np.float64)
    size = corpus.paper_count + len(corpus.references.items) + (teams * (teams - 1)).sum() / 2
    return int(np.clip(links / size, _LEAST_CORPORA, _MOST_CORPORA))


def _observed_parts(cutoffs: Mapping[str, int]) -> list[Callable[[Corpus], Survey]]:
    networks = (partial(survey_network, network=network, effort=_OBSERVED_PATHS) for network in _NETWORKS)
    return [*networks, partial(survey, cutoffs=cutoffs, snapshots=MOST_PERIODS)]


def _predict(
    grow: Callable[[int], Corpus | None], cutoffs: Mapping[str, int], costly: int, index: int
) -> _WithHistograms | None:
    if (corpus := grow(index)) is None:
        return None
    found = survey(corpus, cutoffs, SNAPSHOTS)
    for network in _NETWORKS if index < costly else ():
        found |= survey_network(corpus, network, _PREDICTED_PATHS)
    return found, histograms_of(corpus) if index < _LAW_CORPORA else {}


def _with_laws(surveys: list[_WithHistograms]) -> list[Survey]:
    """Fitting them holds the GIL, so threads would not help."""
    laws = iter(spread(survey_laws, [histograms for _, histograms in surveys if histograms]))
    return [found | next(laws) if histograms else found for found, histograms in surveys]


def _published(published: Published | None) -> Survey:
    found = Survey()
    for name, curve in published.distributions.items() if published else ():
        found.scalars.update({f"law/{name}/{key}": getattr(curve, key) for key in Crossover._fields})
        found.scalars[f"law/{name}/sum"] = (weights := curve_weights(curve)).sum()
        found.curves[f"law/{name}"] = law_density(weights)
    return found


def _with_figures(found: Survey, figures: Mapping[str, float]) -> Survey:
    """A path length among the figures is not from the sampled sources."""
    exact = {f"sources/{network}": np.nan for network in _NETWORKS if f"{network}.path_length" in figures}
    return found | Survey(dict(figures) | exact)


def _hand_tuned(loaded: LoadedStudy) -> dict[str, float]:
    models = loaded.study.models.values()
    return next((dict(model.hand_tuned.figures) for model in models if model.hand_tuned.figures), {})
