"""Results as text for the terminal."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, groupby
from pathlib import Path
from statistics import mean
from typing import Any

from calib.cli.command import show
from calib.cli.layout import LINES, MARKS, labelled, text_table, wrapped
from calib.formatting import left_out_lines, number
from calib.inference.diagnostics import DIAGNOSTICS
from calib.results.finding import Level
from calib.results.ranking import sensitivities
from calib.results.reading import read_analyses, read_fit
from calib.results.schema import Comparison, FitSummary
from calib.results.verdict import judge
from calib.results.words.field import findings_of
from calib.results.words.parameters import parameter_groups, set_aside

type Note = tuple[Level, str]


def show_fit(folder: Path, *, tables: bool = False) -> None:
    """The verdict, the findings and the grounds, on one screen unless `tables` asks for every number."""
    fit, analyses = read_fit(folder), read_analyses(folder)
    summary, verdict = fit.summary, judge(fit.summary, analyses)
    lines = [*wrapped(f"{summary.study}: the {summary.model} model"), *wrapped(str(verdict.headline)), ""]
    for topic, sentences in findings_of(fit, analyses, verdict).items():
        lines += labelled(topic, *sentences)
    notes: list[Note] = [(found.level, str(found) if tables else found.brief) for found in verdict.grounds]
    notes += [("caution", caution) for caution in summary.cautions]
    _show_screen(lines, notes, folder, _fit_tables(summary) if tables else None)


def show_comparison(found: Comparison, folder: Path, *, tables: bool = False) -> None:
    title = f"{found.study}: {len(found.models)} models on {len(found.summaries)} summaries"
    lines = [*wrapped(title), *wrapped(found.verdict), "", *_evidence_table(found).splitlines()]
    notes: list[Note] = [("caution", warning) for warning in found.warnings]
    notes += [("note", line) for line in left_out_lines(found.left_out)]
    _show_screen(lines, notes, folder, _comparison_tables(found) if tables else None)


def show_check(found: Mapping[str, Any], folder: Path) -> None:
    title = f"{found['study']}: {found['trials']} corpora of {found['papers']:,} papers from each model's prior\n"
    lines = _confusion_lines(found) if "confusion" in found else _recovery_lines(found)
    _show([title, *lines], found["warnings"], folder)


def _show_screen(lines: list[str], notes: list[Note], folder: Path, tables: Iterable[str] | None) -> None:
    """The tables come first, so that the findings are what stays on the screen."""
    room = LINES - len(lines) - 3 if tables is None else sys.maxsize
    show("\n".join([*filter(None, tables or ()), *lines, "", *_notes_within(room, notes), f"Results are in {folder}"]))


def _notes_within(room: int, notes: list[Note]) -> list[str]:
    """The gravest that fit in so many lines, in their own order, and a line that counts any warnings left out."""
    blocks = [labelled(MARKS[level], text) for level, text in notes]
    gravest = sorted(range(len(notes)), key=lambda index: list(MARKS).index(notes[index][0]))
    totals = accumulate(len(blocks[index]) for index in gravest)
    kept = [index for index, total in zip(gravest, totals, strict=True) if total <= room] or gravest[:1]
    lines = [line for index in sorted(kept) for line in blocks[index]]
    if hidden := sum(notes[index][0] in ("bad", "caution") for index in gravest[len(kept) :]):
        lines += labelled("", f"The report and --tables give {hidden} more warning{'s' * (hidden > 1)}.")
    return lines


def _show(lines: Iterable[str], warnings: Iterable[str], folder: Path) -> None:
    lines = [*lines, *(f"Warning: {warning}" for warning in warnings), f"Results are in {folder}"]
    show("\n".join(filter(None, lines)))


def _fit_tables(summary: FitSummary) -> Iterator[str]:
    groups, aside = parameter_groups(summary), set_aside(summary)
    places = {name: "Appendix" if name in aside else groups[name] for name in sorted(groups, key=aside.__contains__)}
    for heading, names in groupby(places, places.get):
        rows = (
            [name, *map(number, (row.q50, row.q05, row.q95, row.hand_tuned)), aside.get(name, row.meaning)]
            for name, row in ((name, summary.parameters[name]) for name in names)
        )
        yield text_table([str(heading), "median", "5%", "95%", "hand-tuned", ""], rows)
    rows = (
        [name, *map(number, (row.observed, row.q50, row.q05, row.q95, summary.hand_tuned_figures.get(name)))]
        for name, row in summary.summaries.items()
    )
    yield text_table(["summary", "observed", "predicted", "5%", "95%", "hand-tuned"], rows)
    found = summary.diagnostics
    briefs = (test.brief.format(found[key]) for key, test in DIAGNOSTICS.items() if found.get(key) is not None)
    verdict = "Converged" if summary.converged else "NOT converged"
    yield f"{verdict} after {summary.simulations:,} simulations: {', '.join(filter(None, briefs))}\n"


def _evidence_table(found: Comparison) -> str:
    rows = (
        [
            name,
            _estimate(model.log_evidence, model.log_evidence_se),
            _estimate(model.log_bayes_factor, model.log_bayes_factor_se),
            "≤ " * model.is_bound + f"{model.probability:.3g}",
            number(model.error_scale),
            number(model.indicator_error),
        ]
        for name, model in found.models.items()
    )
    return text_table(["model", "log evidence", "log Bayes factor", "probability", "τ", "indicator error"], rows)


def _comparison_tables(found: Comparison) -> Iterator[str]:
    rows = (
        [name, _estimate(check.log_evidence, check.log_evidence_se), number(check.effective_size)]
        for name, model in found.models.items()
        if (check := model.fresh_check)
    )
    yield text_table(["With no emulator", "log evidence", "effective sample size"], rows)
    first, *others = found.models
    for change, cases in groupby(sensitivities(found.models).items(), key=lambda entry: entry[0][0]):
        rows = ([case, *(_estimate(log, 0) for log in factors.values())] for (_, case), factors in cases)
        yield text_table([f"{change} (against {first})", *others], rows)


def _recovery_lines(found: Mapping[str, Any]) -> Iterator[str]:
    rows = []
    for name, row in found["parameters"].items():
        shares = [row["identified_share"], *row["coverage"].values()]
        rows.append([name, *(f"{share:.0%}" for share in shares), ", ".join(row["informed_by"])])
    yield text_table(["parameter", "identified", "covered,\nwith error", "covered,\nwithout", "informed by"], rows)
    for condition, share in found["coverage"].items():
        identified = found["coverage_of_identified"][condition]
        beside = "" if identified is None else f", and {identified:.1%} for the parameters that are usually identified"
        yield f"90% intervals cover {share:.1%} of true values {condition.replace('_', ' ')}{beside}"


def _confusion_lines(found: Mapping[str, Any]) -> Iterator[str]:
    rows = ([label, *map(str, wins.values())] for label, wins in found["confusion"].items())
    yield text_table(["true model \\ winner", *found["confusion"]], rows)
    rows = ([label, *(f"{mean(each):.2f}" for each in row.values())] for label, row in found["probabilities"].items())
    yield text_table(["true model \\ mean probability", *found["confusion"]], rows)


def _estimate(value: float | None, error: float | None) -> str:
    if value is None:
        return "all failed"
    return f"≤ {value:.1f}" if error is None else f"{value:.1f}" + f" ± {error:.1f}" * bool(error)
