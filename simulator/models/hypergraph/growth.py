"""Runs the hypergraph model through the years of a schedule."""

import numpy as np

from simulator.corpus import Corpus, Indices, Lists, starts_of
from simulator.kernels.draws import new_key
from simulator.kernels.numbering import number_authors
from simulator.model import LimitError, Schedule, Size, Values
from simulator.models.hypergraph.invented import invented_schedule
from simulator.models.hypergraph.nodes import place_nodes, record
from simulator.models.hypergraph.standing import standing_of
from simulator.models.hypergraph.teams import Year, write_papers
from simulator.models.limits import Limits, limits_for, with_room

# What a step costs before any paper is written, in nodes examined: in itself, and for each veteran.
_STEP_WORK, _VETERAN_WORK = 10_000, 2


def grow(values: Values, size: Size, random: np.random.Generator) -> Corpus:
    schedule = size.schedule or invented_schedule(size, random)
    authorships = int(schedule.team_sizes.sum())
    # The team sizes are given, so large ones are no fault of the parameters.
    squares = np.square(schedule.team_sizes, dtype=float).sum()
    limits = limits_for(max(len(schedule.team_sizes), authorships // 4, int(squares) // 1000))
    if authorships > limits.authorships:
        raise LimitError("there are too many authors")
    arrivals, seed = _arrivals(schedule, values["pool"], limits), new_key(random)

    def attempt(words: int) -> Lists | None:
        return _run(values, schedule, arrivals, words, limits.work, np.random.default_rng(seed))

    teams = with_room(attempt, 8 * authorships + 1000, limits.pairs, "there are too many coauthor links")
    authors, places = number_authors(teams, len(schedule.past_papers) + int(arrivals.sum()))
    references = Lists(np.zeros_like(authors.starts), np.empty(0, np.uint32))
    return Corpus(authors, references, len(places), np.repeat(schedule.years.astype(np.int32), schedule.papers))


def _arrivals(schedule: Schedule, pool: float, limits: Limits) -> Indices:
    """The nodes that each step adds."""
    arrivals, most = np.rint(pool * schedule.entrants), limits.nodes // 2
    present = len(schedule.past_papers) + np.cumsum(arrivals)
    if present[-1] > most:
        raise LimitError(f"the run needs more than {most:,} potential authors")
    if (schedule.team_sizes > np.repeat(present, schedule.papers)).any():
        raise LimitError("a team is larger than the number of potential authors")
    return arrivals.astype(np.uint32)


def _run(
    values: Values, schedule: Schedule, arrivals: Indices, words: int, work: int, random: np.random.Generator
) -> Lists | None:
    """The teams, as nodes. None if so many `words` cannot hold who has written with whom."""
    nodes, veterans = place_nodes(schedule, arrivals, words, random), len(schedule.past_papers)
    teams = Lists(starts_of(schedule.team_sizes), np.empty(schedule.team_sizes.sum(), np.uint32))
    gains, firsts, present = np.empty(schedule.team_sizes.max(), np.uint32), starts_of(schedule.papers), veterans
    for now, arriving in enumerate(arrivals.tolist(), 1):
        present += arriving
        year = Year(now, present - veterans, values["rewiring"] * now / len(arrivals))
        papers = Lists(teams.starts[firsts[now - 1] : firsts[now] + 1], teams.items)
        work -= _STEP_WORK + _VETERAN_WORK * veterans
        order, work = write_papers(nodes, standing_of(nodes, veterans, values), year, papers, work, random)
        if work >= 0 and now < len(arrivals):
            veterans, words, work = record(nodes, veterans, papers, order, gains, words, work)
        if work < 0:
            raise LimitError("the search for partners takes too long")
        if words < 0:
            return None
    return teams
