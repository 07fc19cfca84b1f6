import math

import literal_mechanisms
import numpy as np
import pytest
from agreement import assert_same_distribution, measured
from scipy import stats

import simulator
from simulator import Size, Status
from simulator.corpus import Corpus
from simulator.models.geometric import GEOMETRIC, GEOMETRIC_EXTENDED

OFF = {mechanism.name: 0 for mechanism in GEOMETRIC_EXTENDED.mechanisms}
SMALL = {"team_max": 20, "team_tail_max": 20, "cross_max": 20, "refs_max": 30, "refs_tail_max": 30}
SMALL |= {"newcomers": 6, "leaders": 1, "coverage_1": 1.5, "team_a": 2.5, "refs_a": 1.5, "coverage_3": 0.5}
POINTS = {
    "teams": {"repeat_teams": 0.6, "repeat_kept": 0.3, "repeat_newcomers": 0.4, "repeat_spread": 2, "repeat_onset": 2,
              "outsiders": 0.3, "careers": 0.2, "team_growth": 0.06, "team_b": 0.2, "history": 0.3,
              "repeat_loyalty": 0.5},
    "pulls": {"aging": 0.6, "fitness": 1.2, "topics": 0.7, "topic_count": 5.5, "reference_growth": 0.1,
              "coverage_3": 2, "strays": 0.2},
    "neighbours": {"copying": 0.7, "self_citation": 0.4, "coauthor_citation": 0.5, "repeat_teams": 0.3},
}  # fmt: skip
TWENTY_YEARS = Size(20_000, years=tuple((2000 + year, 1000) for year in range(20)))
NO_ZONES = {"alpha_2": 0, "alpha_3": 0}


def grown(parameters, size, seed=0):
    return simulator.grow(GEOMETRIC_EXTENDED, OFF | parameters, size, seed)


@pytest.mark.parametrize("size", [Size(3000), Size(steps=100)])
def test_with_every_mechanism_off_it_is_the_papers_model(size):
    extended, paper = grown({}, size), simulator.grow(GEOMETRIC, {}, size, 0)
    assert extended.authors.to_python() == paper.authors.to_python()
    assert extended.references.to_python() == paper.references.to_python()


@pytest.mark.parametrize("point", POINTS)
def test_agrees_in_distribution_with_the_literal_mechanisms(point):
    values = GEOMETRIC_EXTENDED.complete(OFF | SMALL | POINTS[point])
    literal = [measured(literal_mechanisms.grow(values, seed, 120)) for seed in range(100)]
    assert_same_distribution(literal, [measured(grown(values, Size(120), seed)) for seed in range(300)])


@pytest.mark.parametrize("mechanism", GEOMETRIC_EXTENDED.mechanisms, ids=lambda mechanism: mechanism.name)
def test_a_mechanism_moves_what_it_is_said_to_mend_and_fades_away_towards_0(mechanism):
    size = Size(5000, years=tuple((year, 250) for year in range(20)))

    def summaries(strength):
        runs = [
            simulator.summarize(grown({mechanism.name: strength}, size, seed), mechanism.mends) for seed in range(6)
        ]
        return np.array([list(run.values()) for run in runs])

    off, faint, on = map(summaries, (0, 1e-9, mechanism.parameter.example))
    assert stats.ttest_ind(on, off).pvalue.min() < 0.01
    assert stats.ttest_ind(faint, off).pvalue.min() > 0.01


def test_a_papers_pull_halves_in_the_years_that_are_reported():
    corpus = grown(NO_ZONES | {"aging": 0.25, "refs_a": 10}, TWENTY_YEARS)
    cited_in_last_year = corpus.years[corpus.references.items[corpus.years[corpus.references.owners()] == 2019]]
    by_year = np.bincount(cited_in_last_year - 2000)
    assert by_year[10:14].sum() / by_year[14:18].sum() == pytest.approx(0.5, abs=0.03)


def test_reference_lists_lengthen_at_the_rate_that_is_reported():
    corpus = grown(NO_ZONES | {"reference_growth": math.log(2) / 10}, TWENTY_YEARS)
    lengths = corpus.references.lengths()
    assert lengths[15_000:].mean() / lengths[5000:10_000].mean() == pytest.approx(2, abs=0.1)


def test_a_run_of_so_many_steps_adds_the_mechanisms_papers_to_the_circles():
    circle, whole = (grown(given, Size(steps=400)) for given in ({}, {"repeat_teams": 0.5, "outsiders": 0.5}))
    assert whole.paper_count / circle.paper_count == pytest.approx(4, rel=0.05)


@pytest.mark.parametrize("name", ["team_growth", "reference_growth"])
def test_runaway_growth_fails_at_a_limit(name):
    assert simulator.simulate(GEOMETRIC_EXTENDED, {name: 5}, TWENTY_YEARS, 0).status == Status.LIMIT


def test_trends_are_the_later_halfs_shares_and_a_year_on_the_boundary_counts_in_proportion():
    corpus = Corpus.from_lists(["a", "ab", "abc", "abcd"], [[], [0], [0], [0, 1]], [2000, 2005, 2005, 2009])
    found = simulator.summarize(corpus, ["trend.authorships", "trend.references"])
    assert found == pytest.approx({"trend.authorships": 0.65, "trend.references": 0.75})
