"""The posterior density under the emulator and the error model."""

from concurrent.futures import Executor
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.scipy.special import ndtr
from numpy.typing import NDArray

from calib.inference import error_model
from calib.inference.cells import Cells
from calib.inference.diagnostics import Check
from calib.inference.emulator.emulator import Emulator
from calib.inference.error_model import ErrorModel
from calib.inference.likelihood import Stage, replica_gap
from calib.inference.normal import distance_and_volume
from calib.inference.problem import Floats, Problem
from calib.inference.record import Record
from calib.inference.samplers.density import in_blocks, single

# In standard deviations. One simulation in which a saturated count moves at last must not fail the check.
_WILDEST_RESIDUAL = 3


class Target(NamedTuple):
    """A `LearnedLikelihood`. The latents of a position are the error model's, τ first."""

    emulator: Emulator
    errors: ErrorModel
    observed: Array

    @classmethod
    def of(cls, trained: Emulator, problem: Problem) -> Target:
        return cls(trained, ErrorModel.of(problem), single(problem.observed))

    @classmethod
    def untrained(cls, problem: Problem, record: Record, random: np.random.Generator) -> Target:
        return cls.of(Emulator.untrained(problem, record, random), problem)

    @property
    def cells(self) -> Cells:
        return self.emulator.cells

    @property
    def dimension(self) -> int:
        return len(self.cells.edges)

    @property
    def reported(self) -> int:
        return self.dimension + 1

    @property
    def needs_jumps(self) -> bool:
        return bool(self.cells.axes())

    def draw_prior(self, random: np.random.Generator, count: int) -> Floats:
        parameters = random.standard_normal((count, self.dimension))
        return np.hstack([parameters, self.errors.draw_latents(random, count)])

    def log_prior(self, position: Array) -> Array:
        parameters, latents = jnp.split(position, [self.dimension])
        return error_model.log_prior(latents) - 0.5 * jnp.sum(parameters**2)

    # A GPU otherwise multiplies with ten bits of precision, which the sums below cancel away.
    @jax.default_matmul_precision("highest")
    def log_likelihood(self, position: Array, tolerance: Array) -> Array:
        """The mean over the replicas. A region then counts only if both find the data likely there."""
        parameters, latents = jnp.split(position, [self.dimension])
        logs = []
        for mean, noise, success_logit in self.emulator.predictions(ndtr(parameters)):
            covariance = error_model.with_model_error(noise, self.errors, latents, tolerance)
            distance, volume = distance_and_volume(self.observed - mean, covariance)
            logs.append(jax.nn.log_sigmoid(success_logit) - 0.5 * (distance + volume))
        return jnp.mean(jnp.stack(logs))

    def replica(self, number: int) -> Target:
        return self._replace(emulator=self.emulator._replace(members=(self.emulator.members[number],)))

    def trained(self, record: Record, stage: Stage, random: np.random.Generator, pool: Executor) -> Target:
        return self._replace(emulator=self.emulator.trained(record, stage is Stage.FINAL, random, pool))

    def check(self, record: Record, positions: Floats, random: np.random.Generator) -> Check:
        fresh = record.latest()
        residuals = in_blocks(_residual, self.emulator, fresh.points, fresh.summaries)[fresh.succeeded]
        check = fresh.check(np.minimum(residuals, _WILDEST_RESIDUAL))
        return check._replace(replica_gap=replica_gap(self, positions))

    def learned(self, varying: NDArray[np.bool_], values: Floats) -> Emulator:
        return self.emulator.with_constants(varying, values)


@jax.default_matmul_precision("highest")
def _residual(emulator: Emulator, point: Array, summaries: Array) -> Array:
    """The RMS of one simulation's residuals, standardised and decorrelated."""
    distances = [distance_and_volume(summaries - mean, noise)[0] for mean, noise, _ in emulator.predictions(point)]
    return jnp.sqrt(jnp.mean(jnp.stack(distances)) / len(summaries))
