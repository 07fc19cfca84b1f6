"""Careers end, at the same rate in every year of them."""

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Indices, Lists
from simulator.kernels.compiling import loop
from simulator.kernels.draws import Stream, new_stream, next_uniform
from simulator.kernels.lists import row
from simulator.model import Mechanism, Parameter, Values

CAREERS = Mechanism(
    Parameter("careers", "ε", "yearly rate at which authors leave", 0.05, high=100),
    prior="Exponential(10)",
    meaning="careers end",
    template="an author remains available for {} years on average, though many write only once",
    size=lambda rate: 1 / rate,
    mends=("cohort.founder_persistence", "cohort.senior_founder_share", "cohort.senior_recent_share"),
)


def with_successors(
    teams: Lists, authors: int, dates: NDArray[np.float64], values: Values, random: np.random.Generator
) -> tuple[Lists, int]:
    """Where a team calls on someone who has left, a newcomer takes over their place, and starts a career in it."""
    if not values["careers"]:
        return teams, authors
    people = Lists(teams.starts, teams.items.copy())
    holders, ends = np.arange(authors, dtype=np.uint32), np.full(authors, -np.inf)
    return people, _succeed(people, dates, float(values["careers"]), holders, ends, new_stream(random))


@loop
def _succeed(
    teams: Lists, dates: NDArray[np.float64], rate: float, holders: Indices, ends: NDArray[np.float64], stream: Stream
) -> int:
    authors = len(holders)
    for paper, date in enumerate(dates):
        team = row(teams, paper)
        for index, place in enumerate(team):
            if date > ends[place]:
                if ends[place] > -np.inf:
                    holders[place] = authors
                    authors += 1
                ends[place] = date - np.log(1 - next_uniform(stream)) / rate
            team[index] = holders[place]
    return authors
