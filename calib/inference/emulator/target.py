"""The posterior density under the emulator and the error model."""

from concurrent.futures import Executor
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.scipy.special import ndtr
from numpy.typing import NDArray
from scipy import special

from calib.inference import error_model
from calib.inference.cells import Cells
from calib.inference.emulator import emulator, sandwich
from calib.inference.emulator.emulator import Emulator, predict, single
from calib.inference.error_model import ErrorModel
from calib.inference.problem import Floats, Problem
from calib.inference.record import Record

# Simulations for each parameter, below which it takes a stronger lasso to keep noise from looking like information.
_AMPLE = 85


class Target(NamedTuple):
    """The latents of a position are the error model's, τ first. The likelihood is raised to the `power`."""

    emulator: Emulator
    errors: ErrorModel
    observed: Array
    power: Array

    @classmethod
    def of(cls, trained: Emulator, problem: Problem) -> Target:
        return cls(trained, ErrorModel.of(problem), single(problem.observed), single(1))

    @classmethod
    def untrained(cls, problem: Problem, record: Record, random: np.random.Generator) -> Target:
        return cls.of(emulator.new_emulator(random, problem, record.summaries[record.succeeded]), problem)

    @property
    def cells(self) -> Cells:
        return self.emulator.cells

    @property
    def dimension(self) -> int:
        return len(self.cells.edges)

    @property
    def watched(self) -> int:
        return self.dimension + 1

    @property
    def leaps(self) -> int:
        return 24

    @property
    def jumpy(self) -> bool:
        return bool(self.cells.axes())

    def draw_prior(self, random: np.random.Generator, count: int) -> Floats:
        parameters = random.standard_normal((count, self.dimension))
        return np.hstack([parameters, self.errors.draw_latents(random, count)])

    def log_prior(self, positions: Array) -> Array:
        parameters, latents = jnp.split(positions, [self.dimension], axis=1)
        return error_model.log_prior(latents) - 0.5 * jnp.sum(parameters**2, axis=1)

    # A GPU otherwise multiplies with ten bits of precision, which the sums below cancel away.
    @jax.default_matmul_precision("highest")
    def log_likelihood(self, positions: Array, tolerance: Array, leaning: Array | None = None) -> Array:
        """`leaning` is as for `predict`."""
        parameters, latents = jnp.split(positions, [self.dimension], axis=1)
        mean, noise, log_success = predict(self.emulator, ndtr(parameters), leaning)
        residuals, loadings = self.observed - mean, self.emulator.loadings
        density = error_model.log_likelihood(self.errors, latents, tolerance, residuals, noise, loadings)
        return log_success + self.power * density

    def powers(self, record: Record) -> Floats:
        return sandwich.powers(self.emulator, self.errors, record)

    def calibrated(self, powers: Floats, positions: Floats) -> Target:
        """With that one of the `powers` which suits the τ of these draws."""
        scale = error_model.scale_at(special.ndtr(np.median(positions[:, self.dimension])))
        return self._replace(power=single(np.interp(np.log(scale), np.log(sandwich.SCALES), powers)))

    def learn(
        self, record: Record, *, final: bool, capacity: int, random: np.random.Generator, pool: Executor
    ) -> Target:
        # Steps follow the data: longer training on few simulations memorises them, and the posterior comes out narrow.
        steps = int((2.5 if final else 1) * np.clip(len(record) / 2, 150, 800))
        scarcity = max(_AMPLE * self.dimension / len(record), 1)
        trained = emulator.learn(
            self.emulator,
            record.points,
            record.summaries,
            attention=0.25 + 0.8**record.ages,
            relevance=_relevance(record),
            steps=steps,
            sparsity=0.5 / len(record) ** 0.5 * (scarcity**0.7 if final else 1),
            capacity=capacity,
            random=random,
            pool=pool,
        )
        return self._replace(emulator=trained)

    def capped(self, record: Record) -> Target:
        return self._replace(emulator=emulator.capped(self.emulator, record.points, _relevance(record)))

    def residuals(self, record: Record, random: np.random.Generator) -> Floats:
        """Standardised, for the simulations that succeeded."""
        mean, noise, _ = map(np.asarray, predict(self.emulator, np.float32(record.points)))
        return ((record.summaries - mean) / noise)[record.succeeded]

    def learned(self, varying: NDArray[np.bool_], values: Floats) -> Emulator:
        return emulator.with_constants(self.emulator, varying, values)


def _relevance(record: Record) -> Floats:
    """How much each simulation says of the emulator near the posterior."""
    return 0.5**record.ages
