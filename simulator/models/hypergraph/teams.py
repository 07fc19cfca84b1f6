"""The papers of one step. They all see the same frozen weights, so none depends on another."""

import os
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from simulator.corpus import Indices, Lists
from simulator.kernels.compiling import loop, step
from simulator.kernels.draws import below, new_key, uniform
from simulator.kernels.instructions import prefetch
from simulator.kernels.lists import gather, row, sort_order
from simulator.models.hypergraph.nodes import Nodes, coauthor_of
from simulator.models.hypergraph.partners import Shortlist, find_partners
from simulator.models.hypergraph.standing import Floats, Standing, place_of, total_of

# Among more tickets than this, no two papers draw the same.
_MOST_TICKETS = 1e15


class Year(NamedTuple):
    """`rewiring` is the chance of a replacement for each author of a team."""

    now: int
    novices: int
    rewiring: float


def write_papers(
    nodes: Nodes,
    standing: Standing,
    year: Year,
    teams: Lists,
    work: int,
    random: np.random.Generator,
    *,
    batch: int = 8192,
) -> tuple[Indices, int]:
    """Fill in the teams, lead first. Returns those with authors, by the lead's angle, and the `work` left.

    They are unfinished if that is below 0. A thread takes a `batch` of papers at a time, whose leads are neighbours.
    """
    sizes = teams.lengths()
    signed = np.flatnonzero(sizes).astype(np.uint32)
    leads = np.empty_like(signed)
    total = year.novices + standing.weight_totals[-1:].sum()
    work = _draw_leads(nodes, standing, year, _tickets(total, len(signed), random), new_key(random), work, leads)
    if work < 0:
        return signed, work
    by_angle = sort_order(leads)
    order, leads, key = gather(signed, by_angle), gather(leads, by_angle), new_key(random)

    def work_on_batch(start: int) -> int:
        arc, worths, cursors = slice(start, start + batch), np.empty(sizes.max()), standing.starts.copy()
        return work - _gather_teams(nodes, standing, year, order[arc], leads[arc], cursors, worths, key, work, teams)

    starts = range(0, len(order), batch)
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        return order, work - sum((pool.map if len(starts) > 1 else map)(work_on_batch, starts))


def _tickets(total_weight: float, papers: int, random: np.random.Generator) -> np.ndarray:
    """The ticket that each paper draws.

    Each node holds a Poisson number of tickets, with its weight as the mean. That is the same as a Poisson number in
    all, each held by a node drawn in proportion to weight, so only the tickets drawn need a holder.
    """
    count = random.poisson(min(total_weight, _MOST_TICKETS))
    return random.integers(count, size=papers) if count else np.arange(papers)


@loop
def _draw_leads(
    nodes: Nodes, standing: Standing, year: Year, tickets: np.ndarray, key: int, work: int, leads: Indices
) -> int:
    of_veterans = total_of(standing.weight_totals)
    for paper, ticket in enumerate(tickets):
        target = uniform(key, ticket) * (of_veterans + year.novices)
        if target < of_veterans or not year.novices:
            leads[paper] = standing.nodes[place_of(standing.weight_totals, target)]
            continue
        # The ticket has a key of its own, so that it always leads to the same novice.
        ticket_key, tries = below(key, -1 - ticket, 1 << 53) << 10, 0
        while nodes.novice_from[np.uintp(below(ticket_key, tries, len(nodes.angles)))] > year.now:
            tries += 1
        leads[paper] = below(ticket_key, tries, len(nodes.angles))
        work -= 4 * tries
        if work < 0:
            break
    return work


@loop
def _gather_teams(
    nodes: Nodes,
    standing: Standing,
    year: Year,
    order: Indices,
    leads: Indices,
    cursors: Indices,
    worths: Floats,
    key: int,
    work: int,
    teams: Lists,
) -> int:
    for rank, paper in enumerate(order):
        soon = min(rank + 8, len(order) - 1)
        prefetch(nodes.angles, leads[soon] - 4)
        prefetch(nodes.angles, leads[soon] + 4)
        prefetch(nodes.novice_from, leads[soon])
        team = row(teams, paper)
        team[0] = leads[rank]
        if len(team) > 1:
            best = Shortlist(team[1:], worths[: len(team) - 1])
            work -= find_partners(nodes, standing, year.now, np.int64(team[0]), cursors, best)
            if uniform(key, 3 * paper) < year.rewiring * len(team):
                work -= _rewire(nodes, standing, team, uniform(key, 3 * paper + 1), uniform(key, 3 * paper + 2))
        if work < 0:
            break
    return work


@step
def _rewire(nodes: Nodes, standing: Standing, team: Indices, first_chance: float, second_chance: float) -> int:
    """Replace the partner of least worth by a coauthor of someone experienced. Returns the words examined."""
    total = total_of(standing.experience_totals)
    if total == 0:
        return 0
    reputed = np.int64(standing.nodes[place_of(standing.experience_totals, first_chance * total)])
    guest, examined = coauthor_of(nodes.known, reputed, second_chance)
    for member in team:
        if member == guest:
            return int(examined)
    team[1] = guest
    return int(examined)
