"""Simulations at given values, such as posterior draws, kept in batches as a fit's are."""

from collections.abc import Sequence
from concurrent.futures import Executor
from pathlib import Path

import numpy as np

from calib.inference.problem import Floats
from calib.runs import store
from calib.runs.folder import RunKey, fingerprint
from calib.runs.simulations import BATCH, RunProgress, batch_of, outcomes_of
from calib.runs.task import Task
from simulator.model import Values

# In place of a round's number. No fit has so many, so these corpora are not among those that it learned from.
_ROUND = 999


def seed_of(run_seed: int, index: int) -> tuple[int, int, int]:
    """The same for every run of a prediction, which pairs a what-if with the unchanged run."""
    return run_seed, _ROUND, index


def projected(
    task: Task, settings: Sequence[Values], key: RunKey, folder: Path, pool: Executor, progress: RunProgress
) -> Floats:
    """The summaries of one corpus for each of the `settings`, by draw, stage and summary, with NaN where there is none.

    Args:
        task: What to grow and measure.
        settings: The values for each corpus, which all have the same names.
        key: The `seed`, and all else that the task's results depend on.
        folder: Where batches are kept.
        pool: Where to simulate.
        progress: Is told of each simulation.
    """
    parts = {start: settings[start : start + BATCH] for start in range(0, len(settings), BATCH)}
    paths = {start: folder / f"{_ROUND}-{start:07}-{fingerprint([key, parts[start]])[:16]}.npz" for start in parts}
    batches = {start: batch for start, path in paths.items() if (batch := store.load(path))}
    missing = [index for index in range(len(settings)) if index - index % BATCH not in batches]
    progress.simulated(len(settings) - len(missing), stored=True)
    seeds = [seed_of(key["seed"], index) for index in missing]
    outcomes = outcomes_of(task, [settings[index] for index in missing], seeds, pool, progress)
    for start in sorted(parts.keys() - batches.keys()):
        batches[start] = batch_of(np.array([list(values.values()) for values in parts[start]]), outcomes)
        store.save(paths[start], batches[start])
    summaries = np.concatenate([batches[start].summaries for start in parts])
    return summaries.reshape(len(settings), -1, len(task.summaries))
