"""Draws from a learned posterior density, in independent runs that check each other."""

from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

import numpy as np
from arviz_stats.base import array_stats

from calib.inference.problem import CHAINS, Floats
from calib.inference.samplers.density import Density
from calib.inference.samplers.hamiltonian import Population, move
from calib.inference.samplers.jumps import jump
from calib.inference.samplers.tempering import temper

SNAPSHOTS = 4
_KEPT_PARTICLES = 256
# Particles in each chain for each one kept, and trajectories at each tolerance. Separate modes need the later ones.
_EFFORTS = (1, 1), (4, 2), (8, 4)
# Each trajectory goes about half of the way that is left to the flatter likelihood's width.
_WIDENING_MOVES = 3


class Draws(NamedTuple):
    positions: Floats  # [chains, draws, coordinates]
    step_size: float
    r_hat: float
    effective_size: float


def sample(target: Density, per_chain: int, random: np.random.Generator, pool: Executor) -> Draws:
    """Temper each chain from the prior, with more effort each time, until the chains agree."""
    kept = max(-(-per_chain // SNAPSHOTS), _KEPT_PARTICLES)
    for spare, moves in _EFFORTS:
        runs = pool.map(partial(_chain, target, max(kept, spare * _KEPT_PARTICLES), kept, moves), random.spawn(CHAINS))
        positions, step_sizes = map(np.array, zip(*runs, strict=True))
        watched = positions[:, :, : target.watched]
        r_hat = float(np.max(array_stats.rhat(watched, chain_axis=0, draw_axis=1)))
        size = float(np.min(array_stats.ess(watched, chain_axis=0, draw_axis=1)))
        if r_hat < 1.012 and size > 600:
            break
    chosen = np.arange(per_chain) * positions.shape[1] // per_chain
    return Draws(positions[:, chosen], float(step_sizes.mean()), r_hat, size)


def explore(target: Density, random: np.random.Generator, pool: Executor) -> tuple[Floats, list[float]]:
    """Rough draws [draws, coordinates], good enough to say where to simulate next, and the tolerances on the way."""

    def run(stream: np.random.Generator) -> tuple[Floats, list[float]]:
        path = list(temper(target, _KEPT_PARTICLES // 2, 1, target.leaps // 3, stream))
        return moved(target, path[-1].population, 6, stream).positions, [state.tolerance for state in path]

    positions, tolerances = zip(*pool.map(run, random.spawn(2)), strict=True)
    return np.vstack(positions), tolerances[0]


def moved(target: Density, population: Population, times: int, random: np.random.Generator) -> Population:
    for _ in range(times):
        population = jump(target, move(target, population, 0.0, target.leaps, random), 0.0, random)
    return population


def widened(flatter: Density, positions: Floats, step_size: float, random: np.random.Generator) -> Floats:
    """Draws after a few trajectories under a flatter likelihood, which spread them where they are.

    Sampling that likelihood afresh would also move mass to distant regions that fit worse and are larger.
    """
    population = Population(positions, np.zeros(len(positions)), step_size)
    for _ in range(_WIDENING_MOVES):
        population = move(flatter, population, 0.0, flatter.leaps, random)
    return population.positions


def _chain(target: Density, particles: int, kept: int, moves: int, random: np.random.Generator) -> tuple[Floats, float]:
    """Positions, and the step size that suits them.

    A particle's snapshots stay side by side, as do its relatives, so that their dependence shows as autocorrelation.
    """
    *_, last = temper(target, particles, moves, target.leaps // 2, random)
    positions, likelihood, step_size = last.population
    chosen = np.arange(kept) * particles // kept
    shots = [Population(positions[chosen], likelihood[chosen], step_size)]
    for _ in range(SNAPSHOTS + 1):
        shots.append(moved(target, shots[-1], 4 * moves, random))
    positions = np.stack([shot.positions for shot in shots[-SNAPSHOTS:]], axis=1)
    return positions.reshape(SNAPSHOTS * kept, -1), shots[-1].step_size
