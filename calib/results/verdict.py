"""How far to trust a fit: one grade, and the grounds for it, each with the next step."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from calib.formatting import listed, number
from calib.inference.problem import USUAL_BUDGET
from calib.results.finding import CLOSE_FIT, LEVELS, POOR_FIT, Finding, before_publishing, typical_miss
from calib.results.matching import TOLERANCE, matches_of, with_outcome
from calib.results.schema import Analyses, FitSummary, Grade, Match
from calib.results.words.mechanisms import mechanism_words

type Matches = Mapping[str, Match]

# A model that misses more than this share of the summaries is rough, however small its typical error.
_MOST_MISSED = 0.2
_MOST_NAMED = 3
_ADVICE: dict[Grade, str] = {
    "sound": "The findings can be quoted, with their intervals.",
    "qualified": "Quote the findings together with these reservations.",
    "rough": "The data's own figures stand, but what the model says of the field is a sketch.",
    "unusable": "Quote only the data's own figures.",
}


@dataclass(frozen=True)
class Verdict:
    """`quality` grades only how well the model fits. The `grade` also counts convergence and the cautions."""

    grade: Grade
    quality: Grade
    headline: Finding
    grounds: list[Finding]
    matches: Matches

    @property
    def warnings(self) -> list[Finding]:
        return [found for found in self.grounds if found.level in ("caution", "bad")]


def judge(summary: FitSummary, analyses: Analyses | None) -> Verdict:
    """The one verdict that the terminal, the report and summary.json all give. The cautions are not in its grounds."""
    matches = matches_of(summary, analyses)
    quality = quality_of(summary.error_scale, summary.indicator_error, matches) if matches else "unusable"
    fitted = {name: match for name, match in matches.items() if match.fitted}
    held_out = {name: match for name, match in matches.items() if not match.fitted}
    fit = _quality(summary, quality, matches)
    checks = [*_matching(fitted, "fitted summaries"), *_matching(held_out, "held-out checks")]
    if summary.converged:
        grounds = [fit, *checks, _identification(summary)]
    else:  # nothing is praised, and only a gross failure is held against the model
        grounds = [fit] * (fit.level == "bad")
        grounds += [
            replace(found, text="A converged fit may do better.") for found in checks if found.level == "caution"
        ]
    grade, reason = _graded(summary, quality, matches)
    headline = Finding(LEVELS[grade], f"Verdict: {grade}.", f"{reason} {_ADVICE[grade]}", _remedy(summary))
    return Verdict(grade, quality, headline, [_convergence(summary), *grounds], matches)


def quality_of(error_scale: float | None, indicator_error: float | None, matches: Matches) -> Grade:
    """In a small corpus, chance alone can make the indicator error large. Then no summary is missed."""
    missed = with_outcome(matches, "missed")
    if (error_scale or 0) > POOR_FIT:
        return "unusable"
    far_off = (indicator_error or 0) > CLOSE_FIT and (missed or not matches)
    if (error_scale or 0) > CLOSE_FIT or far_off or len(missed) > _MOST_MISSED * len(matches):
        return "rough"
    return "qualified" if missed else "sound"


def corpus_findings(analyses: Analyses) -> list[Finding | None]:
    found = analyses.observed.scalars
    counts = {"citation.nodes": "papers", "coauthor.nodes": "authors", "citation.edges": "citations among the papers"}
    size = listed([f"{found[name]:,.0f} {things}" for name, things in counts.items() if name in found])
    lacking = {
        "The study has published figures but no records, so only those figures are shown.": not analyses.records,
        "With no citations, their analyses are left out.": "citation.edges" not in found,
        "With no years to compare, the analyses by year are left out.": len(analyses.years) < 2,
    }
    text = " ".join(sentence for sentence, applies in lacking.items() if applies)
    step = "calib fit, on the same study or files, sets a model against these data."
    return [Finding("note", f"{size}.", text, step), before_publishing(analyses.warnings)]


def _graded(summary: FitSummary, quality: Grade, matches: Matches) -> tuple[Grade, str]:
    """The grade, and the reason for it as a sentence."""
    if not summary.converged:
        return "unusable", "The fit has not converged."
    if quality == "unusable":
        return quality, "The model does not describe these data."
    missed, doubtful = (len(with_outcome(matches, outcome)) for outcome in ("missed", "in doubt"))
    reservations = []
    if summary.error_scale and summary.error_scale > CLOSE_FIT:
        reservations.append(f"the model's typical error is {typical_miss(summary.error_scale)}")
    if missed:
        reservations.append(f"{'it' if reservations else 'the model'} misses {missed} of the {len(matches)} summaries")
    if not any(row.identified for row in summary.parameters.values() if row.prior):
        reservations.append("the data identify no parameter")
    if cautions := len(summary.cautions):
        reservations.append("one caution applies" if cautions == 1 else f"{cautions} cautions apply")
    if reservations:
        return "rough" if quality == "rough" else "qualified", f"The fit has converged, but {listed(reservations)}."
    beyond = f", though it varies too widely to confirm {doubtful}" * bool(doubtful)
    return "sound", f"The fit has converged, and the model misses none of the {len(matches)} summaries{beyond}."


def _remedy(summary: FitSummary) -> str:
    if not summary.converged or not summary.remedies:
        return ""
    return f"calib fit STUDY --model geometric-extended, which adds {mechanism_words(summary.remedies)}."


def _convergence(summary: FitSummary) -> Finding:
    if summary.converged:
        return Finding(
            "good", "The fit has converged.", f"It passed every check after {summary.simulations:,} simulations."
        )
    step = f"run again with --budget {max(2 * summary.simulations, USUAL_BUDGET)}, which keeps the simulations so far."
    return Finding("bad", "The fit has not converged.", "Do not publish these numbers.", step, summary.faults)


def _quality(summary: FitSummary, quality: Grade, matches: Matches) -> Finding:
    if not matches:
        step = "check the priors and the fixed values."
        return Finding("bad", "Every fresh simulation failed.", "There is nothing to set against the data.", step)
    sentences = []
    if (scale := summary.error_scale) is not None:
        sentences.append(f"Its typical error on a summary is {typical_miss(scale)} (τ = {number(scale)}).")
    if summary.indicator_error is not None:
        tuned = summary.hand_tuned_indicator_error
        beside = "" if tuned is None else f", against {tuned:.3f} for the hand-tuned fit"
        sentences.append(
            f"Indicator error: {summary.indicator_error:.3f}{beside}, over {summary.indicators} indicators."
        )
    text = " ".join(sentences)
    if quality == "unusable":
        step = "do not interpret the parameters. Check the data, the priors and the fixed values, or try another model."
        return Finding("bad", "The model does not describe these data.", text, step)
    if quality == "rough":
        return Finding("caution", "The model fits only roughly.", text, "try other models with calib compare.")
    if all(match.outcome == "close" for match in matches.values()):
        return Finding("good", "The model fits closely.", text)
    return Finding("note", "The model fits most summaries closely, or to within its own noise.", text)


def _matching(matches: Matches, kind: str) -> list[Finding]:
    """Good only if every one is close. A wide interval that holds the data is no agreement."""
    missed, doubtful = with_outcome(matches, "missed"), with_outcome(matches, "in doubt")
    found = []
    if missed:
        title = f"Of the {len(matches)} {kind}, the model does not reach {_named(missed)}."
        found.append(Finding("caution", title, details=_figures(missed, matches)))
    if doubtful:
        title = f"Of the {len(matches)} {kind}, the simulations vary too widely to confirm {_named(doubtful)}."
        found.append(Finding("note", title, details=_figures(doubtful[:_MOST_NAMED], matches)))
    if matches and not found:
        text = f"For each, the model's median is within {TOLERANCE:.0%} of the data, or both are near zero."
        found.append(Finding("good", f"All {len(matches)} {kind} agree.", text))
    return found


def _named(names: list[str]) -> str:
    others = len(names) - _MOST_NAMED
    return listed([*names[:_MOST_NAMED], f"{others} more"] if others > 0 else names)


def _figures(names: list[str], matches: Matches) -> list[str]:
    return [
        f"{name} is {number(match.observed)} in the data and {number(match.median)} in the model "
        f"({number(match.low)} to {number(match.high)})"
        for name, match in ((name, matches[name]) for name in names)
    ]


def _identification(summary: FitSummary) -> Finding:
    """Of the parameters that have priors. The others follow from these."""
    fitted = {name: row for name, row in summary.parameters.items() if row.prior}
    loose = [name for name, row in fitted.items() if not row.identified]
    if not loose:
        return Finding("good", "The data identify every parameter.", "Each posterior is much narrower than its prior.")
    title = f"The data identify {len(fitted) - len(loose)} of the {len(fitted)} parameters."
    return Finding("note", title, f"They say little about {listed(loose)}.")
