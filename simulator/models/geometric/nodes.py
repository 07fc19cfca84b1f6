"""Step 1: potential authors arrive at uniform angles.

A node that is no leader and lands in no zone can never publish. Where zones cover little of the circle, such
nodes are not drawn at all, which changes nothing in the distribution of the corpus.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Indices
from simulator.kernels.compiling import kernel, loop, step
from simulator.kernels.placement import Arcs, fold_into, merge, scatter, union
from simulator.kernels.zones import Points, Zones, half_widths
from simulator.model import MAX_PAPERS, LimitError, Values

_EPOCHS = 7


@dataclass(frozen=True)
class Shortcuts:
    """Choices that change how fast a run is, but not the distribution of its corpus.

    Nodes outside the zones are skipped if there are over `many_nodes`, and under `sparse_coverage` zones cover each.
    A run to so many papers first tries `first_steps`, or else as many as will nearly always do.
    """

    many_nodes: int = 100_000
    sparse_coverage: float = 0.6
    first_steps: int | None = None


class Arrivals(NamedTuple):
    """The nodes so far, and for each step from 0, its numbers of leaders and of cross-team papers."""

    nodes: Points
    leaders: Indices
    cross_teams: Indices

    @property
    def steps(self) -> int:
        return len(self.leaders) - 1


def no_arrivals(newcomers: int) -> Arrivals:
    nodes = Points(np.empty(0), np.empty(0, np.uint32), (newcomers - 1).bit_length())
    return Arrivals(nodes, np.zeros(1, np.uint32), np.zeros(1, np.uint32))


def extend(
    old: Arrivals,
    values: Values,
    zones: Zones,
    steps: int,
    most_nodes: int,
    random: np.random.Generator,
    shortcuts: Shortcuts,
) -> Arrivals:
    """Carry the arrivals on to the end of step `steps`, keeping those already drawn."""
    newcomers, shift, added = int(values["newcomers"]), old.nodes.shift, np.arange(old.steps + 1, steps + 1)

    def with_rounded(counts: Indices, rate: float) -> Indices:
        more = int(min(rate, MAX_PAPERS)) + (random.random(len(added)) < rate % 1)
        return np.append(counts, more.astype(np.uint32))

    new = Arrivals(
        old.nodes,
        with_rounded(old.leaders, values["leaders"]),
        with_rounded(old.cross_teams, values["cross_teams"]),
    )
    coverage = 2 * np.sum(new.leaders[1:] * half_widths(zones, np.arange(1, steps + 1), steps))
    if newcomers * len(added) > shortcuts.many_nodes and coverage < shortcuts.sparse_coverage:
        return new._replace(nodes=_only_near_zones(new, added, newcomers, zones, most_nodes, random))
    _check_count(len(old.nodes.angles) + newcomers * len(added), most_nodes)
    tickets = np.add.outer(added.astype(np.uint32) << shift, np.arange(newcomers, dtype=np.uint32))
    return new._replace(nodes=merge(old.nodes, scatter(tickets.ravel(), shift, random)))


@step
def is_leader(arrivals: Arrivals, ticket: int) -> bool:
    """A step's leaders are the first of its nodes to be taken."""
    shift = arrivals.nodes.shift
    return bool((ticket & ((1 << shift) - 1)) < arrivals.leaders[np.uintp(ticket >> shift)])


@kernel
def are_leaders(arrivals: Arrivals, nodes: Indices) -> NDArray[np.bool_]:
    found = np.empty(len(nodes), np.bool_)
    for index, node in enumerate(nodes):
        found[index] = is_leader(arrivals, arrivals.nodes.tickets[node])
    return found


def leaders_among(arrivals: Arrivals) -> Indices:
    """The leaders' positions among the nodes."""
    found = np.empty(arrivals.leaders.sum() + 1, np.uint32)
    _list_leaders(arrivals, found)
    return found[:-1]


@loop
def _list_leaders(arrivals: Arrivals, found: Indices) -> None:
    count = 0
    for node, ticket in enumerate(arrivals.nodes.tickets):
        found[np.uintp(count)] = node
        count += is_leader(arrivals, ticket)


def _only_near_zones(
    arrivals: Arrivals,
    added: NDArray[np.int64],
    newcomers: int,
    zones: Zones,
    most_nodes: int,
    random: np.random.Generator,
) -> Points:
    """Add the leaders of these steps, and then the others where a zone could cover them.

    Time is cut into epochs, each twice as long as the last. Within one, no zone is wider than at its start.
    """
    old, counts = arrivals.nodes, arrivals.leaders[added[0] :]
    _check_count(len(old.angles) + int(counts.sum()), most_nodes)
    nodes = merge(old, scatter(_leader_tickets(added, counts, old.shift), old.shift, random))
    leads = leaders_among(arrivals._replace(nodes=nodes))
    centres, opened = nodes.angles[leads], nodes.tickets[leads] >> old.shift
    edges = np.unique(np.maximum([0, *(added[-1] >> np.arange(_EPOCHS))], added[0] - 1)) + 1
    for first, end in zip(edges[:-1].tolist(), edges[1:].tolist(), strict=True):
        open_ = opened < end - 1
        arcs = union(centres[open_], half_widths(zones, opened[open_], np.maximum(opened[open_] + 1, first)))
        _check_count(len(nodes.angles) + arcs.lengths.sum() * newcomers * (end - first), most_nodes)
        nodes = merge(nodes, _others_within(arcs, arrivals, first, end, newcomers, random))
    return nodes


def _others_within(
    arcs: Arcs, arrivals: Arrivals, first: int, end: int, newcomers: int, random: np.random.Generator
) -> Points:
    """The nodes of steps `first` up to `end` that are no leaders and land on the arcs.

    One random byte a node keeps it with a chance just above the arcs' length; `fold_into` drops the excess.
    """
    shift, level = arrivals.nodes.shift, min(max(math.ceil(256 * arcs.lengths.sum()), 1), 256)
    slots = (end - first) << shift
    kept = random.bit_generator.random_raw(slots // 8 + 1).view(np.uint8)[:slots] < level
    kept.reshape(end - first, -1)[:, newcomers:] = False
    kept[_leader_tickets(np.arange(end - first), arrivals.leaders[first:end], shift)] = False
    tickets = np.flatnonzero(kept).astype(np.uint32) + np.uint32(first << shift)
    return fold_into(arcs, scatter(tickets, shift, random), level / 256)


def _leader_tickets(steps: NDArray[np.int64], counts: Indices, shift: int) -> Indices:
    before = np.cumsum(counts, dtype=np.int64) - counts
    return (np.repeat((steps << shift) - before, counts) + np.arange(int(counts.sum()))).astype(np.uint32)


def _check_count(nodes: float, most_nodes: int) -> None:
    if nodes > most_nodes:
        raise LimitError(f"the run needs more than {most_nodes:,} potential authors in or near zones")
