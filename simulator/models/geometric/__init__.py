"""The geometric model of Xie et al. (2017), Scientometrics 112:483-507: its parameters and their rates."""

import math
from collections.abc import Callable
from dataclasses import replace

from simulator.model import Derived, Model, Output, Parameter, Size, Values
from simulator.models import laws
from simulator.models.geometric.growth import grow
from simulator.models.geometric.mechanisms import MECHANISMS
from simulator.models.history import HISTORY

_NOMINAL_STEPS = 10_000

_TEAM: tuple[str, str, Output] = ("team", "authors of a team paper", "authors")
_CROSS: tuple[str, str, Output] = ("cross", "authors of a cross-team paper", "authors")
_REFS: tuple[str, str, Output] = ("refs", "least references of a paper", "citations")

_PROCESS = (
    Parameter("alpha_1", "α₁", "width of a leader's zone", 0.133),
    Parameter("alpha_2", "α₂", "width of the zone of a leader's paper", 0.082, affects="citations"),
    Parameter("alpha_3", "α₃", "width of the zone of any other paper", 0.02, affects="citations"),
    Parameter("beta_1", "β₁", "advantage of age among leaders", 0.42, high=1),
    Parameter("beta_2", "β₂", "advantage of age among leaders' papers", 0.44, high=1, affects="citations"),
    Parameter("beta_3", "β₃", "advantage of age among other papers", 0.44, high=1, affects="citations"),
    Parameter("p", "p", "chance that a newcomer who is no leader writes on joining a team", 0.13, high=1),
    Parameter("newcomers", "N₁", "potential authors a step", 100, low=1, high=100_000, discrete=True),
    Parameter("leaders", "N₂", "leaders a step", 20),
    Parameter("cross_teams", "N₃", "cross-team papers a step", 1),
    HISTORY,
)
_REFS_HEAD = laws.head_parameters(*_REFS, a=1.35, b=0.45, support=(0, 1000))


def _coverage(level: int, meaning: str, affects: Output, zones_a_step: Callable[[Values], float]) -> Derived:
    """The mean number of zones that cover a uniform point late in a run, which may replace that level's α.

    It is taken at a nominal step, because its limit, α·n / (2π(1 − β)), is infinite at β = 1.
    """
    name, alpha, beta = f"coverage_{level}", f"alpha_{level}", f"beta_{level}"

    def per_alpha(values: Values) -> float:
        fading = max(1 - values[beta], 1e-9)
        return max(zones_a_step(values), 1e-9) * (1 - _NOMINAL_STEPS**-fading) / (2 * math.pi * fading)

    return Derived(
        Parameter(name, f"λ{'₁₂₃'[level - 1]}", meaning, affects=affects),
        lambda values: values[alpha] * per_alpha(values),
        replaces=alpha,
        solve=lambda values: values[name] / per_alpha(values),
    )


_COVERAGE_1 = _coverage(1, "leaders covering a newcomer", "authors", lambda values: values["leaders"])


def _writers(values: Values) -> float:
    """The newcomers of a step who would write on joining a team."""
    return values["leaders"] + values["p"] * max(values["newcomers"] - values["leaders"], 0)


def _leaders_from_share(values: Values) -> float:
    share, p = values["leader_share"], values["p"]
    writer_share = values.get("writer_share", p / max(1 - share + share * p, 1e-12))
    return min(share * writer_share, 1) * values["newcomers"]


def _p_from_share(values: Values) -> float:
    others = max(values["newcomers"] - values["leaders"], 1e-12)
    return min((values["writer_share"] * values["newcomers"] - values["leaders"]) / others, 1)


def _team_papers(values: Values) -> float:
    return max(_COVERAGE_1.compute(values) * _writers(values), 1e-9)


def _papers_by_leaders(values: Values) -> float:
    return _COVERAGE_1.compute(values) * values["leaders"]


def _papers_by_others(values: Values) -> float:
    return _team_papers(values) - _papers_by_leaders(values) + values["cross_teams"]


_COVERAGE_2 = _coverage(2, "zones of leaders' papers covering a point", "citations", _papers_by_leaders)
_COVERAGE_3 = _coverage(3, "zones of other papers covering a point", "citations", _papers_by_others)
_LEADER_SHARE = Derived(
    Parameter("leader_share", "ℓ", "share of team papers whose first author is a leader", high=1),
    lambda values: values["leaders"] / max(_writers(values), 1e-12),
    replaces="leaders",
    solve=_leaders_from_share,
)
_WRITER_SHARE = Derived(
    Parameter("writer_share", "w", "share of those joining a team who write on joining", high=1),
    lambda values: _writers(values) / values["newcomers"],
    replaces="p",
    solve=_p_from_share,
)
_CROSS_RATIO = Derived(
    Parameter("cross_ratio", "ρ", "cross-team papers for each team paper"),
    lambda values: values["cross_teams"] / _team_papers(values),
    replaces="cross_teams",
    solve=lambda values: values["cross_ratio"] * _team_papers(values),
)


def _mean_beta(values: Values) -> float:
    """The citations that zones give mix those of the two kinds by coverage, and their ages show only the mixture."""
    of_leaders, of_others = _COVERAGE_2.compute(values), _COVERAGE_3.compute(values)
    total = of_leaders + of_others
    share = of_leaders / total if 0 < total < math.inf else 0.5
    return values["beta_3"] + share * (values["beta_2"] - values["beta_3"])


def _check(values: Values) -> None:
    laws.check_supports(values)
    if values["leaders"] > values["newcomers"]:
        raise ValueError(f"leaders ({values['leaders']:g}) must not exceed newcomers ({values['newcomers']:g})")


_BETA_PAPERS = Derived(
    Parameter("beta_papers", "β₂₃", "advantage of age among all papers", high=1, affects="citations"), _mean_beta
)
_RATES = (
    _LEADER_SHARE,
    _WRITER_SHARE,
    _COVERAGE_1,
    _CROSS_RATIO,
    _COVERAGE_2,
    _COVERAGE_3,
    _BETA_PAPERS,
    *(laws.head_mean(*law) for law in (_TEAM, _CROSS, _REFS)),
)
_PAPER_HEADS = {"team_min": 2, "cross_min": 2, "refs_max": 65}

GEOMETRIC = Model(
    name="geometric",
    family="geometric",
    version=1,
    parameters=(
        *_PROCESS,
        *laws.head_parameters(*_TEAM, a=6, b=0, support=(1, 250)),
        *laws.tail_parameters(*_TEAM, d=3.70, q=0.968, support=(11, 150)),
        *laws.head_parameters(*_CROSS, a=6, b=0, support=(1, 250)),
        *_REFS_HEAD,
        *laws.tail_parameters(*_REFS, d=3.95, q=0.9999, support=(20, 1000)),
    ),
    grow=grow,
    derived=(
        *_RATES,
        *(laws.tail_share(*law) for law in (_TEAM, _REFS)),
        *(laws.tail_constant(*law) for law in (_TEAM, _REFS)),
    ),
    presets={"xie-2017": _PAPER_HEADS | {"refs_tail_max": 65}},
    check=_check,
    default_size=Size(steps=4500),
)

# The paper's section 7.2 and Table 7: the laws have no tails.
GEOMETRIC_SIMPLE = replace(
    GEOMETRIC,
    name="geometric-simple",
    parameters=(
        *_PROCESS,
        *laws.head_parameters(*_TEAM, a=5, b=0, support=(1, 250)),
        *laws.head_parameters(*_CROSS, a=5, b=0, support=(1, 250)),
        *_REFS_HEAD,
    ),
    derived=_RATES,
    presets={"xie-2017": _PAPER_HEADS},
)

GEOMETRIC_EXTENDED = replace(
    GEOMETRIC,
    name="geometric-extended",
    parameters=(*GEOMETRIC.parameters, *(each for mechanism in MECHANISMS for each in mechanism.parameters)),
    mechanisms=MECHANISMS,
    default_size=Size(papers=10_000),
)
