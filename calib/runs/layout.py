"""Any simulator's output as one row of numbers, and back."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from pandas import DataFrame, Series
from xarray import DataArray

from calib.errors import InputError
from calib.inference.problem import Floats

type Observation = ArrayLike | Mapping[str, ArrayLike]


@dataclass(frozen=True)
class OutputLayout:
    """The names and shapes of an output, where a lone array is named `x`, and the labels along each axis of any
    part from pandas or xarray. Labelled parts are matched by label, and others by position.
    """

    shapes: Mapping[str, tuple[int, ...]]
    labels: Mapping[str, list[list[str]]] = field(default_factory=dict)

    @classmethod
    def of(cls, output: Observation) -> Self:
        parts = _named(output)
        shapes = {name: np.shape(part) for name, part in parts.items()}
        return cls(shapes, {name: _labels(part) for name, part in parts.items() if _labels(part)})

    @classmethod
    def from_attrs(cls, attrs: Mapping[Any, Any]) -> Self:
        shapes = {name: tuple(shape) for name, shape in json.loads(attrs["shapes"]).items()}
        return cls(shapes, json.loads(attrs.get("labels", "{}")))

    def attrs(self) -> dict[str, str]:
        return {"shapes": json.dumps(self.shapes), "labels": json.dumps(self.labels)}

    def flat(self, output: Observation, batch: tuple[int, ...] = ()) -> Floats:
        parts = {name: self._in_order(name, part) for name, part in _named(output).items()}
        try:
            rows = [np.asarray(parts[name]).reshape(*batch, math.prod(shape)) for name, shape in self.shapes.items()]
            return np.concatenate(rows, axis=-1, dtype=np.float64)
        except KeyError, ValueError, TypeError:
            found = {name: np.shape(part)[len(batch) :] for name, part in parts.items()}
            raise InputError(f"Expected numbers in the shapes {dict(self.shapes)}, but got {found}.") from None

    def split(self, flat: Any) -> dict[str, Any]:
        stops = np.cumsum([math.prod(shape) for shape in self.shapes.values()])
        return {
            name: flat[..., stop - math.prod(shape) : stop].reshape((*flat.shape[:-1], *shape))
            for (name, shape), stop in zip(self.shapes.items(), stops, strict=True)
        }

    def _in_order(self, name: str, part: Any) -> Any:
        wanted, given = self.labels.get(name), _labels(part)
        if not wanted or not given or wanted == given:
            return part
        repeated = any(len(set(axis)) < len(axis) for axis in given)
        if repeated or list(map(sorted, wanted)) != list(map(sorted, given)):
            raise InputError(f"Expected each of the labels {wanted} once in '{name}', but got {given}.")
        places = [[axis.index(label) for label in order] for order, axis in zip(wanted, given, strict=True)]
        return np.asarray(part)[np.ix_(*places)]


def _named(output: Observation) -> Mapping[str, ArrayLike]:
    return output if isinstance(output, Mapping) else {"x": output}


def _labels(part: Any) -> list[list[str]]:
    if isinstance(part, DataArray):
        return [[f"{axis}={label}" for label in part.get_index(axis)] for axis in part.dims]
    return [list(map(str, axis)) for axis in part.axes] if isinstance(part, Series | DataFrame) else []
