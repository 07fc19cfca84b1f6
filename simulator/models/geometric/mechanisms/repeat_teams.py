"""An established author writes again, with some of their last team (after Guimerà, Uzzi, Spiro and Amaral 2005)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Indices, Lists
from simulator.kernels.compiling import loop, step
from simulator.kernels.draws import Stream, new_stream, next_below, next_uniform
from simulator.kernels.lists import appended, first_reaching, row
from simulator.model import Mechanism, Parameter, Values

_KEPT = Parameter("repeat_kept", "r₁", "least chance that a coauthor of the last paper stays", 0.3, high=1)
_LOYALTY = Parameter("repeat_loyalty", "r₅", "how fast that chance rises with their productivity", 0.1, high=100)
_NEWCOMERS = Parameter("repeat_newcomers", "r₂", "chance that a newcomer fills a free place", 0.7, high=1)
_SPREAD = Parameter("repeat_spread", "r₃", "standard deviation of authors' productivity, over its mean", 3, high=100)
_ONSET = Parameter("repeat_onset", "r₄", "years that a field takes to gain its established authors", 5, high=1000)

REPEAT_TEAMS = Mechanism(
    Parameter("repeat_teams", "r", "share of a mature field's papers that repeat a team", 0.5, high=1),
    prior="Uniform(0, 1)",
    meaning="teams write again",
    template="after the field's first years, {}% of papers are led by a returning author, who may keep past coauthors",
    size=lambda share: 100 * share,
    mends=("coauthor.gcc", "coauthor.transitivity", "cohort.founder_papers", "cohort.top_author_papers"),
    details={
        _KEPT: "Uniform(0, 1)",
        _LOYALTY: "LogUniform(0.003, 1)",
        _NEWCOMERS: "Uniform(0, 1)",
        _SPREAD: "LogUniform(0.3, 15)",
        _ONSET: "LogUniform(0.3, 50)",
    },
)


class _Rules(NamedTuple):
    kept: float
    loyalty: float
    newcomers: float
    stream: Stream


class _Established(NamedTuple):
    """`by_debut` lists the authors so far, and `totals` adds up their productivity in that order, from 0.

    The other two are by author. `last_paper` is -1 before their debut.
    """

    by_debut: Indices
    totals: NDArray[np.float64]
    productivity: NDArray[np.float64]
    last_paper: NDArray[np.int32]


def too_early(values: Values, dates: NDArray[np.float64], random: np.random.Generator) -> NDArray[np.bool_]:
    """A young field has few established authors, so a paper that would repeat a team may be left to outsiders."""
    return values["repeat_onset"] * random.standard_exponential(len(dates)) > dates - dates[0]


def with_repeats(
    teams: Lists, authors: int, sizes: NDArray[np.int64], values: Values, random: np.random.Generator
) -> tuple[Lists, int]:
    """Fill each empty team to its size. Also gives the number of authors that there then are."""
    if not sizes.any():
        return teams, authors
    filled, most = appended(teams, sizes, 0), authors + int(sizes.sum())
    shape = max(values["repeat_spread"], 1e-3) ** -2
    totals = np.append(0, np.cumsum(random.gamma(shape, 1 / shape, most) + 1e-300))
    established = _Established(np.empty(most, np.uint32), totals, np.empty(most), np.full(most, -1, np.int32))
    kept, loyalty, newcomers = (float(values[each.name]) for each in (_KEPT, _LOYALTY, _NEWCOMERS))
    rules = _Rules(kept, loyalty, newcomers, new_stream(random))
    return filled, _replay(filled, authors, sizes, established, rules)


@loop
def _replay(teams: Lists, authors: int, sizes: NDArray[np.int64], established: _Established, rules: _Rules) -> int:
    debuts, last_paper = 0, established.last_paper
    for paper, size in enumerate(sizes):
        team = row(teams, paper)
        if size:
            authors = _gather_team(teams, paper, authors, established, debuts, rules)
        for author in team:
            if last_paper[author] < 0:
                established.by_debut[debuts] = author
                established.productivity[author] = established.totals[debuts + 1] - established.totals[debuts]
                debuts += 1
            last_paper[author] = paper
    return authors


@step
def _gather_team(teams: Lists, paper: int, authors: int, established: _Established, debuts: int, rules: _Rules) -> int:
    """The lead, those who stay, and in each free place a newcomer or an established author who is not in yet."""
    team, last_paper = row(teams, paper), established.last_paper
    lead = team[0] = _by_productivity(established, debuts, rules.stream)
    staying = 1 + _keep(row(teams, last_paper[lead]), lead, team[1:], established.productivity, rules)
    for author in team[:staying]:
        last_paper[author] = paper
    for place in range(staying, len(team)):
        if next_uniform(rules.stream) >= rules.newcomers:
            author = _by_productivity(established, debuts, rules.stream)
            if last_paper[author] != paper:
                team[place], last_paper[author] = author, paper
                continue
        team[place] = authors
        authors += 1
    return authors


@step
def _by_productivity(established: _Established, debuts: int, stream: Stream) -> int:
    totals = established.totals[1 : debuts + 1]
    return int(np.int64(established.by_debut[first_reaching(totals, next_uniform(stream) * totals[-1])]))


@step
def _keep(earlier: Indices, lead: int, places: Indices, productivity: NDArray[np.float64], rules: _Rules) -> int:
    """Each coauthor stays by chance. If they are more than the places, a uniform subset does. Returns how many."""
    willing = 0
    for author in earlier:
        leaving = (1 - rules.kept) * np.exp(-rules.loyalty * productivity[author])
        if author != lead and next_uniform(rules.stream) >= leaving:
            place = willing if willing < len(places) else next_below(rules.stream, willing + 1)
            if place < len(places):
                places[place] = author
            willing += 1
    return min(willing, len(places))
