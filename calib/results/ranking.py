"""Which model the data favour, how strongly, and what must be known before saying so."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from scipy.special import softmax

from calib.formatting import listed
from calib.results.finding import LEVELS, Finding, before_publishing, typical_miss
from calib.results.matching import with_outcome
from calib.results.schema import Comparison, Contender, ModelEvidence, best_first
from calib.results.verdict import quality_of

# Best first.
type Contenders = Mapping[str, Contender]

# The scale of Kass and Raftery (1995), on the log Bayes factor.
_STRENGTHS = (5, "very strongly"), (3, "strongly"), (1, "moderately")
_QUALITIES = {
    "sound": "fits closely",
    "qualified": "fits most summaries",
    "rough": "fits only roughly",
    "unusable": "does not describe the data",
}
_UNDECIDED = "do not decide"
_SCOPE = "The ranking holds for these summaries, priors and error model, among the models that were tried."
# The least lead, in log evidence, that counts in the rough estimates of sensitivity.
_CLEAR_LEAD = 1


def conclude(
    rows: Mapping[str, ModelEvidence], tolerance: float | None, about_data: Sequence[str] = ()
) -> dict[str, Any]:
    """The fields of a `Comparison` that follow from the evidences."""
    models = _against_the_best(best_first(rows))
    sentence = _sentence(models, tolerance)
    cautions = [*_about_fresh_checks(models), *about_data]
    if tolerance is not None and _UNDECIDED in sentence:
        cautions.insert(0, "ABC's tolerance may hide a real difference. Give a larger --budget, or leave out --method.")
    warnings = [str(finding) for finding in _findings(models) if finding and finding.level != "good"]
    return {"verdict": sentence, "models": models, "warnings": warnings + cautions, "cautions": cautions}


def comparison_findings(found: Comparison) -> list[Finding | None]:
    first, stop, rest = found.verdict.partition(". ")
    verdict = Finding("note", first + stop, f"{rest} {_SCOPE}")
    return [verdict, *_findings(found.models), before_publishing(found.cautions)]


def sensitivities(models: Contenders) -> dict[tuple[str, str], dict[str, float | None]]:
    """For each change to the assumptions and each case of it, the other models' log Bayes factors against the best."""
    (_, best), *others = models.items()

    def factor(model: Contender, change: str, case: str) -> float | None:
        log, reference = model.sensitivity.get(change, {}).get(case), best.sensitivity[change][case]
        return None if log is None or reference is None else log - reference

    cases = [(change, case) for change, logs in best.sensitivity.items() for case in logs if others]
    return {case: {name: factor(model, *case) for name, model in others} for case in cases}


def _against_the_best(rows: Mapping[str, ModelEvidence]) -> dict[str, Contender]:
    """The models are taken as equally likely beforehand."""
    best, models = next(iter(rows.values())), {}
    probabilities = softmax([row.log_evidence for row in rows.values()])
    for (name, row), probability in zip(rows.items(), probabilities, strict=True):
        error = math.hypot(row.log_evidence_se or 0, best.log_evidence_se or 0)
        models[name] = Contender(
            **dict(row),
            probability=probability,
            log_bayes_factor=row.log_evidence - best.log_evidence,
            log_bayes_factor_se=0.0 if row is best else error,
        )
    return models


def _sentence(models: Contenders, tolerance: float | None) -> str:
    (first, best), (second, rival), *_ = models.items()
    gap, error = -rival.log_bayes_factor, rival.log_bayes_factor_se or 0
    figure = f"{gap:.1f} ± {error:.1f}"
    strength = next((words for least, words in _STRENGTHS if gap - 2 * error > least), None)
    finding = f"favour {first} over {second} {strength}" if strength else f"{_UNDECIDED} between {first} and {second}"
    if tolerance is not None:
        return f"At ABC's tolerance of {tolerance:.3g}, these summaries {finding}: the log Bayes factor is {figure}."
    misses = [typical_miss(model.error_scale or 0) for model in (best, rival)]
    fits = f"{first} misses a typical summary by {misses[0]}, and {second} by {misses[1]}"
    return f"These summaries {finding}: the log Bayes factor is {figure}. As to absolute fit, {fits}."


def _findings(models: Contenders) -> list[Finding | None]:
    return [_convergence(models), _best_fit(models), _robustness(models)]


def _convergence(models: Contenders) -> Finding | None:
    if failed := [name for name, model in models.items() if model.converged is False]:
        title = f"The fit of {listed(failed)} has not converged."
        return Finding("bad", title, "Do not publish this comparison.", "run again with a larger --budget.")
    if all(model.converged for model in models.values()):
        return Finding("good", "Every model's fit has converged.", step="report each Bayes factor with its error.")
    return None


def _best_fit(models: Contenders) -> Finding | None:
    name, best = next(iter(models.items()))
    if best.error_scale is None:
        return None
    quality = quality_of(best.error_scale, best.indicator_error, best.matches)
    text = f"The error of {name} on a summary is typically {typical_miss(best.error_scale)}."
    if missed := with_outcome(best.matches, "missed"):
        text += f" It misses {len(missed)} of the {len(best.matches)} summaries."
    if quality in ("rough", "unusable"):
        text += " It is only the best of these models, not a good one."
    title = f"The leading model {_QUALITIES[quality]}."
    return Finding(LEVELS[quality], title, text, "see the report's Predictions for where each fails.")


def _robustness(models: Contenders) -> Finding | None:
    cases = sensitivities(models)
    if not cases:
        return None
    details: list[str] = []
    leaders: dict[str, float] = {}
    for (change, case), factors in cases.items():
        leads = {name: log for name, log in factors.items() if log and log > _CLEAR_LEAD}
        if leads:
            details.append(f"{change}: {case} ({listed(sorted(leads, key=leads.__getitem__, reverse=True))})")
            leaders |= leads
    changes = f"{len(cases)} changes to the assumptions"
    if not details:
        return Finding("good", "No other model clearly leads", f"under any of {changes}.")
    title = f"The verdict turns to {' or '.join(leaders)} under {len(details)} of the {changes}:"
    return Finding("caution", title, step="report these with the result.", details=details)


def _about_fresh_checks(models: Contenders) -> Iterator[str]:
    checks = {name: model.fresh_check for name, model in models.items() if model.fresh_check}
    if degenerate := [name for name, check in checks.items() if check.degenerate]:
        yield (
            f"The check by fresh simulations has degenerate weights for {', '.join(degenerate)}. It is then likely to "
            "be too low, and neither confirms the evidence nor refutes it."
        )
    for name, check in checks.items():
        if check.degenerate or check.log_evidence is None:
            continue
        gap = check.log_evidence - models[name].log_evidence
        if abs(gap) > 3 * math.hypot(check.log_evidence_se or 0, models[name].log_evidence_se or 0):
            yield f"Fresh simulations move the log evidence of {name} by {gap:+.1f}, which is beyond its error."
