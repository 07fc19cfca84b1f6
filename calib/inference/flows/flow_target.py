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
from calib.inference.emulator.emulator import single
from calib.inference.flows import flow
from calib.inference.flows.flow import Flow
from calib.inference.flows.flow_training import FlowExamples, train
from calib.inference.flows.scaling import Scaling, fit_scaling
from calib.inference.problem import Floats, Problem
from calib.inference.record import Record

_MEMBERS = 2
_FOLDS = 10


class FlowTarget(NamedTuple):
    members: tuple[Flow, ...]
    scaling: Scaling
    cells: Cells
    observed: Array  # already scaled

    @classmethod
    def untrained(cls, problem: Problem, record: Record, random: np.random.Generator) -> FlowTarget:
        usable, cells = record.where(record.succeeded), Cells.of(problem)
        scaling = fit_scaling(usable.summaries)
        context, values = _context_of(cells, usable), scaling(usable.summaries, random)
        members = tuple(flow.new_flow(context, values, random) for _ in range(_MEMBERS))
        return cls(members, scaling, cells, single(scaling(problem.observed)))

    @property
    def watched(self) -> int:
        return len(self.cells.edges)

    @property
    def leaps(self) -> int:
        return 6

    @property
    def jumpy(self) -> bool:
        return True

    def draw_prior(self, random: np.random.Generator, count: int) -> Floats:
        return random.standard_normal((count, self.watched))

    def log_prior(self, positions: Array) -> Array:
        return -0.5 * jnp.sum(positions**2, axis=1)

    def log_likelihood(self, positions: Array, tolerance: Array) -> Array:
        context = _context(self.cells, ndtr(positions))
        values = jnp.broadcast_to(self.observed, (len(positions), len(self.observed)))
        outputs = (flow.log_density(member, context, values) for member in self.members)
        mean = sum(density + jax.nn.log_sigmoid(logit) for density, _, logit in outputs) / _MEMBERS
        return mean / (1 + tolerance**2)

    def typical(self, points: Array) -> Array:
        """The middle of each summary's distribution."""
        context, scaling = _context(self.cells, points), self.scaling
        blank = jnp.zeros((len(points), len(self.observed)))
        mean = sum(flow.log_density(member, context, blank)[1] for member in self.members) / _MEMBERS
        return jnp.sinh(scaling.centre + scaling.unit * mean) * scaling.width + scaling.origin

    def learn(
        self, record: Record, *, final: bool, capacity: int, random: np.random.Generator, pool: Executor
    ) -> FlowTarget:
        values = np.nan_to_num(self.scaling(record.summaries, random))
        examples = FlowExamples(
            _context_of(self.cells, record), values.astype(np.float32), record.succeeded.astype(np.float32)
        )

        def trained(fold: int, stream: np.random.Generator) -> Flow:
            held_out = np.arange(len(record)) % _FOLDS == fold
            return train(self.members[fold], examples, held_out, 5 if final else 1, stream)

        return self._replace(members=tuple(pool.map(trained, range(_MEMBERS), random.spawn(_MEMBERS))))

    def residuals(self, record: Record, random: np.random.Generator) -> Floats:
        values = np.float32(self.scaling(record.summaries, random))
        return np.asarray(flow.to_normals(self.members[0], _context_of(self.cells, record), values))[record.succeeded]

    def outside(self, record: Record) -> int:
        """How many observed summaries lie beyond every simulation. With no model error, nothing explains them."""
        gaps = np.float32(self.scaling(record.summaries[record.succeeded])) - np.asarray(self.observed)
        return int(np.sum((gaps.min(axis=0) > 0) | (gaps.max(axis=0) < 0)))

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
