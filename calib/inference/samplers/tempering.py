"""Sequential Monte Carlo from the prior to the posterior, tempered by a falling tolerance on the summaries.

Raising the likelihood to a power instead would pass through a stage where τ, and with it the posterior's
width, spans several decades at once, which no one step size can follow.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from calib.inference.mixture import effective_size, resample
from calib.inference.problem import Floats
from calib.inference.samplers.density import Density, log_likelihood_at
from calib.inference.samplers.hamiltonian import Population, move
from calib.inference.samplers.jumps import jump

_WIDEST, _NARROWEST = 300.0, 3e-5


class State(NamedTuple):
    """`drop` is by how much the log of the tolerance is to fall next."""

    population: Population
    tolerance: float
    drop: float
    log_evidence: float


def temper(target: Density, particles: int, kept: float, random: np.random.Generator) -> Iterator[State]:
    """The state at each tolerance, down to zero.

    Args:
        target: The density.
        particles: How many there are.
        kept: The share of them that each reweighting should leave effective. For the same work, many small steps lose
            fewer lineages than a few large ones with more moves between them, and so weigh modes better.
        random: The source of all randomness.
    """
    state = State(Population(target.draw_prior(random, particles), np.zeros(particles), 0.5), np.inf, 0.1, 0.0)
    while state.tolerance > 0:
        state = step(target, state, kept, random)
        yield state


def step(target: Density, state: State, kept: float, random: np.random.Generator) -> State:
    """Lower the tolerance, resample, and move."""
    positions, likelihood, step_size = state.population

    def weigh(tolerance: float) -> tuple[Floats, float]:
        log_weights = np.nan_to_num(log_likelihood_at(target, positions, tolerance) - likelihood, nan=-np.inf)
        return log_weights, effective_size(log_weights) / len(positions)

    tolerance = 0.0
    log_weights, share = weigh(tolerance)
    if share < kept and state.tolerance > _NARROWEST:
        tolerance = min(state.tolerance * np.exp(-state.drop), _WIDEST)
        log_weights, share = weigh(tolerance)
    # The log weights grow about in proportion to the drop.
    drop = min(state.drop * np.clip(np.sqrt(np.log(kept) / np.log(min(share, 0.9999))), 0.3, 2), 0.7)
    population = Population(positions[resample(log_weights, len(positions), random)], likelihood, step_size)
    log_evidence = state.log_evidence + logsumexp(log_weights) - np.log(len(positions))
    return State(moved(target, population, tolerance, random), float(tolerance), float(drop), float(log_evidence))


def moved(target: Density, population: Population, tolerance: float, random: np.random.Generator) -> Population:
    """After a trajectory, and any jumps that the target needs."""
    return jump(target, move(target, population, tolerance, random), tolerance, random)
