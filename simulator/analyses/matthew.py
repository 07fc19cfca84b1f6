"""The Matthew effect by cohort: Figure 6 of Xie et al. (2017)."""

import numpy as np
from numpy.typing import NDArray

from simulator.analyses.careers import Careers
from simulator.analyses.curves import Curve
from simulator.corpus import Corpus, Years
from simulator.kernels.lists import owners_of


def mean_growth(corpus: Corpus, careers: Careers, index: str, chosen: NDArray[np.bool_], ends: Years) -> Curve:
    """The chosen authors' mean `papers`, `collaborators` or `citations` by each year, from their first on."""
    if index == "citations":
        dates, gains = _citations_received(corpus, careers, chosen)
    else:
        theirs = chosen[careers.authors]
        dates, gains = careers.years[careers.teams[theirs]], careers.gained[theirs] if index != "papers" else None
    totals = np.bincount(np.searchsorted(ends, dates), gains, len(ends)).cumsum()
    begun = ends >= careers.debuts[chosen].min()
    return Curve(ends[begun].astype(np.float64), totals[begun] / np.count_nonzero(chosen))


def _citations_received(
    corpus: Corpus, careers: Careers, chosen: NDArray[np.bool_]
) -> tuple[Years, NDArray[np.integer] | None]:
    """Each citation's year, and how many of the chosen get it. It dates from when both papers exist."""
    years, cited = np.asarray(corpus.years), corpus.references.items
    members = np.zeros(corpus.paper_count, np.int64)
    members[careers.circles.papers] = careers.members_among(chosen)
    return np.maximum(years[owners_of(corpus.references)], years[cited]), members[cited]
