"""Metropolis moves that need no gradient: between modes, and between the values of discrete parameters."""

import jax
import numpy as np
from scipy.special import ndtr, ndtri

from calib.inference.cells import Cells
from calib.inference.mixture import fit_mixture
from calib.inference.problem import Floats
from calib.inference.samplers.density import Density, log_likelihood_at
from calib.inference.samplers.hamiltonian import Population

_around = jax.jit(Cells.around)


def jump(target: Density, population: Population, tolerance: float, random: np.random.Generator) -> Population:
    def settle(population: Population, proposed: Floats, log_odds: Floats | float) -> Population:
        likelihood = log_likelihood_at(target, proposed, tolerance)
        accepted = np.log(random.random(len(proposed))) < likelihood - population.log_likelihood + log_odds
        positions = np.where(accepted[:, None], proposed, population.positions)
        return Population(positions, np.where(accepted, likelihood, population.log_likelihood), population.step_size)

    if axes := target.cells.axes():
        population = population._replace(positions=_within_cells(target.cells, population.positions, random))
        for axis in axes:
            proposed = population.positions.copy()
            proposed[:, axis] = random.standard_normal(len(proposed))
            population = settle(population, proposed, 0.0)
    if target.needs_jumps:
        population = settle(population, *_from_mixture(population.positions, target.reported, random))
    return population


def _within_cells(cells: Cells, positions: Floats, random: np.random.Generator) -> Floats:
    """The likelihood is flat across a cell, so this move is always accepted."""
    axes, moved = cells.axes(), positions.copy()
    below, above = (np.asarray(edge)[:, axes] for edge in _around(cells, ndtr(positions[:, : len(cells.edges)])))
    moved[:, axes] = ndtri(below + (above - below) * random.uniform(1e-3, 1 - 1e-3, below.shape))
    return moved


def _from_mixture(positions: Floats, reported: int, random: np.random.Generator) -> tuple[Floats, Floats]:
    """Proposals, and their log odds before the likelihood. Each half draws from a mixture fitted to the other."""
    proposed, log_odds, middle = positions.copy(), np.zeros(len(positions)), len(positions) // 2
    for half, other in (slice(middle), slice(middle, None)), (slice(middle, None), slice(middle)):
        others, old = positions[other, :reported], positions[half, :reported]
        mixture = fit_mixture(others, np.zeros(len(others)), random).widened(1.1)
        new = proposed[half, :reported] = mixture.draw(random, len(old))
        log_odds[half] = 0.5 * np.sum(old**2 - new**2, axis=1) + mixture.log_density(old) - mixture.log_density(new)
    return proposed, log_odds
