"""The analyses of a corpus, against a corpus worked by hand and against networkx, SciPy and plain Python."""

import math
import pickle
import subprocess
import sys
from collections import Counter, defaultdict
from itertools import combinations

import networkx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import spearmanr

import simulator
from simulator.analyses.curves import density, law_density, mean_by
from simulator.analyses.survey import MOST_PERIODS, cutoffs_of, survey, survey_network
from simulator.corpus import Corpus
from simulator.summaries.catalog import DEFAULT_SUMMARIES, SUMMARIES

# A has 4 papers, 3 collaborators and 5 citations. B: 4, 3, 5. C: 3, 3, 3. D: 2, 3, 0. E: 1, 0, 0. F and G: 1, 1, 0.
BY_HAND = Corpus.from_lists(
    ["AB", "ABC", "CD", "ABD", "ABC", "E", "FG"],
    [[], [0], [1], [0, 1], [1], [], []],
    [2000, 2001, 2001, 2002, 2002, 2000, 2002],
)
CUTOFFS = {"papers": 3, "collaborators": 3, "citations": 4}


def points(curve):
    return dict(zip(curve.x.tolist(), curve.y.tolist(), strict=True))


@pytest.fixture(scope="module")
def worked():
    return survey(BY_HAND, CUTOFFS, 3)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("distribution/team_size", {1: 1 / 7, 2: 3 / 7, 3: 3 / 7}),
        ("distribution/citations_per_author", {1: 0, 2: 0, 3: 1 / 3, 4: 0, 5: 2 / 3}),
        ("distribution/coauthor_components", {1: 1 / 3, 2: 1 / 3, 3: 0, 4: 1 / 3}),
        ("distribution/citation_components", {1: 2 / 3, 2: 0, 3: 0, 4: 0, 5: 1 / 3}),
        ("correlation/papers/collaborators", {1: 2 / 3, 2: 3, 3: 3, 4: 3}),
        ("correlation/papers/citations", {1: 0, 2: 0, 3: 3, 4: 5}),
        ("correlation/collaborators/citations", {1: 0, 3: 13 / 4}),
        ("matthew/2000/papers/tail", {2000: 1, 2001: 2, 2002: 4}),
        ("matthew/2000/papers/head", {2000: 1, 2001: 1, 2002: 1}),
        ("matthew/2000/citations/tail", {2000: 0, 2001: 2, 2002: 5}),
        ("matthew/2001/citations/head", {2001: 0.5, 2002: 1.5}),
        ("matthew/2001/collaborators/tail", {2001: 2, 2002: 3}),
        ("yearly/one_paper_share", {2000: 1, 2001: 2 / 5, 2002: 3 / 7}),
        ("yearly/teams.all_new", {2000: 1, 2001: 1 / 2, 2002: 1 / 3}),
        ("yearly/teams.partly_new", {2000: 0, 2001: 1 / 2, 2002: 1 / 3}),
        ("yearly/teams.all_old", {2000: 0, 2001: 0, 2002: 1 / 3}),
        ("yearly/pairs.new_new", {2000: 1, 2001: 1 / 4, 2002: 1 / 7}),
        ("yearly/pairs.new_old", {2000: 0, 2001: 2 / 4, 2002: 0}),
        ("yearly/pairs.old_first", {2000: 0, 2001: 0, 2002: 2 / 7}),
        ("yearly/pairs.old_again", {2000: 0, 2001: 1 / 4, 2002: 4 / 7}),
        ("snapshot/2001/degree", {1: 1 / 4, 2: 2 / 4, 3: 1 / 4}),
        ("snapshot/2001/hyperdegree", {1: 2 / 5, 2: 3 / 5}),
        ("snapshot/2001/clustering", {2: 1, 3: 1 / 3}),
        ("snapshot/2001/neighbour_degree", {1: 3, 2: 2.5, 3: 5 / 3}),
        ("snapshot/2002/giant", {1: 0, 2: 2 / 3, 3: 1}),
    ],
)
def test_a_curve_worked_by_hand(worked, name, expected):
    assert points(worked.curves[name]) == pytest.approx(expected)


def test_a_cohort_is_split_by_its_final_counts(worked):
    assert [worked.scalars[f"matthew/2000/papers/{part}/authors"] for part in ("head", "tail")] == [1, 2]
    assert "matthew/2001/citations/tail" not in worked.curves


def test_hub_shares_worked_by_hand():
    # The hubs are A (with B, C and D), D (with A, E and F) and F (with D, E and G).
    corpus = Corpus.from_lists(["ABC", "AD", "DEF", "FG", "H"], [[], [0], [0], [], [3, 1]])
    found = survey(corpus, {"collaborators": 3}, 1).scalars
    assert [found[f"hubs/{name}"] for name in ("authors", "papers", "citations", "collaborators", "linked")] == (
        pytest.approx([3 / 8, 4 / 5, 1, 9 / 16, 1])
    )
    assert (found["circle/authors"], found["circle/collaborators"]) == (7 / 8, 1)
    found = survey(Corpus.from_lists(["ABC", "AD", "DE", "FG"], [[], [0], [1], [2]]), {"collaborators": 3}, 1).scalars
    assert [found[f"hubs/{name}"] for name in ("papers", "citations", "linked")] == pytest.approx([1 / 2, 2 / 3, 0])
    assert [found[f"circle/{name}"] for name in ("authors", "papers", "citations")] == pytest.approx([4 / 7, 3 / 4, 1])


def test_a_team_whose_pairs_all_met_apart_is_only_partly_new():
    found = simulator.summarize(Corpus.from_lists(["AB", "BC", "AC", "ABC"], years=[1, 1, 1, 2]), SUMMARIES)
    assert (found["teams.partly_new"], found["teams.all_old"], found["pairs.old_again"]) == (1, 0, 1)


def test_bins_keep_the_mass_and_average_within_themselves():
    assert points(density(np.bincount([0, 1, 10, 12, 15]))) == pytest.approx(
        {1: 1 / 4, **dict.fromkeys(range(2, 10), 0), math.sqrt(10 * 12): 2 / 4 / 3, math.sqrt(13 * 15): 1 / 4 / 3}
    )
    assert points(mean_by(np.array([0, 2, 10, 12]), [9, 1, 2, 4])) == {2: 1, math.sqrt(120): 3}
    assert len(law_density(np.ones(15)).x) == len(density(np.ones(15)).x) - 1 == len(law_density(np.ones(16)).x) - 1


@st.composite
def dated_teams(draw):
    people = draw(st.sampled_from([4, 9, 200]))
    team = st.lists(st.integers(0, people), max_size=5, unique=True)
    return draw(st.lists(st.tuples(team, st.integers(2000, 2003)), min_size=1, max_size=40))


def graph_of(teams):
    graph = networkx.Graph(pair for team in teams for pair in combinations(team, 2))
    graph.add_nodes_from(author for team in teams for author in team)
    return graph


def literal_patterns(papers):
    """How often each pattern occurs in each year."""
    found = defaultdict(Counter)
    for team, year in papers:
        earlier = [set(other) for other, then in papers if then < year]
        met = [any({*pair} <= other for other in earlier) for pair in combinations(team, 2)]
        for pair, before in zip(combinations(team, 2), met, strict=True):
            old = sum(any(author in other for other in earlier) for author in pair)
            found[year]["pairs." + ("old_again" if before else ("new_new", "new_old", "old_first")[old])] += 1
        if met:
            reunion = any({*team} <= other for other in earlier)
            found[year]["teams." + ("all_old" if reunion else "partly_new" if any(met) else "all_new")] += 1
    return found


def share_of(name, counts):
    total = sum(count for other, count in counts.items() if other[:5] == name[:5])
    return counts[name] / total if total else None


@settings(max_examples=60)
@given(dated_teams())
def test_the_patterns_equal_their_literal_definitions(papers):
    corpus = Corpus.from_lists([team for team, _ in papers], years=[year for _, year in papers])
    names = [name for name, summary in SUMMARIES.items() if summary.dated and name.startswith(("teams.", "pairs."))]
    counts, curves = literal_patterns(papers), survey(corpus, {}, 1).curves
    first = min((year for team, year in papers if team), default=0)
    later = sum((count for year, count in counts.items() if year > first), Counter())
    expected = {name: share for name in names if (share := share_of(name, later)) is not None}
    assert simulator.summarize(corpus, names) == pytest.approx(expected)
    for name in names if len({year for _, year in papers}) > 1 and corpus.author_count else ():
        expected = {year: share_of(name, count) for year, count in counts.items()}
        assert points(curves[f"yearly/{name}"]) == pytest.approx(expected)


@pytest.fixture(scope="module")
def grown():
    years = tuple((year, 300) for year in range(2001, 2006))
    return simulator.grow(simulator.MODELS["geometric"], {}, simulator.Size(1500, years=years), 0)


@pytest.mark.parametrize("year", [2002, 2005])
def test_each_years_network_agrees_with_networkx(grown, year):
    curves = survey(grown, {}, 5).curves
    teams = [team for team, then in zip(grown.authors.to_python(), grown.years, strict=True) if then <= year]
    graph, written = graph_of(teams), Counter(author for team in teams for author in team)
    degrees, papers = (np.array([counts[author] for author in graph]) for counts in (graph.degree, written))
    clustering, neighbours = (
        np.array([values[author] for author in graph])
        for values in (networkx.clustering(graph), networkx.average_neighbor_degree(graph))
    )
    giant = max(networkx.connected_components(graph), key=len)
    expected = {
        "degree": density(networkx.degree_histogram(graph)),
        "hyperdegree": density(np.bincount(papers)),
        "clustering": mean_by(degrees[degrees > 1], clustering[degrees > 1]),
        "neighbour_degree": mean_by(degrees, neighbours),
        "giant": mean_by(np.array([len(team) for team in teams]), [team[0] in giant for team in teams]),
    }
    for name, curve in expected.items():
        assert points(curves[f"snapshot/{year}/{name}"]) == pytest.approx(points(curve)), name
    assert points(curves["yearly/spearman"])[year] == pytest.approx(spearmanr(degrees, papers).statistic)
    assert points(curves["yearly/one_paper_share"])[year] == pytest.approx(np.mean(papers == 1))


def test_the_scalars_are_summaries_that_a_study_can_add():
    names = ["coauthor.spearman", "coauthor.one_paper_share", "teams.giant_share", "teams.all_old", "pairs.new_new"]
    expected = [spearmanr([4, 4, 3, 2, 1, 1, 1], [3, 3, 3, 3, 0, 1, 1]).statistic, 3 / 7, 5 / 7, 1 / 5, 2 / 11]
    sent_to_a_worker = pickle.loads(pickle.dumps([SUMMARIES[name] for name in names]))
    assert list(simulator.summarize(BY_HAND, sent_to_a_worker).values()) == pytest.approx(expected)
    assert set(DEFAULT_SUMMARIES).isdisjoint(names)
    assert list(simulator.summarize(Corpus.from_lists(["AB", "BC"]), names)) == names[:3]


def test_the_catalogue_loads_no_kernel():
    code = "import sys, simulator.summaries.catalog; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_sampled_sources_estimate_the_path_length_and_are_counted(grown):
    exact, sampled = (survey_network(grown, "coauthor", effort).scalars for effort in (1e12, 1))
    assert exact["coauthor.path_length"] == simulator.summarize(grown, SUMMARIES)["coauthor.path_length"]
    assert math.isnan(exact["sources/coauthor"])
    assert sampled["sources/coauthor"] == 256
    assert sampled["coauthor.path_length"] == pytest.approx(exact["coauthor.path_length"], rel=0.03)


def test_a_models_steps_are_pooled_into_periods():
    corpus = Corpus.from_lists([[step, step + 1] for step in range(500)], years=range(500))
    curve = survey(corpus, {}, 1).curves["yearly/pairs.new_old"]
    assert (len(curve.x), curve.x[-1], curve.y[0], curve.y[-1]) == (MOST_PERIODS, 499, 0.9, 1)


def test_with_no_boundary_the_tail_is_the_top_hundredth():
    assert cutoffs_of(Corpus.from_lists([[author] for author in [*range(200), 0, 0, 1, 1, 2, 2]])) == {"papers": 3}


def test_the_first_cohorts_get_a_lower_cutoff_if_their_tails_would_be_too_small():
    papers = {author: 9 if author < 3 else 4 if author < 25 else 1 for author in range(100)}
    teams = [[author] for author, count in papers.items() for _ in range(count)]
    corpus = Corpus.from_lists([*teams, [0]], years=[2000] * len(teams) + [2001])
    cutoffs = cutoffs_of(corpus)
    assert (cutoffs["papers"] > 4, cutoffs["matthew/papers"]) == (True, 4)
    assert survey(corpus, cutoffs, 1).scalars["matthew/2000/papers/tail/authors"] == 25
