"""The veterans' experience and weights, which are frozen for a step."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Indices
from simulator.kernels.compiling import loop, step
from simulator.kernels.instructions import prefetch
from simulator.kernels.zones import Angles
from simulator.model import Values
from simulator.models.hypergraph.nodes import Nodes

Floats = NDArray[np.float64]


class Standing(NamedTuple):
    """The veterans by class, and within each by angle. A class holds the weights from one power of 2 to the next.

    Class `c` runs from `starts[c]` to `starts[c + 1]`, and its greatest weight is `heaviest[c]`. The totals are
    running sums, for drawing a veteran in proportion to weight or to experience.
    """

    starts: Indices
    heaviest: Floats
    nodes: Indices
    angles: Angles
    weights: Floats
    weight_totals: Floats
    experience_totals: Floats


def weight(experience: Floats, alpha: float, beta: float) -> Floats:
    return np.exp(np.log(experience + 1) * alpha * np.exp(-beta * experience))


def standing_of(nodes: Nodes, count: int, values: Values) -> Standing:
    """Of the first `count` veterans, which it sorts."""
    veterans, experience = nodes.veterans[:count], np.empty(count)
    veterans.sort()
    _experience(nodes.records, veterans, values["gamma"], experience)
    weights = weight(experience, values["alpha"], values["beta"])
    classes = (weights.view(np.int64) >> 52) - 1023  # the binary exponent; no weight is below 1
    ends = np.cumsum(np.bincount(classes))
    starts = np.append(0, ends).astype(np.uint32)
    found = Standing(starts, np.zeros(len(ends)), np.empty_like(veterans), *(np.empty(count) for _ in range(4)))
    _sort_into_classes(nodes.angles, veterans, experience, weights, classes, starts.copy(), found)
    return found


@step
def total_of(totals: Floats) -> float:
    return totals[len(totals) - 1] if len(totals) else 0.0


@step
def place_of(totals: Floats, target: float) -> int:
    """The first place whose running sum exceeds the target, or else the last."""
    first, size = 0, len(totals)
    while size > 1:
        half = size >> 1
        first += half * (totals[np.uintp(first + half - 1)] <= target)
        size -= half
    return first


@loop
def _experience(records: Indices, veterans: Indices, gamma: float, experience: Floats) -> None:
    for index, node in enumerate(veterans):
        prefetch(records, 2 * veterans[np.uintp(min(index + 32, len(veterans) - 1))])
        experience[index] = gamma * records[node, 0] + (1 - gamma) * records[node, 1]


@loop
def _sort_into_classes(
    angles: Angles,
    veterans: Indices,
    experience: Floats,
    weights: Floats,
    classes: NDArray[np.int64],
    cursors: Indices,
    found: Standing,
) -> None:
    for index, node in enumerate(veterans):
        prefetch(angles, veterans[np.uintp(min(index + 32, len(veterans) - 1))])
        kind = np.uintp(classes[index])
        place = cursors[kind]
        cursors[kind] += 1
        found.nodes[place], found.angles[place] = node, angles[node]
        found.weights[place], found.experience_totals[place] = weights[index], experience[index]
        found.heaviest[kind] = max(found.heaviest[kind], weights[index])
    weight_total = experience_total = 0.0
    for place in range(len(veterans)):
        weight_total = found.weight_totals[place] = weight_total + found.weights[place]
        experience_total = found.experience_totals[place] = experience_total + found.experience_totals[place]
