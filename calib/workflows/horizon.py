"""How far a prediction goes: the further papers, their years, and the larger corpus that holds them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from calib.errors import InputError
from simulator.model import MAX_PAPERS, Model, Schedule, Size, Values

# The years that set the pace of those to come, and the naive forecast's trend.
RECENT_YEARS = 5
_MOST_YEARS = 100_000


@dataclass(frozen=True)
class Horizon:
    """The further `papers`, and if the corpus is dated, those of each of the further `years` that has any."""

    papers: int = 0
    years: Mapping[int, int] = field(default_factory=dict)


def horizon_of(size: Size, years: int | None, papers: int | None) -> Horizon:
    """So many further years or papers, at the mean pace of the last five years.

    >>> horizon_of(Size(30, years=((2000, 10), (2001, 20))), None, 40).years
    {2002: 15, 2003: 15, 2004: 10}
    """
    today = size.papers or 0
    if years is not None and papers is not None:
        raise InputError("Give --years or --papers, not both.")
    if years is not None and not 1 <= years <= _MOST_YEARS:
        raise InputError(f"--years must be between 1 and {_MOST_YEARS:,}, not {years}.")
    if years and not size.years:
        raise InputError("--years: this fit's papers have no years. Give --papers, the number of further papers.")
    if papers is not None and papers < 1:
        raise InputError(f"--papers is the number of further papers, and must be 1 or more, not {papers}.")
    further = papers or (max(round(years * _pace(size)), 1) if years else 0)
    if today + further > MAX_PAPERS:
        raise InputError(
            f"{today:,} papers and {further:,} more pass the limit of {MAX_PAPERS:,}. Look less far ahead."
        )
    if not further or not size.years:
        return Horizon(further)
    pace = further / years if years else _pace(size)
    span = years or math.ceil(further / pace)
    if span > _MOST_YEARS:
        raise InputError(f"--papers: at this corpus's pace, these would take over {_MOST_YEARS:,} years. Give fewer.")
    counts = np.diff(np.minimum(np.rint(pace * np.arange(span + 1)), further)).astype(int).tolist()
    return Horizon(further, {year: count for year, count in enumerate(counts, size.years[-1][0] + 1) if count})


def extended(size: Size, horizon: Horizon) -> Size:
    """Today's size, followed by the horizon."""
    return replace(
        size,
        papers=(size.papers or 0) + horizon.papers,
        years=(*size.years, *horizon.years.items()),
        schedule=size.schedule and _extended_schedule(size.schedule, horizon.years),
    )


def carried_over(model: Model, values: Values, size: Size, larger: Size) -> dict[str, float]:
    """Every parameter's value for the `larger` corpus, so that its first papers grow as those of `size` do."""
    carried = model.complete(values)
    if "history" in carried and size.papers and larger.papers:
        carried["history"] *= size.papers / larger.papers
    if size.schedule and larger.schedule:
        for name in model.at_last_step:
            carried[name] *= len(larger.schedule.years) / len(size.schedule.years)
    return carried


def _pace(size: Size) -> float:
    first, last = size.years[0][0], size.years[-1][0]
    return sum(count for year, count in size.years if year > last - RECENT_YEARS) / min(RECENT_YEARS, last - first + 1)


def _extended_schedule(schedule: Schedule, years: Mapping[int, int]) -> Schedule:
    """Each further year has the team sizes, and the first-time authors for each paper, of the last five."""
    recent = schedule.years > schedule.years[-1] - RECENT_YEARS
    teams = schedule.team_sizes[np.repeat(recent, schedule.papers)]
    papers = np.array(list(years.values()), np.int64)
    return replace(
        schedule,
        years=np.append(schedule.years, list(years)),
        papers=np.append(schedule.papers, papers),
        entrants=np.append(schedule.entrants, np.rint(papers * schedule.entrants[recent].sum() / len(teams))),
        team_sizes=np.append(schedule.team_sizes, np.random.default_rng(0).choice(teams, papers.sum())),
    )
