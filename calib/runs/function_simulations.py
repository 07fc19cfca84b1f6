"""Runs any simulator that is a function of a key and parameters."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import jax
import numpy as np
from numpy.typing import NDArray

from calib.inference.problem import Floats
from calib.runs.layout import OutputLayout
from priors.cube import Cube

type Simulator = Callable[[Any, dict[str, Any]], Any]


@dataclass
class FunctionSimulations:
    """The engine's `Simulate`. A function that JAX can trace runs a round at once; any other runs in a loop."""

    simulate: Simulator
    cube: Cube
    layout: OutputLayout
    seed: int
    advance: Callable[[int], None]
    batched: Simulator | None = None
    latest: Floats = field(default_factory=lambda: np.empty(0))

    def __call__(self, round_number: int, points: Floats) -> Floats:
        random = np.random.default_rng([self.seed, round_number])
        keys = random.integers(1 << 32, size=(len(points), 2), dtype=np.uint32)
        values, rows = self.cube.values(points), []
        for index, key in enumerate(keys):
            if self.batched:
                rest = {name: column[index:] for name, column in values.items()}
                rows.append(self.layout.flat(self.batched(keys[index:], rest), (len(keys) - index,)))
                break
            params = {name: column[index] for name, column in values.items()}
            output = self.simulate(key, params)
            if round_number == index == 0:
                # Where the observed values have no labels, the first output's fix the order of all others.
                self.layout = replace(self.layout, labels={**OutputLayout.of(output).labels, **self.layout.labels})
                if _is_pure_jax(self.simulate, key, params, output):
                    self.batched = jax.jit(jax.vmap(self.simulate))
            rows.append(self.layout.flat(output))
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
        return first == second and all(map(jax.numpy.array_equal, traces[0].consts, traces[1].consts, strict=True))
    except Exception:  # it has just run on plain numbers, so the fault is in tracing it
        return False
