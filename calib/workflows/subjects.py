"""The fit that a contrast or a prediction is about: one in a folder, or that of a study, which may yet be made."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from calib.errors import InputError
from calib.formatting import left_out_lines
from calib.results.reading import read_fit
from calib.results.schema import Fit, FitSetup, Saved
from calib.results.verdict import judge
from calib.runs.files import read_json
from calib.runs.folder import RunKey, fingerprint, read_manifest
from calib.runs.job import Job
from calib.runs.keys import posterior_key
from calib.runs.resources import resources_for
from calib.runs.simulations import RunProgress
from calib.study.loading import LoadedStudy, Sources, expanded, load_study
from calib.study.user_functions import ModelChoice, name_of
from calib.workflows.options import Options


class Setup(FitSetup):
    """What a fit's key says of its model and its data, in every format."""

    model: str
    seed: int
    observed: dict[str, float]
    papers_per_year: list[tuple[int, int]] = []
    schedule: str | None = None


class _Manifest(Saved):
    job: Setup


@dataclass(frozen=True)
class FitChoices:
    """How to fit a study, as `calib.run_study` describes it."""

    model: ModelChoice | None
    priors: Mapping[str, str] | None
    options: Options


@dataclass(frozen=True)
class SavedFit:
    """Only ever read."""

    name: str
    setup: Setup
    folder: Path

    def finished(self, subfolder: str, options: Options, progress: RunProgress) -> Path:
        return self.folder


@dataclass(frozen=True)
class PlannedFit:
    name: str
    setup: Setup
    loaded: LoadedStudy
    job: Job

    def finished(self, subfolder: str, options: Options, progress: RunProgress) -> Path:
        """The fit's folder. A new fit goes where `calib fit` would put it, or in this `subfolder` of --out."""
        from calib.workflows.fitting import finished_fit, folder_for, home_of

        usual = folder_for(self.job)
        home = home_of(self.job, options.folder / subfolder, inside=True) if options.folder else usual
        twin = None if read_manifest(home) else next(self._under_other_names(usual), None)
        if twin:
            progress.say(f"The fit in {twin} is finished already")
            return twin
        with resources_for([self.job], options.workers, options.scheduler, progress) as resources:
            return finished_fit(self.job, self.loaded, home, resources).folder

    def _under_other_names(self, usual: Path) -> Iterator[Path]:
        """Finished fits of the same job, as when a period was fitted from a study of its own."""
        for folder in sorted(usual.parents[1].glob(f"*/{usual.name}*")):
            manifest = read_manifest(folder)
            same = manifest and manifest.job == posterior_key(self.job)
            if manifest and same and manifest.finished and manifest.continued(self.job.inference.budget) == manifest:
                yield folder


type Subject = SavedFit | PlannedFit


def opened(given: Sources) -> LoadedStudy | SavedFit:
    """A run's folder, or else a study."""
    only: Any = given[0] if isinstance(given, list | tuple) and len(given) == 1 else given
    if not isinstance(only, str | Path) or not (expanded(only) / "run.json").exists():
        return load_study(given)
    folder = expanded(only)
    manifest = read_manifest(folder)
    if manifest and "model" not in manifest.job:
        raise InputError(f"{folder}: holds the results of another command. Give the folder of one fit, or a study.")
    return SavedFit(read_fit(folder).summary.study, read_json(folder / "run.json", _Manifest).job, folder)


def subject_of(source: LoadedStudy | SavedFit, choices: FitChoices, progress: RunProgress) -> Subject:
    if isinstance(source, SavedFit):
        if choices.model and name_of(choices.model) != source.setup.model:
            raise InputError(f"{source.folder}: is a fit of {source.setup.model}. To fit another, give its study.")
        return source
    from calib.workflows.planning import plan_jobs  # it loads JAX, which a fit in a folder does not need

    models = [choices.model] if choices.model else []
    (job,), left_out = plan_jobs(source, models, choices.options.inference, progress.say, choices.priors)
    for line in left_out_lines(left_out):
        progress.say(line)
    return PlannedFit(source.name, TypeAdapter(Setup).validate_python(posterior_key(job)), source, job)


def refuse_idle_options(subjects: Iterable[Subject], choices: FitChoices) -> None:
    """Those that only a new fit could follow."""
    folders = [subject.folder if isinstance(subject, SavedFit) else None for subject in subjects]
    given = {"--method": choices.options.method, "--budget": choices.options.budget, "priors": choices.priors}
    for name, value in given.items():
        if value is not None and all(folders):
            raise InputError(f"{name}: {folders[0]} is fitted already. To fit again, give its study.")


def posteriors_key(*fits: Fit) -> RunKey:
    """The part of a key that tells one posterior from another, such as that of the same fit before it was extended."""
    digests = [hashlib.sha256(b"".join(map(bytes, fit.posterior.values()))).hexdigest() for fit in fits]
    return {"posteriors": fingerprint(digests)[:16]}


def doubts_about(fit: Fit, label: str) -> list[str]:
    """What a reader of numbers from this fit must know of it."""
    verdict = judge(fit.summary, None)
    if fit.summary.grade == "sound" or fit.summary.grade is None and verdict.grade == "sound":
        return []
    text = fit.summary.verdict or verdict.headline.text
    return [f"The fit of {label} is graded {fit.summary.grade or verdict.grade}. {text}"]
