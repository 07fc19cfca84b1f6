"""Some papers are by newcomers alone, who hang on no leader."""

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Lists, starts_of
from simulator.model import Mechanism, Parameter

OUTSIDERS = Mechanism(
    Parameter("outsiders", "o", "share of the new teams that are newcomers alone", 0.2, high=0.99),
    prior="Uniform(0, 0.9)",
    meaning="outsiders write alone",
    template="{}% of the new teams are newcomers alone",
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
    items = np.insert(teams.items, np.repeat(teams.starts[1:], counts), np.arange(authors, total))
    return Lists(teams.starts + starts_of(counts), items), total
