"""A backtest's data: the years to fit, what came after them, and the naive forecasts of it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from calib.errors import InputError
from calib.results.forecast import trend
from calib.results.prediction import Today
from calib.study.loading import LoadedStudy
from calib.study.observed import observe
from calib.workflows.horizon import RECENT_YEARS, Horizon
from calib.workflows.periods import dated_study
from calib.workflows.subjects import SavedFit
from simulator.summaries.catalog import SUMMARIES


@dataclass(frozen=True)
class Backtest:
    """The `whole` study is fitted up to `year`, and scored up to `last`."""

    whole: LoadedStudy
    papers_per_year: Mapping[int, int]
    year: int
    last: int

    @classmethod
    def of(cls, source: LoadedStudy | SavedFit, year: int, years: int | None) -> Self:
        """Scored on so many `years`, or else on all that are left."""
        whole, papers_per_year = dated_study(source, "--backtest")
        fitted = [held for held in papers_per_year if held <= year]
        scored = [held for held in papers_per_year if year < held and (years is None or held <= year + years)]
        if len(fitted) < 2 or not scored:
            raise InputError(
                f"--backtest {year}: this must leave two years to fit and one to score. The study's papers are of "
                f"{min(papers_per_year)} to {max(papers_per_year)}."
            )
        return cls(whole, papers_per_year, max(fitted), max(scored))

    @property
    def horizon(self) -> Horizon:
        """No model says how many papers a year will have, so the forecast is given the true numbers."""
        years = {year: count for year, count in self.papers_per_year.items() if self.year < year <= self.last}
        return Horizon(sum(years.values()), years)

    def until(self, year: int) -> LoadedStudy:
        return self.whole.within(min(self.papers_per_year), year)

    def columns(self, today: Today) -> dict[str, dict[str, float]]:
        """The `observed` value and the two naive forecasts of each summary that the later corpus defines."""
        start = max(self.year - RECENT_YEARS, min(self.papers_per_year))
        wanted = [SUMMARIES["citation.nodes"], *today.summaries]
        past, later = (observe(self.until(year), lambda _: None, wanted) for year in (start, self.last))
        ahead = {
            "naive": (self.last - self.year) / (self.year - start),
            "naive_by_papers": math.log(later.papers / today.papers) / math.log(today.papers / past.papers),
        }
        before = today.scaled(today.column(past.figures))
        naive = {key: today.unscaled(trend(before, today.observed, far)).tolist() for key, far in ahead.items()}
        return {
            summary.name: {"observed": later.figures[summary.name]} | {key: naive[key][column] for key in naive}
            for column, summary in enumerate(today.summaries)
            if summary.name in later.figures
        }
