"""What a command works with: its executors and its progress display."""

from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console

from calib.cli.progress import Tracker, tracked
from calib.errors import InputError
from calib.inference.problem import NothingToLearnError
from calib.runs import executors
from calib.runs.folder import study_folder
from calib.runs.job import Job
from calib.runs.simulations import Simulations
from simulator.models import MODELS


@dataclass(frozen=True)
class Workshop:
    """Networks always train on the local `threads`. Simulations may run `elsewhere`."""

    threads: Executor
    elsewhere: Executor | None
    remote: bool
    progress: Tracker

    def simulations(self, job: Job, folder: Path | None) -> Simulations:
        """Stored in this run's folder, and taken from the runs beside it and the study's other runs."""
        pool = self.elsewhere if self.elsewhere and (self.remote or _has_own_code(job)) else self.threads
        if not folder:
            return Simulations(job, None, pool, self.progress)
        homes = {folder.resolve().parent, study_folder(job.study_name).resolve()}
        others = [path for home in homes for path in home.glob("*/simulations")]
        return Simulations(job, folder / "simulations", pool, self.progress, others)


@contextmanager
def workshop(jobs: Sequence[Job], workers: int | None, scheduler: str | None, notes: Console) -> Iterator[Workshop]:
    if workers is not None and workers < 1:
        raise InputError(f"There must be at least 1 worker, not {workers}.")
    with ExitStack() as stack:
        elsewhere = None
        if scheduler or any(map(_has_own_code, jobs)):
            elsewhere = stack.enter_context(executors.cluster(scheduler) if scheduler else executors.processes(workers))
        threads, progress = stack.enter_context(executors.threads(workers)), stack.enter_context(tracked(notes))
        for warning in jobs[0].observed.warnings:
            progress.say(f"Warning: {warning}")
        try:
            yield Workshop(threads, elsewhere, bool(scheduler), progress)
        except NothingToLearnError as error:
            raise InputError(
                f"{jobs[0].study_name}: {error}. Simulations fail past the model's limits or when they leave a "
                "summary undefined: check the priors and fixed values, and that the corpus is not tiny."
            ) from None
        except (BrokenExecutor, CancelledError) as error:
            raise InputError(f"The workers stopped ({error}). The same command resumes the run.") from error


def _has_own_code(job: Job) -> bool:
    return bool(job.own_code) or job.model.name not in MODELS
