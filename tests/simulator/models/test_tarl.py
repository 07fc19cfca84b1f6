import literal_tarl
import numpy as np
import pytest
from agreement import assert_same_distribution, measured
from scipy import stats

import simulator
from simulator import Size, Status
from simulator.models import laws
from simulator.models.tarl import TARL, TARL_EXTENDED, growth

SHORT_LAWS = {"team_max": 40, "team_tail_max": 40, "refs_max": 40, "refs_tail_max": 40}
POINTS = {
    "no aging, with papers at the start": (
        TARL,
        {"topics": 3, "founders": 20, "newcomers": 3, "first_papers": 10, "career": 6, "team": 4, "reads": 2,
         "depth": 2, "aging": 0},
        {"steps": 20},
    ),
    "aging, and teams that write twice": (
        TARL,
        {"topics": 2, "newcomers": 8.5, "team": 3, "reads": 5, "depth": 1, "refs": 3, "aging_scale": 3,
         "papers_per_team": 2},
        {"papers": 160},
    ),
    "aging whose weights underflow": (
        TARL,
        {"topics": 1, "newcomers": 6, "team": 2, "reads": 3, "depth": 2, "refs": 4, "aging_scale": 0.1},
        {"papers": 120},
    ),
    "extended, in a window that cuts two steps": (
        TARL_EXTENDED,
        SHORT_LAWS | {"topics": 12, "newcomers": 50, "career": 2, "team_a": 2, "team_b": 0.3, "team_q": 0.9,
                      "refs_q": 0.95, "p_mix": 0.2, "p_read": 0.3, "reads": 4, "aging_scale": 2, "history": 0.5},
        {"papers": 150},
    ),
}  # fmt: skip

# The setting of the specification's reference figures, which come from one or two runs of an independent program.
SETTING = {"topics": 4, "founders": 400, "first_papers": 100, "newcomers": 20, "retirement": 0, "team": 4}
SETTING |= {"reads": 2, "refs": 2, "aging": 0}


def mean_summaries(parameters, steps, runs=8):
    found = [simulator.summarize(simulator.grow(TARL, parameters, Size(steps=steps), seed)) for seed in range(runs)]
    return {name: np.mean([run[name] for run in found]) for name in found[0]}


@pytest.mark.parametrize("point", POINTS)
def test_agrees_in_distribution_with_the_literal_model(point):
    model, parameters, size = POINTS[point]
    values = model.complete(parameters)
    literal = [measured(literal_tarl.grow(values, seed, **size)) for seed in range(150)]
    fast = [measured(simulator.grow(model, values, Size(**size), seed)) for seed in range(300)]
    assert_same_distribution(literal, fast)


@pytest.mark.parametrize(
    ("changes", "clustering"),
    [
        ({"depth": 0}, 0.005),
        ({"depth": 1}, 0.27),
        ({"depth": 3}, 0.23),
        ({"depth": 1, "aging": 1, "aging_scale": 6.61}, 0.37),
        ({"depth": 1, "aging": 1, "aging_scale": 2}, 0.61),
    ],
)
def test_recursion_and_aging_give_the_reference_clustering(changes, clustering):
    found = mean_summaries(SETTING | changes, 20)
    assert found["citation.gcc"] == pytest.approx(clustering, rel=0.08, abs=0.003)
    assert (found["citation.nodes"], found["coauthor.edges"]) == pytest.approx((3080, 15_500), rel=0.02)
    assert found["coauthor.components"] == 4


@pytest.mark.parametrize(("changes", "lag"), [({}, 8.1), ({"aging": 1}, 7.9), ({"aging": 1, "aging_scale": 2}, 4.0)])
def test_aging_gives_the_reference_lags(changes, lag):
    found = mean_summaries(SETTING | {"reads": 20, "depth": 1} | changes, 20)
    assert found["citation.mean_lag"] == pytest.approx(lag, abs=0.2)


def test_the_preset_gives_the_reference_figures():
    found = mean_summaries(TARL.presets["xie-2017"], 200, runs=3)
    assert (found["coauthor.nodes"], found["coauthor.components"]) == (800, 4)
    assert found["citation.nodes"] == pytest.approx(20_400, rel=0.005)
    assert (found["coauthor.gcc"], found["citation.gcc"]) == pytest.approx((0.74, 0.65), abs=0.015)


def test_the_extension_gives_the_reference_figures():
    """From one run of an independent program, with negative binomial laws, which are not in the model's family."""
    values = TARL_EXTENDED.complete({"topics": 3000, "newcomers": 162_531 / 9, "aging": 0})
    sizes = laws.law_of(stats.nbinom.pmf(np.arange(300) - 1, 3, 3 / (3 + 13)))
    counts = laws.law_of(stats.nbinom.pmf(np.arange(100), 2, 2 / (2 + 1.6)))
    found = simulator.summarize(growth.grow(values, sizes, counts, Size(steps=9), np.random.default_rng(0)))
    counted = {"citation.nodes": 35_094, "citation.edges": 43_261, "coauthor.edges": 798_307}
    shares = {"coauthor.giant_share": 0.850, "citation.giant_share": 0.580, "coauthor.gcc": 0.870}
    shares |= {"citation.gcc": 0.359, "citation.sc": 0.262, "citation.sc2": 0.443, "coauthor.assortativity": 0.148}
    assert {name: found[name] for name in counted} == pytest.approx(counted, rel=0.03)
    assert {name: found[name] for name in shares} == pytest.approx(shares, abs=0.025)


def test_nothing_crosses_a_topic_and_each_topic_writes_its_share():
    parameters = {"topics": 5, "founders": 200, "newcomers": 0, "retirement": 0, "team": 6, "papers_per_team": 2}
    corpus = simulator.grow(TARL, parameters, Size(steps=30), 0)
    topics = []
    for team in map(set, corpus.authors.to_python()):
        topics = [topic for topic in topics if not topic & team] + [team.union(*(t for t in topics if t & team))]
    assert len(topics) == 5
    topic_of = np.array([[team[0] in topic for topic in topics].index(True) for team in corpus.authors.to_python()])
    assert (topic_of[corpus.references.items] == topic_of[corpus.references.owners()]).all()
    for number, topic in enumerate(topics):
        assert np.bincount(corpus.years[topic_of == number]).tolist() == [0] + [2 * -(-len(topic) // 6)] * 30
    assert (np.bincount(corpus.authors.items) == 2 * 30).all()


@pytest.mark.parametrize("aging", [0, 1])
def test_one_reference_makes_a_forest_and_one_read_joins_no_components(aging):
    forest = simulator.summarize(simulator.grow(TARL, {"refs": 1, "depth": 2, "aging": aging}, Size(4000), 0))
    assert forest["citation.edges"] == 4000 - forest["citation.components"]
    corpus = simulator.grow(TARL, {"reads": 1, "refs": 3, "depth": 2, "aging": aging}, Size(4000), 0)
    assert simulator.summarize(corpus)["citation.components"] == np.count_nonzero(corpus.references.lengths() == 0)


def test_a_cut_through_a_step_drops_no_topic():
    """Half of one step's 1,000 papers. An author's number rises with the topic, so they must reach every tenth."""
    parameters = {"topics": 10, "founders": 2000, "newcomers": 0, "retirement": 0, "team": 2}
    corpus = simulator.grow(TARL, parameters, Size(1500), 0)
    late = corpus.authors.items[corpus.years[corpus.authors.owners()] == 2]
    assert np.bincount(late // 200) == pytest.approx([100] * 10, abs=35)


@pytest.mark.parametrize("model", [TARL, TARL_EXTENDED])
@pytest.mark.parametrize("topics", [1, 300, 10_000])
def test_the_pace_is_about_the_papers_of_a_step(model, topics):
    given = {"topics": topics, "pace": 500, "career": 2}
    assert model.quantities(given)["pace"] == pytest.approx(500)
    assert np.count_nonzero(simulator.grow(model, given, Size(steps=10), 0).years == 10) == pytest.approx(500, rel=0.2)


@pytest.mark.parametrize(
    "parameters",
    [
        {"newcomers": 0},
        {"newcomers": 1e12},
        {"topics": 1, "team": 60},
        {"topics": 1, "reads": 10_000, "depth": 3, "refs": 4},
        {"topics": 1, "reads": 500, "refs": 500},
        {"history": 1000},
    ],
)
def test_a_run_past_a_limit_fails(parameters):
    assert simulator.simulate(TARL, parameters, Size(6000), 0).status == Status.LIMIT
