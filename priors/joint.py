"""A model's whole prior: independent distributions on some parameters, and fixed values for the rest."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from numpyro.distributions import DiscreteUniform, Distribution, LogUniform

from priors.cube import Cube
from priors.defaults import DEFAULTS, NOMINAL_PAPERS
from priors.notation import bounds, parse
from simulator.model import Model, Output, Parameter, Values


class PriorError(ValueError):
    """A prior or fixed value that the model cannot take. `place` leads to it within the model's settings."""

    def __init__(self, message: str, *place: str) -> None:
        super().__init__(message)
        self.place = place


@dataclass(frozen=True)
class Prior:
    """Engines work on the unit cube, with one axis for each of the `distributions`, on its uniform scale."""

    model: Model
    texts: Mapping[str, str]
    distributions: Mapping[str, Distribution]
    fixed: Values
    outputs: Collection[Output]

    @property
    def cube(self) -> Cube:
        settable = self.model.settable()
        return Cube(self.distributions, [name for name in self.distributions if settable[name].discrete])

    def settings(self, unit: NDArray[np.float64]) -> list[dict[str, float]]:
        """For each point of the cube, the values to give the model."""
        rows = np.column_stack(list(self.cube.values(unit).values())).astype(np.float64).tolist()
        return [{**self.fixed, **dict(zip(self.distributions, row, strict=True))} for row in rows]

    def axes(self) -> list[tuple[str, str]]:
        """Each axis's parameter and its prior, as written."""
        return [(name, self.texts[name]) for name in self.distributions]

    def reported(self) -> list[Parameter]:
        """What a fit learns: the parameters that vary, in the paper's terms, then the derived quantities."""
        varies = self.table(np.random.default_rng(0).random((16, len(self.distributions))))
        everything = (*self.model.parameters, *(derived.parameter for derived in self.model.derived))
        return [
            parameter
            for parameter in everything
            if parameter.affects in self.outputs
            and not np.allclose(varies[parameter.name], varies[parameter.name][0], rtol=1e-9, atol=0)
        ]

    def constants(self) -> dict[str, float]:
        """The parameters that were neither learned nor fixed, and so keep the model's example values."""
        shown = [parameter for parameter in self.model.parameters if parameter.affects in self.outputs]
        examples = {parameter.name: float(parameter.example) for parameter in shown}
        return self.model.besides(examples, {*self.distributions, *self.fixed})

    def table(self, unit: NDArray[np.float64]) -> dict[str, NDArray[np.float64]]:
        """Every parameter and derived quantity at these points of the cube."""
        rows = [self.model.quantities(setting) for setting in self.settings(unit)]
        return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def prior_for(
    model: Model,
    priors: Mapping[str, str] | None = None,
    fixed: Values | None = None,
    outputs: Collection[Output] = ("authors", "citations"),
    papers: int | None = None,
    mechanisms: Mapping[str, bool] | None = None,
) -> Prior:
    """The model's default prior, with a study's overrides.

    A prior or a fixed value for a parameter also displaces the default for whatever may replace it.

    Args:
        model: One with no `family`, as the user's own is, has no defaults.
        priors: By parameter, as text such as `Uniform(0.01, 0.5)`.
        fixed: Values by parameter.
        outputs: What is fitted. Parameters that affect none of these are left out.
        papers: The corpus's size, which some defaults scale with.
        mechanisms: Those to force on or off. Any other is on with probability ½.

    Raises:
        PriorError: If the model cannot take these, or nothing is left to learn.
    """
    priors, fixed, settable = dict(priors or {}), dict(fixed or {}), model.settable()
    _check_choices(model, priors, fixed)
    of_mechanisms, fixed = _mechanism_priors(model, mechanisms or {}, priors, fixed)
    chosen = {*priors, *fixed}
    examples = {parameter.name: parameter.example for parameter in model.parameters} | fixed
    if not model.family and not priors:
        raise PriorError(f"{model.name} has no default priors, so give one for each parameter to learn", "priors")
    defaults = DEFAULTS[model.family](chosen, examples, papers or NOMINAL_PAPERS) if model.family else {}
    texts = model.besides(defaults | of_mechanisms, chosen) | priors
    texts = {name: texts[name] for name in settable if name in texts and settable[name].affects in outputs}
    if not texts:
        raise PriorError("every parameter is fixed, so there is nothing to learn", "fixed")
    prior = Prior(model, texts, {name: parse(text) for name, text in texts.items()}, fixed, tuple(outputs))
    _check_together(prior)
    return prior


def _mechanism_priors(
    model: Model, forced: Mapping[str, bool], priors: Mapping[str, str], fixed: Values
) -> tuple[dict[str, str], dict[str, float]]:
    """Their default priors, and the fixed values with a 0 for each that is forced off."""
    for name in forced:
        if name not in (mechanism.name for mechanism in model.mechanisms):
            raise PriorError(f"{model.name} has no mechanism {name}", "mechanisms", name)
        if name in priors or name in fixed:
            raise PriorError(f"{name} has a prior or a fixed value too; keep one of the two", "mechanisms", name)
    texts, fixed = {}, {**fixed, **{name: 0.0 for name, is_on in forced.items() if not is_on}}
    for mechanism in model.mechanisms:
        if fixed.get(mechanism.name) != 0:
            texts[mechanism.name] = mechanism.prior if mechanism.name in forced else f"Switch({mechanism.prior})"
            texts |= {parameter.name: text for parameter, text in mechanism.details.items()}
    return texts, fixed


def _check_choices(model: Model, priors: Mapping[str, str], fixed: Values) -> None:
    settable, seen = model.settable(), set()
    for section, name in [("priors", name) for name in priors] + [("fixed", name) for name in fixed]:
        try:
            if name not in settable:
                raise ValueError(f"{model.name} has no such parameter; it has {', '.join(settable)}")
            if name in seen:
                raise ValueError(f"{name} has a prior too; keep one of the two")
            seen.add(name)
            model.refuse_twins(seen)
            if section == "fixed":
                settable[name].check(fixed[name])
            else:
                _check_support(settable[name], priors[name])
        except ValueError as error:
            raise PriorError(str(error), section, name) from None


def _check_support(parameter: Parameter, text: str) -> None:
    distribution = parse(text)
    low, high = bounds(distribution)
    if parameter.discrete and not isinstance(distribution, DiscreteUniform | LogUniform):
        raise ValueError(f"{parameter.name} is a whole number, so use DiscreteUniform or LogUniform")
    if low < parameter.low or high > parameter.high:
        raise ValueError(
            f"{text} reaches outside {parameter.low:g} to {parameter.high:g}, where {parameter.name} must lie. "
            "Narrow it, or use TruncatedNormal(loc, scale, low=..., high=...)"
        )


def _check_together(prior: Prior) -> None:
    """Try corners of the cube, where parameters that are valid alone are most likely to clash."""
    corners = np.random.default_rng(0).choice(np.array([1e-6, 1 - 1e-6]), (256, len(prior.distributions)))
    try:
        for setting in prior.settings(corners):
            prior.model.complete(setting)
    except ValueError as error:
        raise PriorError(f"these priors and fixed values allow an impossible setting: {error}") from None
