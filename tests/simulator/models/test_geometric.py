from dataclasses import replace
from functools import partial

import literal_geometric
import numba
import numpy as np
import pytest
from agreement import assert_same_distribution, measured

import simulator
from simulator import Size, Status
from simulator.corpus import Lists
from simulator.kernels import zones
from simulator.models import laws
from simulator.models.geometric import GEOMETRIC, GEOMETRIC_SIMPLE, cross_teams, growth, nodes
from simulator.models.limits import limits_for

# Mean and standard deviation over 20 seeds of an independent implementation, at Table 2 and 4,500 steps.
REFERENCE = {
    "citation.nodes": (103_041, 344),
    "citation.edges": (304_137, 1_576),
    "citation.gcc": (0.1002, 0.0011),
    "citation.giant_share": (0.9583, 0.0007),
    "citation.components": (4_090, 64),
    "citation.assortativity": (0.421, 0.008),
    "citation.sc": (0.2970, 0.0026),
    "citation.sc2": (0.3661, 0.0039),
    "coauthor.nodes": (173_078, 573),
    "coauthor.edges": (712_853, 4_087),
    "coauthor.gcc": (0.8197, 0.0006),
    "coauthor.transitivity": (0.554, 0.007),
    "coauthor.giant_share": (0.7332, 0.0027),
    "coauthor.components": (11_457, 91),
    "coauthor.assortativity": (0.407, 0.046),
}
SHORT_LAWS = {"team_max": 40, "team_tail_max": 40, "cross_max": 40, "refs_max": 40, "refs_tail_max": 40}
HUGE_TEAMS = {"team_tail_min": 10_000, "team_tail_max": 10_000, "team_q": 0.99, "cross_teams": 0}
HUGE_TEAMS |= {"p": 0.01, "leaders": 0.02, "coverage_1": 1}
POINTS = {
    "few leaders": (
        {"newcomers": 30, "leaders": 0.7, "p": 0.1, "coverage_1": 0.4, "cross_teams": 0.4,
         "team_q": 0.8, "beta_1": 0.2},
        {"papers": 200},
    ),
    "whole circle": (
        {"newcomers": 4, "leaders": 1.5, "alpha_1": 30, "alpha_2": 15, "alpha_3": 3, "p": 0.5, "team_a": 3},
        {"steps": 10},
    ),
    "cross teams and solo papers": (
        {"newcomers": 8, "leaders": 3, "alpha_1": 1, "beta_1": 0.8, "cross_teams": 3.5, "team_a": 1.5,
         "cross_a": 2, "cross_b": 0.5, "alpha_2": 0.05, "alpha_3": 1, "beta_3": 0.9, "refs_q": 0.9},
        {"papers": 250},
    ),
    "a window": (
        {"newcomers": 10, "leaders": 2, "alpha_1": 2, "alpha_2": 2, "beta_2": 0, "history": 1.5, "refs_a": 0.5},
        {"papers": 100},
    ),
}  # fmt: skip


def test_table_2_gives_the_reference_figures():
    preset, size = GEOMETRIC.presets["xie-2017"], Size(steps=4500)
    runs = [simulator.simulate(GEOMETRIC, preset, size, seed, list(REFERENCE)).summaries for seed in range(5)]
    mean, deviation = np.transpose(list(REFERENCE.values()))
    assert np.abs((np.mean(runs, axis=0) - mean) / deviation).max() < 3


# Skips the nodes outside zones even in small runs, where that does not pay.
SKIPPING = {"many_nodes": 0, "sparse_coverage": np.inf}


def runs(parameters, size, seeds, **shortcuts):
    model = replace(GEOMETRIC, grow=partial(growth.grow, shortcuts=nodes.Shortcuts(**shortcuts)))
    return [measured(simulator.grow(model, parameters, Size(**size), seed)) for seed in seeds]


@pytest.mark.parametrize("point", POINTS)
def test_agrees_in_distribution_with_the_literal_model(point):
    parameters, size = POINTS[point]
    values = GEOMETRIC.complete(SHORT_LAWS | parameters)
    literal = [measured(literal_geometric.grow(values, seed, **size)) for seed in range(100)]
    assert_same_distribution(literal, runs(values, size, range(300)))
    assert_same_distribution(literal, runs(values, size, range(300, 600), **SKIPPING))


def test_extending_a_short_run_and_skipping_nodes_bring_no_bias():
    point = POINTS["few leaders"]
    ample = runs(*point, range(250), first_steps=2000)
    assert_same_distribution(ample, runs(*point, range(250, 500), first_steps=5))
    assert_same_distribution(ample, runs(*point, range(500, 750), first_steps=5, **SKIPPING))


@numba.njit
def covered(points, owner, zone, found):
    return zones.covered(points, owner, zone, found)


@pytest.mark.parametrize(("alpha", "beta"), [(0.5, 0.0), (3, 0.4), (40, 0.7), (2, 1.0), (1e4, 0.5)])
def test_zones_cover_exactly_what_the_formula_says(alpha, beta):
    values, random, narrow = GEOMETRIC.complete({}), np.random.default_rng(0), zones.zones(1, 0.5, 200)
    points = nodes.extend(nodes.no_arrivals(100), values, narrow, 200, 10**6, random, nodes.Shortcuts()).nodes
    born, found = (points.tickets >> points.shift).astype(float), np.empty(len(points.angles), np.uint32)
    assert np.bincount(born.astype(int)).tolist() == [0] + [100] * 200
    for owner in [0, len(born) - 1, *np.flatnonzero(born <= 2), *range(0, len(born), 200)]:
        apart = literal_geometric.distance(2 * np.pi * points.angles, 2 * np.pi * points.angles[owner])
        inside = (born > born[owner]) & (apart <= 0.5 * alpha * born[owner] ** -beta * born ** (beta - 1))
        count, _ = covered(points, int(owner), zones.zones(alpha, beta, 200), found)
        assert found[:count].tolist() == np.flatnonzero(inside).tolist()


def test_cross_teams_join_authors_of_exactly_equal_degree():
    """Thousands of authors, so that teams span many blocks of the bitsets."""
    random = np.random.default_rng(0)
    rows = [
        [] if paper % 3 == 2 else np.unique(random.integers(0, random.choice([40, 400]), 5) + random.integers(1600))
        for paper in range(3000)
    ]
    teams = Lists.from_pairs(np.repeat(range(3000), [len(row) for row in rows]), np.concatenate(rows), 3000)
    law = laws.law(GEOMETRIC.complete({"cross_min": 12, "cross_max": 12}), "cross")
    filled = cross_teams.add_cross_teams(teams, 2000, law, limits_for(3000), random).to_python()
    known = [{author} for author in range(2000)]
    for paper, team in enumerate(filled):
        if paper % 3 == 2:
            degree = len(known[team[0]])
            assert degree > 1
            assert {len(known[author]) for author in team} == {degree}
            assert len(set(team)) == len(team) == min(12, sum(len(circle) == degree for circle in known))
        for author in team:
            known[author].update(team)


def test_the_simple_model_is_the_full_one_without_tails():
    assert not [name for name in GEOMETRIC_SIMPLE.settable() if "tail" in name or name[-2:] in ("_d", "_q")]
    heads = {"team_a": 5, "cross_a": 5, "team_q": 1, "refs_q": 1}
    simple, full = (
        simulator.grow(model, model.presets["xie-2017"] | given, Size(2000), 0)
        for model, given in ((GEOMETRIC_SIMPLE, {}), (GEOMETRIC, heads))
    )
    assert simple.authors.to_python() == full.authors.to_python()
    assert simple.references.to_python() == full.references.to_python()


@pytest.mark.parametrize(
    "parameters", [{"leaders": 0}, {"alpha_1": 1e-9}, {"refs_a": 900}, {"history": 1000}, HUGE_TEAMS]
)
def test_a_run_past_a_limit_fails(parameters):
    summaries, status = simulator.simulate(GEOMETRIC, parameters, Size(6000), 0)
    assert status == Status.LIMIT
    assert np.isnan(summaries).all()


@pytest.mark.parametrize(
    ("parameters", "size", "cause"),
    [
        ({"alpha_1": 1e6, "alpha_2": 1e6, "alpha_3": 1e6}, Size(steps=4500), "zones cover each late .* Lower alpha_1"),
        ({"alpha_2": 1e6, "alpha_3": 1e6}, Size(6000), "Lower alpha_2 and alpha_3"),
        ({"refs_a": 900}, Size(6000), "Lower refs_a"),
    ],
)
def test_a_run_past_a_limit_names_the_cause(parameters, size, cause):
    with pytest.raises(simulator.LimitError, match=cause):
        simulator.grow(GEOMETRIC, parameters, size, 0)


def test_the_greatest_rates_overflow_nothing():
    assert simulator.grow(GEOMETRIC, {"cross_teams": 1e308, "alpha_1": 1e308}, Size(50), 0).paper_count == 50


def test_a_summary_left_undefined_fails_the_run():
    no_citations = {"alpha_2": 0, "alpha_3": 0, "refs_max": 0, "refs_q": 1}
    assert simulator.simulate(GEOMETRIC, no_citations, Size(300), 0).status == Status.UNDEFINED
    assert simulator.simulate(GEOMETRIC, no_citations, Size(300), 0, ["coauthor.gcc"]).status == Status.OK


def test_rates_and_parameters_follow_from_each_other():
    table_2 = GEOMETRIC.quantities({})
    assert table_2["coverage_1"] == pytest.approx(0.73, abs=0.005)
    assert table_2["team_c"] == pytest.approx(1550.7, abs=0.05)
    rates = {
        derived.parameter.name: table_2[derived.parameter.name] for derived in GEOMETRIC.derived if derived.replaces
    }
    halved = {name: value / 2 for name, value in rates.items()}
    for name, rate in rates.items():
        assert GEOMETRIC.quantities({name: rate}) == pytest.approx(table_2)
    assert GEOMETRIC.quantities(rates) == pytest.approx(table_2)
    assert {name: GEOMETRIC.quantities(halved)[name] for name in rates} == pytest.approx(halved)


@pytest.mark.parametrize("coverages", [(3, 1), (0.5, 3.5)])
def test_zones_cite_by_age_nearly_as_they_would_if_both_kinds_had_beta_papers(coverages):
    given = {"coverage_2": coverages[0], "coverage_3": coverages[1], "refs_max": 0, "refs_q": 1, "coverage_1": 0.2}
    mixed = given | {"beta_2": 0.1, "beta_3": 0.4}
    mean = GEOMETRIC.quantities(mixed)["beta_papers"]
    assert mean == pytest.approx(np.average([0.1, 0.4], weights=coverages))

    def oldest_share(parameters):
        return simulator.simulate(GEOMETRIC, parameters, Size(30_000), 0, ["citation.oldest_quarter_share"]).summaries

    candidates = [mean, 0.1, 0.25, 0.4]
    gaps = [abs(oldest_share(given | {"beta_2": beta, "beta_3": beta}) - oldest_share(mixed)) for beta in candidates]
    assert np.argmin(gaps) == 0


def test_years_are_given_by_rank():
    corpus = simulator.grow(GEOMETRIC, {}, Size(5, years=((2001, 2), (2004, 3))), 0)
    assert corpus.years.tolist() == [2001, 2001, 2004, 2004, 2004]
