"""A posterior as an ArviZ tree, which also holds what its engine learned, as plain arrays."""

import itertools
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np
from arviz_base import from_dict
from numpy.typing import NDArray
from xarray import Dataset, DataTree, open_datatree

from calib.atomic import write_whole
from calib.inference.problem import Posterior

type Arrays = Mapping[str, NDArray[Any]]


def tree_of(
    posterior: Posterior,
    *,
    draws: Arrays,
    prior: Arrays,
    predictive: Arrays,
    observed: Arrays,
    attrs: Mapping[str, Any],
) -> DataTree:
    """`draws` are by chain and draw. `prior` and `predictive` are by draw alone."""
    groups = {
        "posterior": dict(draws),
        "prior": {name: values[None] for name, values in prior.items()},
        "posterior_predictive": {name: values[None] for name, values in predictive.items()},
        "observed_data": dict(observed),
        "sample_stats": dict(posterior.stats),
    }
    tree = from_dict({name: group for name, group in groups.items() if group}, check_conventions=False)
    faults = "; ".join(posterior.check.faults())
    tree["posterior"].attrs |= {**attrs, "simulations": posterior.simulations, **posterior.check.measured()}
    tree["posterior"].attrs |= {"converged": int(not faults), "faults": faults}
    learned = {
        name: ([f"{name}.axis_{axis}" for axis in range(array.ndim)], array)
        for name, array in _flattened(posterior.learned, "learned")
    }
    tree["constant_data"] = DataTree(Dataset(learned, attrs={"learned": type(posterior.learned).__name__}))
    return tree


def write_tree(path: Path, tree: DataTree) -> None:
    """Made in memory first, since HDF5 crashes the process after a write that fails."""
    write_whole(path, tree.to_netcdf(engine="h5netcdf"))


def read_tree(path: Path) -> DataTree:
    with open_datatree(path, engine="h5netcdf") as tree:
        return tree.load()


def learned_from[Learned: tuple](tree: DataTree, kind: type[Learned]) -> Learned | None:
    """What the tree's engine learned, if it is of this kind."""
    stored = tree["constant_data"]
    if stored.attrs.get("learned") != kind.__name__:
        return None
    return _rebuilt(kind, {str(name): array.values for name, array in stored.data_vars.items()}, "learned")


def _flattened(value: Any, name: str) -> Iterator[tuple[str, NDArray[Any]]]:
    if isinstance(value, tuple):
        for key, item in zip(getattr(value, "_fields", itertools.count()), value, strict=False):
            yield from _flattened(item, f"{name}.{key}")
    else:
        yield name, np.asarray(value)


def _rebuilt(kind: Any, arrays: Arrays, name: str) -> Any:
    if name in arrays:
        return arrays[name]
    if get_origin(kind) is tuple:
        count = len({key[len(name) :].split(".")[1] for key in arrays if key.startswith(f"{name}.")})
        return tuple(_rebuilt(get_args(kind)[0], arrays, f"{name}.{index}") for index in range(count))
    # Format 1 may lack a field that has a default.
    lacking = {field for field in kind._field_defaults if f"{name}.{field}" not in arrays}
    hints = get_type_hints(kind)
    return kind(**{field: _rebuilt(hints[field], arrays, f"{name}.{field}") for field in hints.keys() - lacking})
