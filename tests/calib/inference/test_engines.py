"""The contract that every engine meets, through `calib.infer`, against closed forms."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from numpyro import distributions as laws
from scipy import stats

import calib
from calib.inference.engines import ENGINES
from priors.cube import Cube

pytestmark = pytest.mark.filterwarnings("ignore::calib.NotConvergedWarning")
every_engine = pytest.mark.parametrize("method", ENGINES)

BUDGETS = {"neural-likelihood": 4000, "npe": 4000, "abc-smc": 10_000}
# Each toy has two parameters and two summaries that vary, so that JAX compiles once for all of them.
PRIOR = {"edge": laws.Uniform(0, 1), "free": laws.Normal(1, 2)}
OBSERVED = {"first": 0.02, "second": 2.0, "constant": 7.0}
EXACT = {"edge": stats.truncnorm(-0.2, 9.8, 0.02, 0.1), "free": stats.norm(1 + 4 / 4.25, (1 / 4.25) ** 0.5)}


def linear(key, params):
    noise = jax.random.normal(key, (2,))
    return {
        "first": params["edge"] + 0.1 * noise[0],
        "second": params["free"] + 0.5 * noise[1],
        "constant": jnp.ones(()),
    }


def draws_of(tree, name):
    return tree["posterior"][name].values.ravel()


def assert_close(draws, exact, tolerance=0.08):
    assert stats.kstest(draws, exact).statistic < tolerance


@pytest.fixture(scope="module", params=ENGINES)
def tree(request):
    return calib.infer(linear, PRIOR, OBSERVED, method=request.param, budget=BUDGETS[request.param], draws=2000)


def test_finds_the_exact_posterior_inside_the_prior_despite_a_constant_summary(tree):
    for name, exact in EXACT.items():
        assert_close(draws_of(tree, name), exact.cdf)
    assert draws_of(tree, "edge").min() >= 0
    assert tree["posterior"].attrs["converged"]


def test_returns_the_same_tree(tree):
    groups = {"posterior", "prior", "posterior_predictive", "observed_data", "sample_stats", "constant_data"}
    assert set(tree.children) == groups
    chains = 4 if tree["posterior"].attrs["method"] == "neural-likelihood" else 1
    assert dict(tree["posterior"].sizes) == {"chain": chains, "draw": 2000 // chains}
    assert tree["posterior"].attrs["simulations"] == BUDGETS[tree["posterior"].attrs["method"]]
    assert float(tree["posterior_predictive"]["second"].mean()) == pytest.approx(EXACT["free"].mean(), abs=0.2)
    assert_close(tree["prior"]["free"].values.ravel(), stats.norm(1, 2).cdf)


def test_what_was_learned_survives_saving_and_can_be_used_again(tree, tmp_path):
    tree.to_netcdf(path := tmp_path / "fit.nc", engine="h5netcdf")
    method = tree["posterior"].attrs["method"]
    if method == "neural-likelihood":
        emulator = calib.emulator(path, PRIOR)
        value, slope = jax.value_and_grad(lambda free: emulator({"edge": 0.1, "free": free})["second"])(2.0)
        assert (value, slope) == pytest.approx((2, 1), abs=0.15)
    elif method == "npe":
        other = calib.estimator(path, PRIOR)(OBSERVED | {"first": 0.6})
        assert_close(draws_of(other, "edge"), stats.norm(0.6, 0.1).cdf)
        with pytest.raises(calib.InputError, match="not the prior"):
            calib.estimator(path, PRIOR | {"free": laws.Normal(0, 2)})
    else:
        # The exported draws are equally weighted, and must have the moments of the weighted particles.
        levels, weights = (tree["constant_data"][f"learned.{name}"].values for name in ("points", "weights"))
        particles = stats.norm(1, 2).ppf(levels[:, 1])
        mean, draws = weights @ particles, draws_of(tree, "free")
        assert (draws.mean(), draws.var()) == pytest.approx((mean, weights @ (particles - mean) ** 2), abs=0.02)
        with pytest.raises(calib.InputError, match="Only an npe fit"):
            calib.estimator(path, PRIOR)


@every_engine
def test_a_plain_simulator_that_fails_in_a_known_region_with_counts_that_span_decades(method):
    calls = []

    def simulate(key, params):
        calls.append(params)
        random = np.random.default_rng(key)
        if random.random() > params["chance"]:
            return np.full(2, np.nan)
        return np.array([random.poisson(params["rate"]), random.normal()])

    prior = {"rate": laws.LogUniform(1, 1e6), "chance": laws.Uniform(0, 1)}
    tree = calib.infer(simulate, prior, np.array([20, 0.0]), method=method, budget=BUDGETS[method] + 7)
    assert len(calls) == BUDGETS[method] + 7
    assert_close(draws_of(tree, "rate"), stats.gamma(20).cdf, 0.12)
    assert_close(draws_of(tree, "chance"), stats.beta(2, 1).cdf, 0.12)
    assert "fresh simulations fail" in tree["posterior"].attrs["faults"]


@every_engine
def test_a_discrete_parameter_and_two_modes(method):
    def simulate(key, params):
        return jnp.array([params["count"], params["signed"] ** 2]) + jnp.array([0.7, 0.1]) * jax.random.normal(
            key, (2,)
        )

    prior = {"count": laws.Categorical(jnp.array([0.1, 0.2, 0.3, 0.4])), "signed": laws.Uniform(-2, 2)}
    tree = calib.infer(simulate, prior, np.array([1.2, 1.0]), method=method, budget=BUDGETS[method])
    exact = np.array([1, 2, 3, 4]) * stats.norm(np.arange(4), 0.7).pdf(1.2)
    assert np.bincount(draws_of(tree, "count"), minlength=4) / 4096 == pytest.approx(exact / exact.sum(), abs=0.07)
    signed = draws_of(tree, "signed")
    assert np.mean(signed > 0) == pytest.approx(0.5, abs=0.08)
    assert np.quantile(np.abs(signed), [0.16, 0.84]) == pytest.approx([0.945, 1.045], abs=0.04)


@pytest.mark.parametrize("method", ["abc-smc", "npe"])
def test_model_error_gives_the_posterior_of_the_default_engine(method):
    """Whose own answer under model error is tested against quadrature, on the same toy."""
    from test_neural_likelihood import NOISE, OBSERVED, exact, means

    def simulate(key, params):
        return means(params["x"]) + NOISE * np.random.default_rng(key).standard_normal(6)

    prior = {"x": laws.Uniform(0, 1).expand([2])}
    tree = calib.infer(simulate, prior, OBSERVED, method=method, budget=BUDGETS[method], model_error=True)
    draws, (mean, deviation, _) = tree["posterior"]["x"].values.reshape(-1, 2), exact()
    assert np.abs((draws.mean(axis=0) - mean) / deviation).max() < 0.4
    assert draws.std(axis=0) == pytest.approx(deviation, rel=0.35)
    assert float(tree["posterior"]["error_scale"].median()) < 0.05


@every_engine
def test_bad_input_is_refused_at_once(method):
    for change, words in [
        ({"observed": OBSERVED | {"first": np.nan}}, "finite"),
        ({"observed": {"third": 1.0}}, "Expected numbers in the shapes"),
        ({"budget": 10}, "between 200"),
        ({"prior": {"edge": 0.5}}, "numpyro distribution"),
        ({"method": "abc"}, "Did you mean 'abc-smc'"),
    ]:
        with pytest.raises(calib.InputError, match=words):
            calib.infer(**{"simulate": linear, "prior": PRIOR, "observed": OBSERVED, "method": method} | change)


def test_few_particles_are_never_called_converged():
    with pytest.warns(calib.NotConvergedWarning, match="effective sample size"):
        assert not calib.infer(linear, PRIOR, OBSERVED, method="abc-smc", budget=300)["posterior"].attrs["converged"]


def test_noise_from_outside_jax_is_not_frozen_by_tracing():
    random = np.random.default_rng(0)

    def simulate(key, params):
        return jnp.asarray(params["free"]) + 0.5 * random.normal()

    tree = calib.infer(simulate, {"free": PRIOR["free"]}, 2.0, method="abc-smc")
    assert_close(draws_of(tree, "free"), EXACT["free"].cdf)


@pytest.mark.parametrize(
    "law",
    [
        laws.Beta(jnp.array([2.0, 3.0]), 2.0),
        laws.Dirichlet(jnp.array([1.0, 2.0, 3.0])),
        laws.MultivariateNormal(jnp.ones(2), jnp.array([[1, 0.5], [0.5, 2]])),
        laws.Normal(jnp.zeros(2), 3).to_event(1),
        laws.Poisson(3.0).expand([2]),
        laws.Bernoulli(0.3),
        laws.InverseGamma(6.0, 2.0),
        laws.StudentT(9.0),
    ],
    ids=lambda law: type(law).__name__,
)
def test_any_prior_maps_from_the_cube(law):
    cube = Cube({"x": law})
    values = cube.values(stats.qmc.Sobol(cube.dimension, seed=0).random(1 << 13))["x"]
    assert values.mean(axis=0) == pytest.approx(np.asarray(law.mean), abs=0.02)
    assert values.var(axis=0) == pytest.approx(np.asarray(law.variance), rel=0.05)


def test_only_discrete_axes_have_cells_and_priors_are_told_apart():
    cube = Cube({"shares": laws.Dirichlet(jnp.ones(2)), "coin": laws.Binomial(1, 0.25).expand([2])})
    assert {axis: edges.round(2).tolist() for axis, edges in cube.cells().items()} == dict.fromkeys(
        (2, 3), [0, 0.75, 1]
    )
    assert Cube({"coin": cube.distributions["coin"]}).levels({"coin": [0, 1]}).tolist() == pytest.approx([0.375, 0.875])
    assert len({Cube({"shares": laws.Dirichlet(jnp.full(3, each))}).digest() for each in (1.0, 20.0)}) == 2
