"""What it takes to grow corpora from a fit: its model, its size, and values from its posterior."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from calib.errors import InputError
from calib.results.schema import Fit
from calib.runs.source import code_folder, saved_schedule
from calib.study import user_functions
from calib.study.document import OPTIONS, Origin
from calib.study.schema import ModelSettings
from calib.study.user_functions import ModelChoice
from calib.study.validation import check_keys, check_name
from calib.workflows.horizon import carried_over
from calib.workflows.subjects import PlannedFit, SavedFit, Subject
from simulator.model import Model, Size
from simulator.models import MODELS
from simulator.summaries.catalog import SUMMARIES, Summary


@dataclass(frozen=True)
class Grower:
    """`size` is today's. `user_code` has a digest for each of the `summaries` that is the user's."""

    model: Model
    summaries: tuple[Summary, ...]
    size: Size
    user_code: Mapping[str, str]

    @property
    def has_user_code(self) -> bool:
        return bool(self.user_code) or self.model.name not in MODELS

    @property
    def has_citations(self) -> bool:
        return any(summary.needs == "citations" for summary in self.summaries)

    def check(self, settings: Mapping[str, float]) -> None:
        """Refuse what is wrong with these values whatever the posterior."""
        settable = self.model.settable()
        check_keys(settings, settable, "parameter", ("--set",), OPTIONS)
        try:
            self.model.refuse_twins(settings)
            for name, value in settings.items():
                settable[name].check(value)
                if settable[name].affects == "citations" and not self.has_citations:
                    raise ValueError(f"{name} changes only citations, and this fit has none")
        except (TypeError, ValueError) as error:
            raise InputError(f"--set: {error}.") from None

    def values_at(self, fit: Fit, draw: int, settings: Mapping[str, float], larger: Size) -> dict[str, float]:
        """Every parameter at one draw, for a `larger` corpus. What had a prior stays, unless `settings` replace it."""
        drawn = {name: float(fit.posterior[name].flat[draw]) for name in fit.run.job.priors}
        values = self.model.besides(fit.run.job.fixed | drawn, settings) | dict(settings)
        try:
            return carried_over(self.model, values, self.size, larger)
        except ValueError as error:
            if not settings:
                raise InputError(f"This fit does not suit the present {self.model.name}: {error}. Fit again.") from None
            raise InputError(f"--set: with the other values of one posterior draw, {error}. Set those too.") from None


def grower_of(subject: Subject, model: ModelChoice | None) -> Grower:
    """`model` may be the very function that a folder's fit was given."""
    if isinstance(subject, PlannedFit):
        return Grower(subject.job.model, subject.job.summaries, subject.job.size, subject.job.user_code)
    setup, origin = subject.setup, Origin(str(subject.folder / "run.json"))
    summaries, user_code = [], {}
    for name in setup.observed:
        if ":" in name:
            summary, user_code[name] = user_functions.summary(name, code_folder(subject.folder), origin)
        else:
            check_name(name, SUMMARIES, "summary", (), origin)
            summary = SUMMARIES[name]
        summaries.append(summary)
    found = _model_of(subject, model, origin)
    schedule = saved_schedule(subject.folder, setup.schedule) if found.scheduled else None
    try:
        size = Size(setup.papers, years=tuple(setup.papers_per_year), schedule=schedule)
    except ValueError as error:
        raise origin.error((), f"damaged ({error}). Give the fit's study in place of its folder.") from None
    return Grower(found, tuple(summaries), size, user_code)


def draw_order(fit: Fit, seed: int) -> list[int]:
    """The posterior's draws, counted chain after chain, in a mixed order: ABC saves its own sorted."""
    return np.random.default_rng(seed).permutation(next(iter(fit.posterior.values())).size).tolist()


def _model_of(subject: SavedFit, function: ModelChoice | None, origin: Origin) -> Model:
    setup = subject.setup
    if ":" not in setup.model:
        check_name(setup.model, MODELS, "model", (), origin)
        return MODELS[setup.model]
    settings = ModelSettings(priors=setup.priors, fixed=setup.fixed)
    return user_functions.model(function or setup.model, settings, code_folder(subject.folder), origin)
