"""Whether to trust a fit, what it learned and where it fails, each with the next step."""

from calib.formatting import listed, number
from calib.inference.problem import USUAL_BUDGET
from calib.results.finding import CLOSE_FIT, Finding, before_publishing, grade, typical_miss
from calib.results.indicator import HELD_OUT
from calib.results.schema import ERROR_SCALE, Analyses, Fit, FitSummary

_HELD_OUT_TOLERANCE = 0.1


def fit_findings(fit: Fit, analyses: Analyses) -> list[Finding | None]:
    """A fit that has not converged says nothing of the model, unless it has gone badly wrong."""
    summary = fit.summary
    findings = [_quality(summary), _identification(fit), _reach(summary), _held_out(analyses)]
    if not summary.converged:
        findings = [found for found in findings if found and found.level == "bad"]
    return [_convergence(summary), *findings, before_publishing(summary.cautions)]


def fit_warnings(summary: FitSummary) -> list[str]:
    """The findings that belong on the terminal and in summary.json too."""
    findings = [found for found in (_convergence(summary), _quality(summary)) if found and found.level == "bad"]
    reach = _reach(summary)
    if reach.level != "good":
        findings.append(reach)
    return [*map(str, findings), *summary.cautions]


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


def _convergence(summary: FitSummary) -> Finding:
    if summary.converged:
        text = f"It passed every check after {summary.simulations:,} simulations."
        return Finding("good", "The fit has converged.", text, "see below how well the model fits.")
    step = f"run again with --budget {max(2 * summary.simulations, USUAL_BUDGET)}, which keeps the simulations so far."
    return Finding("bad", "The fit has not converged.", "Do not publish these numbers.", step, summary.faults)


def _quality(summary: FitSummary) -> Finding | None:
    scale = summary.error_scale
    if scale is None:
        return None
    level = grade(scale)
    text = f"Its own error on a summary is typically {typical_miss(scale)} (τ = {number(scale)})."
    if summary.indicator_error is not None:
        text += f" Its mean error over {summary.indicators} network indicators is {summary.indicator_error:.3f}"
        tuned = summary.hand_tuned_indicator_error
        text += "." if tuned is None else f", against {tuned:.3f} for the hand-tuned fit."
        if level == "good" and summary.indicator_error > CLOSE_FIT:
            level = "note"
    title, step = {
        "note": (
            "The model fits most summaries closely, or to within its own noise.",
            "see under Predictive check which it misses.",
        ),
        "good": ("The model fits the summaries closely.", "see under Distributions whether the whole shapes agree."),
        "caution": ("The model fits the summaries only roughly.", "report τ, and try other models with calib compare."),
        "bad": (
            "The model does not describe these data.",
            "do not interpret the parameters. Check the data, the priors and the fixed values, or try another model.",
        ),
    }[level]
    return Finding(level, title, text, step)


def _identification(fit: Fit) -> Finding:
    rows = {name: row for name, row in fit.summary.parameters.items() if name != ERROR_SCALE}
    loose = [name for name, row in rows.items() if not row.identified]
    if not loose:
        text = "Each posterior is clearly narrower than its prior."
        return Finding("good", "The data identify every parameter.", text)
    fitted = rows.keys() & fit.run.job.priors.keys()
    title = f"The data identify {len(fitted - set(loose))} of the {len(fitted)} parameters that have priors."
    step = "do not interpret the latter. Fix them in the study, or add summaries that bear on them."
    return Finding("caution", title, f"They say little about {listed(loose)}.", step)


def _reach(summary: FitSummary) -> Finding:
    rows = summary.summaries
    if all(row.q50 is None for row in rows.values()):
        step = "check the priors and the fixed values."
        return Finding("bad", "Every fresh simulation failed.", "There is nothing to set against the data.", step)
    if missed := [name for name in summary.out_of_reach if name in rows]:
        title = f"The model does not reach {listed(missed)}:"
        text = "; ".join(_miss(name, rows[name].observed, rows[name].q50) for name in missed) + "."
        step = "report this as a failure of the model. The fit treats it as model error."
        return Finding("caution", title, text, step)
    return Finding("good", "No summary stands out as beyond reach.", "None is missed by much more than the rest.")


def _held_out(analyses: Analyses) -> Finding | None:
    observed, predicted = analyses.observed.scalars, analyses.predicted.scalars
    checks = [name for name in HELD_OUT if name in observed and name in predicted]
    if not checks:
        return None
    missed = [
        _miss(name, observed[name], predicted[name].median)
        for name in checks
        if not predicted[name].low <= observed[name] <= predicted[name].high
        and abs(predicted[name].median - observed[name]) > _HELD_OUT_TOLERANCE * abs(observed[name])
    ]
    if not missed:
        text = "Path length and modularity were not fitted, yet lie within 10% or within the simulations' range."
        return Finding("good", "The held-out checks agree.", text)
    title = f"The model misses {len(missed)} of the {len(checks)} held-out checks by over 10%:"
    return Finding("caution", title, "; ".join(missed) + ".", "do not rely on the model for these, which it never saw.")


def _miss(name: str, observed: float, predicted: float | None) -> str:
    return f"{name} is {number(observed)} in the data and {number(predicted)} in the model"
