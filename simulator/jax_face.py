"""The simulator as a JAX function."""

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulator.core import default_summaries, simulate
from simulator.model import Model, Schedule, Size
from simulator.models import MODELS
from simulator.summaries.catalog import SUMMARIES


def summary_fn(
    model: str | Model,
    *,
    papers: int | None = None,
    steps: int | None = None,
    preset: str | None = None,
    summaries: Sequence[str] | None = None,
    schedule: Schedule | None = None,
) -> Callable[..., dict[str, Any]]:
    """Return `f(key, params) -> {summary name: scalar}`, which works under `jax.jit` and `jax.vmap`.

    A batch is spread over all cores. Summaries are NaN where undefined, and all are NaN past a limit or for a value
    out of range. They have JAX's default precision, so counts above 2**24 are rounded unless x64 is on.

    Args:
        model: A model, or its name.
        papers: Stop at this many papers.
        steps: Or else stop after this many steps.
        preset: Values for the parameters that `params` leaves out. The rest take the model's examples.
        summaries: Their names. By default, those that a study would fit.
        schedule: For a model that follows one. It also sets the number of papers.
    """
    import jax

    chosen = _look_up("model", model, MODELS) if isinstance(model, str) else model
    defaults = _look_up("preset", preset, chosen.presets) if preset else {}
    if summaries is None:
        summaries = default_summaries(chosen)
    names = [_look_up("summary", name, SUMMARIES).name for name in summaries]
    if schedule and not chosen.scheduled:
        raise ValueError(f"{chosen.name} follows no schedule; give papers or steps")
    size = Size(len(schedule.team_sizes) if schedule and papers is None else papers, steps, schedule=schedule)

    def simulate_one(seed: NDArray[np.uint32], values: Mapping[str, float]) -> NDArray[np.float64]:
        try:
            complete = chosen.complete({**chosen.besides(defaults, values), **values})
        except ValueError:
            return np.full(len(names), np.nan)
        return simulate(chosen, complete, size, seed.tolist(), names).summaries

    def f(key: jax.Array, params: Mapping[str, Any] | None = None) -> dict[str, jax.Array]:
        given = {name: jax.numpy.asarray(value, float) for name, value in (params or {}).items()}
        for name, value in given.items():
            _look_up("parameter", name, chosen.settable())
            if value.ndim:
                raise ValueError(f"{name} must be a scalar; use jax.vmap for a batch")
        chosen.refuse_twins(given)
        result = jax.ShapeDtypeStruct((len(names),), jax.numpy.result_type(float))

        def on_host(seeds: Any, columns: Mapping[str, Any]) -> NDArray[np.floating]:
            seeds, columns = np.asarray(seeds), {name: np.asarray(column) for name, column in columns.items()}
            batch = list(np.ndindex(seeds.shape[:-1]))
            rows = [{name: float(column[at]) for name, column in columns.items()} for at in batch]
            with ThreadPoolExecutor(os.process_cpu_count()) as pool:
                found = list(pool.map(simulate_one, [seeds[at] for at in batch], rows))
            return np.array(found, result.dtype).reshape(*seeds.shape[:-1], len(names))

        found = jax.pure_callback(on_host, result, jax.random.key_data(key), given, vmap_method="broadcast_all")
        return {name: found[index] for index, name in enumerate(names)}

    return f


def _look_up[T](what: str, name: str, known: Mapping[str, T]) -> T:
    if name not in known:
        raise ValueError(f"unknown {what} {name!r}; choose from {', '.join(known)}")
    return known[name]
