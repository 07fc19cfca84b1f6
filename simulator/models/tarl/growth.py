"""Runs TARL. Teams do not depend on citations, so all the teams come first."""

import math

import numpy as np

from simulator.corpus import Corpus, Indices, Lists, starts_of
from simulator.kernels.compiling import loop
from simulator.kernels.draws import below, new_key
from simulator.kernels.lists import gather, row, take
from simulator.model import MAX_PAPERS, LimitError, Size, Values
from simulator.models.history import papers_to_grow, without_history
from simulator.models.laws import Law
from simulator.models.limits import Limits, limits_for
from simulator.models.tarl.citations import cite
from simulator.models.tarl.teams import Teams, first_teams, form_teams, rules_for


def grow(values: Values, sizes: Law, counts: Law, size: Size, random: np.random.Generator) -> Corpus:
    """`sizes` is the law of a team's authors, and `counts` that of a paper's references."""
    wanted = papers_to_grow(values, size)
    limits = limits_for(wanted)
    rules, opening, repeats = rules_for(values, sizes, random), int(values["first_papers"]), values["papers_per_team"]
    needed = opening + math.ceil(((wanted or MAX_PAPERS + 1) - opening) / repeats)
    teams = form_teams(rules, first_teams(rules, opening, limits, random), needed, size.steps, limits)
    order = _papers(teams, int(repeats), wanted, limits, random)
    topics, steps = gather(teams.topics, order), gather(teams.steps, order)
    authors, author_count = _number_authors(take(teams.authors, order), topics, rules.topics)
    references = Lists(np.zeros_like(authors.starts), np.empty(0, np.uint32))
    if size.citations and len(order):
        references = cite(topics, steps, values, counts, limits, random)
    return without_history(Corpus(authors, references, author_count, steps.astype(np.int32)), values, size)


def _papers(teams: Teams, repeats: int, wanted: int | None, limits: Limits, random: np.random.Generator) -> Indices:
    """The team of each paper. A step's papers come in random order, so that a cut through it favours no topic."""
    written = np.where(teams.steps > 0, repeats, 1)
    if wanted is None and written.sum() > MAX_PAPERS:
        raise LimitError(f"these steps give more than {MAX_PAPERS:,} papers")
    if wanted and written.sum() < wanted:
        raise LimitError("too few authors arrive to write so many papers")
    sizes = teams.authors.lengths().astype(np.int64)
    if written @ sizes > limits.authorships:
        raise LimitError("there are too many authors")
    order = np.repeat(np.arange(len(written), dtype=np.uint32), written)
    _shuffle_within_steps(order, teams.steps, new_key(random))
    sizes = sizes[order[:wanted]]
    if sizes @ sizes > limits.squares:
        raise LimitError("the teams are too large")
    return order[:wanted]


@loop
def _shuffle_within_steps(order: Indices, steps: Indices, key: int) -> None:
    first = 0
    for place in range(len(order)):
        first = place if steps[order[place]] > steps[order[first]] else first
        other = np.uintp(first + below(key, place, place - first + 1))
        order[place], order[other] = order[other], order[place]


def _number_authors(authors: Lists, topics: Indices, topic_count: int) -> tuple[Lists, int]:
    """Number the authors by the topic and date of their first paper, which keeps the summaries' bitsets short."""
    first_topics, ranks = np.zeros((2, int(authors.items.max(initial=0)) + 1), np.uint32)
    tally = np.zeros(topic_count, np.uint32)
    _rank_within_topics(authors, topics, tally, first_topics, ranks)
    before = starts_of(tally)
    ranks += gather(before, first_topics) - np.uint32(1)
    return Lists(authors.starts, gather(ranks, authors.items)), int(before[-1])


@loop
def _rank_within_topics(authors: Lists, topics: Indices, tally: Indices, first_topics: Indices, ranks: Indices) -> None:
    """Ranks start from 1, and stay 0 for those without a paper."""
    for paper, topic in enumerate(topics):
        for author in row(authors, paper):
            new = ranks[author] == 0
            tally[topic] += new
            ranks[author] += new * tally[topic]
            first_topics[author] += new * topic
