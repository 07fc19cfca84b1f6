"""An earlier team writes again, with some members replaced (Guimerà, Uzzi, Spiro and Amaral 2005)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Indices, Lists, starts_of
from simulator.kernels.compiling import loop, step
from simulator.kernels.draws import Stream, new_stream, next_below, next_uniform
from simulator.kernels.lists import row
from simulator.model import Mechanism, Parameter, Values
from simulator.models.geometric.mechanisms.careers import longest_pause

REPEAT_TEAMS = Mechanism(
    Parameter("repeat_teams", "r", "share of papers by an earlier team, with some members replaced", 0.5, high=0.99),
    prior="Uniform(0, 0.95)",
    meaning="teams write again",
    template="{}% of papers come from an earlier team",
    size=lambda share: 100 * share,
    mends=("coauthor.gcc", "coauthor.transitivity", "papers_per_author.q90", "papers_per_author.q99"),
    details={
        Parameter("repeat_kept", "r₁", "chance that a further member of that team stays", 0.5, high=1): "Uniform(0, 1)",
        Parameter("repeat_newcomers", "r₂", "chance that a newcomer fills a free place", 0.6, high=1): "Uniform(0, 1)",
    },
)


class _Rules(NamedTuple):
    kept: float
    newcomers: float
    stream: Stream


def with_repeats(
    teams: Lists,
    authors: int,
    sizes: NDArray[np.int64],
    dates: NDArray[np.float64],
    values: Values,
    random: np.random.Generator,
) -> tuple[Lists, int]:
    """Fill each empty team to its size, from the papers whose authors have not yet left, or else from the last one."""
    if not sizes.any():
        return teams, authors
    starts = teams.starts + starts_of(sizes)
    filled = Lists(starts, np.insert(teams.items, np.repeat(teams.starts[1:], sizes), 0))
    oldest = np.minimum(np.searchsorted(dates, dates - longest_pause(values)), np.arange(len(dates)) - 1)
    rules = _Rules(float(values["repeat_kept"]), float(values["repeat_newcomers"]), new_stream(random))
    last_team = np.zeros(authors + int(sizes.sum()), np.uint32)
    return filled, _repeat(filled, authors, np.flatnonzero(sizes), oldest, rules, last_team)


@loop
def _repeat(
    teams: Lists, authors: int, repeats: NDArray[np.intp], oldest: NDArray[np.intp], rules: _Rules, last_team: Indices
) -> int:
    """A free place goes to a newcomer or to a uniform recent authorship, and to a newcomer if that author is in."""
    for paper in repeats:
        team, first = row(teams, paper), oldest[paper]
        staying = _keep(row(teams, first + next_below(rules.stream, paper - first)), team, rules)
        for author in team[:staying]:
            last_team[author] = paper
        recent = teams.items[teams.starts[first] : teams.starts[paper]]
        for place in range(staying, len(team)):
            author = recent[next_below(rules.stream, len(recent))]
            if next_uniform(rules.stream) < rules.newcomers or last_team[author] == paper:
                author = np.uint32(authors)
                authors += 1
            team[place], last_team[author] = author, paper
    return authors


@step
def _keep(earlier: Indices, team: Indices, rules: _Rules) -> int:
    """Put a uniform subset of the earlier team first: one member, and each other by chance, as far as there is room."""
    wanted = 1
    for _ in range(len(earlier) - 1):
        wanted += next_uniform(rules.stream) < rules.kept
    wanted, taken = min(wanted, len(team)), 0
    for index, author in enumerate(earlier):
        if next_below(rules.stream, len(earlier) - index) < wanted - taken:
            team[taken] = author
            taken += 1
    return taken
