import jax
import jax.numpy as jnp
import numpy as np
import pytest

from calib.inference.emulator import sandwich


@pytest.mark.parametrize(("excess", "power"), [(0.5, 1), (1, 1), (2, 0.5), (4, 0.25)])
def test_the_power_undoes_a_score_that_varies_more_than_its_information(excess, power):
    random, information = np.random.default_rng(0), np.array([[50.0, 20, 0], [20, 10, 0], [0, 0, 1e-9]])
    scores = random.multivariate_normal(np.zeros(3), excess * information, 4000)
    assert sandwich.balancing_power(scores, np.tile(information, (4000, 1, 1))) == pytest.approx(power, abs=0.04)


def test_the_score_and_information_are_those_of_the_density():
    random = np.random.default_rng(0)
    slopes, log_slopes, root = random.normal(size=(4, 2)), random.normal(0, 0.5, (4, 2)), random.normal(size=(4, 4))
    own, added = root @ root.T, 0.5 * np.eye(4) + 0.2
    residuals = random.multivariate_normal(np.zeros(4), own + added, 40_000)

    def log_density(position, residual):
        stretch = jnp.exp(log_slopes @ position)
        covariance = stretch[:, None] * own * stretch + added
        return jax.scipy.stats.multivariate_normal.logpdf(residual, slopes @ position, covariance)

    exact = np.asarray(jax.vmap(jax.grad(log_density), (None, 0))(jnp.zeros(2), residuals))
    scores, information = sandwich._score_and_information(residuals, slopes[None], log_slopes[None], own[None], added)
    np.testing.assert_allclose(scores, exact, atol=1e-3)
    np.testing.assert_allclose(information[0], np.cov(exact.T), rtol=0.05, atol=0.05)
