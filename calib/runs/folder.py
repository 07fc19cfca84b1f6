"""A run's folder, which belongs to one job and to one process at a time."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from calib.atomic import written_whole
from calib.errors import InputError
from calib.inference.problem import MIN_BUDGET

FORMAT = 1
_RESULTS = (
    *("posterior.nc", "figures", "tables", "simulations", "report.html"),
    *(f"{name}.json" for name in ("summary", "account", "analyses", "comparison", "check")),
)


@dataclass
class Manifest:
    """run.json. There is a budget for the first run and for each extension, and what was `spent` when each ended."""

    job: Mapping[str, Any]
    budgets: list[int | None]
    spent: list[int] = field(default_factory=list)

    @property
    def finished(self) -> bool:
        return len(self.spent) == len(self.budgets)

    def save(self, folder: Path) -> None:
        write_json(folder / "run.json", {"format": FORMAT, **asdict(self)})

    def finish(self, folder: Path, simulations: int) -> None:
        Manifest(self.job, self.budgets, [*self.spent[: len(self.budgets) - 1], simulations]).save(folder)

    def continued(self, budget: int | None) -> Manifest | None:
        """What this run becomes when it is asked for with this budget, or None if that is another run.

        An extension that has not ended can be given up. No budget asks for the default run, however far extended.
        """
        if budget == self.budgets[-1]:
            return self
        if not (ended := self.budgets[: len(self.spent)]):
            return None
        if budget == self.spent[-1] or budget is None and ended[0] is None:
            return Manifest(self.job, ended, self.spent)
        extends = budget and budget >= self.spent[-1] + MIN_BUDGET
        return Manifest(self.job, [*ended, budget], self.spent) if extends else None


def fingerprint(description: Any) -> str:
    return hashlib.sha256(json.dumps(description, sort_keys=True).encode()).hexdigest()


def safe_name(name: str) -> str:
    return re.sub(r"\W+", "-", name.lower()).strip("-")[:60] or "study"


def study_folder(study_name: str) -> Path:
    return Path("runs", safe_name(study_name))


def default_folder(study_name: str, label: str, description: Mapping[str, Any], budget: int | None) -> Path:
    """The same job always gets the same folder, and so resumes or extends; any other job gets its own."""
    name = safe_name(label) + f"-seed{description['seed']}-{fingerprint(description)[:8]}"
    usual, apart = (study_folder(study_name) / (name + suffix) for suffix in ("", f"-budget-{budget or 'default'}"))
    earlier = read_manifest(usual)
    return apart if apart.exists() or earlier and not earlier.continued(budget) else usual


def write_json(path: Path, content: Any) -> None:
    with written_whole(path) as unfinished:
        unfinished.write_text(json.dumps(content, indent=1, allow_nan=False) + "\n", encoding="utf-8")


@contextmanager
def claimed(folder: Path, description: Mapping[str, Any], budget: int | None) -> Iterator[Manifest]:
    """Hold the folder for this job. It must be new, or hold an earlier start of the same job."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock", blocking=False):
            manifest = _manifest_for(folder, description, budget)
            manifest.save(folder)
            yield manifest
    except Timeout:
        raise InputError(f"{folder}: another run is going on here. Wait for it, or choose another --out.") from None
    except OSError as error:
        raise InputError(
            f"{error.filename or folder}: cannot be written ({error.strerror or error}). Make room or choose "
            "another --out. The same command takes up the simulations already saved."
        ) from error


def read_manifest(folder: Path) -> Manifest | None:
    path = folder / "run.json"
    if not path.is_file():
        return None
    try:
        stored = json.loads(path.read_bytes())
        require_format(path, stored["format"], FORMAT)
        return Manifest(dict(stored["job"]), [*stored["budgets"]], [*stored["spent"]])
    except InputError:
        raise
    except ValueError, KeyError, TypeError:
        raise InputError(
            f"{path}: damaged, or not a run's. Choose another --out beside this folder: its simulations will be reused."
        ) from None


def require_format(path: Path, found: int, known: int) -> None:
    if found != known:
        raise InputError(f"{path}: format {found}, but this release reads {known}. Upgrade the package.")


def _manifest_for(folder: Path, description: Mapping[str, Any], budget: int | None) -> Manifest:
    earlier = read_manifest(folder)
    taken = [name for name in _RESULTS if (folder / name).exists()]
    if not taken:
        return Manifest(description, [budget])
    if not earlier:
        raise InputError(f"{folder}: a run would overwrite its '{taken[0]}'. Choose another --out.")
    if differences := [key for key in description if earlier.job.get(key) != description[key]]:
        raise InputError(f"{folder}: holds a run with another {differences[0]}. Choose another --out.")
    if manifest := earlier.continued(budget):
        return manifest
    cure = f"Give at least {earlier.spent[-1] + MIN_BUDGET} to extend it" if earlier.spent else "Finish it first"
    raise InputError(
        f"{folder}: holds a run with another budget ({earlier.budgets[-1] or 'the default'}). "
        f"{cure}, or choose another --out."
    )
