"""Puts the mechanisms' papers among those of steps 2 and 3, and settles everyone who writes."""

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Lists, starts_of
from simulator.model import MAX_PAPERS, LimitError, Values
from simulator.models.geometric.mechanisms.careers import with_successors
from simulator.models.geometric.mechanisms.outsiders import with_newcomers
from simulator.models.geometric.mechanisms.repeat_teams import too_early, with_repeats
from simulator.models.geometric.mechanisms.trends import increases
from simulator.models.laws import law
from simulator.models.limits import Limits

Origins = NDArray[np.int8]
CIRCLE, OUTSIDERS, REPEAT = range(3)


def draw_origins(values: Values, papers: int, random: np.random.Generator) -> Origins:
    """Where each paper's team comes from. The first is from the circle, so that a repeat has something to repeat."""
    origins = np.zeros(papers, np.int8)
    if _share_on_circle(values) < 1:
        levels = random.random(papers - 1)
        origins[1:] = np.digitize(levels, [_share_on_circle(values), 1 - values["repeat_teams"]])
    return origins


def origins_around(values: Values, on_circle: int, random: np.random.Generator) -> Origins:
    """As `draw_origins`, up to the last of so many papers from the circle."""
    if not on_circle:
        return np.zeros(0, np.int8)
    share = _share_on_circle(values)
    places = np.append(0, np.cumsum(random.geometric(max(share, 1e-9), on_circle - 1)))
    if places[-1] >= MAX_PAPERS:
        raise LimitError(f"these steps give more than {MAX_PAPERS:,} papers")
    repeats = random.random(places[-1] + 1) * (1 - share) < values["repeat_teams"]
    origins = np.where(repeats, REPEAT, OUTSIDERS).astype(np.int8)
    origins[places] = CIRCLE
    return origins


def all_teams(
    on_circle: Lists,
    authors: int,
    origins: Origins,
    dates: NDArray[np.float64],
    values: Values,
    limits: Limits,
    random: np.random.Generator,
) -> tuple[Lists, int]:
    """Every paper's authors, and how many authors there are."""
    teams, added = on_circle, np.flatnonzero(origins)
    places = increases(values["team_growth"], values, "team", dates, limits.authorships, random)
    if len(added) or places.any():
        places[added] += np.searchsorted(law(values, "team").cumulative, random.random(len(added)), side="right")
        if len(on_circle.items) + places.sum() > limits.authorships:
            raise LimitError("the teams are too large")
        teams = Lists(on_circle.starts[starts_of(origins == CIRCLE)], on_circle.items)
        repeats = (origins == REPEAT) & ~too_early(values, dates, random)
        teams, authors = with_newcomers(teams, authors, places * ~repeats)
        teams, authors = with_repeats(teams, authors, places * repeats, values, random)
    return with_successors(teams, authors, dates, values, random)


def _share_on_circle(values: Values) -> float:
    return (1 - values["repeat_teams"]) * (1 - values["outsiders"])
