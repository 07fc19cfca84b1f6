"""Checks a study's settings, and words each fault for the researcher."""

import math
from collections.abc import Collection, Iterable, Mapping
from itertools import combinations
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from calib.errors import suggestion
from calib.study.document import Origin, Place
from calib.study.schema import Published, Study
from simulator.model import MAX_PAPERS
from simulator.summaries.catalog import DISTRIBUTIONS, LEVELS, SUMMARIES

_RANGES = {"share": (0, 1), "correlation": (-1, 1), "quantile": (0.5, math.inf), "count": (0, math.inf)}
_FEWEST_PAPERS = 2
# Pairs of summaries of which the first cannot exceed the second.
_ORDERED = (
    *((f"{network}.components", f"{network}.nodes") for network in ("citation", "coauthor")),
    ("citation.sc", "citation.sc2"),
    *((f"{name}.{low}", f"{name}.{high}") for name in DISTRIBUTIONS for low, high in combinations(LEVELS, 2)),
)
_NUMBER_CURE = "Write plain digits, with a point for decimals and no thousands separator."


def validated[Schema: BaseModel](schema: type[Schema], given: Any, origin: Origin) -> Schema:
    try:
        return schema.model_validate(given)
    except ValidationError as error:
        # A misspelt key also leaves the right one missing, and the misspelling is the fault to name.
        fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        raise origin.error(fault["loc"], _wording(schema, fault)) from None


def check_summaries(study: Study, origin: Origin) -> None:
    groups = {name.split(".")[0] for name in SUMMARIES}
    for index, name in enumerate(study.summaries.exclude):
        check_name(name, [*SUMMARIES, *sorted(groups)], "summary", ("summaries", "exclude", index), origin)
    for index, name in enumerate(study.summaries.add):
        if ":" not in name:
            cheap = [known for known, summary in SUMMARIES.items() if not summary.costly]
            check_name(name, cheap, "summary", ("summaries", "add", index), origin)
    for model, settings in study.models.items():
        _check_figures(settings.hand_tuned.figures, ("models", model, "hand_tuned", "figures"), origin)
    if study.data.published:
        _check_published(study.data.published, ("data", "published"), origin)


def check_name(name: str, valid: Collection[str], what: str, place: Place, origin: Origin) -> None:
    if name not in valid:
        raise origin.error(place, f"unknown {what} '{name}'. {suggestion(name, valid)}")


def check_keys(names: Iterable[str], valid: Collection[str], what: str, place: Place, origin: Origin) -> None:
    for name in names:
        check_name(name, valid, what, (*place, name), origin)


def _check_published(published: Published, place: Place, origin: Origin) -> None:
    _check_figures(published.figures, (*place, "figures"), origin)
    check_keys(published.distributions, DISTRIBUTIONS, "distribution", (*place, "distributions"), origin)
    papers = published.figures.get("citation.nodes", 0)
    if not _FEWEST_PAPERS <= papers <= MAX_PAPERS:
        problem = f"give citation.nodes, the number of papers, between {_FEWEST_PAPERS} and {MAX_PAPERS:,}."
        raise origin.error((*place, "figures", "citation.nodes"), problem)
    dated = sum(published.papers_per_year.values())
    if published.papers_per_year and dated != papers:
        problem = f"these add up to {dated:,} papers, but citation.nodes is {papers:,.0f}."
        raise origin.error((*place, "papers_per_year"), problem)
    for name in published.figures:
        if SUMMARIES[name].dated and not published.papers_per_year:
            raise origin.error((*place, "figures", name), "this summary needs papers_per_year too.")
        if SUMMARIES[name].group in published.distributions:
            raise origin.error((*place, "figures", name), "its distribution is given too. Keep one of the two.")


def _check_figures(figures: Mapping[str, float], place: Place, origin: Origin) -> None:
    check_keys(figures, SUMMARIES, "summary", place, origin)
    for name, value in figures.items():
        kind = SUMMARIES[name].kind
        low, high = _RANGES.get(kind, (-math.inf, math.inf))
        if not low <= value <= high:
            limits = f"between {low} and {high}" if high < math.inf else f"at least {low}"
            raise origin.error((*place, name), f"a {kind} must be {limits}, not {value:g}.")
        if kind == "count" and value != round(value):
            raise origin.error((*place, name), f"a count is a whole number, not {value:g}. {_NUMBER_CURE}")
    for lesser, greater in _ORDERED:
        if figures.get(lesser, -math.inf) > figures.get(greater, math.inf):
            raise origin.error((*place, lesser), f"this cannot exceed {greater}, which is {figures[greater]:g}.")


def _wording(schema: type[BaseModel], fault: Mapping[str, Any]) -> str:
    kind, given = fault["type"], fault["input"]
    if kind == "extra_forbidden" and given is None and str(fault["loc"][-1]).isdigit():
        return f"a comma cuts a number here. {_NUMBER_CURE}"
    if kind == "extra_forbidden":
        return f"unknown key. {suggestion(fault['loc'][-1], _keys_at(schema, fault['loc'][:-1]))}"
    if kind == "missing":
        return "this setting is needed."
    if kind == "literal_error":
        return f"unknown value '{given}'. {suggestion(given, fault['ctx']['expected'].split(chr(39))[1::2])}"
    if kind in ("model_type", "dict_type") and isinstance(given, list) and given and isinstance(given[0], str):
        return f"expected 'key: value' settings here, not a list. For a name alone, write '{given[0]}: {{}}'."
    if kind in ("model_type", "dict_type"):
        return "expected 'key: value' settings here. Check the indentation, and the space after each colon."
    if given is None:
        return f"the value is missing. If it is part of a number: {_NUMBER_CURE.lower()}"
    if kind.startswith(("float_", "int_", "finite_")):
        return f"{given!r} is not a {'whole' if kind.startswith('int_') else 'finite'} number. {_NUMBER_CURE}"
    return fault["msg"].removeprefix("Value error, ").replace("Input should", "this must") + "."


def _keys_at(annotation: Any, place: Place) -> list[str]:
    """The keys that the section at `place` allows."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        fields = annotation.model_fields
        return _keys_at(fields[str(place[0])].annotation, place[1:]) if place else list(fields)
    first, second = get_args(annotation)
    return _keys_at(first, place) if second is type(None) else _keys_at(second, place[1:])
