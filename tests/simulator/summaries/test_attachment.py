"""The attachment exponents, against generators with a known one and against the likelihood written out."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import minimize_scalar

import simulator
from simulator import Corpus
from simulator.analyses.survey import survey

NAMES = ["citation.attachment", "coauthor.attachment"]


def preferential(citing_exponent, writing_exponent, years=20, papers=300):
    """Each paper cites three earlier ones, and has a newcomer and one earlier author, all chosen by k^α."""
    random = np.random.default_rng(0)
    teams, references = [[2 * paper, 2 * paper + 1] for paper in range(papers)], [[]] * papers

    def chosen(items, nodes, exponent, shape):
        weights = np.maximum(np.bincount(np.array(items, int), minlength=nodes), 1) ** float(exponent)
        return random.choice(nodes, shape, p=weights / weights.sum()).tolist()

    for _ in range(1, years):
        authors = len(teams) + papers
        references = references + chosen(sum(references, []), len(teams), citing_exponent, (papers, 3))
        seniors = chosen(sum(teams, []), authors, writing_exponent, papers)
        teams += [[authors + index, senior] for index, senior in enumerate(seniors)]
    return Corpus.from_lists(teams, references, np.repeat(2000 + np.arange(years), papers))


@pytest.mark.parametrize("exponents", [(0, 1), (0.5, 0), (1, 0.5)])
def test_a_known_exponent_is_recovered(exponents):
    found = simulator.summarize(preferential(*exponents), NAMES)
    assert list(found.values()) == pytest.approx(exponents, abs=0.07)


def most_likely(links):
    """`links` are (year, node), one for each link that a node gained."""

    def loss(alpha):
        total = 0.0
        for year in {year for year, _ in links}:
            degrees = Counter(node for then, node in links if then < year)
            weight = sum(degree**alpha for degree in degrees.values())
            gainers = [node for then, node in links if then == year and node in degrees]
            total -= sum(np.log(degrees[node] ** alpha / weight) for node in gainers)
        return total

    return minimize_scalar(loss, bounds=(-5, 5), options={"xatol": 1e-8}).x


def test_they_maximise_the_literal_likelihood_and_are_among_the_analyses():
    random = np.random.default_rng(0)
    teams, references = random.integers(0, 150, (200, 3)).tolist(), (random.zipf(1.3, (200, 3)) % 200).tolist()
    corpus = Corpus.from_lists(teams, references, random.choice([1990, 1991, 1995, 1996, 2003], 200))
    years, met = corpus.years.tolist(), {}
    for year, team in sorted(zip(years, teams, strict=True)):
        for pair in combinations(sorted(set(team)), 2):
            met.setdefault(pair, year)
    cited = enumerate(corpus.references.to_python())
    citations = [(max(years[paper], years[other]), other) for paper, row in cited for other in row]
    expected = [most_likely(citations), most_likely([(year, author) for pair, year in met.items() for author in pair])]
    assert list(simulator.summarize(corpus, NAMES).values()) == pytest.approx(expected, abs=1e-5)
    assert [survey(corpus, {}, 1).scalars[name] for name in NAMES] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    "corpus",
    [
        Corpus.from_lists(["AB", "AC", "AD"], [[], [0], [0]]),
        Corpus.from_lists(["AB", "AC", "AD"], [[], [0], [0]], [1, 1, 1]),
        Corpus.from_lists(["AB", "AC", "AD"], [[], [0], [0]], [1, 2, 3]),
        Corpus.from_lists(["", ""], years=[1, 2]),
    ],
    ids=["no years", "one year", "the leader takes all", "no links"],
)
def test_an_exponent_that_the_corpus_does_not_fix_is_missing(corpus):
    assert simulator.summarize(corpus, NAMES) == {}
