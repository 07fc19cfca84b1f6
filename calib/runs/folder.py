"""A run's folder, which belongs to one job and to one process at a time."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path, PurePath
from typing import Any, Self

from filelock import FileLock, Timeout

from calib.errors import InputError
from calib.formatting import listed
from calib.inference.problem import MIN_BUDGET
from calib.runs.files import check_format, read_json, write_json

# All that a run's result depends on, besides the budget.
type RunKey = dict[str, Any]

FORMAT = 2
_RESULTS = (
    *("posterior.nc", "figures", "tables", "simulations", "corpora", "report.html"),
    *(f"{name}.json" for name in ("summary", "account", "analyses", "comparison", "check", "contrast", "prediction")),
)
# Entries that only the keys of some commands have.
_MARKS = "models", "trials", "contrast", "prediction"
# For the entries of a key that "another ..." does not describe.
_DIFFERENCES = {
    **dict.fromkeys(["papers", "papers_per_year", "schedule", "observed", "known_error"], "other data"),
    "models": "other models",
    "model_version": "another version of the model's code",
    "summaries": "other summaries",
    "summaries_version": "another version of the summaries' code",
    "engine_version": "another version of the engine",
    "priors": "other priors",
    "fixed": "other fixed values",
    "adjust": "another setting of adjust",
    "trials": "another number of trials",
    **dict.fromkeys(["contrast", "prediction"], "other data, settings or fits"),
    "posteriors": "the draws of other fits",
    "years": "another horizon",
    "settings": "other values of --set",
    "draws": "another number of draws",
}


@dataclass(frozen=True)
class Manifest:
    """run.json. There is a budget for the first run and for each extension, and what was `spent` when each ended.

    `inputs` is a digest of all that the saved results show, and is empty while they are being written.
    """

    job: RunKey
    budgets: list[int | None]
    spent: list[int] = field(default_factory=list)
    inputs: str = ""

    @property
    def finished(self) -> bool:
        return len(self.spent) == len(self.budgets)

    def save(self, folder: Path) -> None:
        write_json(folder / "run.json", {"format": FORMAT, **asdict(self)})

    def finish(self, folder: Path, simulations: int, inputs: str = "") -> None:
        earlier = self.spent[: len(self.budgets) - 1]
        replace(self, spent=[*earlier, simulations], inputs=inputs).save(folder)

    def continued(self, budget: int | None) -> Self | None:
        """What this run becomes when it is asked for with this budget, or None if that is another run.

        An extension that has not ended can be given up. No budget asks for the default run, however far extended.
        """
        if budget == self.budgets[-1]:
            return self
        ended = self.budgets[: len(self.spent)]
        if not ended:
            return None
        if budget == self.spent[-1] or budget is None and ended[0] is None:
            return replace(self, budgets=ended)
        extends = budget and budget >= self.spent[-1] + MIN_BUDGET
        return replace(self, budgets=[*ended, budget]) if extends else None


def fingerprint(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def safe_name(name: str) -> str:
    return re.sub(r"\W+", "-", name.lower()).strip("-")[:60] or "study"


def path_from(folder: PurePath, target: PurePath) -> str:
    """One absolute path as seen from another. None leads from one of Windows's drives to the next."""
    return (target.relative_to(folder, walk_up=True) if target.anchor == folder.anchor else target).as_posix()


def study_folder(study_name: str) -> Path:
    return Path("runs", safe_name(study_name))


def default_folder(study_name: str, label: str, key: RunKey, budget: int | None) -> Path:
    """The same job always gets the same folder, and so resumes or extends; any other job gets its own."""
    usual = study_folder(study_name) / f"{safe_name(label)}-seed{key['seed']}-{fingerprint(key)[:8]}"
    apart = usual.with_name(f"{usual.name}-budget-{budget or 'default'}")
    earlier = read_manifest(usual)
    return apart if apart.exists() or earlier and not earlier.continued(budget) else usual


@contextmanager
def claimed(folder: Path, key: RunKey, budget: int | None) -> Iterator[Manifest]:
    """Hold the folder for this job. It must be new, or hold an earlier start of the same job."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock", blocking=False):
            manifest = _manifest_for(folder, key, budget)
            manifest.save(folder)
            yield manifest
    except Timeout:
        raise InputError(f"{folder}: another run is going on here. Wait for it, or choose another --out.") from None
    except OSError as error:
        raise InputError(
            f"{error.filename or folder}: cannot be written ({error.strerror or error}). Make room or choose "
            "another --out. The same command takes up the simulations already saved."
        ) from error


def check_free(folder: Path, key: RunKey) -> None:
    """Refuse now a folder that `claimed` would refuse, whatever the entries that this key still lacks."""
    if folder.is_file():
        raise InputError(f"{folder}: is a file. Choose a folder for --out.")
    earlier = read_manifest(folder)
    known = {name: value for name, value in earlier.job.items() if name not in _MARKS} if earlier else {}
    _manifest_for(folder, known | key, None)


def read_manifest(folder: Path) -> Manifest | None:
    path = folder / "run.json"
    if not path.is_file():
        return None
    cure = "Choose another --out beside this folder: its simulations will be reused."
    check_format(path, FORMAT, cure)
    return read_json(path, Manifest, cure)


def _manifest_for(folder: Path, key: RunKey, budget: int | None) -> Manifest:
    earlier = read_manifest(folder)
    taken = [name for name in _RESULTS if (folder / name).exists()]
    if not taken:
        return Manifest(key, [budget])
    if not earlier:
        raise InputError(f"{folder}: a run would overwrite its '{taken[0]}'. Choose another --out.")
    if any((name in key) != (name in earlier.job) for name in _MARKS):
        raise InputError(f"{folder}: holds the results of another command. Choose another --out.")
    if earlier.job != key:
        differences = listed(list(dict.fromkeys(_differences(earlier.job, key))))
        raise InputError(f"{folder}: holds a run with {differences}, which is kept as it is. Choose another --out.")
    if manifest := earlier.continued(budget):
        return manifest
    cure = f"Give at least {earlier.spent[-1] + MIN_BUDGET} to extend it" if earlier.spent else "Finish it first"
    raise InputError(
        f"{folder}: holds a run with another budget ({earlier.budgets[-1] or 'the default'}). "
        f"{cure}, or choose another --out."
    )


def _differences(earlier: RunKey, key: RunKey) -> Iterator[str]:
    for name in key | earlier:
        if name == "models" and earlier[name].keys() == key[name].keys():
            for label in key[name]:
                yield from _differences(earlier[name][label], key[name][label])
        elif earlier.get(name) != key.get(name):
            yield _DIFFERENCES.get(name, f"another {name}")
