"""How kernels are compiled and cached. They release the GIL, so threads spread them over the cores."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba

type Function = Callable[..., Any]

# numba's own annotations lack the options used here.
_njit: Function = numba.njit


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and that may allocate arrays."""
    return _cached(function)


def loop(function: Function) -> Function:
    """Compile a function that Python calls, and that allocates nothing.

    It can then do without reference counting, whose atomic operations on every array passed would cost more than
    the work itself.
    """
    return _cached(function, _nrt=False)


def step(function: Function) -> Function:
    """Compile a step of an inner loop into the kernels that call it. It allocates nothing."""
    return _njit(function, nogil=True, error_model="numpy", forceinline=True, no_cpython_wrapper=True, _nrt=False)


def view(function: Function) -> Function:
    """Compile a step that returns a view of an array, which without reference counting must be inlined early."""
    return _njit(function, inline="always")


def _cached(function: Function, **options: bool) -> Function:
    # numba notices a change only in a kernel's own file, though steps, constants and tuples from others go into it.
    # It names the cache's files after the function, so a name that changes with all the source keeps them fresh.
    function.__qualname__ += f"_{_source_digest()}"
    return _njit(function, nogil=True, cache=True, error_model="numpy", **options)


@cache
def _source_digest() -> str:
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
