"""The Matthew effect by cohort: Figure 6 of Xie et al. (2017)."""

import numpy as np
from numpy.typing import NDArray

from simulator.analyses.curves import Curve
from simulator.corpus import Corpus, Years
from simulator.summaries.attachment import citation_years
from simulator.summaries.careers import Careers


def mean_growth(corpus: Corpus, careers: Careers, index: str, chosen: NDArray[np.bool_], ends: Years) -> Curve:
    """The chosen authors' mean `papers`, `collaborators` or `citations` by each year, from their first on."""
    if index == "citations":
        members = np.zeros(corpus.paper_count, np.int64)
        members[careers.circles.papers] = careers.members_among(chosen)
        dates, gains = citation_years(corpus), members[corpus.references.items]
    else:
        theirs = chosen[careers.authors]
        dates = careers.years[careers.teams[theirs]]
        gains = np.ones(len(dates), np.int64) if index == "papers" else careers.gained[theirs].astype(np.int64)
    totals = np.bincount(np.searchsorted(ends, dates), gains, len(ends)).cumsum()
    begun = ends >= careers.debuts[chosen].min()
    return Curve(ends[begun].astype(np.float64), totals[begun] / np.count_nonzero(chosen))
