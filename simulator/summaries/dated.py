"""The two summaries of citations that need years."""

import numpy as np

from simulator.corpus import Indices, Years
from simulator.summaries.network import ratio


def dated_summaries(years: Years, references: Indices, citations: Indices) -> dict[str, float]:
    """`references` and `citations` count those that each paper makes and gets.

    The year in which the oldest quarter ends counts in proportion, so order within a year does not matter.
    """
    total, quarter = int(citations.sum()), len(years) / 4
    lags = int(years.astype(np.int64) @ (references.astype(np.int64) - citations))
    boundary = np.sort(years)[int(quarter)]
    older, tied = years < boundary, years == boundary
    portion = (quarter - np.count_nonzero(older)) / np.count_nonzero(tied)
    return {
        "citation.mean_lag": ratio(lags, total),
        "citation.oldest_quarter_share": ratio((citations * older).sum() + portion * (citations * tied).sum(), total),
    }
