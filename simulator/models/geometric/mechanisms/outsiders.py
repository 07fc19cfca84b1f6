"""Some papers are by newcomers alone, who hang on no leader."""

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Lists
from simulator.kernels.lists import appended
from simulator.model import Mechanism, Parameter

OUTSIDERS = Mechanism(
    Parameter("outsiders", "o", "chance that a team which is no repeat is all newcomers", 0.2, high=1),
    prior="Uniform(0, 1)",
    meaning="newcomers also write on their own",
    template="{}% of the other papers are by newcomers alone",
    size=lambda share: 100 * share,
    mends=("coauthor.components", "coauthor.giant_share"),
)


def with_newcomers(teams: Lists, authors: int, counts: NDArray[np.int64]) -> tuple[Lists, int]:
    """The teams with so many new authors added to each, and the number of authors that there then are.

    >>> teams, authors = with_newcomers(Lists.from_pairs([0, 0], [1, 0], 2), 2, np.array([1, 2]))
    >>> teams.to_python(), authors
    ([[1, 0, 2], [3, 4]], 5)
    """
    total = authors + int(counts.sum())
    return appended(teams, counts, np.arange(authors, total)), total
