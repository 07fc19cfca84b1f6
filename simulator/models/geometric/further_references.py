"""The end of step 4: a paper whose zones give it too few references makes up the number with earlier papers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Indices, Lists, starts_of
from simulator.kernels.compiling import loop, step
from simulator.kernels.draws import Stream, new_key, new_stream, next_below, next_by_weight, next_uniform, uniform
from simulator.kernels.zones import Points
from simulator.model import LimitError, Values
from simulator.models.geometric.mechanisms.copying import copied_reference
from simulator.models.geometric.mechanisms.self_citation import Oeuvres, no_oeuvres, own_reference, publish
from simulator.models.geometric.mechanisms.topics import Topics, shelve, topical_reference, topics_of
from simulator.models.laws import Law, draw, law
from simulator.models.limits import Limits

# After so many draws in a row of papers that are already cited, a draw is uniform, which bounds the time.
PATIENCE = 8


class Papers(NamedTuple):
    """All but `by_angle`, whose tickets are the papers' numbers, are in the order written."""

    teams: Lists
    authors: int
    steps: Indices
    dates: NDArray[np.float64]
    by_leader: NDArray[np.bool_]
    by_angle: Points


class ZoneCitations(NamedTuple):
    """(citing, cited) pairs, and how many of them each paper makes."""

    links: NDArray[np.uint32]
    made: Indices


class Pulls(NamedTuple):
    """The logs of two factors on each paper's chance of being cited."""

    fitness: NDArray[np.float64]
    freshness: NDArray[np.float64]


class _Sources(NamedTuple):
    """`log_totals` adds up the pulls in the order written, and is empty if they are all equal."""

    self_citation: float
    copying: float
    topical: float
    oeuvres: Oeuvres
    topics: Topics
    log_totals: NDArray[np.float64]
    stream: Stream


def with_further_references(
    papers: Papers,
    by_zones: ZoneCitations,
    more: NDArray[np.int64],
    pulls: Pulls,
    values: Values,
    limits: Limits,
    random: np.random.Generator,
) -> Lists:
    """Each paper wants a draw from the reference law, and so many `more`."""
    steps = papers.steps
    lengths = np.empty(len(steps), np.uint32)
    _make_up(steps, by_zones.made, law(values, "refs"), more, new_key(random), lengths)
    if lengths.sum() > limits.citations:
        raise LimitError(f"there are more than {limits.citations:,} citations. Lower refs_a")
    references = Lists(starts_of(lengths), np.empty(lengths.sum(), np.uint32))
    log_pulls = pulls.fitness + pulls.freshness
    sources = _Sources(
        self_citation=float(values["self_citation"]),
        copying=float(values["copying"]),
        topical=float(values["topics"]),
        oeuvres=no_oeuvres(papers.teams, papers.authors, values),
        topics=topics_of(papers.by_angle, log_pulls, values),
        log_totals=np.logaddexp.accumulate(log_pulls) if values["aging"] or values["fitness"] else np.empty(0),
        stream=new_stream(random),
    )
    _fill(steps, by_zones, sources, np.zeros(len(steps), np.uint32), references)
    return references


@loop
def _make_up(steps: Indices, made: Indices, counts: Law, more: NDArray[np.int64], key: int, lengths: Indices) -> None:
    """Settle how many references each paper has. Zone citations are never cut back."""
    earlier = 0
    for paper in range(len(steps)):
        earlier = paper if steps[paper] > steps[earlier] else earlier
        lengths[paper] = max(np.int64(made[paper]), min(draw(counts, uniform(key, paper)) + more[paper], earlier))


@loop
def _fill(steps: Indices, by_zones: ZoneCitations, sources: _Sources, cited_by: Indices, references: Lists) -> None:
    """Put the zone citations in place, then make up each paper's number with distinct papers of earlier steps."""
    links, made = by_zones
    made[:] = 0
    for index in range(len(links)):
        citing = links[index, 0]
        references.items[references.starts[citing] + made[citing]] = links[index, 1]
        made[citing] += 1
    earlier = 0
    for paper in range(len(steps)):
        if steps[paper] > steps[earlier]:
            _make_citable(sources, earlier, paper)
            earlier = paper
        start = np.int64(references.starts[paper])
        used, misses = start + made[paper], 0
        for index in range(start, used):
            cited_by[references.items[index]] = paper
        while used < references.starts[paper + 1]:
            cited = _candidate(sources, references, references.items[start:used], paper, earlier, misses)
            references.items[np.uintp(used)] = cited
            is_new = cited_by[np.uintp(cited)] != paper
            used, misses = used + is_new, 0 if is_new else misses + 1
            cited_by[np.uintp(cited)] = paper


@step
def _make_citable(sources: _Sources, first: int, end: int) -> None:
    for paper in range(first, end):
        if sources.self_citation:
            publish(sources.oeuvres, paper)
        if sources.topical:
            shelve(sources.topics, paper)


@step
def _candidate(sources: _Sources, references: Lists, so_far: Indices, paper: int, earlier: int, misses: int) -> int:
    """One of the papers before `earlier`: close to home, or copied, or else by its pull, on the topic or not."""
    stream, found = sources.stream, -1
    if misses >= PATIENCE:
        return next_below(stream, earlier)
    if sources.self_citation and next_uniform(stream) < sources.self_citation:
        found = own_reference(sources.oeuvres, paper, stream)
    elif sources.copying and next_uniform(stream) < sources.copying:
        found = copied_reference(references, so_far, stream)
    if found < 0 and sources.topical and next_uniform(stream) < sources.topical:
        found = topical_reference(sources.topics, paper, stream)
    if found >= 0:
        return found
    if len(sources.log_totals):
        return next_by_weight(stream, sources.log_totals[:earlier])
    return next_below(stream, earlier)
