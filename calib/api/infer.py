"""`calib.infer`: the engines, for any simulator and any numpyro prior."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpyro.distributions import Distribution
from pandas import Series
from xarray import DataTree

from calib.cli.progress import tracked
from calib.errors import InputError
from calib.inference.diagnostics import Check
from calib.inference.engines import ENGINES
from calib.inference.error_model import scale_at
from calib.inference.problem import DEFAULT_DRAWS, Floats, Posterior, Problem, Run
from calib.runs.executors import threads
from calib.runs.function_simulations import FunctionSimulations, Simulator
from calib.runs.layout import Observation, OutputLayout
from calib.runs.tree import tree_of
from calib.study.document import Origin
from calib.study.schema import Inference
from calib.workflows.options import overridden
from priors.cube import Cube


class NotConvergedWarning(UserWarning):
    """The posterior failed a check, and should not be published."""


@dataclass(frozen=True)
class ModelError:
    """Model error on the summaries, as the simulator gives them. Each argument is one number, or one for each summary.

    Args:
        groups: The same number, from 0, for summaries that share an error, and -1 for the rest.
        known: The standard deviation of any fixed error in the observed summaries.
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
    """Fit any simulator. A fit that fails a check also gives a `NotConvergedWarning`.

    Args:
        simulate: `simulate(key, params)` gives one draw in the form of `observed`, with a NaN if it fails.
        prior: A numpyro distribution for each parameter.
        observed: An array, or a dict of numbers and arrays. Those from pandas or xarray are matched by label.
        method: The engine: `neural-likelihood`, `abc-smc` or `npe`.
        budget: Spend exactly this many simulations; by default the engine chooses.
        draws: How many to return, rounded up to a multiple of 4.
        seed: The same one gives the same result.
        model_error: `True` or a `ModelError`, to allow for a simulator that cannot reproduce the data.
        adjust: Whether ABC makes its regression adjustment.
        quiet: Whether to hide the progress.

    Returns:
        An ArviZ tree. Its posterior's attributes hold the diagnostics.
    """
    overridden(Inference(), {"method": method, "budget": budget, "seed": seed}, Origin("infer"))
    check_draws(draws)
    if not isinstance(model_error, ModelError | bool | None):
        raise InputError("model_error must be None, True or a calib.ModelError. Its scale is learned, not given.")
    errors = model_error if isinstance(model_error, ModelError) else ModelError()
    layout = OutputLayout.of(observed)
    values = layout.flat(observed)
    groups, known = (_for_each_summary(column, layout, len(values)) for column in (errors.groups, errors.known))
    try:
        cube = Cube(prior)
        problem = Problem(cube.dimension, values, groups.astype(int), known, bool(model_error), cube.cells())
    except ValueError as error:
        raise InputError(f"{error}.") from None
    with threads(None) as pool, tracked(quiet=quiet) as progress:
        simulations = FunctionSimulations(simulate, cube, layout, seed, progress.simulated)
        posterior = ENGINES[method].fit(problem, Run(simulations, (budget,), seed, pool, progress, draws, adjust))
    warn_unless_converged(posterior.check)
    return inferred_tree(posterior, cube, simulations.layout, values, simulations.latest, method=method, seed=seed)


def check_draws(draws: int) -> None:
    if draws < 1:
        raise InputError(f"draws must be at least 1, not {draws}.")


def _for_each_summary(column: Any, layout: OutputLayout, count: int) -> Floats:
    if np.size(column) not in (1, count):
        raise InputError(f"A ModelError's groups and known must each be one number, or {count}.")
    if isinstance(column, Series) and np.size(column) > 1:
        return layout.flat(column if "x" in layout.shapes else column.to_dict())
    return np.broadcast_to(np.asarray(column, np.float64), count)


def warn_unless_converged(check: Check) -> None:
    if faults := check.faults():
        warnings.warn(f"The fit has not converged: {'; '.join(faults)}.", NotConvergedWarning, stacklevel=3)


def inferred_tree(
    posterior: Posterior, cube: Cube, layout: OutputLayout, observed: Floats, fresh: Floats | None, **attrs: Any
) -> DataTree:
    levels = np.random.default_rng(0).random((DEFAULT_DRAWS, cube.dimension + 1))
    draws, prior = cube.values(posterior.points), cube.values(levels[:, 1:])
    if posterior.error_scale is not None:
        draws["error_scale"], prior["error_scale"] = posterior.error_scale, scale_at(levels[:, 0])
    attrs = {**attrs, **layout.attrs(), "prior_digest": cube.digest()}
    return tree_of(
        posterior,
        draws=draws,
        prior=prior,
        predictive={} if fresh is None else layout.split(fresh),
        observed=layout.split(observed),
        attrs=attrs,
    )
