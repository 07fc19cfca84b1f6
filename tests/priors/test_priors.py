from dataclasses import replace

import jax
import numpy as np
import pytest

from priors import PriorError, parse, prior_for
from priors.notation import FAMILIES, bounds, quantile
from simulator import MODELS, Size, grow

GEOMETRIC = MODELS["geometric"]
EXAMPLES = (
    "Beta(2, 5)",
    "DiscreteUniform(2, 6)",
    "Exponential(3)",
    "Gamma(2, rate=4)",
    "HalfCauchy(2)",
    "HalfNormal(2)",
    "LogNormal(-1, 0.5)",
    "LogUniform(1e-3, 10)",
    "Normal(1, 2)",
    "TruncatedNormal(0.2, 0.5, low=0, high=1)",
    "Uniform(0.01, 0.5)",
)


@pytest.mark.parametrize(("family", "text"), list(zip(sorted({*FAMILIES} - {"Switch"}), EXAMPLES, strict=True)))
def test_quantiles_match_numpyros_own_draws(family, text):
    assert text.startswith(family)
    levels, distribution = np.array([0.1, 0.5, 0.9]), parse(text)
    draws = np.asarray(distribution.sample(jax.random.key(0), (20_000,)))
    np.testing.assert_allclose(quantile(distribution, levels), np.quantile(draws, levels), rtol=0.1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Unifrom(0, 1)", "Did you mean 'Uniform'"),
        ("loguniform(1, 2)", "Did you mean 'LogUniform'"),
        ("Uniform(0.5, 0.1)", "low must be below high"),
        ("Uniform(0,1, 0,5)", "takes \\(low, high\\)"),
        ("Uniform(2)", "impossible"),
        ("LogUniform(0, 1)", "impossible"),
        ("Normal(0, -1)", "impossible"),
        ("Beta(0, 1)", "impossible"),
        ("DiscreteUniform(1, 2.5)", "whole numbers"),
        ("Uniform(0, 1e999)", "not a prior"),
        ("Uniform(0, print('evaluated'))", "not a prior"),
        ("0.3", "not a prior"),
    ],
)
def test_a_bad_prior_is_refused(text, message, capsys):
    with pytest.raises(ValueError, match=message):
        parse(text)
    assert not capsys.readouterr().out


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_the_example_values_lie_inside_the_default_priors(model):
    example = model.quantities({})
    for name, distribution in prior_for(model).distributions.items():
        low, high = bounds(distribution)
        assert low <= example[name] <= high


def test_a_choice_for_a_parameter_displaces_the_default_on_its_rate():
    prior = prior_for(GEOMETRIC, {"alpha_1": "Uniform(0.1, 0.2)"}, {"refs_q": 1, "beta_3": 0.44})
    assert {"coverage_1", "refs_tail_share", "beta_3"}.isdisjoint(prior.distributions)
    table = prior.table(np.full((1, len(prior.distributions)), 0.5))
    assert (table["alpha_1"], table["refs_q"]) == pytest.approx((0.15, 1))
    assert "coverage_1" in [parameter.name for parameter in prior.reported()]
    assert "beta_3" not in [parameter.name for parameter in prior.reported()]


@pytest.mark.parametrize(
    "fixed", [{"p": 0.13}, {"leaders": 20}, {"leaders": 100}, {"newcomers": 15}, {"p": 1}, {"p": 0}]
)
def test_fixing_one_parameter_leaves_valid_priors_on_the_rest(fixed):
    prior = prior_for(GEOMETRIC, fixed=fixed)
    table = prior.table(np.random.default_rng(0).random((50, len(prior.distributions))))
    assert all((table[name] == value).all() for name, value in fixed.items())
    assert (table["leaders"] > 0).all()
    assert len(prior.distributions) == 19 - ("newcomers" not in fixed)


def test_without_citations_their_parameters_are_neither_learned_nor_reported():
    prior = prior_for(GEOMETRIC, {"beta_2": "Uniform(0, 1)"}, outputs=["authors"])
    names = [*prior.distributions, *(parameter.name for parameter in prior.reported())]
    assert not [name for name in names if name.startswith("refs") or name[-1] in "23"]


@pytest.mark.parametrize(
    ("priors", "fixed", "message"),
    [
        ({"p": "Normal(0.1, 0.01)"}, {}, "reaches outside 0 to 1"),
        ({"newcomers": "Uniform(100, 200)"}, {}, "DiscreteUniform"),
        ({"p": "Uniform(0, 1)"}, {"p": 0.1}, "has a prior too"),
        ({"alpha_1": "Uniform(0, 1)"}, {"coverage_1": 1}, "not both"),
        ({"leaders": "Uniform(1, 50)"}, {"newcomers": 15}, "must not exceed newcomers"),
        ({}, {"team_min": 9, "team_max": 3}, "must not exceed team_max"),
        ({}, {"beta_1": 1.5}, "between 0 and 1"),
    ],
)
def test_an_impossible_choice_is_refused(priors, fixed, message):
    with pytest.raises(PriorError, match=message):
        prior_for(GEOMETRIC, priors, fixed)


@pytest.mark.parametrize("name", ["tarl", "tarl-extended"])
@pytest.mark.parametrize("papers", [600, 6000])
def test_tarls_prior_takes_about_3_to_100_steps_at_any_size(name, papers):
    prior = prior_for(MODELS[name], outputs=["authors"], papers=papers)
    draws = prior.settings(np.random.default_rng(0).random((100, len(prior.distributions))))
    steps = [grow(prior.model, draw, Size(papers, citations=False), 0).years[-1] for draw in draws]
    assert 2 <= min(steps) <= 5
    assert 70 <= max(steps) <= 130


@pytest.mark.parametrize("reads", ["LogUniform(1, 100)", "LogUniform(2.5, 6.5)", "LogUniform(1.2, 1.4)"])
def test_a_whole_number_is_constant_on_each_cell_and_changes_between_them(reads):
    prior = prior_for(MODELS["tarl"], {"reads": reads, "aging_scale": "DiscreteUniform(1, 256)"})
    names, cells = list(prior.distributions), prior.cube.cells()
    assert {names[axis] for axis in cells} == {"reads", "depth", "team", "refs", "aging_scale"}
    for axis, edges in cells.items():
        assert (edges[0], edges[-1]) == (0, 1)
        assert (np.diff(edges) > 1e-4).all()
        left, right = (
            prior.table(np.repeat(levels[:, None], len(names), axis=1))[names[axis]]
            for levels in (edges[:-1] + 1e-6, edges[1:] - 1e-6)
        )
        assert left.tolist() == right.tolist() == list(range(int(left[0]), int(left[0]) + len(left)))


def test_without_aging_its_scale_is_not_learned():
    assert "aging_scale" in prior_for(MODELS["tarl"]).distributions
    assert "aging_scale" not in prior_for(MODELS["tarl"], fixed={"aging": 0}).distributions


def test_a_model_of_the_users_own_has_only_the_priors_that_it_is_given():
    own = replace(GEOMETRIC, name="own", family="")
    assert list(prior_for(own, {"p": "Uniform(0, 1)"}).distributions) == ["p"]
    with pytest.raises(PriorError, match="no default priors"):
        prior_for(own)
