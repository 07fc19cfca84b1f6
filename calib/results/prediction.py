"""`prediction.json`, and how its numbers follow from simulations at posterior draws."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field

from calib.formatting import listed
from calib.inference.problem import Floats
from calib.results.difference import Difference, Interval
from calib.results.forecast import anchored, forecast_errors
from calib.results.schema import Saved
from calib.study.scale import from_scale, to_scale
from simulator.summaries.catalog import Kind, Summary


def _if_any() -> Any:
    """A field that is left out of the file where it does not apply."""
    return Field(default=None, exclude_if=lambda value: value is None)


class PredictedValue(Interval):
    """`now` is today's observed value. `kind` and `out_of` fix its scale g.

    A what-if adds the `unchanged` run and the `effect`, which is this run less that one, seed by seed. A backtest adds
    what was then `observed`, and the trends of the last years: `naive` in time, and `naive_by_papers` in papers.
    """

    now: float
    kind: Kind
    out_of: str | None = _if_any()
    unchanged: Interval | None = _if_any()
    effect: Difference | None = _if_any()
    observed: float | None = _if_any()
    naive: float | None = _if_any()
    naive_by_papers: float | None = _if_any()


class Score(Saved):
    """A backtest's. Each error is the median, over the summaries, of the absolute error on the scale g."""

    summaries: int
    covered: int
    error: float
    naive_error: float
    naive_by_papers_error: float
    naive_better_on: list[str]


class Prediction(Saved):
    """`prediction.json`. `fit` is the fit's folder as seen from this one. `years` has the further papers of each."""

    study: str
    model: str
    fit: str
    seed: int
    draws: int
    papers: int
    further_papers: int
    years: dict[int, int] = {}
    settings: dict[str, float] = {}
    summaries: Annotated[dict[str, PredictedValue], Field(min_length=1)]
    backtest: Score | None = _if_any()
    warnings: list[str] = []

    def changes(self, values: Iterable[float | None]) -> Floats:
        """How far these values, one for each summary, lie from today's on the scale g."""
        summaries = [Summary(name, row.kind, "authors", row.out_of) for name, row in self.summaries.items()]
        today = Today(summaries, {name: row.now for name, row in self.summaries.items()}, self.papers)
        return today.scaled(np.array(list(values), float)) - today.observed

    def scored(self, columns: Mapping[str, Mapping[str, float]]) -> Self:
        """As a backtest, given each summary's `observed`, `naive` and `naive_by_papers`."""
        rows = {name: row.model_copy(update=columns.get(name)) for name, row in self.summaries.items()}
        truth = self.changes(row.observed for row in rows.values())
        errors = {
            key: np.abs(self.changes(getattr(row, key) for row in rows.values()) - truth)
            for key in ("q50", "naive", "naive_by_papers")
        }
        score = Score(
            summaries=np.isfinite(truth).sum(),
            covered=sum(row.observed is not None and row.q05 <= row.observed <= row.q95 for row in rows.values()),
            error=np.nanmedian(errors["q50"]),
            naive_error=np.nanmedian(errors["naive"]),
            naive_by_papers_error=np.nanmedian(errors["naive_by_papers"]),
            naive_better_on=[
                name for name, better in zip(rows, errors["naive"] < errors["q50"], strict=True) if better
            ],
        )
        return self.model_copy(update={"summaries": rows, "backtest": score})


@dataclass(frozen=True)
class Today:
    """The observed summaries, and the scale g that they fix."""

    summaries: Sequence[Summary]
    figures: Mapping[str, float]
    papers: int

    @property
    def observed(self) -> Floats:
        return self.scaled(self.column(self.figures))

    def column(self, figures: Mapping[str, float]) -> Floats:
        return np.array([figures.get(summary.name, np.nan) for summary in self.summaries])

    def scaled(self, values: Floats) -> Floats:
        return to_scale(values, self.summaries, {"citation.nodes": self.papers, **self.figures})

    def unscaled(self, values: Floats) -> Floats:
        return from_scale(values, self.summaries, {"citation.nodes": self.papers, **self.figures})


def predicted_values(
    today: Today, runs: Sequence[Floats], scales: Floats, growth: float, seed: int
) -> dict[str, PredictedValue]:
    """Those summaries that some simulation defines.

    Args:
        today: What was observed.
        runs: The unchanged run, and then any what-if on the same seeds. Each is by draw, stage and summary. The first
            stage is at today's size, and the last at the size to predict.
        scales: τ, for each draw.
        growth: The further papers, as a multiple of today's. With none, the model's own values are given.
        seed: Of the forecast's model errors.
    """
    outcomes = _forecasts(today, runs, scales, growth, seed) if growth else [run[:, -1] for run in runs]
    rows = {}
    for column, summary in enumerate(today.summaries):
        unchanged, changed = outcomes[0][..., column], outcomes[-1][..., column]
        if interval := Interval.of(changed):
            rows[summary.name] = PredictedValue(
                **dict(interval),
                now=today.figures[summary.name],
                kind=summary.kind,
                out_of=summary.out_of,
                unchanged=Interval.of(unchanged) if len(runs) > 1 else None,
                effect=Difference.of(changed - unchanged) if len(runs) > 1 else None,
            )
    return rows


def failures(today: Today, runs: Sequence[Floats]) -> Iterator[str]:
    """Warnings of the draws that an interval leaves out."""
    missing = np.isnan(np.concatenate(runs, axis=1))
    failed = missing.all(axis=2).any(axis=1)
    if failed.any():
        yield (
            f"{failed.sum()} of the {len(failed)} draws passed a limit of the simulator. The intervals are of the "
            "others, and so leave out the most extreme corpora."
        )
    undefined = missing[~failed].any(axis=1)
    if names := [summary.name for summary, column in zip(today.summaries, undefined.T, strict=True) if column.any()]:
        yield (
            f"{undefined.any(axis=1).sum()} of the {len(failed)} draws left some of these undefined, and count only "
            f"for the rest: {listed(names)}."
        )


def _forecasts(today: Today, runs: Sequence[Floats], scales: Floats, growth: float, seed: int) -> list[Floats]:
    """Each run's change, applied to the data. A what-if starts from where it would have put today's corpus."""
    scaled = [today.scaled(run) for run in runs]
    fitted = scaled[0][:, 0]
    misses = today.observed - np.ma.median(np.ma.masked_invalid(fitted), axis=0).filled(np.nan)
    errors = forecast_errors(today.summaries, misses, scales, growth, np.random.default_rng(seed))
    starts = [today.observed + (run[:, 0] - fitted) for run in scaled]
    changes = [run[:, -1] - run[:, 0] + errors for run in scaled]
    return [today.unscaled(anchored(today.summaries, *pair)) for pair in zip(starts, changes, strict=True)]
