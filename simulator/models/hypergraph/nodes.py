"""The nodes on the circle, and what they have published."""

from typing import NamedTuple

import numpy as np

from simulator.corpus import Indices, Lists
from simulator.kernels.coauthors import CoauthorSets, meet, no_coauthors
from simulator.kernels.compiling import loop, step
from simulator.kernels.growing_lists import SIZE, START
from simulator.kernels.instructions import count_bits, lowest_bit, prefetch
from simulator.kernels.lists import row
from simulator.kernels.placement import scatter
from simulator.kernels.zones import Angles
from simulator.model import Schedule

PUBLISHED = (1 << 32) - 1


class Nodes(NamedTuple):
    """Every node of the run, in order of angle, which is in turns.

    A node is a novice from step `novice_from` until its first paper, which sets that to `PUBLISHED` and lists it
    among the `veterans`. `records` has each node's papers and distinct coauthors.
    """

    angles: Angles
    novice_from: Indices
    records: Indices
    veterans: Indices
    known: CoauthorSets


def place_nodes(schedule: Schedule, arrivals: Indices, words: int, random: np.random.Generator) -> Nodes:
    """The earlier authors, who are the first veterans, and so many `arrivals` for each step."""
    counts = np.append(len(schedule.past_papers), arrivals)
    angles, novice_from, _ = scatter(np.repeat(np.arange(len(counts), dtype=np.uint32), counts), 0, random)
    records, veterans = np.zeros((len(angles), 2), np.uint32), np.empty(len(angles) + 1, np.uint32)
    if counts[0]:
        earlier = veterans[: counts[0]] = random.permutation(np.flatnonzero(novice_from == 0))
        records[earlier] = np.column_stack([schedule.past_papers, schedule.past_coauthors])
        novice_from[earlier] = PUBLISHED
    return Nodes(angles, novice_from, records, veterans, no_coauthors(len(angles), words))


@loop
def record(
    nodes: Nodes, veterans: int, teams: Lists, order: Indices, gains: Indices, words: int, work: int
) -> tuple[int, int, int]:
    """Count the papers that `order` names. Returns the number of veterans, and the `words` and `work` left.

    It stops as soon as either would fall below 0.
    """
    for rank, paper in enumerate(order):
        _prefetch_team(nodes, row(teams, order[min(rank + 4, len(order) - 1)]))
        team = row(teams, paper)
        if len(team) ** 2 > words and len(team) * _blocks_of(team, nodes.known) > words:
            return veterans, -1, work
        words -= meet(nodes.known, team, gains)
        for index, author in enumerate(team):
            nodes.veterans[np.uintp(veterans)] = author
            veterans += nodes.novice_from[author] != PUBLISHED
            nodes.novice_from[author] = PUBLISHED
            nodes.records[author, 0] += 1
            nodes.records[author, 1] += gains[index]
            work -= nodes.known.away.places[author, SIZE] >> 1
        if work < 0:
            break
    return veterans, words, work


@step
def coauthor_of(known: CoauthorSets, node: int, chance: float) -> tuple[int, int]:
    """A uniform one of the node's coauthors on record, or itself if there is none. Also the words examined."""
    start, size = np.int64(known.away.places[node, START]), np.int64(known.away.places[node, SIZE])
    away, home = known.away.pool[start : start + size], known.home[node] & ~(1 << (node & 63))
    total = count_bits(home)
    for entry in range(1, size, 2):
        total += count_bits(away[entry])
    if not total:
        return node, 0
    rank, block, word, entry = int(chance * total), node >> 6, home, 0
    while rank >= count_bits(word):
        rank, block, word, entry = rank - count_bits(word), away[entry], away[entry + 1], entry + 2
    for _ in range(rank):
        word &= word - 1
    return block << 6 | lowest_bit(word), int(size)


@step
def _prefetch_team(nodes: Nodes, team: Indices) -> None:
    for author in team:
        prefetch(nodes.known.home, author)
        prefetch(nodes.known.away.places, 3 * author)
        prefetch(nodes.records, 2 * author)
        prefetch(nodes.novice_from, author)


@step
def _blocks_of(team: Indices, known: CoauthorSets) -> int:
    """How many blocks the team is in. A paper adds fewer words than that for each of its authors."""
    count = 0
    for author in team:
        count += known.team[author >> 6] == 0
        known.team[author >> 6] = 1
    for author in team:
        known.team[author >> 6] = 0
    return count
