"""Brings what format 1 stored of an engine's learning up to date."""

from collections.abc import Mapping
from itertools import count, takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

type NamedArrays = Mapping[str, NDArray[Any]]

_KINDS = {"FlowTarget": "flow likelihood", "Estimator": "flow posterior", "Generations": "particles"}
_TINY = 1e-12


def migrated(kind: str, arrays: NamedArrays) -> tuple[str, NamedArrays]:
    """The present name of this kind of thing, and its arrays. Later formats pass through."""
    if kind == "Emulator":
        return "normal likelihood", _emulator(arrays)
    return _KINDS.get(kind, kind), arrays


def _emulator(arrays: NamedArrays) -> NamedArrays:
    """A network had one last layer, for the means, the log spreads and the logit of success. A factor scaled each
    spread, and one set of loadings shared it out between its common and unique parts.
    """
    found = {name: array for name, array in arrays.items() if not name.startswith("learned.members.")}
    loadings, calibration = arrays["learned.loadings"], arrays["learned.calibration"]
    common, summaries = np.sum(loadings**2, axis=1), len(loadings)
    members = takewhile(lambda path: f"{path}.weights.0" in arrays, (f"learned.members.{n}" for n in count()))
    for path in members:
        depth = sum(name.startswith(f"{path}.weights.") for name in arrays)
        *hidden, (weight, bias) = (
            (arrays[f"{path}.weights.{n}"].T, arrays[f"{path}.biases.{n}"]) for n in range(depth)
        )
        layers = {f"layers.{number}": layer for number, layer in enumerate(hidden)}
        layers |= {"mean": (weight[:summaries], bias[:summaries]), "success": (weight[-1:], bias[-1:])}
        for part, share in ("common", common), ("unique", 1 - common):
            offset = 0.5 * np.log(calibration**2 * share + _TINY)
            layers[f"noise.{part}"] = weight[summaries:-1], bias[summaries:-1] + offset
        for name, (weight, bias) in layers.items():
            found |= {f"{path}.{name}.weight": weight, f"{path}.{name}.bias": bias}
        found[f"{path}.noise.loadings"] = loadings
    return found
