"""Fits and analyses put together by hand, with no simulation."""

import numpy as np

from calib.results.identification import IDENTIFIED_BELOW, relative_width
from calib.results.schema import Analyses, Fit, FitManifest, FitSummary

LEVELS = np.linspace(0, 1, 201)
# As observed, and then the model's median, low and high.
CLOSE = {f"team_size.q{level}": (4, 4.1, 3.9, 4.3) for level in (25, 50, 75, 90, 99)}


def between(low, high):
    """Even draws, whose median lies midway."""
    return low + (high - low) * LEVELS


def fit_of(parameters=None, summaries=CLOSE, *, derived=(), fixed=None, tau=0.02, **others):
    """`parameters` maps each name to its posterior and prior draws. The `derived` ones have no prior of their own."""
    parameters = (parameters or {"beta_1": (between(0.2, 0.4), LEVELS)}) | {"error_scale": (tau + 0 * LEVELS, LEVELS)}
    priors = {name: "Uniform(0, 1)" for name in parameters if name not in (*derived, "error_scale")}
    summary = {
        **{"study": "Field", "model": "geometric", "method": "neural-likelihood", "seed": 0, "simulations": 2400},
        "converged": True,
        "parameters": {name: _estimate(*draws, priors.get(name)) for name, draws in parameters.items()},
        "summaries": {
            name: dict(zip(("observed", "q50", "q05", "q95"), row, strict=True)) for name, row in summaries.items()
        },
    }
    return Fit(
        FitManifest(job={"model_version": 1, "priors": priors, "fixed": fixed or {}, "papers": 1000}),
        FitSummary(**summary | others),
        {name: posterior[None] for name, (posterior, _) in parameters.items()},
        {name: prior for name, (_, prior) in parameters.items()},
        np.zeros((0, len(summaries))),
    )


def _estimate(posterior, prior, text):
    quantiles = dict(zip(("q05", "q50", "q95"), np.quantile(posterior, [0.05, 0.5, 0.95]), strict=True))
    identified = relative_width(posterior, prior) < IDENTIFIED_BELOW
    return {"mean": posterior.mean(), "sd": posterior.std(), **quantiles, "identified": identified, "prior": text}


def analyses_with(scalars):
    ranges = {name: dict(zip(("median", "low", "high"), row[1:], strict=True)) for name, row in scalars.items()}
    return Analyses(
        observed={"scalars": {name: row[0] for name, row in scalars.items()}},
        predicted={"scalars": {name: row | {"corpora": 19} for name, row in ranges.items()}},
    )
