"""Finds the nodes of greatest worth to a lead author, exactly, without a scan of them all.

A walk outwards from the lead ends where not even the heaviest node of its kind could join the team.
"""

from typing import NamedTuple

import numpy as np

from simulator.corpus import Indices
from simulator.kernels.compiling import step
from simulator.kernels.zones import Angles, arc
from simulator.models.hypergraph.nodes import Nodes
from simulator.models.hypergraph.standing import Floats, Standing


class Shortlist(NamedTuple):
    """The best partners so far, as a heap with the least worth first. An empty place has a worth of 0."""

    nodes: Indices
    worths: Floats


@step
def find_partners(nodes: Nodes, standing: Standing, now: int, lead: int, cursors: Indices, best: Shortlist) -> int:
    """Fill the shortlist, and return the number of nodes examined.

    `cursors` has a place in each class, which only moves forward, so leads must come in order of angle.
    """
    best.worths[:] = 0
    examined = _offer_novices(nodes, now, lead, best)
    for kind in range(len(standing.heaviest)):
        first, end = np.int64(standing.starts[kind]), np.int64(standing.starts[kind + 1])
        cursor = np.int64(cursors[kind])
        while cursor < end and standing.nodes[np.uintp(cursor)] < lead:
            cursor += 1
        cursors[kind] = cursor
        examined += _offer_class(standing, kind, first, end, cursor - first, lead, nodes.angles[lead], best)
    return examined


@step
def _offer_novices(nodes: Nodes, now: int, lead: int, best: Shortlist) -> int:
    """All novices weigh 1, so the nearest fill the list: from its end, which leaves it a heap."""
    centre, left, right, empty, examined = nodes.angles[lead], lead, lead, len(best.nodes), 0
    while empty and examined < len(nodes.angles) - 1:
        node, distance, left, right = _step_outwards(nodes.angles, centre, left, right)
        novice = nodes.novice_from[np.uintp(node)] <= now
        best.nodes[np.uintp(empty - 1)], best.worths[np.uintp(empty - 1)] = node, 1 / distance if novice else 0.0
        empty -= novice
        examined += 1
    return examined


@step
def _offer_class(
    standing: Standing, kind: int, first: int, end: int, place: int, lead: int, centre: float, best: Shortlist
) -> int:
    """`place` is that of the first member of the class at or past the lead."""
    angles = standing.angles[first:end]
    left, right = place, place - 1
    for examined in range(len(angles)):
        member, distance, left, right = _step_outwards(angles, centre, left, right)
        if standing.heaviest[kind] <= best.worths[0] * distance:
            return examined + 1
        node, worth = standing.nodes[np.uintp(first + member)], standing.weights[np.uintp(first + member)] / distance
        if worth > best.worths[0] and node != lead:
            _replace_least(best, node, worth)
    return len(angles)


@step
def _step_outwards(angles: Angles, centre: float, left: int, right: int) -> tuple[int, float, int, int]:
    """Widen the run from `left` to `right`, round the circle, by the nearer of the two points beside it.

    Returns that point, its distance and the new ends.
    """
    before = left - 1 if left > 0 else len(angles) - 1
    after = right + 1 if right < len(angles) - 1 else 0
    behind, ahead = arc(centre, angles[np.uintp(before)]), arc(centre, angles[np.uintp(after)])
    go_left = behind < ahead
    return before if go_left else after, min(behind, ahead), before if go_left else left, right if go_left else after


@step
def _replace_least(best: Shortlist, node: int, worth: float) -> None:
    nodes, worths = best
    place, child = 0, 1
    while child < len(nodes):
        child += worths[np.uintp(min(child + 1, len(nodes) - 1))] < worths[np.uintp(child)]
        if worths[np.uintp(child)] >= worth:
            break
        nodes[np.uintp(place)], worths[np.uintp(place)] = nodes[np.uintp(child)], worths[np.uintp(child)]
        place, child = child, 2 * child + 1
    nodes[np.uintp(place)], worths[np.uintp(place)] = node, worth
