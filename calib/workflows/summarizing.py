"""The folder that `calib summarize --out` writes: a study to share, the account, the analyses and the report."""

import json
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from calib.atomic import write_new
from calib.errors import InputError
from calib.reporting.page import write_report
from calib.runs.executors import threads
from calib.study.loading import LoadedStudy
from calib.study.observed import Observed
from calib.study.sharing import shared_study
from calib.workflows.analyses import analyses_of

_DRAWN = ("report.html", "figures", "tables")
_OF_A_RUN = ("run.json", "summary.json", "comparison.json")


def write_corpus_folder(
    folder: Path, loaded: LoadedStudy, observed: Observed, figures: Mapping[str, float], *, force: bool
) -> None:
    """A study of published figures can be shared as it is, and has no account."""
    _check_free(folder, force)
    texts = {}
    if account := observed.account:
        texts["study.yaml"] = shared_study(loaded, observed, figures, account.records)
        texts["account.json"] = json.dumps(account.as_dict(), indent=1) + "\n"
    with threads(None) as pool:
        texts["analyses.json"] = json.dumps(analyses_of(loaded, observed, None, 0, pool), indent=1) + "\n"
    for name, text in texts.items():
        write_new(folder / name, partial(Path.write_text, data=text, encoding="utf-8"), force=force)
    write_report(folder)


def _check_free(folder: Path, force: bool) -> None:
    """What is drawn may be replaced only beside the analyses that it was drawn from."""
    if any((folder / name).exists() for name in _OF_A_RUN):
        raise InputError(f"{folder}: holds a run, whose report would be lost. Choose another --out.")
    if not force and not (folder / "analyses.json").exists():
        for path in (folder / name for name in _DRAWN if (folder / name).exists()):
            raise InputError(f"{path}: already exists. Choose another --out, or add --force to write there.")
