import csv
import gzip
import random
from collections import Counter
from fractions import Fraction
from itertools import combinations

import igraph
import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import simulator
from simulator.corpus import Corpus
from simulator.summaries.catalog import LEVELS, SUMMARIES
from simulator.summaries.communities import louvain
from simulator.summaries.costly import path_length, simple_graph


def pearson(first, second):
    return np.corrcoef(first, second)[0, 1] if len(set(first)) > 1 and len(set(second)) > 1 else np.nan


def network(prefix, nodes, edges):
    graph = igraph.Graph(nodes, edges).simplify()
    sizes = graph.connected_components().sizes()
    return graph, {
        f"{prefix}.gcc": graph.transitivity_avglocal_undirected(mode="nan"),
        f"{prefix}.transitivity": graph.transitivity_undirected(),
        f"{prefix}.giant_share": max(sizes) / nodes,
        f"{prefix}.components": len(sizes),
    }


def quantile(values, level):
    counts, level = Counter(value for value in values if value >= 1), Fraction(str(level))
    below = 0
    for k in sorted(counts):
        share = Fraction(counts[k], counts.total())
        if below + share >= level:
            return float(k - Fraction(1, 2) + (level - below) / share)
        below += share
    return np.nan


def mean(pairs):
    """Of (weight, value) pairs."""
    total = sum(weight for weight, _ in pairs)
    return float(sum(weight * value for weight, value in pairs) / total) if total else np.nan


def cohorts(teams, written, years):
    def portions(start, stop):
        """For each year, how much of it lies between these fractions of the papers in order of time."""
        found, before = {}, 0
        for year, papers in sorted(Counter(years).items()):
            inside = min(before + papers, stop * len(years)) - max(before, start * len(years))
            found[year], before = Fraction(max(inside, 0)) / papers, before + papers
        return found

    first, later, late = portions(0, Fraction(1, 10)), portions(Fraction(1, 2), 1), portions(Fraction(3, 4), 1)
    careers = [[years[paper] for paper in papers] for papers in written]
    founders = [(first[min(career)], career) for career in careers]
    papers = [(late[year], [careers[a] for a in team]) for year, team in zip(years, teams, strict=True) if team]
    return {
        "cohort.founder_papers": mean([(weight, len(career)) for weight, career in founders]),
        "cohort.founder_persistence": mean(
            [(weight * len(career) ** 2, mean([(1, later[year]) for year in career])) for weight, career in founders]
        ),
        "cohort.senior_founder_share": mean([(weight, first[min(map(min, team))]) for weight, team in papers]),
        "cohort.senior_recent_share": mean([(weight, later[min(map(min, team))]) for weight, team in papers]),
        "cohort.top_author_papers": np.exp(mean([(weight, np.log(max(map(len, team)))) for weight, team in papers])),
    }


def oracle(corpus):
    """Every default summary, from igraph and plain Python."""
    teams, references = corpus.authors.to_python(), corpus.references.to_python()
    links = [(paper, cited) for paper, row in enumerate(references) for cited in row]
    received = Counter(cited for _, cited in links)
    found, degrees, written = {"citation.nodes": len(teams)}, [], [[] for _ in range(corpus.author_count)]
    for paper, team in enumerate(teams):
        for author in team:
            written[author].append(paper)
    if corpus.author_count:
        graph, shared = network("coauthor", len(written), [pair for team in teams for pair in combinations(team, 2)])
        degrees, ends = graph.degree(), graph.get_edgelist()
        ends += [(second, first) for first, second in ends]
        found |= shared | {"coauthor.nodes": graph.vcount(), "coauthor.edges": graph.ecount()}
        found["coauthor.assortativity"] = pearson([degrees[a] for a, _ in ends], [degrees[b] for _, b in ends])
    if links:
        found |= network("citation", len(teams), links)[1] | {"citation.edges": len(links)}
        found["citation.assortativity"] = pearson([received[a] for a, _ in links], [received[b] for _, b in links])
    if links and corpus.author_count:
        circles = graph.neighborhood()
        reach = [set().union(*(circles[author] for author in team)) for team in teams]
        found["citation.sc"] = np.mean([not set(teams[a]).isdisjoint(teams[b]) for a, b in links])
        found["citation.sc2"] = np.mean([not reach[a].isdisjoint(teams[b]) for a, b in links])
    if links and corpus.years is not None:
        years, weight, left = corpus.years.tolist(), {}, len(teams) / 4
        for year, papers in sorted(Counter(years).items()):
            weight[year], left = min(max(left / papers, 0), 1), left - papers
        found["citation.mean_lag"] = np.mean([years[a] - years[b] for a, b in links])
        found["citation.oldest_quarter_share"] = np.mean([weight[years[b]] for _, b in links])
    if corpus.author_count and corpus.years is not None and len(set(corpus.years)) > 1:
        found |= cohorts(teams, written, corpus.years.tolist())
    for name, values in {
        "team_size": list(map(len, teams)),
        "collaborators_per_author": degrees,
        "papers_per_author": list(map(len, written)),
        "citations_per_author": [sum(received[paper] for paper in papers) for papers in written],
        "references_per_author": [sum(len(references[paper]) for paper in papers) for papers in written],
        "citations_per_paper": list(received.values()),
        "references_per_paper": list(map(len, references)),
    }.items():
        found |= {f"{name}.{label}": quantile(values, level) for label, level in LEVELS.items()}
    return {name: value for name, value in found.items() if not np.isnan(value)}


def assert_equals_oracle(corpus):
    assert simulator.summarize(corpus) == pytest.approx(oracle(corpus), rel=1e-9, abs=1e-9)


@st.composite
def corpora(draw):
    """Papers may lack authors, and cite forwards or each other."""
    papers, names = draw(st.integers(1, 25)), st.integers(0, draw(st.sampled_from([3, 20, 300])))

    def rows(items):
        return draw(st.lists(items, min_size=papers, max_size=papers))

    teams = rows(st.lists(names, max_size=30))
    return Corpus.from_lists(
        teams, rows(st.lists(st.integers(0, papers - 1), max_size=5)), rows(st.integers(2000, 2004))
    )


@given(corpora())
def test_equal_igraphs_on_random_corpora(corpus):
    assert_equals_oracle(corpus)


@pytest.mark.parametrize("parameters", [{}, {"cross_a": 5, "cross_b": 0.7, "cross_teams": 4}, {"beta_1": 0.95}])
def test_equal_igraphs_on_simulated_corpora(parameters):
    assert_equals_oracle(simulator.grow(simulator.MODELS["geometric"], parameters, simulator.Size(5000), 0))


def test_equal_igraphs_with_hubs_that_span_thousands_of_blocks():
    teams = [[(paper, place) for place in range(3)] + [paper % 2, 2 + paper % 300] for paper in range(24_000)]
    assert_equals_oracle(Corpus.from_lists(teams))


@pytest.mark.parametrize(
    "name", ["ieee_vis", "hep_th", "handball_openalex", "nber_coauthors_only", "sns_coauthors_only"]
)
def test_equal_igraphs_on_real_corpora(name, reference_data):
    with gzip.open(reference_data / "corpora" / f"{name}.csv.gz", "rt", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    number = {row["id"]: index for index, row in enumerate(rows)}
    cited = [[number[paper] for paper in row["references"].split(";") if paper] for row in rows]
    years = [int(row["year"]) for row in rows]
    assert_equals_oracle(Corpus.from_lists([row["authors"].split(";") for row in rows], cited, years))


def test_a_hand_worked_corpus():
    found = simulator.summarize(Corpus.from_lists(["AB", "BC", "C", "D"], [[], [0], [0], [0, 1]], [1, 2, 2, 4]))
    assert (found["coauthor.edges"], found["coauthor.components"], found["coauthor.gcc"]) == (2, 2, 0)
    assert (found["citation.sc"], found["citation.sc2"], found["citation.mean_lag"]) == (0.25, 0.5, 1.75)
    assert (found["team_size.q25"], found["team_size.q50"], found["team_size.q75"]) == (1, 1.5, 2)


COHORTS = [name for name in SUMMARIES if name.startswith("cohort.")]


def test_cohorts_of_a_hand_worked_corpus():
    corpus = Corpus.from_lists(["AB", "A", "C", "D", "E", "F", "AE", "F"], years=[1, 2, 2, 2, 3, 3, 4, 4])
    assert list(simulator.summarize(corpus, COHORTS).values()) == pytest.approx([2, 0.3, 0.4, 0.5, 6**0.5])


def test_cohorts_do_not_depend_on_the_order_of_papers_or_authors():
    grown = simulator.grow(
        simulator.MODELS["geometric"], {}, simulator.Size(600, years=((1, 90), (2, 400), (5, 110))), 0
    )
    teams, order = grown.authors.to_python(), np.random.default_rng(0).permutation(600)
    shuffled = Corpus.from_lists([teams[paper][::-1] for paper in order], years=grown.years[order])
    assert simulator.summarize(shuffled, COHORTS) == pytest.approx(simulator.summarize(grown, COHORTS))


@pytest.mark.parametrize(("years", "defined"), [([1, 1, 2], COHORTS), ([1, 1, 1], []), (None, [])])
def test_cohorts_need_only_two_years(years, defined):
    assert list(simulator.summarize(Corpus.from_lists("ABC", years=years), COHORTS)) == defined


def test_what_a_corpus_does_not_define_is_missing():
    found = simulator.summarize(Corpus.from_lists(["AB", "C"]))
    assert [name for name in found if SUMMARIES[name].needs == "citations"] == ["citation.nodes"]
    assert "coauthor.gcc" not in found


def test_a_team_of_a_hundred_thousand_is_measured_without_listing_its_links():
    found = simulator.summarize(Corpus.from_lists([range(100_000), [0, "other"]]))
    assert found["coauthor.edges"] == 100_000 * 99_999 / 2 + 1


@pytest.mark.parametrize("prefix", ["citation", "coauthor"])
def test_costly_summaries_agree_with_igraph_and_networkx(prefix):
    corpus = simulator.grow(simulator.MODELS["geometric"], {}, simulator.Size(700), 0)
    pairs = [pair for team in corpus.authors.to_python() for pair in combinations(team, 2)]
    edges = (
        pairs
        if prefix == "coauthor"
        else np.column_stack([corpus.references.owners(), corpus.references.items]).tolist()
    )
    names = [f"{prefix}.path_length", f"{prefix}.modularity"]
    found, graph = simulator.summarize(corpus, names), networkx.Graph(edges)
    assert found[names[0]] == pytest.approx(igraph.Graph(edges).average_path_length(), rel=1e-9)
    communities = networkx.community.louvain_communities(graph, seed=0)
    assert found[names[1]] == pytest.approx(networkx.community.modularity(graph, communities), abs=0.02)
    assert found == simulator.summarize(corpus, names)


def as_igraph(links):
    return igraph.Graph(len(links.starts) - 1, np.column_stack([links.owners(), links.items]).tolist()).simplify()


@given(corpora(), st.sampled_from(["citation", "coauthor"]))
def test_louvain_reports_the_modularity_of_its_own_communities(corpus, prefix):
    links, found = simple_graph(corpus, prefix), simulator.summarize(corpus, [f"{prefix}.modularity"])
    expected = [as_igraph(links).modularity(louvain(links)[0].tolist())] if len(links.items) else []
    assert list(found.values()) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("prefix", ["citation", "coauthor"])
def test_louvain_is_as_good_as_igraphs(prefix):
    links = simple_graph(simulator.grow(simulator.MODELS["geometric"], {}, simulator.Size(5000), 0), prefix)
    random.seed(0)  # igraph's source of randomness
    assert louvain(links)[1] == pytest.approx(as_igraph(links).community_multilevel().modularity, abs=0.01)


def test_louvain_finds_cliques_in_a_ring():
    cliques = [range(5 * clique, 5 * clique + 5) for clique in range(6)]
    corpus = Corpus.from_lists([*cliques, *([clique[-1], (clique[-1] + 1) % 30] for clique in cliques)])
    membership, modularity = louvain(simple_graph(corpus, "coauthor"))
    assert membership.tolist() == [clique for clique in range(6) for _ in range(5)]
    assert modularity == pytest.approx(10 / 11 - 1 / 6)


def test_path_length_from_some_sources_is_the_mean_of_their_distances():
    links = simple_graph(simulator.grow(simulator.MODELS["geometric"], {}, simulator.Size(700), 0), "coauthor")
    sources = np.arange(0, 700, 10, dtype=np.uint32)
    distances = np.array(as_igraph(links).distances(sources.tolist()))
    assert path_length(links, sources) == pytest.approx(distances[np.isfinite(distances) & (distances > 0)].mean())
