from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from scipy import stats

from calib.inference import error_model
from calib.inference.error_model import ErrorModel
from calib.inference.normal import Covariance, distance_and_volume
from calib.inference.problem import Problem

GROUPS = np.array([-1, -1, 3, 3, 3, 5, 5])


def errors_for(groups, known=0.02):
    return ErrorModel.of(Problem(1, np.zeros(len(groups)), groups, np.full(len(groups), known)))


def dense_log_density(errors, latents, residuals, noise, loadings):
    variances = 1e-4 ** (2 * jax.scipy.special.ndtr(-latents[0])) * jnp.exp(latents[1:])
    correlation = loadings @ loadings.T + jnp.diag(1 - jnp.sum(loadings**2, axis=1))
    covariance = jnp.outer(noise, noise) * correlation + jnp.diag(variances[: len(noise)] + errors.known_variance)
    covariance += (errors.membership * variances[len(noise) :]) @ errors.membership.T
    return jax.scipy.stats.multivariate_normal.logpdf(residuals, jnp.zeros(len(noise)), covariance)


def fast_log_density(errors, latents, residuals, noise, loadings):
    unique = noise**2 * (1 - jnp.sum(loadings**2, axis=1))
    covariance = error_model.with_model_error(Covariance(unique, noise, loadings, None, None), errors, latents, 0.0)
    return -0.5 * sum(distance_and_volume(residuals, covariance))


@pytest.mark.parametrize("groups", [GROUPS, np.full(7, -1)])
def test_the_likelihood_and_its_gradient_equal_those_of_the_full_covariance(groups):
    random, errors = np.random.default_rng(0), errors_for(groups)
    loadings = jnp.asarray(random.uniform(-0.5, 0.5, (7, 3)))
    arguments = errors.draw_latents(random, 20), random.normal(0, 0.1, (20, 7)), random.uniform(0.01, 0.2, (20, 7))

    def with_gradient(density):
        of_one = jax.value_and_grad(partial(density, errors), (0, 1, 2, 3))
        return jax.tree.leaves(jax.jit(jax.vmap(of_one, (0, 0, 0, None)))(*arguments, loadings))

    for ours, theirs in zip(with_gradient(fast_log_density), with_gradient(dense_log_density), strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=2e-3, atol=2e-3)


def test_the_latents_give_student_t_errors_and_a_log_uniform_scale():
    random = np.random.default_rng(0)
    latents = errors_for(GROUPS).draw_latents(random, 20_000)
    terms = np.exp(latents[:, 1] / 2) * random.standard_normal(len(latents))
    assert stats.kstest(terms, stats.t(4).cdf).pvalue > 0.01
    assert (
        stats.kstest(error_model.scale_at(stats.norm.cdf(latents[:, 0])), stats.loguniform(1e-4, 1).cdf).pvalue > 0.01
    )
    exact = stats.norm.logpdf(latents[:, 0]) + np.sum(stats.loggamma(2, -np.log(2)).logpdf(-latents[:, 1:]), axis=1)
    assert np.ptp(jax.vmap(error_model.log_prior)(latents) - exact) < 1e-3
