"""`source.json`: what growing a fit's corpora again takes, where `run.json` has only a digest of it."""

from dataclasses import dataclass, fields
from pathlib import Path

from calib.errors import InputError
from calib.runs.files import read_json, write_json
from calib.runs.folder import path_from
from simulator.model import Schedule


@dataclass(frozen=True)
class _Source:
    code: str | None = None
    schedule: dict[str, list[int]] | None = None


def save_source(folder: Path, code: Path | None, schedule: Schedule | None) -> None:
    """`code` is the folder of the user's own model or summaries. A fit that has neither of the two needs no file."""
    if code or schedule:
        columns = {part.name: getattr(schedule, part.name).tolist() for part in fields(schedule)} if schedule else None
        path = path_from(folder.resolve(), code.resolve()) if code else None
        write_json(folder / "source.json", _Source(path, columns))


def code_folder(folder: Path) -> Path:
    """Where the user's code was when the fit was made or, if that is gone, the working folder."""
    code = _read(folder).code
    return folder / code if code and any((folder / code).glob("*.py")) else Path()


def saved_schedule(folder: Path, digest: str | None) -> Schedule:
    cure = "Give the fit's study and its --model in place of the folder."
    try:
        schedule = Schedule(**_read(folder).schedule or {})  # type: ignore[arg-type]
    except TypeError, ValueError, OverflowError:
        raise InputError(f"{folder}: does not hold the years and teams that its model copies. {cure}") from None
    if schedule.digest() != digest:
        raise InputError(f"{folder / 'source.json'}: not of the same run as run.json. {cure}")
    return schedule


def _read(folder: Path) -> _Source:
    path = folder / "source.json"
    return read_json(path, _Source, "Give the fit's study in place of its folder.") if path.exists() else _Source()
