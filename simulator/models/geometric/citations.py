"""Step 4: a paper cites those whose zones cover it, then earlier papers at random."""

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Indices, Lists, starts_of
from simulator.kernels.compiling import loop
from simulator.kernels.draws import below, new_key, uniform
from simulator.kernels.lists import gather, sort_order
from simulator.kernels.zones import Points, Zones, covered, zones
from simulator.model import LimitError, Values
from simulator.models.geometric.nodes import Arrivals, is_leader
from simulator.models.laws import Law, draw, law
from simulator.models.limits import Limits, with_room


def cite(
    arrivals: Arrivals,
    first_authors: Indices,
    steps: Indices,
    values: Values,
    limits: Limits,
    random: np.random.Generator,
) -> Lists:
    """The references of papers written at `steps`, whose first authors are at these places among the nodes."""
    count = len(steps)
    by_angle = sort_order(first_authors)
    owners = gather(first_authors, by_angle)
    papers = Points(gather(arrivals.nodes.angles, owners), gather(steps, by_angle), 0)
    of_leaders = zones(values["alpha_2"], values["beta_2"], arrivals.steps)
    of_others = zones(values["alpha_3"], values["beta_3"], arrivals.steps)

    def attempt(room: int) -> tuple[NDArray[np.uint32], Indices] | None:
        links, made, found = np.empty((room, 2), np.uint32), np.zeros(count, np.uint32), np.empty(count, np.uint32)
        total = _cover(arrivals, papers, owners, by_angle, of_leaders, of_others, limits.work, found, links, made)
        return None if total < 0 else (links[:total], made)

    excess = "the papers' zones give too many citations. Lower alpha_2 and alpha_3"
    links, made = with_room(attempt, 4 * count + 1000, limits.citations, excess)
    lengths = np.empty(count, np.uint32)
    _make_up(steps, made, law(values, "refs"), new_key(random), lengths)
    if lengths.sum() > limits.citations:
        raise LimitError(f"there are more than {limits.citations:,} citations. Lower refs_a")
    references = Lists(starts_of(lengths), np.empty(lengths.sum(), np.uint32))
    _fill(steps, links, made, new_key(random), np.zeros(count, np.uint32), references)
    return references


@loop
def _cover(
    arrivals: Arrivals,
    papers: Points,
    owners: Indices,
    numbers: Indices,
    of_leaders: Zones,
    of_others: Zones,
    work: int,
    found: Indices,
    links: NDArray[np.uint32],
    made: Indices,
) -> int:
    """List the (citing, cited) pairs that zones give and count each paper's. Returns -1 past a limit."""
    total = 0
    for cited in range(len(owners)):
        zone = of_leaders if is_leader(arrivals, arrivals.nodes.tickets[owners[cited]]) else of_others
        count, examined = covered(papers, cited, zone, found)
        work -= examined
        if work < 0 or total + count > len(links):
            return -1
        for index in range(count):
            citing = numbers[found[index]]
            links[total, 0], links[total, 1] = citing, numbers[cited]
            made[citing] += 1
            total += 1
    return total


@loop
def _make_up(steps: Indices, made: Indices, counts: Law, key: int, lengths: Indices) -> None:
    """Settle how many references each paper has. Zone citations are never cut back."""
    earlier = 0
    for paper in range(len(steps)):
        earlier = paper if steps[paper] > steps[earlier] else earlier
        lengths[paper] = max(np.int64(made[paper]), min(draw(counts, uniform(key, paper)), earlier))


@loop
def _fill(
    steps: Indices, links: NDArray[np.uint32], made: Indices, key: int, cited_by: Indices, references: Lists
) -> None:
    """Put the zone citations in place, then make up each paper's number with distinct earlier papers."""
    made[:] = 0
    for index in range(len(links)):
        citing = links[index, 0]
        references.items[references.starts[citing] + made[citing]] = links[index, 1]
        made[citing] += 1
    earlier = draws = 0
    for paper in range(len(steps)):
        earlier = paper if steps[paper] > steps[earlier] else earlier
        used = np.int64(references.starts[paper]) + made[paper]
        for index in range(references.starts[paper], used):
            cited_by[references.items[index]] = paper
        while used < references.starts[paper + 1]:
            cited = references.items[np.uintp(used)] = np.uintp(below(key, draws, earlier))
            used += cited_by[cited] != paper
            cited_by[cited] = paper
            draws += 1
