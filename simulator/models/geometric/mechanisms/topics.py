"""References stay within a topic, which is an arc of the circle."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.corpus import Indices, Lists, starts_of
from simulator.kernels.compiling import loop, step
from simulator.kernels.draws import Stream, next_by_weight
from simulator.kernels.lists import gather, row, sort_order
from simulator.kernels.zones import Points
from simulator.model import Mechanism, Parameter, Values

_COUNT = Parameter("topic_count", "K", "topics on the circle", 30, low=1, high=1e6, affects="citations")

TOPICS = Mechanism(
    Parameter("topics", "θ", "chance that a further reference is on the topic", 0.7, high=1, affects="citations"),
    prior="Uniform(0, 1)",
    meaning="references stay within a topic",
    template="{}% of direct searches for a reference stay within the paper's topic",
    size=lambda chance: 100 * chance,
    mends=("citation.gcc", "citation.transitivity"),
    details={_COUNT: "LogUniform(3, 3000)"},
)


class Topics(NamedTuple):
    """Each topic's `papers` in the order written, with the log of their pull so far beside them in `log_totals`.

    The first `citable` of them can be cited by now.
    """

    of_paper: Indices
    papers: Lists
    log_totals: NDArray[np.float64]
    citable: Indices


def topics_of(by_angle: Points, log_pulls: NDArray[np.float64], values: Values) -> Topics:
    """The tickets are the papers' numbers. With a count that is not whole, the last topic is narrower."""
    of_paper = np.empty(len(log_pulls) if values["topics"] else 0, np.uint32)
    if values["topics"]:
        of_paper[by_angle.tickets] = by_angle.angles * values["topic_count"]
    papers = Lists(starts_of(np.bincount(of_paper)), sort_order(of_paper))
    log_totals = gather(log_pulls, papers.items)
    _accumulate(papers.starts, log_totals)
    return Topics(of_paper, papers, log_totals, np.zeros(len(papers.starts), np.uint32))


@step
def shelve(topics: Topics, paper: int) -> None:
    topics.citable[topics.of_paper[paper]] += 1


@step
def topical_reference(topics: Topics, paper: int, stream: Stream) -> int:
    """A paper of this one's topic, by its pull, or -1 if there is none."""
    topic = topics.of_paper[paper]
    start, count = np.int64(topics.papers.starts[topic]), np.int64(topics.citable[topic])
    if not count:
        return -1
    return int(np.int64(row(topics.papers, topic)[next_by_weight(stream, topics.log_totals[start : start + count])]))


@loop
def _accumulate(starts: Indices, logs: NDArray[np.float64]) -> None:
    for topic in range(len(starts) - 1):
        for place in range(np.int64(starts[topic]) + 1, np.int64(starts[topic + 1])):
            logs[place] = np.logaddexp(logs[place - 1], logs[place])
