"""Draws from a learned posterior density, in independent runs that check each other."""

from collections.abc import Callable
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np
from arviz_stats.base import array_stats

from calib.inference.problem import CHAINS, Floats
from calib.inference.samplers.density import Density
from calib.inference.samplers.tempering import moved, temper

_SNAPSHOTS, _MOVES_BETWEEN = 4, 6
_KEPT = 0.95
# The usual number of trajectories in a chain, for the display of progress.
_USUAL_MOVES = 120


class Draws(NamedTuple):
    positions: Floats  # [chains, draws, coordinates]
    r_hat: float
    effective_size: float


def sample(
    target: Density,
    per_chain: int,
    particles: int,
    random: np.random.Generator,
    pool: Executor,
    advance: Callable[[float], None] = lambda share: None,
) -> Draws:
    """Temper each chain from the prior.

    Args:
        target: The density.
        per_chain: The draws that each chain gives. The diagnostics are of these very draws.
        particles: The least number in each chain.
        random: The source of all randomness.
        pool: Runs the chains.
        advance: Is told each share of the work as it is done.
    """
    particles = max(particles, -(-per_chain // _SNAPSHOTS))

    def chain(stream: np.random.Generator) -> Floats:
        """A particle's snapshots stay side by side, as do its relatives, so that they show as autocorrelation."""
        for state in temper(target, particles, _KEPT, stream):
            population = state.population
            advance(1 / (CHAINS * _USUAL_MOVES))
        snapshots = []
        for _ in range(_SNAPSHOTS):
            for _ in range(_MOVES_BETWEEN):
                population = moved(target, population, 0.0, stream)
                advance(1 / (CHAINS * _USUAL_MOVES))
            snapshots.append(population.positions)
        draws = np.stack(snapshots, axis=1).reshape(_SNAPSHOTS * particles, -1)
        return draws[np.arange(per_chain) * len(draws) // per_chain]

    positions = np.array(list(pool.map(chain, random.spawn(CHAINS))))
    reported = positions[:, :, : target.reported]
    r_hat = np.max(array_stats.rhat(reported, chain_axis=0, draw_axis=1))
    effective_size = np.min(array_stats.ess(reported, chain_axis=0, draw_axis=1))
    return Draws(positions, float(r_hat), float(effective_size))
