"""Step 4: a paper cites those whose zones cover it, then earlier papers at random."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Indices, Lists
from simulator.kernels.compiling import loop
from simulator.kernels.draws import Stream, new_stream, next_uniform
from simulator.kernels.lists import gather
from simulator.kernels.zones import Points, Zones, covered, zones
from simulator.model import Values
from simulator.models.geometric.further_references import Papers, Pulls, ZoneCitations, with_further_references
from simulator.models.geometric.mechanisms.aging import freshness
from simulator.models.geometric.mechanisms.fitness import log_fitness
from simulator.models.geometric.mechanisms.strays import without_strays
from simulator.models.geometric.mechanisms.trends import increases
from simulator.models.limits import Limits, with_room


class _Rules(NamedTuple):
    of_leaders: Zones
    of_others: Zones
    pulls: Pulls
    stream: Stream


def cite(
    papers: Papers,
    last_step: int,
    values: Values,
    limits: Limits,
    random: np.random.Generator,
    extra: np.random.Generator,
) -> Lists:
    """Every paper's references. The mechanisms draw from `extra`."""
    count, numbers = len(papers.steps), papers.by_angle.tickets
    points = Points(papers.by_angle.angles, gather(papers.steps, numbers), 0)
    pulls = Pulls(log_fitness(values, count, extra), freshness(values, papers.dates))
    of_leaders = zones(values["alpha_2"], values["beta_2"], last_step)
    of_others = zones(values["alpha_3"], values["beta_3"], last_step)
    rules = _Rules(of_leaders, of_others, pulls, new_stream(extra))

    def attempt(room: int) -> ZoneCitations | None:
        found = ZoneCitations(np.empty((room, 2), np.uint32), np.zeros(count, np.uint32))
        rules.stream.used[0] = 0
        total = _cover(points, numbers, papers.by_leader, rules, limits.work, np.empty(count, np.uint32), found)
        return None if total < 0 else found._replace(links=found.links[:total])

    excess = "the papers' zones give too many citations. Lower alpha_2 and alpha_3"
    by_zones = with_room(attempt, 4 * count + 1000, limits.citations, excess)
    more = increases(values["reference_growth"], values, "refs", papers.dates, limits.citations, extra)
    references = with_further_references(papers, by_zones, more, pulls, values, limits, random)
    return without_strays(references, values, extra)


@loop
def _cover(
    points: Points,
    numbers: Indices,
    by_leader: NDArray[np.bool_],
    rules: _Rules,
    work: int,
    found: Indices,
    citations: ZoneCitations,
) -> int:
    """List the citations that zones give, and return their number, or -1 past a limit."""
    (links, made), (fitness, fresh), total = citations, rules.pulls, 0
    widens, ages = len(fitness) and fitness[0] != 0, len(fresh) and fresh[-1] > fresh[0]
    for place, cited in enumerate(numbers):
        zone = rules.of_leaders if by_leader[cited] else rules.of_others
        scale = zone.scale * math.exp(fitness[cited]) if widens else zone.scale
        count, examined = covered(points, place, Zones(scale, zone.beta, zone.decay), found)
        work -= examined
        if work < 0 or total + count > len(links):
            return -1
        for index in range(count):
            citing = numbers[found[index]]
            if ages and next_uniform(rules.stream) >= math.exp(fresh[cited] - fresh[citing]):
                continue
            links[total, 0], links[total, 1] = citing, cited
            made[citing] += 1
            total += 1
    return total
