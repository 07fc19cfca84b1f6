"""Authors arrive and retire, and in every step those of each topic are cut into teams at random."""

from typing import NamedTuple

import numpy as np

from simulator.corpus import Indices, Lists, starts_of
from simulator.kernels.compiling import loop, step
from simulator.kernels.draws import below, new_key, uniform
from simulator.kernels.lists import count_items, sort_order
from simulator.model import MAX_PAPERS, LimitError, Values
from simulator.models.laws import Law, draw, mean_of
from simulator.models.limits import Limits, with_room

_EXCESS = "there are too many authors"

# What a random number is for. Each purpose has its own run of counters.
_HOME, _ARRIVAL, _RETIREMENT, _VISIT, _HOST, _SEAT, _SIZE = (purpose << 40 for purpose in range(7))


class TopicRules(NamedTuple):
    topics: int
    founders: int
    newcomers: float
    retirement: float
    p_mix: float
    sizes: Law
    key: int


class Teams(NamedTuple):
    """Teams in order of step. Their authors are numbered in order of arrival."""

    authors: Lists
    topics: Indices
    steps: Indices


class _Roster(NamedTuple):
    """The `active` authors of a step, the topics that they have `joined` for it, and a list of the `busy` topics.

    For each topic, `first` is its first place among the teams' authors, and `seated` is 0 between steps.
    """

    active: Indices
    joined: Indices
    busy: Indices
    first: Indices
    seated: Indices


def rules_for(values: Values, sizes: Law, random: np.random.Generator) -> TopicRules:
    founders = int(values["founders"]) or max(round(values["newcomers"]), 1)
    rates = values["newcomers"], values["retirement"], values["p_mix"]
    return TopicRules(int(values["topics"]), founders, *rates, sizes, new_key(random))


def by_topic(topics: Indices, count: int) -> Lists:
    """For each of `count` topics, the places at which it occurs, in order."""
    occurrences = count_items(Lists(np.array([0, len(topics)], np.uint32), topics), count)
    return Lists(starts_of(occurrences), sort_order(topics))


def first_teams(rules: TopicRules, count: int, limits: Limits, random: np.random.Generator) -> Teams:
    """The teams of the papers dated 0. Each takes a random founder's topic, then founders of that topic."""
    if rules.founders > limits.authorships:
        raise LimitError(_EXCESS)
    homes = np.empty(rules.founders if count else 0, np.uint32)
    _fill_homes(rules, homes)
    founders, topics = by_topic(homes, rules.topics), random.choice(homes, count)
    drawn = np.searchsorted(rules.sizes.cumulative, random.random(count), side="right")
    sizes = np.minimum(drawn, founders.lengths()[topics])
    if sizes.sum() > limits.authorships:
        raise LimitError(_EXCESS)
    authors = Lists(starts_of(sizes), np.empty(sizes.sum(), np.uint32))
    for topic, start, size in zip(topics, authors.starts, sizes, strict=False):
        peers = founders.items[founders.starts[topic] : founders.starts[topic + 1]]
        authors.items[start : start + size] = random.choice(peers, size, replace=False)
    return Teams(authors, topics, np.zeros(count, np.uint32))


def form_teams(rules: TopicRules, first: Teams, needed: int, steps: int | None, limits: Limits) -> Teams:
    """The `first` teams, then those of so many `steps`, or of as many whole steps as give the `needed` teams."""
    given = len(first.steps)

    def attempt(room: int) -> Teams | None:
        starts, items, topics, dates = (np.empty(room + 1, np.uint32) for _ in range(4))
        starts[: given + 1], items[: len(first.authors.items)] = first.authors
        topics[:given], dates[:given] = first.topics, first.steps
        by_author = (np.empty(room, np.uint32) for _ in range(2))
        roster = _Roster(*by_author, *(np.zeros(rules.topics + 1, np.uint32) for _ in range(3)))
        count = _run(rules, steps or MAX_PAPERS, needed, roster, given, Teams(Lists(starts, items), topics, dates))
        if count < 0:
            return None
        return Teams(Lists(starts[: count + 1], items[: starts[count]]), topics[:count], dates[:count])

    in_a_step = rules.founders + rules.newcomers * min(1 / max(rules.retirement, 1e-9), steps or 10)
    likely = steps * in_a_step if steps else needed * mean_of(rules.sizes) + in_a_step
    return with_room(attempt, len(first.authors.items) + int(1.1 * likely) + 1000, limits.authorships, _EXCESS)


@loop
def _fill_homes(rules: TopicRules, homes: Indices) -> None:
    for author in range(len(homes)):
        homes[author] = _home(rules, author)


@step
def _home(rules: TopicRules, author: int) -> int:
    return int(below(rules.key, _HOME + author, rules.topics))


@loop
def _run(rules: TopicRules, steps: int, needed: int, roster: _Roster, count: int, teams: Teams) -> int:
    """Add to the first `count` teams. Returns how many there are then, or -1 if they do not fit."""
    active = arrived = 0
    for now in range(1, steps + 1):
        if count >= needed:
            break
        used = np.int64(teams.authors.starts[count])
        active = _retire(rules, roster.active[:active], used)
        arriving = rules.founders if now == 1 else int(rules.newcomers + uniform(rules.key, _ARRIVAL + now))
        if used + active + arriving > len(roster.active):
            return -1
        for index in range(arriving):
            roster.active[np.uintp(active + index)] = arrived + index
        active, arrived = active + arriving, arrived + arriving
        busy = roster.busy[: _join_topics(rules, roster, active, used)]
        _seat(rules, roster, busy, active, used, teams.authors.items)
        count = _cut(rules, roster, busy, now, count, teams)
    return count


@step
def _retire(rules: TopicRules, active: Indices, used: int) -> int:
    """Move those who stay to the front, and return how many they are."""
    staying = 0
    for index, author in enumerate(active):
        active[np.uintp(staying)] = author
        staying += uniform(rules.key, _RETIREMENT + used - index) >= rules.retirement
    return staying


@step
def _join_topics(rules: TopicRules, roster: _Roster, active: int, used: int) -> int:
    """Settle each author's topic for the step, and count each topic's authors. Returns the number of busy topics."""
    busy = 0
    for index in range(active):
        topic = _home(rules, roster.active[index])
        if rules.p_mix > 0 and uniform(rules.key, _VISIT + used + index) < rules.p_mix:
            topic = below(rules.key, _HOST + used + index, rules.topics)
        roster.joined[index] = roster.busy[np.uintp(busy)] = topic
        busy += roster.seated[np.uintp(topic)] == 0
        roster.seated[np.uintp(topic)] += 1
    return busy


@step
def _seat(rules: TopicRules, roster: _Roster, busy: Indices, active: int, used: int, seats: Indices) -> None:
    """Lay out the authors topic by topic from `seats[used]`, shuffling each topic's as they come."""
    start = used
    for topic in busy:
        roster.first[topic] = start
        start += roster.seated[topic]
        roster.seated[topic] = 0
    for index in range(active):
        topic = roster.joined[index]
        first, seated = np.int64(roster.first[topic]), np.int64(roster.seated[topic])
        other = np.uintp(first + below(rules.key, _SEAT + used + index, seated + 1))
        seats[np.uintp(first + seated)] = seats[other]
        seats[other], roster.seated[topic] = roster.active[index], seated + 1


@step
def _cut(rules: TopicRules, roster: _Roster, busy: Indices, now: int, count: int, teams: Teams) -> int:
    """Cut each topic's authors into teams. Those left over form a smaller one."""
    for topic in busy:
        end = np.int64(roster.first[topic])
        last, roster.seated[topic] = end + roster.seated[topic], 0
        while end < last:
            end = min(end + draw(rules.sizes, uniform(rules.key, _SIZE + count)), last)
            teams.topics[np.uintp(count)], teams.steps[np.uintp(count)] = topic, now
            count += 1
            teams.authors.starts[np.uintp(count)] = end
    return count
