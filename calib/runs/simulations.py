"""Runs a job's simulations on an executor, and keeps every one."""

import hashlib
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Protocol

import numpy as np

from calib.errors import InputError
from calib.inference.problem import Floats, Progress
from calib.runs import store
from calib.runs.folder import fingerprint
from calib.runs.job import Job
from calib.runs.keys import simulation_key
from calib.runs.store import Batch
from calib.runs.task import Task, run_task
from simulator.core import Outcome, Seed
from simulator.model import Values

BATCH = 50
# Simulations that wait on the executor at once. More would only cost memory.
_WAITING = 400 * BATCH


class RunProgress(Progress, Protocol):
    """An engine's progress, with what only the run knows."""

    def say(self, line: str) -> None: ...

    def simulated(self, count: int, *, stored: bool = False) -> None: ...


@dataclass
class Simulations:
    """The engine's `Simulate`. A seed comes from (run seed, round, index), so workers change nothing.

    A batch's file is named after all that it depends on. So a resumed run finds exactly the batches that it would
    make, and may as well take them from the `others` folders, whatever engine made them there.
    """

    job: Job
    folder: Path | None
    pool: Executor
    progress: RunProgress
    others: Sequence[Path] = ()
    rounds: dict[int, Batch] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._identity = fingerprint(simulation_key(self.job)).encode()

    def __call__(self, round_number: int, points: Floats) -> Floats:
        parts = {start: points[start : start + BATCH] for start in range(0, len(points), BATCH)}
        names = {start: self._name(round_number, start, part) for start, part in parts.items()}
        batches = {start: batch for start, name in names.items() if (batch := self._stored(name))}
        missing = [index for index in range(len(points)) if index - index % BATCH not in batches]
        self.progress.simulated(len(points) - len(missing), stored=True)
        outcomes = self._outcomes(round_number, points, missing)
        for start in sorted(parts.keys() - batches.keys()):
            batches[start] = batch_of(parts[start], outcomes)
            if self.folder:
                store.save(self.folder / names[start], batches[start])
        whole = Batch(*map(np.concatenate, zip(*(batches[start] for start in parts), strict=True)))
        self.rounds[round_number] = whole
        return self.job.scaled(whole.summaries)

    def seed(self, round_number: int, index: int) -> tuple[int, int, int]:
        return self.job.inference.seed, round_number, index

    def _outcomes(self, round_number: int, points: Floats, indices: list[int]) -> Iterator[Outcome]:
        task = Task(self.job.model, self.job.size, self.job.summaries)
        settings = self.job.prior.settings(points)
        values = [settings[index] for index in indices]
        seeds = [self.seed(round_number, index) for index in indices]
        return outcomes_of(task, values, seeds, self.pool, self.progress)

    def _name(self, round_number: int, start: int, points: Floats) -> str:
        return f"{round_number:03}-{start:07}-{hashlib.sha256(self._identity + points.tobytes()).hexdigest()[:16]}.npz"

    def _stored(self, name: str) -> Batch | None:
        if not self.folder:
            return None
        if batch := store.load(self.folder / name):
            return batch
        if (self.folder / name).exists():
            self.progress.say(f"{self.folder / name} is damaged, and will be replaced. The other batches are kept.")
        for other in self.others:
            if batch := store.load(other / name):
                store.save(self.folder / name, batch)
                return batch
        return None


def outcomes_of(
    task: Task, values: Sequence[Values], seeds: Sequence[Seed], pool: Executor, progress: RunProgress
) -> Iterator[Outcome]:
    """One simulation for each of the values and its seed, in their order."""
    sent = task if isinstance(pool, ThreadPoolExecutor) else task.packed()
    # The base class's own `map`, since Dask's and loky's take no buffer size.
    outcomes = Executor.map(pool, partial(run_task, sent), values, seeds, buffersize=_WAITING)
    for call in zip(values, seeds, strict=True):
        try:
            outcome = next(outcomes)
        except InputError:
            run_task(task, *call)  # again here, where the traceback can show the user's source
            raise
        progress.simulated(1)
        yield outcome


def batch_of(points: Floats, outcomes: Iterator[Outcome]) -> Batch:
    """Of the next outcomes, one for each point."""
    summaries, status = zip(*islice(outcomes, len(points)), strict=True)
    return Batch(points, np.array(summaries), np.array(status, np.int8))
