"""Simulations on disk: one numpy archive, with no pickles, for each batch."""

from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from calib.atomic import written_whole


class Batch(NamedTuple):
    """A row for each simulation. The columns are those of `priors` and of `summaries` in run.json."""

    points: NDArray[np.float64]
    summaries: NDArray[np.float64]
    status: NDArray[np.int8]


def save(path: Path, batch: Batch) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with written_whole(path) as unfinished:
        np.savez(unfinished, allow_pickle=False, **batch._asdict())


def load(path: Path) -> Batch | None:
    """None if the batch is missing or damaged, and so has to be simulated."""
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            return Batch(*(archive[name] for name in Batch._fields))
    except OSError, BadZipFile, EOFError, KeyError, ValueError, NotImplementedError:
        return None
