"""The engines, by name."""

from collections.abc import Callable
from types import MappingProxyType
from typing import NamedTuple

from calib.inference import neural_likelihood
from calib.inference.abc import abc_smc
from calib.inference.flows import npe
from calib.inference.problem import Posterior, Problem, Run


class Engine(NamedTuple):
    """Raise `version` whenever the same seed would give another posterior, so that no older result passes for it."""

    fit: Callable[[Problem, Run], Posterior]
    version: int


ENGINES = MappingProxyType(
    {
        "neural-likelihood": Engine(neural_likelihood.fit, version=2),
        "abc-smc": Engine(abc_smc.fit, version=2),
        "npe": Engine(npe.fit, version=2),
    }
)
