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

_KEPT_SHARE = 0.6
_WIDEST, _NARROWEST = 300.0, 3e-5


class State(NamedTuple):
    population: Population
    tolerance: float
    log_evidence: float


def temper(target: Density, particles: int, moves: int, leaps: int, random: np.random.Generator) -> Iterator[State]:
    """The state at each tolerance, down to zero. At each, a particle makes `moves` trajectories of `leaps` steps."""
    state = State(Population(target.draw_prior(random, particles), np.zeros(particles), 0.5), np.inf, 0.0)
    while state.tolerance > 0:
        yield (state := step(target, state, moves, leaps, random))


def step(target: Density, state: State, moves: int, leaps: int, random: np.random.Generator) -> State:
    """Lower the tolerance as far as the weights allow, resample, and move."""
    tolerance, log_weights = _next_tolerance(target, state)
    chosen = resample(log_weights, len(log_weights), random)
    population = state.population._replace(positions=state.population.positions[chosen])
    log_evidence = state.log_evidence + logsumexp(log_weights) - np.log(len(chosen))
    for _ in range(moves):
        population = jump(target, move(target, population, tolerance, leaps, random), tolerance, random)
    return State(population, tolerance, float(log_evidence))


def _next_tolerance(target: Density, state: State) -> tuple[float, Floats]:
    positions = state.population.positions

    def weigh(tolerance: float) -> tuple[Floats, float]:
        likelihood = log_likelihood_at(target, positions, tolerance)
        log_weights = np.nan_to_num(likelihood - state.population.log_likelihood, nan=-np.inf)
        return log_weights, effective_size(log_weights) / len(positions)

    log_weights, kept = weigh(0.0)
    if kept >= _KEPT_SHARE or state.tolerance <= _NARROWEST:
        return 0.0, log_weights
    # The log weights grow about in proportion to the drop, so two rescalings of a guess find it.
    start, drop = min(state.tolerance, _WIDEST), 0.15
    for _ in range(2):
        kept = weigh(start * np.exp(-drop))[1]
        drop *= np.clip(np.sqrt(np.log(_KEPT_SHARE) / np.log(min(kept, 0.999))), 0.3, 3)
    tolerance = float(start * np.exp(-drop))
    return tolerance, weigh(tolerance)[0]
