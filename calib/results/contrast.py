"""What differs between two fits of one model: `contrast.json`, and how it follows from the draws."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from calib.formatting import listed
from calib.results.difference import Difference, Interval
from calib.results.identification import RATES
from calib.results.schema import ERROR_SCALE, Fit, Saved, family_of
from calib.results.words.parameters import NORMALISERS, parameter_groups

# By family: counts for each step, and a chance that is stated for the last one. A step is no unit that corpora share.
_BY_THE_STEP = {"tarl": ("pace", "newcomers", "founders", "first_papers"), "hypergraph": ("rewiring",)}


class Side(Saved):
    """One of the two fits. `fit` is its folder as seen from the contrast's, and `history` its hidden earlier papers."""

    label: str
    fit: str
    papers: int
    history: int


class Contrasted(Difference):
    """B less A, beside each one's own interval. `identified` says whether the data tell it on both sides.

    The `prior` is A's.
    """

    a: Interval
    b: Interval
    identified: bool
    symbol: str = ""
    meaning: str = ""
    prior: str | None = None


class Contrast(Saved):
    """`contrast.json`. `left_out` has the reason for each quantity that is not contrasted."""

    study: str
    model: str
    a: Side
    b: Side
    parameters: Annotated[dict[str, Contrasted], Field(min_length=1)]
    left_out: dict[str, str] = {}
    warnings: list[str] = []


def side_of(label: str, path: str, fit: Fit) -> Side:
    job, learned = fit.run.job, fit.summary.parameters.get("history")
    history = learned.q50 if learned else job.fixed.get("history", 0)
    return Side(label=label, fit=path, papers=job.papers, history=round(history * job.papers))


def contrasted(a: Fit, b: Fit) -> tuple[dict[str, Contrasted], dict[str, str]]:
    """The quantities that mean the same in corpora of any size, and why each other one is left out."""
    rows, left_out = {}, {}
    for name in parameter_groups(a.summary) | parameter_groups(b.summary):
        if reason := _reason_to_leave_out(name, a, b):
            left_out[name] = reason
        elif difference := Difference.between(a.posterior[name], b.posterior[name]):
            first, second = a.summary.parameters[name], b.summary.parameters[name]
            rows[name] = Contrasted(
                **dict(difference),
                a=Interval.model_validate(first, from_attributes=True),
                b=Interval.model_validate(second, from_attributes=True),
                identified=first.identified and second.identified,
                symbol=first.symbol,
                meaning=first.meaning,
                prior=first.prior,
            )
    return rows, left_out


def unlike(a: Fit, b: Fit, names: list[str]) -> Iterator[str]:
    """Warnings of what, besides the data, could make these quantities differ."""
    first, second = a.run.job, b.run.job
    priors = [name for name in names if first.priors.get(name) != second.priors.get(name)]
    values = [fit.run.job.fixed | fit.summary.constants for fit in (a, b)]
    fixed = [name for name, value in values[0].items() if name != "history" and values[1].get(name, value) != value]
    summaries = a.summary.summaries.keys() ^ b.summary.summaries.keys()
    settings = {
        f"different priors for {listed(priors)}": priors,
        f"different fixed values of {listed(fixed)}": fixed,
        f"different summaries ({len(summaries)} are in only one)": summaries,
        "different versions of the model's code": first.model_version != second.model_version,
    }
    if found := [words for words, applies in settings.items() if applies]:
        yield f"The two fits have {listed(found)}, so a difference need not come from the data."


def _reason_to_leave_out(name: str, a: Fit, b: Fit) -> str | None:
    has_prior = name in a.run.job.priors or name in b.run.job.priors
    shared = a.posterior.keys() & b.posterior.keys()
    if name in (ERROR_SCALE, "history"):
        return "it describes the fit, not the field"
    if name in _BY_THE_STEP.get(family_of(a.summary.model), ()):
        return "it depends on the corpus's size"
    if name not in shared:
        return "only one fit learns it"
    if name in NORMALISERS and not has_prior:
        return "it is only a normaliser"
    if RATES.get(name) in shared and not has_prior:
        return "its rate stands for it"
    return None
