"""`calib.infer`: the engines, for any simulator and any numpyro prior."""

import json
import math
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import jax
import numpy as np
from numpy.typing import ArrayLike, NDArray
from numpyro.distributions import Distribution
from xarray import DataTree

from calib.cli.progress import plain_console, tracked
from calib.errors import InputError
from calib.inference.diagnostics import Check
from calib.inference.engines import ENGINES
from calib.inference.error_model import scale_at
from calib.inference.problem import DEFAULT_DRAWS, Floats, Posterior, Problem, Run
from calib.runs.executors import threads
from calib.runs.tree import tree_of
from calib.study.document import Origin
from calib.study.schema import Inference
from calib.study.validation import validated
from priors.cube import Cube

Simulator = Callable[[Any, dict[str, Any]], Any]
Observation = ArrayLike | Mapping[str, ArrayLike]


class NotConvergedWarning(UserWarning):
    """The posterior failed a check, and should not be published."""


@dataclass(frozen=True)
class ModelError:
    """Model error on the summaries, as the simulator gives them.

    `groups` gives the same number, from 0, to summaries that share an error, and -1 to the rest. `known` is the
    standard deviation of any fixed error in the observed ones. Each is one number, or one for each summary.
    """

    groups: int | Sequence[int] = -1
    known: float | Sequence[float] = 0.0


def infer(
    simulate: Simulator,
    prior: Mapping[str, Distribution],
    observed: Observation,
    *,
    method: str = "neural-likelihood",
    budget: int | None = None,
    draws: int = DEFAULT_DRAWS,
    seed: int = 0,
    model_error: ModelError | bool | None = None,
    adjust: bool = True,
    quiet: bool = True,
) -> DataTree:
    """The posterior of `prior`'s parameters given `observed`, as an ArviZ tree.

    `simulate(key, params)` gives one draw in the form of `observed`, with a NaN if it fails. `adjust` is ABC's
    regression adjustment. `draws` is rounded up to a multiple of the 4 chains.
    """
    validated(Inference, {"method": method, "budget": budget, "seed": seed}, Origin("infer"))
    if draws < 1:
        raise InputError(f"draws must be at least 1, not {draws}.")
    if not isinstance(model_error, ModelError | bool | None):
        raise InputError("model_error must be None, True or a calib.ModelError. Its scale is learned, not given.")
    errors = model_error if isinstance(model_error, ModelError) else ModelError()
    layout = Layout.of(observed)
    values = layout.flat(observed)
    if {np.size(errors.groups), np.size(errors.known)} - {1, len(values)}:
        raise InputError(f"A ModelError's groups and known must each be one number, or {len(values)}.")
    groups, known = (np.broadcast_to(column, values.shape) for column in (errors.groups, errors.known))
    try:
        cube = Cube(prior)
        problem = Problem(cube.dimension, values, groups.astype(int), known * 1.0, bool(model_error), cube.cells())
    except ValueError as error:
        raise InputError(f"{error}.") from None
    with threads(None) as pool, tracked(plain_console(stderr=True, quiet=quiet)) as progress:
        simulations = _Simulations(simulate, cube, layout, seed, progress.simulated)
        posterior = ENGINES[method](problem, Run(simulations, (budget,), seed, pool, progress, draws, adjust))
    warn_unless_converged(posterior.check)
    return plain_tree(posterior, cube, layout, values, simulations.latest, {"method": method, "seed": seed})


def warn_unless_converged(check: Check) -> None:
    if faults := check.faults():
        warnings.warn(f"The fit has not converged: {'; '.join(faults)}.", NotConvergedWarning, stacklevel=3)


@dataclass(frozen=True)
class Layout:
    """The names and shapes of a simulator's output. An array is named `x`."""

    shapes: Mapping[str, tuple[int, ...]]

    @classmethod
    def of(cls, output: Observation) -> Layout:
        return cls({name: np.shape(value) for name, value in _named(output).items()})

    def flat(self, output: Observation, batch: tuple[int, ...] = ()) -> Floats:
        named = _named(output)
        try:
            parts = [np.asarray(named[name]).reshape(*batch, math.prod(shape)) for name, shape in self.shapes.items()]
            return np.concatenate(parts, axis=-1, dtype=np.float64)
        except KeyError, ValueError, TypeError:
            found = {name: np.shape(value)[len(batch) :] for name, value in named.items()}
            raise InputError(f"Expected numbers in the shapes {dict(self.shapes)}, but got {found}.") from None

    def split(self, flat: Any) -> dict[str, Any]:
        stops = np.cumsum([math.prod(shape) for shape in self.shapes.values()])
        return {
            name: flat[..., stop - math.prod(shape) : stop].reshape((*flat.shape[:-1], *shape))
            for (name, shape), stop in zip(self.shapes.items(), stops, strict=True)
        }


def plain_tree(
    posterior: Posterior, cube: Cube, layout: Layout, observed: Floats, fresh: Floats | None, attrs: Mapping[str, Any]
) -> DataTree:
    levels = np.random.default_rng(0).random((DEFAULT_DRAWS, cube.dimension + 1))
    draws, prior = cube.values(posterior.points), cube.values(levels[:, 1:])
    if posterior.error_scale is not None:
        draws["error_scale"], prior["error_scale"] = posterior.error_scale, scale_at(levels[:, 0])
    attrs = {**attrs, "shapes": json.dumps(dict(layout.shapes)), "prior_digest": cube.digest()}
    return tree_of(
        posterior,
        draws=draws,
        prior=prior,
        predictive={} if fresh is None else layout.split(fresh),
        observed=layout.split(observed),
        attrs=attrs,
    )


def _named(output: Observation) -> Mapping[str, ArrayLike]:
    return output if isinstance(output, Mapping) else {"x": output}


@dataclass
class _Simulations:
    """The engine's `Simulate`. A function that JAX can trace runs a round at once; any other runs in a loop."""

    simulate: Simulator
    cube: Cube
    layout: Layout
    seed: int
    advance: Callable[[int], None]
    batched: Simulator | None = None
    latest: Floats = field(default_factory=lambda: np.empty(0))

    def __call__(self, round_number: int, points: Floats) -> Floats:
        keys = np.random.default_rng([self.seed, round_number]).integers(
            1 << 32, size=(len(points), 2), dtype=np.uint32
        )
        values, rows = self.cube.values(points), []
        for index, key in enumerate(keys):
            if self.batched:
                rest = {name: column[index:] for name, column in values.items()}
                rows.append(self.layout.flat(self.batched(keys[index:], rest), (len(keys) - index,)))
                break
            params = {name: column[index] for name, column in values.items()}
            output = self.simulate(key, params)
            rows.append(self.layout.flat(output))
            if round_number == index == 0 and _is_pure_jax(self.simulate, key, params, output):
                self.batched = jax.jit(jax.vmap(self.simulate))
        self.latest = np.vstack(rows)
        self.advance(len(points))
        return np.where(np.isfinite(self.latest).all(axis=1, keepdims=True), self.latest, np.nan)


def _is_pure_jax(simulate: Simulator, key: NDArray[np.uint32], params: dict[str, Any], output: Any) -> bool:
    """Random numbers from outside JAX would be frozen into a trace, and show as two traces that differ."""
    if not all(isinstance(leaf, jax.Array) for leaf in jax.tree.leaves(output)):
        return False
    try:
        traces = [jax.make_jaxpr(lambda *given: simulate(*given))(key, params) for _ in range(2)]
        # A callback is printed with its address, which differs from trace to trace.
        first, second = (re.sub(r"0x[0-9a-f]+", "", str(trace)) for trace in traces)
        return first == second and all(map(jax.numpy.array_equal, traces[0].consts, traces[1].consts))
    except Exception:  # it has just run on plain numbers, so the fault is in tracing it
        return False
