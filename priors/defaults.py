"""Each model's default priors.

They sit on the rates that data pin down rather than on the raw parameters, so that nearly every draw is a
sensible corpus, and they are wide, because real corpora are far from each other and from the paper's values.
"""

from collections.abc import Collection
from types import MappingProxyType

from simulator.model import Values

# The size that priors assume if they are told none.
NOMINAL_PAPERS = 10_000

# The same for every model that has these laws, so that no comparison turns on them.
_LAWS = {
    "team_mean": "LogUniform(0.3, 20)",
    "team_b": "Uniform(0, 0.9)",
    "team_d": "Uniform(1.5, 7)",
    "team_tail_share": "LogUniform(0.0001, 0.5)",
    "refs_b": "Uniform(0, 0.9)",
    "refs_d": "Uniform(1.5, 7)",
    "refs_tail_share": "LogUniform(0.00001, 0.3)",
}


def _geometric(chosen: Collection[str], values: Values, papers: int) -> dict[str, str]:
    writing = {"writer_share": "LogUniform(0.01, 1)", "leader_share": "LogUniform(0.01, 1)"}
    if "p" in chosen or "leaders" in chosen:
        # Given one of the two, not every share can be met, so the other gets a prior of its own.
        newcomers = values["newcomers"]
        writing = {"p": "LogUniform(0.001, 1)", "leaders": f"LogUniform({newcomers / 2000:g}, {newcomers:g})"}
    return {
        **writing,
        **_LAWS,
        "coverage_1": "LogUniform(0.03, 20)",
        "coverage_2": "LogUniform(0.001, 20)",
        "coverage_3": "LogUniform(0.001, 20)",
        "beta_1": "Uniform(0, 1)",
        "beta_2": "Uniform(0, 1)",
        "beta_3": "Uniform(0, 1)",
        "cross_ratio": "LogUniform(0.002, 10)",
        "cross_mean": "LogUniform(0.3, 20)",
        "cross_b": "Uniform(0, 0.9)",
        "refs_mean": "LogUniform(0.03, 30)",
    }


def _tarl(chosen: Collection[str], values: Values, papers: int) -> dict[str, str]:
    aging = {"aging_scale": "LogUniform(1, 10)"} if values["aging"] else {}
    return {
        **aging,
        **_LAWS,
        "topics": "LogUniform(1, 10000)",
        "pace": f"LogUniform({papers / 100:g}, {papers / 3:g})",
        "career": "Uniform(1.05, 3)",
        "reads": "LogUniform(1, 100)",
        "depth": "DiscreteUniform(0, 3)",
        "team": "DiscreteUniform(3, 20)",
        "refs": "DiscreteUniform(1, 4)",
        "refs_mean": "LogUniform(0.5, 4)",
        "p_mix": "LogUniform(0.005, 0.3)",
        "p_read": "LogUniform(0.01, 0.5)",
    }


def _hypergraph(chosen: Collection[str], values: Values, papers: int) -> dict[str, str]:
    return {
        "alpha": "Uniform(0.5, 2.5)",
        "beta": "LogUniform(0.0005, 0.1)",
        "gamma": "Uniform(0.1, 1)",
        "pool": "LogUniform(2, 40)",
        "rewiring": "LogUniform(0.005, 0.5)",
    }


# By family. Each takes the names that a study has given priors or values of its own, the example values as it has
# fixed them, and its number of papers. A model takes those priors whose parameters it has.
DEFAULTS = MappingProxyType({"geometric": _geometric, "tarl": _tarl, "hypergraph": _hypergraph})
