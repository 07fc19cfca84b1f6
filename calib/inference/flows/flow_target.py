"""The posterior density with no model error: flows learn the summaries' distribution, whatever its shape."""

from concurrent.futures import Executor
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.scipy.special import ndtr, ndtri
from numpy.typing import NDArray

from calib.inference.cells import Cells
from calib.inference.diagnostics import Check
from calib.inference.flows import flow
from calib.inference.flows.flow import Flow
from calib.inference.flows.flow_training import FlowExamples, train
from calib.inference.flows.scaling import Scaling, fit_scaling
from calib.inference.likelihood import Stage
from calib.inference.problem import REPLICAS, Floats, Problem
from calib.inference.record import Record
from calib.inference.samplers.density import single

_FOLDS = 10


class FlowTarget(NamedTuple):
    """A `LearnedLikelihood`."""

    members: tuple[Flow, ...]
    scaling: Scaling
    cells: Cells
    observed: Array  # already scaled

    @classmethod
    def untrained(cls, problem: Problem, record: Record, random: np.random.Generator) -> FlowTarget:
        usable, cells = record.where(record.succeeded), Cells.of(problem)
        scaling = fit_scaling(usable.summaries)
        context, values = _context_of(cells, usable), scaling(usable.summaries, random)
        members = tuple(flow.new_flow(context, values, random) for _ in range(REPLICAS))
        return cls(members, scaling, cells, single(scaling(problem.observed)))

    @property
    def reported(self) -> int:
        return len(self.cells.edges)

    @property
    def needs_jumps(self) -> bool:
        return True

    def draw_prior(self, random: np.random.Generator, count: int) -> Floats:
        return random.standard_normal((count, self.reported))

    def log_prior(self, position: Array) -> Array:
        return -0.5 * jnp.sum(position**2)

    def log_likelihood(self, position: Array, tolerance: Array) -> Array:
        context = _context(self.cells, ndtr(position[None]))
        outputs = (flow.log_density(member, context, self.observed[None]) for member in self.members)
        logs = [density + jax.nn.log_sigmoid(logit) for density, _, logit in outputs]
        return jnp.mean(jnp.stack(logs)) / (1 + tolerance**2)

    def typical(self, point: Array) -> Array:
        """The middle of each summary's distribution."""
        context, scaling = _context(self.cells, point[None]), self.scaling
        blank = jnp.zeros((1, len(self.observed)))
        mean = jnp.mean(jnp.vstack([flow.log_density(member, context, blank)[1] for member in self.members]), axis=0)
        return jnp.sinh(scaling.centre + scaling.unit * mean) * scaling.width + scaling.origin

    def replica(self, number: int) -> FlowTarget:
        return self._replace(members=(self.members[number],))

    def trained(self, record: Record, stage: Stage, random: np.random.Generator, pool: Executor) -> FlowTarget:
        """A whole distribution takes more learning than its two moments, so after locating each flow gets them all."""
        values = np.nan_to_num(self.scaling(record.summaries, random)).astype(np.float32)
        examples = FlowExamples(_context_of(self.cells, record), values, record.succeeded.astype(np.float32))

        def member(number: int, stream: np.random.Generator) -> Flow:
            seen = examples.rows(np.flatnonzero(record.replicas == number)) if stage is Stage.LOCATING else examples
            held_out = np.arange(len(seen.values)) % _FOLDS == number
            return train(self.members[number], seen, held_out, 5 if stage is Stage.FINAL else 1, stream)

        return self._replace(members=tuple(pool.map(member, range(REPLICAS), random.spawn(REPLICAS))))

    def check(self, record: Record, positions: Floats, random: np.random.Generator) -> Check:
        """With no model error, nothing explains an observed summary that lies beyond every simulation."""
        fresh = record.latest()
        values = np.float32(self.scaling(fresh.summaries, random))
        normals = np.asarray(flow.to_normals(self.members[0], _context_of(self.cells, fresh), values))
        gaps = np.float32(self.scaling(record.summaries[record.succeeded])) - np.asarray(self.observed)
        outside = int(np.sum((gaps.min(axis=0) > 0) | (gaps.max(axis=0) < 0)))
        return fresh.check(normals[fresh.succeeded])._replace(summaries_outside=outside)

    def learned(self, varying: NDArray[np.bool_], values: Floats) -> FlowTarget:
        return self._replace(scaling=self.scaling._replace(columns=np.flatnonzero(varying)))


@jax.jit
def _context(cells: Cells, points: Array) -> Array:
    """Each parameter twice: on the scale that is straight under a uniform prior, and under a normal one."""
    points = cells.centred(points)
    return jnp.hstack([(points - 0.5) * 12**0.5, ndtri(jnp.clip(points, 1e-6, 1 - 1e-6))])


def _context_of(cells: Cells, record: Record) -> NDArray[np.float32]:
    """Padded to a power of two on the way, so that JAX compiles few times."""
    padded = np.resize(np.float32(record.points), (max(1 << len(record).bit_length(), 1 << 14), len(cells.edges)))
    return np.asarray(_context(cells, padded))[: len(record)]
