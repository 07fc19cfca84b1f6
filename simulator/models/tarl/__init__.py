"""TARL, of Börner, Maru and Goldstone (2004), PNAS 101:5266-5273, and an extension: their parameters."""

import math
from collections.abc import Callable

import numpy as np

from simulator.corpus import Corpus
from simulator.model import MAX_PAPERS, Derived, Model, Output, Parameter, Size, Values
from simulator.models import laws
from simulator.models.history import HISTORY
from simulator.models.laws import MAX_COUNT
from simulator.models.tarl.growth import grow

_NOMINAL_STEP = 10

_TEAM: tuple[str, str, Output] = ("team", "authors of a team", "authors")
_REFS: tuple[str, str, Output] = ("refs", "most references of a paper", "citations")

_PROCESS = (
    Parameter("topics", "K", "topics", 300, low=1, high=1_000_000, discrete=True),
    Parameter("newcomers", "s", "new authors a step", 2000, high=1e12),
    Parameter("founders", "n₀", "authors at the start, or 0 for as many as s", 0, high=MAX_PAPERS, discrete=True),
    Parameter("first_papers", "m₀", "papers at the start", 0, high=MAX_COUNT, discrete=True),
    Parameter("retirement", "1/μ", "chance that an author retires after a step", 1 / 1.55, high=1),
    Parameter("papers_per_team", "r", "papers that a team writes in a step", 1, low=1, high=1000, discrete=True),
    Parameter("reads", "g", "papers read for each one written", 3, 1, MAX_COUNT, True, "citations"),
    Parameter("depth", "w", "levels of references followed", 1, 0, 100, True, "citations"),
    Parameter("aging", "A", "1 if the choice of references depends on their age, else 0", 1, 0, 1, True, "citations"),
    Parameter("aging_scale", "b", "scale of the aging function, in steps", 6.61, 0.01, 1e6, affects="citations"),
    Parameter("aging_shape", "c", "shape of the aging function", 2.13, 0.01, 20, affects="citations"),
    HISTORY,
)

_CAREER = Derived(
    Parameter("career", "μ", "mean length of a career, in steps", low=1),
    lambda values: 1 / max(values["retirement"], 1e-12),
    replaces="retirement",
    solve=lambda values: 1 / values["career"],
)


def _pace(mean_team: Callable[[Values], float]) -> Derived:
    """About how many papers a step gives, which may replace s. It sets the number of steps that a corpus takes."""

    def active_per_newcomer(values: Values) -> float:
        return sum((1 - values["retirement"]) ** age for age in range(_NOMINAL_STEP))

    def compute(values: Values) -> float:
        authors = values["newcomers"] * active_per_newcomer(values) / values["topics"]
        return _teams_of(authors, mean_team(values)) * values["topics"] * values["papers_per_team"]

    def solve(values: Values) -> float:
        teams = values["pace"] / values["topics"] / values["papers_per_team"]
        return _authors_for(teams, mean_team(values)) * values["topics"] / active_per_newcomer(values)

    return Derived(Parameter("pace", "n", "papers a step, roughly", high=1e7), compute, "newcomers", solve)


def _teams_of(authors: float, mean_team: float) -> float:
    """The teams of a topic with so many active authors on average. Those left over add up to half a team."""
    return authors / mean_team - (1 - 1 / mean_team) * math.expm1(-2 * authors) / 2


def _authors_for(teams: float, mean_team: float) -> float:
    """The inverse of `_teams_of`. That is concave, so Newton's method climbs to the root from 0."""
    authors = 0.0
    for _ in range(20):
        slope = 1 / mean_team + (1 - 1 / mean_team) * math.exp(-2 * authors)
        authors += (teams - _teams_of(authors, mean_team)) / slope
    return authors


def _mean_of_team_law(values: Values) -> float:
    laws.check_supports(values)
    chances = laws.probabilities(values, "team")
    return float(chances @ np.arange(len(chances)))


def _grow_original(values: Values, size: Size, random: np.random.Generator) -> Corpus:
    closed = {**values, "p_mix": 0.0, "p_read": 0.0}
    return grow(closed, laws.point_mass(values["team"]), laws.point_mass(values["refs"]), size, random)


def _grow_extended(values: Values, size: Size, random: np.random.Generator) -> Corpus:
    return grow(values, laws.law(values, "team"), laws.law(values, "refs"), size, random)


TARL = Model(
    name="tarl",
    family="tarl",
    version=1,
    parameters=(
        *_PROCESS,
        Parameter("team", "l", "authors of a full team", 7, low=1, high=MAX_COUNT, discrete=True),
        Parameter("refs", "k", "most references of a paper", 2, 0, MAX_COUNT, True, "citations"),
    ),
    grow=_grow_original,
    derived=(_CAREER, _pace(lambda values: values["team"])),
    presets={
        "xie-2017": {
            "topics": 4,
            "newcomers": 4,
            "first_papers": 4,
            "retirement": 0,
            "team": 4,
            "reads": 1,
            "depth": 2,
            "refs": 2,
            "aging": 0,
        }
    },
    default_size=Size(steps=200),
)

TARL_EXTENDED = Model(
    name="tarl-extended",
    family="tarl",
    version=1,
    parameters=(
        *_PROCESS,
        Parameter("p_mix", "p_mix", "chance that an author spends a step in a random topic", 0.04, high=1),
        Parameter("p_read", "p_read", "chance that a paper read is of any topic", 0.1, high=1, affects="citations"),
        *laws.head_parameters(*_TEAM, a=6.3, b=0.55, support=(1, 250)),
        *laws.tail_parameters(*_TEAM, d=3.70, q=0.99, support=(11, 150)),
        *laws.head_parameters(*_REFS, a=1.2, b=0.25, support=(0, 1000)),
        *laws.tail_parameters(*_REFS, d=3.95, q=0.9999, support=(20, 1000)),
    ),
    grow=_grow_extended,
    derived=(
        _CAREER,
        *(rate(*law) for rate in (laws.head_mean, laws.tail_share, laws.tail_constant) for law in (_TEAM, _REFS)),
        _pace(_mean_of_team_law),
    ),
    check=laws.check_supports,
    default_size=TARL.default_size,
)
