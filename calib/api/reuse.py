"""What a finished fit learned, put to use again with no more simulations."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import jax
import numpy as np
from numpyro.distributions import Distribution
from xarray import DataTree

from calib.api.infer import check_draws, inferred_tree, warn_unless_converged
from calib.errors import InputError
from calib.inference.diagnostics import Check
from calib.inference.emulator.emulator import Emulator
from calib.inference.error_model import scale_at
from calib.inference.flows.flow_target import FlowTarget
from calib.inference.flows.npe import Estimator
from calib.inference.problem import CHAINS, DEFAULT_DRAWS, Posterior
from calib.runs.layout import Observation, OutputLayout
from calib.runs.learned import learned_from
from calib.runs.tree import read_tree
from calib.study.loading import expanded
from calib.study.scale import to_scale
from priors.cube import Cube
from priors.notation import parse
from simulator.summaries.catalog import SUMMARIES, Summary

type SavedFit = DataTree | str | Path
type Priors = Mapping[str, Distribution]

_SIZE_TOLERANCE = 0.01


def emulator(fit: SavedFit, prior: Priors | None = None) -> Callable[[Mapping[str, Any]], dict[str, jax.Array]]:
    """A neural-likelihood fit's typical summaries at any parameters, as a differentiable JAX function.

    It is accurate only near the posterior. For a study, the summaries are on the scale g.

    Args:
        fit: A tree, its netCDF file or a run's folder.
        prior: The one given to `infer`. A study's fit knows its own.
    """
    tree, cube, layout = _opened(fit, prior)
    normal, flows = learned_from(tree, Emulator), learned_from(tree, FlowTarget)
    if normal:
        return lambda params: layout.split(normal.typical(cube.levels(params)))
    if not flows:
        raise InputError("Only a neural-likelihood fit has an emulator.")
    observed = layout.flat({name: np.asarray(tree["observed_data"][name]) for name in layout.shapes})
    varying = jax.numpy.asarray(observed).at[flows.scaling.columns]
    return lambda params: layout.split(varying.set(flows.typical(cube.levels(params))))


def estimator(fit: SavedFit, prior: Priors | None = None) -> Callable[..., DataTree]:
    """An npe fit as a function `(observed, draws=4096, seed=0) -> tree`, for any data from the same simulator.

    For a study, `observed` is what `simulator.summarize` gives for a corpus with as many papers as the study's.

    Args:
        fit: A tree, its netCDF file or a run's folder.
        prior: The one given to `infer`. A study's fit knows its own.
    """
    tree, cube, layout = _opened(fit, prior)
    if not (trained := learned_from(tree, Estimator)):
        raise InputError("Only an npe fit has an estimator.")
    attrs = tree["posterior"].attrs

    def apply(observed: Observation, draws: int = DEFAULT_DRAWS, seed: int = 0) -> DataTree:
        check_draws(draws)
        values = layout.flat(observed)
        if not np.isfinite(values).all():
            raise InputError("Every observed summary must be a finite number.")
        scaled = _on_study_scale(tree, layout, observed) if "study" in attrs else values
        levels = trained.draw(scaled, -(-draws // CHAINS), np.random.default_rng(seed))
        scales = scale_at(levels[:, :, -1]) if levels.shape[2] > cube.dimension else None
        check = Check(attrs.get("residual_rms"), None, summaries_outside=trained.outside(scaled))
        posterior = Posterior(levels[:, :, : cube.dimension], scales, {}, trained, check, 0, 0)
        warn_unless_converged(check)
        return inferred_tree(posterior, cube, layout, values, None, method="npe", seed=seed)

    return apply


def _opened(fit: SavedFit, prior: Priors | None) -> tuple[DataTree, Cube, OutputLayout]:
    if not isinstance(fit, DataTree):
        path = expanded(fit)
        fit = read_tree(path / "posterior.nc" if path.is_dir() else path)
    if not {"posterior", "constant_data"} <= fit.children.keys() or "shapes" not in fit["posterior"].attrs:
        raise InputError("This is not a whole fit by calib. Give the tree that it returned, its file or its folder.")
    attrs = fit["posterior"].attrs
    if not prior and "priors" not in attrs:
        raise InputError("Give the prior that this fit was made with.")
    cube = Cube(prior or {name: parse(text) for name, text in json.loads(attrs["priors"]).items()})
    if attrs.get("prior_digest", cube.digest()) != cube.digest():
        raise InputError("This is not the prior that the fit was made with.")
    return fit, cube, OutputLayout.from_attrs(attrs)


def _on_study_scale(tree: DataTree, layout: OutputLayout, observed: Any) -> np.ndarray:
    attrs = tree["posterior"].attrs
    figures, kinds = json.loads(attrs["figures"]), json.loads(attrs["kinds"])
    papers, given = figures["citation.nodes"], observed.get("citation.nodes", 0)
    if abs(given - papers) > _SIZE_TOLERANCE * papers:
        raise InputError(f"The estimator is for corpora of {papers:,.0f} papers, but citation.nodes is {given:,.0f}.")
    out_of = json.loads(attrs.get("out_of", "{}"))
    summaries = [
        SUMMARIES.get(name) or Summary(name, kind, "citations", out_of.get(name)) for name, kind in kinds.items()
    ]
    return to_scale(layout.flat(observed), summaries, figures)
