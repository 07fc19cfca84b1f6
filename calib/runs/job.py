"""A fit, fully specified, and the problem that it sets an engine."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from calib.inference.problem import Effort, Floats, Problem, affordable_budget
from calib.study.observed import Observed
from calib.study.scale import half_step, to_scale
from calib.study.schema import HandTuned, Inference
from simulator.model import Model, Schedule, Size
from simulator.models import MODELS
from simulator.summaries.catalog import DISTRIBUTIONS, Summary

if TYPE_CHECKING:
    from priors import Prior

# A summary whose steps are finer than this, on the scale g, is as good as continuous.
_FINEST_GRAIN = 1e-3


@dataclass(frozen=True)
class Job:
    """`summaries` are those to fit. `user_code` has a digest for each of them that is the user's."""

    study_name: str
    observed: Observed
    summaries: tuple[Summary, ...]
    prior: Prior
    inference: Inference
    hand_tuned: HandTuned = HandTuned()
    user_code: Mapping[str, str] = field(default_factory=dict)

    @property
    def model(self) -> Model:
        return self.prior.model

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(summary.name for summary in self.summaries)

    @cached_property
    def size(self) -> Size:
        corpus = self.observed.corpus
        schedule = Schedule.of(corpus) if self.model.scheduled and corpus else None
        return Size(self.observed.papers, years=tuple(self.observed.papers_per_year.items()), schedule=schedule)

    @property
    def has_user_code(self) -> bool:
        return bool(self.user_code) or self.model.name not in MODELS

    @property
    def effort(self) -> Effort:
        """A corpus's size says what a simulation costs only if the code is ours."""
        return Effort() if self.has_user_code else Effort(budget=affordable_budget(self.observed.papers))

    def scaled(self, values: Floats) -> Floats:
        return to_scale(values, self.summaries, self.observed.figures)

    def problem(self) -> Problem:
        numbers: dict[str | None, int] = {group: number for number, group in enumerate(DISTRIBUTIONS)}
        groups = np.array([numbers.get(summary.group, -1) for summary in self.summaries])
        # Without this, a count that is always 1 near some parameters would have an unbounded density there.
        grain = self._spread(np.array([half_step(summary, self.observed.figures) for summary in self.summaries]))
        known_error = np.maximum(self.printing_error(), grain * (grain > _FINEST_GRAIN))
        observed = self.scaled(self._column(self.observed.figures))
        return Problem(len(self.prior.distributions), observed, groups, known_error, cells=self.prior.cube.cells())

    def printing_error(self) -> Floats:
        """The standard deviation, on the scale g, of what rounding and fitted curves add to published figures."""
        return np.hypot(self._spread(self._column(self.observed.rounding)), self._column(self.observed.curve_error))

    def _column(self, by_name: Mapping[str, float]) -> Floats:
        return np.array([by_name.get(name, 0.0) for name in self.names])

    def _spread(self, reach: Floats) -> Floats:
        """The standard deviation, on the scale g, of values that lie evenly within `reach` of the observed ones."""
        figures = self._column(self.observed.figures)
        return (self.scaled(figures + reach) - self.scaled(figures - reach)) / np.sqrt(12)
