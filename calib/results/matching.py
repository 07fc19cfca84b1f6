"""Sets each summary of the data against the model's, by one rule, whether or not it was fitted."""

from collections.abc import Mapping

from calib.results.schema import Analyses, FitSummary, Match, Outcome
from simulator.summaries.catalog import SUMMARIES

TOLERANCE = 0.1
# Near zero a relative difference means nothing, so these kinds are also close within a plain difference.
_LEAST_TOLERANCE = {"share": 0.01, "correlation": 0.05, "real": 0.05}
# One summary in ten lies outside its interval by chance. While no more do, a miss must be twice as far out.
_BY_CHANCE, _BEYOND_CHANCE = 0.1, 2


def matches_of(summary: FitSummary, analyses: Analyses | None) -> dict[str, Match]:
    """Of every summary that both the data and the model give, the furthest from its interval first."""
    values = _held_out(summary, analyses) if analyses else {}
    for name, row in summary.summaries.items():
        if row.q50 is not None and row.q05 is not None and row.q95 is not None:
            values[name] = row.observed, row.q50, row.q05, row.q95
    far = {name for name, row in values.items() if _tolerances_off(name, *row[:2]) > 1}
    outside = sum(_is_outside(*values[name], 1) for name in far)
    margin = 1 if outside > 1 + _BY_CHANCE * len(values) else _BEYOND_CHANCE
    matches = {}
    for name in sorted(values, key=lambda name: _remoteness(name, *values[name]), reverse=True):
        observed, median, low, high = values[name]
        missed = name in summary.out_of_reach or name in far and _is_outside(*values[name], margin)
        outcome: Outcome = "missed" if missed else "in doubt" if name in far else "close"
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


def _is_outside(observed: float, median: float, low: float, high: float, margin: float) -> bool:
    """Of the interval, stretched so many times about its median."""
    return not margin * (low - median) <= observed - median <= margin * (high - median)


def _remoteness(name: str, observed: float, median: float, low: float, high: float) -> tuple[float, float]:
    nearest = min(max(observed, low), high)
    return _tolerances_off(name, observed, nearest), _tolerances_off(name, observed, median)


def _tolerances_off(name: str, observed: float, median: float) -> float:
    least = _LEAST_TOLERANCE.get(SUMMARIES[name].kind, 0) if name in SUMMARIES else 0
    return abs(median - observed) / max(TOLERANCE * abs(observed), least, 1e-12)
