"""Puts the team papers in order of time, with the cross-team papers between them."""

from typing import NamedTuple

import numpy as np

from simulator.corpus import Indices, Lists
from simulator.kernels.compiling import loop
from simulator.kernels.lists import gather, sort_order, take
from simulator.models.geometric.nodes import Arrivals


class Timeline(NamedTuple):
    """The papers in the order written. Cross-team papers have no authors yet."""

    steps: Indices
    teams: Lists


def timeline_of(arrivals: Arrivals, teams: Lists, limit: int) -> Timeline:
    """The first `limit` papers, or as many as there are."""
    tickets = gather(arrivals.nodes.tickets, gather(teams.items, teams.starts[:-1]))
    order = sort_order(tickets)[:limit]
    ordered, written = take(teams, order), gather(tickets, order) >> arrivals.nodes.shift
    limit = min(limit, len(order) + int(arrivals.cross_teams.sum()))
    timeline = Timeline(np.empty(limit, np.uint32), Lists(np.zeros(limit + 1, np.uint32), ordered.items))
    count = _interleave(written, ordered.starts, arrivals.cross_teams, timeline)
    starts = timeline.teams.starts[: count + 1]
    return Timeline(timeline.steps[:count], Lists(starts, ordered.items[: starts[-1]]))


@loop
def _interleave(written: Indices, starts: Indices, cross_teams: Indices, timeline: Timeline) -> int:
    count, taken, anyone_has_coauthor = 0, 0, False
    for now in range(1, len(cross_teams)):
        while taken < len(written) and written[taken] == now and count < len(timeline.steps):
            anyone_has_coauthor |= starts[taken + 1] - starts[taken] > 1
            timeline.steps[count], timeline.teams.starts[count + 1] = now, starts[taken + 1]
            count += 1
            taken += 1
        if anyone_has_coauthor:
            for _ in range(min(cross_teams[now], len(timeline.steps) - count)):
                timeline.steps[count], timeline.teams.starts[count + 1] = now, starts[taken]
                count += 1
    return count
