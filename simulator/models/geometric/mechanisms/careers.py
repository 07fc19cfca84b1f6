"""An author who has not published for some years has left (Guimerà, Uzzi, Spiro and Amaral 2005)."""

import math

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Indices, Lists
from simulator.kernels.compiling import loop
from simulator.kernels.lists import row
from simulator.model import Mechanism, Parameter, Values

CAREERS = Mechanism(
    Parameter("careers", "ε", "1 over the years without a paper after which an author has left", 0.15, high=100),
    prior="Exponential(3)",
    meaning="careers end",
    template="an author leaves after {} years without a paper",
    size=lambda rate: 1 / rate,
    mends=("cohort.founder_persistence", "cohort.senior_founder_share", "cohort.senior_recent_share"),
)


def longest_pause(values: Values) -> float:
    return 1 / values["careers"] if values["careers"] else math.inf


def with_successors(teams: Lists, authors: int, dates: NDArray[np.float64], values: Values) -> tuple[Lists, int]:
    """Where a team calls on someone who has left, a newcomer takes over their place for good."""
    if not values["careers"]:
        return teams, authors
    people = Lists(teams.starts, teams.items.copy())
    holders, last_seen = np.arange(authors, dtype=np.uint32), np.full(authors, np.inf)
    return people, _succeed(people, dates, longest_pause(values), holders, last_seen)


@loop
def _succeed(
    teams: Lists, dates: NDArray[np.float64], pause: float, holders: Indices, last_seen: NDArray[np.float64]
) -> int:
    authors = len(holders)
    for paper, date in enumerate(dates):
        team = row(teams, paper)
        for index, place in enumerate(team):
            if date - last_seen[place] > pause:
                holders[place] = authors
                authors += 1
            team[index], last_seen[place] = holders[place], date
    return authors
