"""Settings for a whole process that make a command start quickly. A call from Python leaves those to its caller."""

import atexit
import gc
import os
import platform
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

_JAX_CACHE_BYTES = 200_000_000
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_UNREADABLE = "Error reading persistent compilation cache entry for '(.+?)'"


@contextmanager
def quick_start() -> Iterator[None]:
    # Imports make millions of lasting objects. Searching them for cycles, then and at exit, costs a fifth of a second.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    _cache_jax()
    with _mending_jax_cache(), _announcing_compilation():
        yield


def _cache_jax() -> None:
    """A cache for each host, since the machines of a cluster can share a home and differ in their processors."""
    if "JAX_COMPILATION_CACHE_DIR" not in os.environ:
        os.environ["JAX_COMPILATION_CACHE_DIR"] = str(user_cache_path("coevolution-calib") / "jax" / platform.node())
        os.environ.setdefault("JAX_COMPILATION_CACHE_MAX_SIZE", str(_JAX_CACHE_BYTES))
    os.environ.setdefault("JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS", "0")


@contextmanager
def _mending_jax_cache() -> Iterator[None]:
    """JAX warns of an entry that it cannot read and compiles anew, but stores the result only if the entry is gone."""
    show = warnings.showwarning

    def mend_or_show(message: Warning | str, *details: Any) -> None:
        unreadable = re.match(_UNREADABLE, str(message))
        if not unreadable:
            show(message, *details)
            return
        for entry in Path(os.environ["JAX_COMPILATION_CACHE_DIR"]).glob(f"{unreadable[1]}-*"):
            with suppress(OSError):
                entry.unlink()

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Error writing persistent compilation cache")
        warnings.filterwarnings("always", _UNREADABLE)
        warnings.showwarning = mend_or_show  # type: ignore[assignment]
        yield


@contextmanager
def _announcing_compilation() -> Iterator[None]:
    from numba.core import event

    class Notice(event.Listener):
        given = False

        def on_start(self, _: event.Event) -> None:
            if not self.given:
                self.given = True
                print("Compiling, which takes up to half a minute and is kept for later runs", file=sys.stderr)

        def on_end(self, _: event.Event) -> None:
            pass

    with event.install_listener("numba:compile", Notice()):
        yield
