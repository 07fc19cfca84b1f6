"""One simulation of a job, in a form that any executor can run. Light to import, because workers import it."""

import ctypes
import os
import platform
from functools import lru_cache
from typing import NamedTuple

import cloudpickle

from calib.errors import InputError
from simulator.core import Outcome, Seed, simulate
from simulator.model import Model, Size, Values
from simulator.models import MODELS
from simulator.summaries import catalog
from simulator.summaries.catalog import Summary

# From glibc's malloc.h, with the values at which its own adaptive thresholds end.
_MALLOC_OPTIONS = {"M_TRIM_THRESHOLD": (-1, 64 << 20), "M_MMAP_THRESHOLD": (-3, 32 << 20)}


class Task(NamedTuple):
    model: Model
    size: Size
    summaries: tuple[Summary, ...]
    prefixes: tuple[int, ...] = ()
    summaries_version: int = catalog.VERSION

    def packed(self) -> bytes:
        """Once for a round, rather than once for each simulation. It only ever travels; it is never stored."""
        return cloudpickle.dumps(self)


def run_task(task: Task | bytes, values: Values, seed: Seed) -> Outcome:
    model, size, summaries, prefixes, _ = _unpacked(task) if isinstance(task, bytes) else task
    try:
        return simulate(model, values, size, seed, summaries, prefixes)
    except InputError as error:
        raise InputError(f"{error}\nThe parameters were {dict(values)}.") from error.__cause__


@lru_cache(maxsize=8)
def _unpacked(packed: bytes) -> Task:
    _keep_freed_memory()
    task: Task = cloudpickle.loads(packed)
    if (MODELS.get(task.model.name, task.model).version, catalog.VERSION) != (task.model.version, task[-1]):
        raise InputError("A worker has another version of the simulator. Install the same release on all of them.")
    return task


def _keep_freed_memory() -> None:
    """Dask has its workers hand back all freed memory at once. Asking for it again adds half to a simulation's time."""
    if "MALLOC_TRIM_THRESHOLD_" in os.environ and platform.libc_ver()[0] == "glibc":
        for option, size in _MALLOC_OPTIONS.values():
            ctypes.CDLL(None).mallopt(option, size)
