"""Where simulations run: threads, processes or a Dask cluster, each a `concurrent.futures.Executor`."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from multiprocessing import current_process

from calib.errors import InputError

_CONNECT_SECONDS = 30
_IDLE_SECONDS = 60
# Items that make up for the start of one more interpreter.
_WORTH_A_HELPER = 5


@contextmanager
def threads(workers: int | None) -> Iterator[Executor]:
    """The pool drops its queue on the way out and waits for nothing, so that Ctrl-C answers at once."""
    pool = ThreadPoolExecutor(workers or os.process_cpu_count())
    try:
        yield pool
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


@contextmanager
def processes(workers: int | None) -> Iterator[Executor]:
    """For code that holds the GIL. loky starts new interpreters, which is safe beside JAX and needs no main guard."""
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers or os.process_cpu_count(), timeout=_IDLE_SECONDS)
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


def spread[Item, Found](work: Callable[[Item], Found], items: Sequence[Item]) -> list[Found]:
    """`map`, for work that holds the GIL. This process starts from the front, and helpers from the back."""
    helpers = min((os.process_cpu_count() or 1) - 1, len(items) // _WORTH_A_HELPER)
    if not helpers or current_process().daemon:  # a daemon may start no process
        return list(map(work, items))
    with processes(helpers) as pool, threads(helpers) as messengers:
        sent = [messengers.submit(lambda item: pool.submit(work, item).result(), item) for item in reversed(items)]
        return [work(item) if away.cancel() else away.result() for item, away in zip(items, sent[::-1], strict=True)]


@contextmanager
def cluster(address: str) -> Iterator[Executor]:
    """Dask runs a task again if its worker dies, and a simulation gives the same result wherever it runs."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError('--scheduler needs Dask. Install this package with its "dask" extra.') from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"--scheduler {address}: no Dask scheduler answers there ({error}).") from None
    with client:
        try:
            yield client.get_executor(pure=False)
        except KilledWorker as error:
            raise InputError(
                f"--scheduler {address}: one simulation was running on each of several workers when they died. "
                "Give the workers more memory or time. The same command resumes the run."
            ) from error
