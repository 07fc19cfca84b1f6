import jax
import jax.numpy as jnp
import numpy as np
import pytest
from scipy import stats

from calib.inference import error_model
from calib.inference.error_model import ErrorModel
from calib.inference.problem import Problem

GROUPS = np.array([-1, -1, 3, 3, 3, 5, 5])


def errors_for(groups, known=0.02):
    return ErrorModel.of(Problem(1, np.zeros(len(groups)), groups, np.full(len(groups), known)))


def dense_log_density(errors, latents, residuals, noise, loadings):
    variances = error_model.error_scale(latents) ** 2 * jnp.exp(latents[1:])
    correlation = loadings @ loadings.T + jnp.diag(1 - jnp.sum(loadings**2, axis=1))
    covariance = jnp.outer(noise, noise) * correlation + jnp.diag(variances[: len(noise)] + errors.known_variance)
    covariance += (errors.membership * variances[len(noise) :]) @ errors.membership.T
    return jax.scipy.stats.multivariate_normal.logpdf(residuals, jnp.zeros(len(noise)), covariance)


@pytest.mark.parametrize("groups", [GROUPS, np.full(7, -1)])
def test_the_likelihood_and_its_gradient_equal_those_of_the_full_covariance(groups):
    random, errors = np.random.default_rng(0), errors_for(groups)
    loadings = jnp.asarray(random.uniform(-0.5, 0.5, (7, 3)))
    arguments = errors.draw_latents(random, 20), random.normal(0, 0.1, (20, 7)), random.uniform(0.01, 0.2, (20, 7))

    def fast(latents, residuals, noise):
        return error_model.log_likelihood(errors, latents, 0.0, residuals, noise, loadings).sum()

    def dense(*arguments):
        return jax.vmap(lambda *row: dense_log_density(errors, *row, loadings))(*arguments).sum()

    found, expected = (jax.jit(jax.value_and_grad(f, (0, 1, 2)))(*arguments) for f in (fast, dense))
    for ours, theirs in zip(jax.tree.leaves(found), jax.tree.leaves(expected), strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=2e-3, atol=2e-3)


def test_the_latents_give_student_t_errors_and_a_log_uniform_scale():
    random = np.random.default_rng(0)
    latents = errors_for(GROUPS).draw_latents(random, 20_000)
    terms = np.exp(latents[:, 1] / 2) * random.standard_normal(len(latents))
    assert stats.kstest(terms, stats.t(4).cdf).pvalue > 0.01
    assert (
        stats.kstest(np.asarray(error_model.error_scale(latents), float), stats.loguniform(1e-4, 1).cdf).pvalue > 0.01
    )
    exact = stats.norm.logpdf(latents[:, 0]) + np.sum(stats.loggamma(2, -np.log(2)).logpdf(-latents[:, 1:]), axis=1)
    assert np.ptp(error_model.log_prior(latents) - exact) < 1e-3
