"""What an engine learned, as plain arrays under names that outlast the code's own."""

from collections.abc import Iterator, Mapping
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np
from equinox.nn import Linear
from numpy.typing import NDArray
from xarray import Dataset, DataTree

from calib.inference.abc.abc_smc import Generations
from calib.inference.cells import Cells
from calib.inference.emulator.emulator import Emulator
from calib.inference.emulator.network import Network, NoiseHead, linear_of
from calib.inference.flows.flow import Flow, Weights
from calib.inference.flows.flow_target import FlowTarget
from calib.inference.flows.npe import Estimator
from calib.inference.flows.scaling import Scaling
from calib.runs.format_1 import NamedArrays, migrated

# The strings below are the file format. When a class or a field is renamed, they stay.
_KINDS: Mapping[type, str] = {
    Emulator: "normal likelihood",
    FlowTarget: "flow likelihood",
    Estimator: "flow posterior",
    Generations: "particles",
}


def _names(stored: str, **renamed: str) -> dict[str, str]:
    """Each field's stored name: one of the `stored` words, unless it is given as `field="stored name"`."""
    return {name: name for name in stored.split()} | renamed


_FIELDS: Mapping[type, Mapping[str, str]] = {
    Emulator: _names("members centre unit cells"),
    Network: _names("layers mean success noise"),
    NoiseHead: _names("unique common loadings"),
    Linear: _names("weight bias"),
    Cells: _names("edges"),
    FlowTarget: _names("members scaling cells observed"),
    Estimator: _names("members scaling seen"),
    Flow: _names("weights regression unit"),
    Weights: _names("first trunk earlier head mixture overall biases places mixture_biases overall_biases slopes"),
    Scaling: _names("columns origin width centre unit gap"),
    Generations: _names("tolerance particles effective_size points weights"),
}


def stored(learned: tuple) -> Dataset:
    arrays = {
        name: ([f"{name}.axis_{axis}" for axis in range(array.ndim)], array)
        for name, array in _flattened(learned, "learned")
    }
    return Dataset(arrays, attrs={"learned": _KINDS[type(learned)]})


def learned_from[Learned: tuple](tree: DataTree, kind: type[Learned]) -> Learned | None:
    """What the tree's engine learned, if it is of this kind."""
    group = tree["constant_data"]
    arrays = {str(name): array.values for name, array in group.data_vars.items()}
    found, current = migrated(group.attrs.get("learned", ""), arrays)
    return _rebuilt(kind, current, "learned") if found == _KINDS[kind] else None


def _flattened(value: Any, path: str) -> Iterator[tuple[str, NDArray[Any]]]:
    if type(value) is tuple:
        for index, item in enumerate(value):
            yield from _flattened(item, f"{path}.{index}")
    elif type(value) in _FIELDS:
        for field, name in _FIELDS[type(value)].items():
            yield from _flattened(getattr(value, field), f"{path}.{name}")
    else:
        yield path, np.asarray(value)


def _rebuilt(kind: Any, arrays: NamedArrays, path: str) -> Any:
    if path in arrays:
        return arrays[path]
    parts = {name.removeprefix(f"{path}.").split(".")[0] for name in arrays if name.startswith(f"{path}.")}
    if get_origin(kind) is tuple:
        return tuple(_rebuilt(get_args(kind)[0], arrays, f"{path}.{index}") for index in range(len(parts)))
    hints = {} if kind is Linear else get_type_hints(kind)
    fields = {field: _rebuilt(hints.get(field), arrays, f"{path}.{name}") for field, name in _FIELDS[kind].items()}
    return linear_of(**fields) if kind is Linear else kind(**fields)
