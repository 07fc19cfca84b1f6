"""Runs a job's simulations on an executor, and keeps every one."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from calib.cli.progress import Tracker
from calib.errors import InputError
from calib.inference.problem import Floats
from calib.runs import store
from calib.runs.folder import fingerprint
from calib.runs.job import Job
from calib.runs.store import Batch
from calib.runs.task import Task, run_task
from simulator.core import Outcome, Seed
from simulator.model import Values

BATCH = 50
# Simulations that wait on the executor at once. More would only cost memory.
_WAITING = 400 * BATCH


@dataclass
class Simulations:
    """The engine's `Simulate`. A seed comes from (run seed, round, index), so workers change nothing.

    A batch's file is named after all that it depends on. So a resumed run finds exactly the batches that it would
    make, and may as well take them from the `others` folders, whatever engine made them there.
    """

    job: Job
    folder: Path | None
    pool: Executor
    progress: Tracker
    others: Sequence[Path] = ()
    rounds: dict[int, Batch] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._task = Task(self.job.model, self.job.size, self.job.summaries)
        self._identity = fingerprint(self.job.simulator()).encode()

    def __call__(self, round_number: int, points: Floats) -> Floats:
        parts = {start: points[start : start + BATCH] for start in range(0, len(points), BATCH)}
        names = {start: self._name(round_number, start, part) for start, part in parts.items()}
        batches = {start: batch for start, name in names.items() if (batch := self._stored(name))}
        self.progress.simulated(sum(len(batch.points) for batch in batches.values()), stored=True)
        missing = [start for start in parts if start not in batches]
        settings = self.job.prior.settings(points) if missing else []
        for first in range(0, len(missing), _WAITING // BATCH):
            calls = {
                index: (settings[index], self.seed(round_number, index))
                for start in missing[first : first + _WAITING // BATCH]
                for index in range(start, start + len(parts[start]))
            }
            for start, outcomes in self._finished_batches(calls):
                summaries, status = zip(*outcomes, strict=True)
                batches[start] = Batch(parts[start], np.array(summaries), np.array(status, np.int8))
                if self.folder:
                    store.save(self.folder / names[start], batches[start])
        whole = Batch(*map(np.concatenate, zip(*(batches[start] for start in parts), strict=True)))
        self.rounds[round_number] = whole
        return self.job.scaled(whole.summaries)

    def seed(self, round_number: int, index: int) -> tuple[int, int, int]:
        return self.job.inference.seed, round_number, index

    def _finished_batches(self, calls: Mapping[int, tuple[Values, Seed]]) -> Iterator[tuple[int, list[Outcome]]]:
        """Each batch's first index and its outcomes, as soon as it is whole."""
        sent = self._task if isinstance(self.pool, ThreadPoolExecutor) else self._task.packed()
        indices = {self.pool.submit(run_task, sent, *call): index for index, call in calls.items()}
        sizes, outcomes = Counter(index - index % BATCH for index in calls), defaultdict[int, dict](dict)
        for future in as_completed(indices):
            index = indices[future]
            if isinstance(future.exception(), InputError):
                run_task(self._task, *calls[index])  # again here, where the traceback can show the user's source
            outcomes[start := index - index % BATCH][index] = future.result()
            self.progress.simulated(1)
            if len(outcomes[start]) == sizes[start]:
                yield start, [outcome for _, outcome in sorted(outcomes[start].items())]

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
