"""Sets each summary of the data against the model's, by one rule, whether or not it was fitted."""

from collections.abc import Mapping

from calib.results.schema import Analyses, FitSummary, Match, Outcome
from simulator.summaries.catalog import SUMMARIES

TOLERANCE = 0.1
# Near zero a relative difference means nothing, so these kinds are also close within a plain difference.
_LEAST_TOLERANCE = {"share": 0.01, "correlation": 0.05, "real": 0.05}
# So many times as far from the median as the interval's end. One in ten lies outside the interval by chance.
_BEYOND_CHANCE = 2


def matches_of(summary: FitSummary, analyses: Analyses | None) -> dict[str, Match]:
    """Of every summary that both the data and the model give, the furthest off first."""
    values = _held_out(summary, analyses) if analyses else {}
    for name, row in summary.summaries.items():
        if row.q50 is not None and row.q05 is not None and row.q95 is not None:
            values[name] = row.observed, row.q50, row.q05, row.q95
    matches = {}
    for name in sorted(values, key=lambda name: -_tolerances_off(name, *values[name][:2])):
        observed, median, low, high = values[name]
        outcome = "missed" if name in summary.out_of_reach else _outcome(name, observed, median, low, high)
        fitted = name in summary.summaries
        matches[name] = Match(observed=observed, median=median, low=low, high=high, fitted=fitted, outcome=outcome)
    return matches


def with_outcome(matches: Mapping[str, Match], outcome: Outcome) -> list[str]:
    return [name for name, match in matches.items() if match.outcome == outcome]


def _held_out(summary: FitSummary, analyses: Analyses) -> dict[str, tuple[float, float, float, float]]:
    """The number of papers is given to every model, and the team sizes to the one that copies them."""
    observed, found = analyses.observed.scalars, {}
    for name, model in analyses.predicted.scalars.items():
        if name in SUMMARIES and name in observed and name not in summary.summaries:
            copied = model.low == model.high == observed[name]
            if not copied:
                found[name] = observed[name], model.median, model.low, model.high
    return found


def _outcome(name: str, observed: float, median: float, low: float, high: float) -> Outcome:
    if _tolerances_off(name, observed, median) <= 1:
        return "close"
    reach = high - median if observed > median else median - low
    return "missed" if abs(observed - median) > _BEYOND_CHANCE * reach else "in doubt"


def _tolerances_off(name: str, observed: float, median: float) -> float:
    least = _LEAST_TOLERANCE.get(SUMMARIES[name].kind, 0) if name in SUMMARIES else 0
    return abs(median - observed) / max(TOLERANCE * abs(observed), least, 1e-12)
