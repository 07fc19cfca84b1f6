"""A posterior as an ArviZ tree, which also holds what its engine learned."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from arviz_base import from_dict
from numpy.typing import NDArray
from xarray import DataTree, open_datatree

from calib.atomic import write_whole
from calib.errors import InputError
from calib.inference.problem import Posterior
from calib.runs.learned import stored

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
    tree["constant_data"] = stored(posterior.learned)
    return tree


def write_tree(path: Path, tree: DataTree) -> None:
    """Made in memory first, since HDF5 crashes the process after a write that fails."""
    write_whole(path, tree.to_netcdf(engine="h5netcdf"))


def read_tree(path: Path) -> DataTree:
    try:
        with open_datatree(path, engine="h5netcdf") as tree:
            return tree.load()
    except OSError, KeyError, ValueError, RuntimeError:
        raise InputError(f"{path}: missing, damaged, or not a fit's netCDF file.") from None
