"""From two corpora, or two periods of one, to what differs between their fits."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from calib.errors import InputError
from calib.reporting.sections.contrast import document
from calib.reporting.writing import write_document
from calib.results.contrast import Contrast, contrasted, side_of, unlike
from calib.results.reading import read_fit
from calib.runs.files import write_json
from calib.runs.folder import check_free, claimed, default_folder, path_from
from calib.runs.simulations import RunProgress
from calib.study.loading import LoadedStudy, Sources
from calib.workflows.periods import Period, two_periods
from calib.workflows.subjects import (
    FitChoices,
    PlannedFit,
    SavedFit,
    Subject,
    doubts_about,
    opened,
    posteriors_key,
    refuse_idle_options,
    subject_of,
)


def contrast(
    first: Sources, second: Sources | None, periods: Sequence[Period] | None, choices: FitChoices, progress: RunProgress
) -> tuple[Contrast, Path]:
    """The content of contrast.json, and its folder."""
    study, sources = _sides(first, second, periods)
    subjects = {label: subject_of(source, choices, progress) for label, source in sources.items()}
    refuse_idle_options(subjects.values(), choices)
    a, b = (subject.setup for subject in subjects.values())
    if a.model != b.model:
        raise InputError(f"A has the model {a.model}, and B has {b.model}. Name one for both with --model.")
    options = choices.options
    key = {"seed": a.seed, "contrast": [setup.model_dump(mode="json") for setup in (a, b)]}
    if options.folder:
        check_free(options.folder, key)

    homes = [subject.finished(side, options, progress) for side, subject in zip("ab", subjects.values(), strict=True)]
    fits = [read_fit(home) for home in homes]
    rows, left_out = contrasted(*fits)
    if not rows:
        raise InputError("The two fits learn no quantity in common. Give both the same priors and fixed values.")
    key |= posteriors_key(*fits)
    folder = options.folder or default_folder(study, "contrast", key, None)
    with claimed(folder, key, None) as manifest:
        paths = [path_from(folder.resolve(), home.resolve()) for home in homes]
        sides = list(map(side_of, subjects, paths, fits, strict=True))
        doubts = [doubt for label, fit in zip(subjects, fits, strict=True) for doubt in doubts_about(fit, label)]
        found = Contrast(
            study=study,
            model=a.model,
            a=sides[0],
            b=sides[1],
            parameters=rows,
            left_out=left_out,
            warnings=[*doubts, *unlike(fits[0], fits[1], list(rows)), *_without_history(subjects)],
        )
        write_json(folder / "contrast.json", found)
        write_document(document(found), folder)
        manifest.finish(folder, 0)
    return found, folder


def _sides(
    first: Sources, second: Sources | None, periods: Sequence[Period] | None
) -> tuple[str, dict[str, LoadedStudy | SavedFit]]:
    """The contrast's name, and A and B by their labels."""
    if periods is not None and second is None:
        whole = opened(first)
        return whole.name, dict(two_periods(whole, periods))
    if periods is not None or second is None:
        raise InputError("Give two studies, or one with --periods.")
    a, b = opened(first), opened(second)
    labels = (a.name, b.name) if a.name != b.name else (f"{a.name} (A)", f"{b.name} (B)")
    return " and ".join(labels), dict(zip(labels, (a, b), strict=True))


def _without_history(subjects: dict[str, Subject]) -> Iterator[str]:
    """Warnings of a window whose fit does not grow the papers before it."""
    for label, subject in subjects.items():
        if isinstance(subject, PlannedFit) and subject.job.observed.history:
            setup = subject.setup
            if "history" not in setup.priors and setup.fixed.get("history") != subject.job.observed.history:
                yield (
                    f"The fit of {label} does not grow the papers that the records have before it, because the model "
                    "takes no history or the study fixes another. A difference may come from that alone."
                )
