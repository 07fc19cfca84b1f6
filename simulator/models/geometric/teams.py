"""Step 2: a newcomer in a leader's zone writes with that leader and the nearest members of the team.

Teams do not depend on each other, so each is worked through whole, in order of angle rather than of time.
"""

from typing import NamedTuple

import numpy as np

from simulator.corpus import Indices, Lists
from simulator.kernels.compiling import loop, step
from simulator.kernels.draws import uniform
from simulator.kernels.zones import Points, Zones, arc, covered
from simulator.model import LimitError
from simulator.models.geometric.nodes import Arrivals, is_leader, leaders_among
from simulator.models.laws import Law, draw, mean_of
from simulator.models.limits import Limits, with_room

# In a team this small, a paper often takes everyone, and it pays to try that before measuring distances.
_SMALL_TEAM = 24


class TeamRules(NamedTuple):
    """What decides a team paper. Draws are addressed by the tickets of the newcomer and the leader."""

    zones: Zones
    p: float
    sizes: Law
    write_key: int
    size_key: int


def team_papers(arrivals: Arrivals, rules: TeamRules, limits: Limits, expected: int) -> Lists:
    """Every team paper, as positions among the nodes, first author first. The papers are in no order."""
    members, writers = np.empty((2, len(arrivals.nodes.angles)), np.uint32)
    leaders = leaders_among(arrivals)

    def attempt(room: int) -> Lists | None:
        papers = Lists(np.empty(room, np.uint32), np.empty(room, np.uint32))
        count, work = _write_papers(arrivals, leaders, rules, limits.work, members, writers, papers)
        if work < 0:
            raise LimitError("the leaders' teams are too large to search. Lower alpha_1")
        return None if count < 0 else Lists(papers.starts[: count + 1], papers.items[: papers.starts[count]])

    guess = int(1.3 * expected * mean_of(rules.sizes)) + 1000
    excess = f"the team papers have more than {limits.authorships:,} authorships. Lower alpha_1 or the team sizes"
    return with_room(attempt, guess, limits.authorships, excess)


@loop
def _write_papers(
    arrivals: Arrivals, leaders: Indices, rules: TeamRules, work: int, found: Indices, writers: Indices, papers: Lists
) -> tuple[int, int]:
    """Returns the number of papers, or -1 if they do not fit, and the work left."""
    nodes, count, used = arrivals.nodes, 0, 0
    papers.starts[0] = 0
    for leader in leaders:
        joined, examined = covered(nodes, np.int64(leader), rules.zones, found)
        members, work = found[:joined], work - examined
        for place in writers[: _choose_writers(arrivals, members, leader, rules, writers)]:
            size = draw(rules.sizes, uniform(rules.size_key, _meeting(nodes, members[place], leader)))
            if work < 0 or used + size + _SMALL_TEAM + 2 > len(papers.items):
                return -1, work
            papers.items[used], papers.items[used + 1] = members[place], leader
            used += min(size, 2)
            used, examined = _add_nearest(nodes, members, np.int64(place), papers.items, used, used + size - 2)
            work -= examined
            count += 1
            papers.starts[count] = used
        if work < 0:
            break
    return count, work


@step
def _meeting(nodes: Points, member: int, leader: int) -> int:
    return int(np.int64(nodes.tickets[member]) << 31 | np.int64(nodes.tickets[leader]))


@step
def _choose_writers(arrivals: Arrivals, members: Indices, leader: int, rules: TeamRules, writers: Indices) -> int:
    """List the places among `members` of those who write on joining: leaders always, the others by chance."""
    count = 0
    for place, member in enumerate(members):
        lucky = uniform(rules.write_key, _meeting(arrivals.nodes, member, leader)) < rules.p
        writers[np.uintp(count)] = place
        count += lucky | is_leader(arrivals, arrivals.nodes.tickets[member])
    return count


@step
def _add_nearest(
    nodes: Points, members: Indices, place: int, authors: Indices, used: int, wanted: int
) -> tuple[int, int]:
    """Add the members nearest to `members[place]` who joined before it, until `used` reaches `wanted`.

    Running out of them is the paper's cap on the team size. Returns `used` and the number examined.
    """
    count, writer = len(members), members[place]
    centre, ticket = nodes.angles[writer], nodes.tickets[writer]
    if count <= _SMALL_TEAM:
        end = used
        for member in members:
            authors[np.uintp(end)] = member
            end += nodes.tickets[member] < ticket
        if end <= wanted:
            return end, count
    left = right = place
    examined = 1
    while used < wanted and examined < count:
        next_left = left - 1 if left > 0 else count - 1
        next_right = right + 1 if right < count - 1 else 0
        behind, ahead = members[np.uintp(next_left)], members[np.uintp(next_right)]
        go_left = arc(centre, nodes.angles[behind]) < arc(centre, nodes.angles[ahead])
        left = next_left if go_left else left
        right = right if go_left else next_right
        member = behind if go_left else ahead
        authors[np.uintp(used)] = member
        used += nodes.tickets[member] < ticket
        examined += 1
    return used, examined
