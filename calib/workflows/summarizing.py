"""From a corpus to its summaries, and to a folder with its report and a study to share."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from calib.atomic import write_new
from calib.data.write import writers_for
from calib.errors import InputError
from calib.formatting import listed
from calib.study.loading import LoadedStudy
from calib.study.observed import Observed, observe
from calib.study.sharing import shared_study
from simulator.summaries.catalog import DEFAULT_SUMMARIES, SUMMARIES, TRENDS

_BESIDE_THE_ANALYSES = ("report.html", "figures", "tables", "account.json")
_OF_A_RUN = ("run.json", "summary.json", "comparison.json")


def summarize(
    loaded: LoadedStudy,
    out: Path | None,
    say: Callable[[str], None],
    *,
    networks: Path | None,
    costly: bool,
    force: bool,
) -> dict[str, float]:
    if out:
        _check_free(out, force)
    if networks and networks.suffix.lower() != ".graphml":
        raise InputError(f"--networks {networks}: give a name that ends in .graphml.")
    if networks and loaded.study.data.published:
        raise loaded.origin.error((), "this study has published figures but no records, so it has no networks.")
    added = loaded.study.summaries.add
    wanted = {*DEFAULT_SUMMARIES, *TRENDS, *added}
    observed = observe(loaded, say, [name for name in SUMMARIES if name in wanted or costly and SUMMARIES[name].costly])
    for name in (name for name in added if name not in SUMMARIES):
        say(f"Warning: {name} is a summary of your own, and is left out. Only a fit of the records can use it.")
    for warning in observed.warnings:
        say(f"Warning: {warning}")
    if networks and observed.corpus:
        writers = writers_for(observed.corpus, networks, citations="citation.edges" in observed.figures)
        write_new(writers, force=force)
        say(f"Wrote {listed(list(map(str, writers)))}")
    if out:
        _write_folder(out, loaded, observed, force)
        say(f"Wrote {out / 'report.html'}" + (", and study.yaml to share" if observed.account else ""))
    return observed.as_printed()


def _check_free(folder: Path, force: bool) -> None:
    """What is drawn may be replaced only beside the analyses that it was drawn from."""
    if any((folder / name).exists() for name in _OF_A_RUN):
        raise InputError(f"{folder}: holds a run, whose report would be lost. Choose another --out.")
    if not force and not (folder / "analyses.json").exists():
        for path in (folder / name for name in _BESIDE_THE_ANALYSES if (folder / name).exists()):
            raise InputError(f"{path}: already exists. Choose another --out, or add --force to write there.")


def _write_folder(folder: Path, loaded: LoadedStudy, observed: Observed, force: bool) -> None:
    """A study of published figures can be shared as it is, and has no account."""
    # These take seconds to import, which a plain summary need not wait for.
    from calib.reporting.page import write_report
    from calib.runs.executors import threads
    from calib.runs.files import as_json
    from calib.workflows.analyses import analyses_of

    if loaded.study.model_fields_set & {"models", "inference"}:  # they go into the study to share
        from calib.workflows.planning import check_settings

        check_settings(loaded)
    texts = {}
    if observed.account:
        texts["study.yaml"] = shared_study(loaded, observed, observed.account.records)
        texts["account.json"] = as_json(observed.account.as_dict())
    with threads(None) as pool:
        texts["analyses.json"] = as_json(analyses_of(loaded, observed, None, 0, pool))
    writers = {folder / name: partial(Path.write_text, data=text, encoding="utf-8") for name, text in texts.items()}
    write_new(writers, force=force)
    if force and not observed.account:
        (folder / "account.json").unlink(missing_ok=True)
    write_report(folder)
