"""g, the scale on which model error adds to a summary. It is always finite, and never depends on the model."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from simulator.summaries.catalog import Summary

_MOST_CORRELATION = 0.999
_MOST_EXPONENT = 700


def to_scale(
    values: NDArray[np.float64], summaries: Sequence[Summary], observed: Mapping[str, float]
) -> NDArray[np.float64]:
    """g of `values` [..., summaries]. NaN stays NaN.

    A share is taken to be out of as many things as were observed, so that g is one fixed function of it.
    """
    scaled = np.empty_like(values)
    for column, summary in enumerate(summaries):
        x = values[..., column]
        if summary.kind == "share":
            things = _things(summary, observed)
            scaled[..., column] = logit((np.clip(x, 0, 1) * things + 0.5) / (things + 1))
        elif summary.kind == "correlation":
            scaled[..., column] = np.arctanh(np.clip(x, -_MOST_CORRELATION, _MOST_CORRELATION))
        elif summary.kind == "real":
            scaled[..., column] = np.arcsinh(x)
        else:
            scaled[..., column] = np.log(np.maximum(x, 0) + (0 if summary.kind == "quantile" else 0.5))
    return scaled


def from_scale(
    scaled: NDArray[np.float64], summaries: Sequence[Summary], observed: Mapping[str, float]
) -> NDArray[np.float64]:
    """The inverse of `to_scale`. What lies beyond a summary's range goes to the end of it."""
    values = np.empty_like(scaled)
    for column, summary in enumerate(summaries):
        g = scaled[..., column]
        if summary.kind == "share":
            things = _things(summary, observed)
            values[..., column] = np.clip((expit(g) * (things + 1) - 0.5) / things, 0, 1)
        elif summary.kind == "correlation":
            values[..., column] = np.tanh(g)
        elif summary.kind == "real":
            values[..., column] = np.sinh(np.clip(g, -_MOST_EXPONENT, _MOST_EXPONENT))
        else:
            offset = 0 if summary.kind == "quantile" else 0.5
            values[..., column] = np.maximum(np.exp(np.minimum(g, _MOST_EXPONENT)) - offset, 0)
    return values


def half_step(summary: Summary, observed: Mapping[str, float]) -> float:
    """Half the gap between the values that a count or a share can take, and 0 for other summaries."""
    return {"count": 0.5, "share": 0.5 / _things(summary, observed)}.get(summary.kind, 0.0)


def _things(summary: Summary, observed: Mapping[str, float]) -> float:
    return max(observed.get(str(summary.out_of), observed["citation.nodes"]), 1)
