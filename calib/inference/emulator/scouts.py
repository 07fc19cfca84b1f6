"""Simulations at other explanations than the posterior's.

The emulator is sharpest where it has been trained, so whichever explanation leads early on would go on leading. A
scout holds one parameter far from the posterior, and lets the others make up for it as well as they can.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr

from calib.inference.emulator.target import Target
from calib.inference.problem import Floats
from calib.inference.samplers.density import BLOCK, log_likelihood_at
from calib.inference.samplers.hamiltonian import Population, move

_FAR = 4.0  # in the posterior's standard deviations
_CANDIDATES = 1000
# In log likelihood for each summary: what a region loses if want of simulations makes its noise e times too large.
_MOST_LAG = 1.0


def scouts(
    target: Target, posterior: Floats, tolerances: Sequence[float], most: int, random: np.random.Generator
) -> Floats:
    """Points of the cube, best first. `posterior` holds positions, and `tolerances` is how they were tempered."""
    parameters = posterior[:, : target.dimension]
    values = random.standard_normal((_CANDIDATES, target.dimension))
    far = np.argwhere(np.abs(values - parameters.mean(axis=0)) > _FAR * parameters.std(axis=0))
    if not len(far):
        return np.empty((0, target.dimension))
    rows, axes = random.choice(far, BLOCK).T
    positions = target.draw_prior(random, BLOCK)
    held = axes[:, None] == np.arange(positions.shape[1])
    positions[held] = values[rows, axes]
    population = Population(positions, np.zeros(BLOCK), 0.5)
    for tolerance in *tolerances, 0.0:
        population = move(target, population, tolerance, target.leaps // 2, random, held)
    lags = np.median(log_likelihood_at(target, posterior)) - population.log_likelihood
    best = np.argsort(lags)[: min(most, np.sum(lags < _MOST_LAG * len(target.observed)))]
    return ndtr(population.positions[best, : target.dimension])
