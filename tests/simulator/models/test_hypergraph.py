import literal_hypergraph
import numpy as np
import pytest
from agreement import assert_same_distribution, measured

import simulator
from calib.simulate import main as simulate_command
from simulator import Corpus, Size, Status
from simulator.corpus import Lists, starts_of
from simulator.model import Schedule
from simulator.models.hypergraph import HYPERGRAPH
from simulator.models.hypergraph.nodes import PUBLISHED, place_nodes
from simulator.models.hypergraph.standing import standing_of, weight
from simulator.models.hypergraph.teams import Year, write_papers

SIZES = np.random.default_rng(0).poisson(3, 120)
GROWING = Schedule(range(6), [5, 10, 15, 25, 30, 35], [10, 15, 20, 25, 30, 35], SIZES)
POINTS = {
    "published values, with earlier authors": (
        {},
        Schedule(GROWING.years, GROWING.papers, GROWING.entrants, SIZES, [1, 2, 9, 30], [3, 0, 20, 5]),
    ),
    "much rewiring, and an advantage that fades": ({"rewiring": 0.4, "alpha": 2.5, "beta": 0.1, "gamma": 0.3}, GROWING),
    "so few nodes that tickets repeat": (
        {"pool": 1.5, "alpha": 0.3, "rewiring": 0.05},
        Schedule(range(3), [40, 40, 40], [20, 8, 8], SIZES),
    ),
}


@pytest.mark.parametrize("point", POINTS)
def test_agrees_in_distribution_with_the_literal_model(point):
    parameters, schedule = POINTS[point]
    values = HYPERGRAPH.complete(parameters)
    literal = [measured(literal_hypergraph.grow(values, seed, schedule)) for seed in range(150)]
    fast = [measured(simulator.grow(HYPERGRAPH, values, Size(120, schedule=schedule), seed)) for seed in range(300)]
    assert_same_distribution(literal, fast, least_names=24)


@pytest.mark.parametrize(("earlier", "novices"), [(0, 300), (1, 300), (400, 2000), (300, 3), (70, 0)])
def test_the_search_finds_exactly_the_partners_of_a_full_scan(earlier, novices):
    random, values = np.random.default_rng(0), HYPERGRAPH.complete({})
    sizes, past = random.choice([1, 2, 3, 7, 70], 400), np.minimum(random.zipf(1.7, earlier), 2000)
    nodes = place_nodes(Schedule([1], [400], [0], sizes, past, past), np.array([novices, 500]), 0, random)
    teams = Lists(starts_of(sizes), np.empty(sizes.sum(), np.uint32))
    write_papers(nodes, standing_of(nodes, earlier, values), Year(1, novices, 0.0), teams, 10**9, random)
    present = np.flatnonzero(np.isin(nodes.novice_from, [1, PUBLISHED]))
    experience = nodes.records[present, 0].astype(float)
    weights = (experience + 1) ** (1.43 * np.exp(-0.0016 * experience))
    for lead, *partners in teams.to_python():
        place = present.tolist().index(lead)
        expected = present[literal_hypergraph.best_partners(nodes.angles[present], weights, place, len(partners))]
        assert sorted(partners) == sorted(expected)
        assert partners[:1] == expected[-1:].tolist()


def test_a_year_shared_among_threads_gives_the_same_teams():
    def teams_with(batch):
        random, past = np.random.default_rng(0), np.arange(1, 41)
        nodes = place_nodes(Schedule([1], [120], [0], SIZES, past, past), np.array([500]), 0, random)
        teams = Lists(starts_of(SIZES), np.empty(SIZES.sum(), np.uint32))
        standing = standing_of(nodes, len(past), HYPERGRAPH.complete({}))
        write_papers(nodes, standing, Year(1, 500, 0.1), teams, 10**9, random, batch=batch)
        return teams.to_python()

    assert teams_with(16) == teams_with(120)


def test_the_weights_are_the_published_ones():
    found = weight(np.array([0.0, 1, 10, 128, 1000]), 1.43, 0.0016)
    assert found == pytest.approx([1, 2.690, 29.21, 287.9, 7.35], rel=1e-3)


@pytest.mark.parametrize(
    ("parameters", "authors", "one_paper", "giant_share"),
    [
        ({}, 1.095, 0.66, pytest.approx(0.535, abs=0.015)),
        ({"rewiring": 0}, 1.17, 0.70, pytest.approx(0.004, abs=0.004)),
    ],
)
def test_the_invented_schedule_gives_the_reference_figures(parameters, authors, one_paper, giant_share):
    """From an independent implementation, with 200,000 entering authors, which is what these papers come to."""
    corpus = simulator.grow(HYPERGRAPH, parameters, Size(144_700), 0)
    assert len(corpus.authors.items) == pytest.approx(2 * 200_000, rel=0.005)
    assert corpus.author_count / 200_000 == pytest.approx(authors, abs=0.015)
    assert np.mean(np.bincount(corpus.authors.items) == 1) == pytest.approx(one_paper, abs=0.01)
    assert simulator.summarize(corpus)["coauthor.giant_share"] == giant_share


@pytest.mark.parametrize(("rewiring", "giant_share"), [(0.0036 * 9, 0.08), (0.108, 0.77)])
def test_a_schedule_like_pnas_gives_the_reference_giant_share(rewiring, giant_share):
    sizes = 1 + np.random.default_rng(0).poisson(5.6, 9 * 4104)
    size = Size(len(sizes), schedule=Schedule(range(9), [4104] * 9, [18_059] * 9, sizes))
    [found] = simulator.simulate(HYPERGRAPH, {"rewiring": rewiring}, size, 0, ["coauthor.giant_share"]).summaries
    assert found == pytest.approx(giant_share, abs=0.05)


def test_a_corpus_gives_its_schedule_and_the_model_follows_it():
    teams = [["Cy", "Ann", "Di"], ["Ann", "Bo"], [], ["Bo"], ["Di", "Ed"]]
    schedule = Schedule.of(Corpus.from_lists(teams, years=[2004, 2001, 2004, 2001, 2005]))
    assert schedule == Schedule([2001, 2004, 2005], [2, 2, 1], [2, 2, 1], [2, 1, 3, 0, 2])
    assert schedule.digest() != Schedule([2001, 2004, 2005], [2, 2, 1], [2, 2, 1], [1, 2, 3, 0, 2]).digest()
    assert len({Size(5, schedule=schedule), Size(5, schedule=Schedule(*vars(schedule).values()))}) == 1
    corpus = simulator.grow(HYPERGRAPH, {}, Size(5, schedule=schedule), 0)
    assert corpus.authors.lengths().tolist() == [2, 1, 3, 0, 2]
    assert corpus.years.tolist() == [2001, 2001, 2004, 2004, 2005]


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Schedule.of(Corpus.from_lists([["Ann"]])), "no years"),
        (lambda: Schedule([1], [2], [5], [3]), "a team size for each paper"),
        (lambda: Schedule([1], [1], [-5], [3]), "must be counts"),
        (lambda: Schedule([1], [1], [5], [3], [1], []), "each earlier author"),
        (lambda: Size(7, schedule=GROWING), "has 120 papers"),
    ],
)
def test_an_impossible_schedule_is_refused(build, message):
    with pytest.raises(ValueError, match=message):
        build()


@pytest.mark.parametrize(
    ("parameters", "size"),
    [
        ({"pool": 1e6}, Size(1000)),
        ({}, Size(steps=4500)),
        ({}, Size(1, schedule=Schedule([1], [1], [1], [10]))),
    ],
)
def test_a_run_past_a_limit_fails(parameters, size):
    assert simulator.simulate(HYPERGRAPH, parameters, size, 0).status == Status.LIMIT


def test_the_command_takes_the_schedule_from_a_corpus(tmp_path, capsys):
    source, copy = str(tmp_path / "source.csv"), str(tmp_path / "copy.csv")
    assert simulate_command(["tarl", "--papers", "300", "--set", "pace=50", "--out", source]) == 0
    assert simulate_command(["hypergraph", "--like", source, "--out", copy]) == 0

    def years_and_sizes(name):
        rows = [line.split(",") for line in (tmp_path / name).read_text().splitlines()[1:]]
        return sorted((year, authors.count(";")) for _, year, authors, _ in rows)

    assert years_and_sizes("copy.csv") == years_and_sizes("source.csv")
    for model, like, message in (("tarl", source, "takes no schedule"), ("hypergraph", "pnas", "no records")):
        assert simulate_command([model, "--like", like, "--out", copy]) == 2
        assert message in capsys.readouterr().err
