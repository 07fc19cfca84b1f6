"""What a run works with: its executors, and where its progress goes."""

from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from calib.errors import InputError
from calib.inference.problem import NothingToLearnError
from calib.runs import executors
from calib.runs.folder import study_folder
from calib.runs.job import Job
from calib.runs.simulations import RunProgress, Simulations


@dataclass(frozen=True)
class Resources:
    """Networks always train on the local `threads`. Simulations run on the other two, which may be those threads."""

    threads: Executor
    for_built_in_code: Executor
    for_user_code: Executor
    progress: RunProgress

    def simulations(self, job: Job, folder: Path | None) -> Simulations:
        """Stored in this run's folder, and taken from the runs beside it and the study's other runs."""
        pool = self.for_user_code if job.has_user_code else self.for_built_in_code
        if not folder:
            return Simulations(job, None, pool, self.progress)
        homes = {folder.resolve().parent, study_folder(job.study_name).resolve()}
        others = [path for home in homes for path in home.glob("*/simulations")]
        return Simulations(job, folder / "simulations", pool, self.progress, others)


@contextmanager
def resources_for(
    jobs: Sequence[Job], workers: int | None, scheduler: str | None, progress: RunProgress
) -> Iterator[Resources]:
    with workers_for(workers, scheduler, progress, user_code=any(job.has_user_code for job in jobs)) as resources:
        for warning in jobs[0].observed.warnings:
            progress.say(f"Warning: {warning}")
        try:
            yield resources
        except NothingToLearnError as error:
            raise InputError(
                f"{jobs[0].study_name}: {error}. Simulations fail past the model's limits or when they leave a "
                "summary undefined: check the priors and fixed values, and that the corpus is not tiny."
            ) from None


@contextmanager
def workers_for(
    workers: int | None, scheduler: str | None, progress: RunProgress, *, user_code: bool
) -> Iterator[Resources]:
    """Only with `user_code` are processes started for it."""
    if workers is not None and workers < 1:
        raise InputError(f"There must be at least 1 worker, not {workers}.")
    with ExitStack() as stack:
        threads = stack.enter_context(executors.threads(workers))
        for_built_in_code = for_user_code = stack.enter_context(executors.cluster(scheduler)) if scheduler else threads
        if not scheduler and user_code:
            for_user_code = stack.enter_context(executors.processes(workers))
        try:
            yield Resources(threads, for_built_in_code, for_user_code, progress)
        except (BrokenExecutor, CancelledError) as error:
            raise InputError(f"The workers stopped ({error}). The same command resumes the run.") from error
