import jax
import numpy as np
import pytest
from scipy import stats

from calib.inference.flows import flow


@pytest.mark.parametrize("x64", [False, True])
def test_draws_density_and_normals_belong_to_one_distribution(x64):
    random = np.random.default_rng(0)
    context = random.standard_normal((200, 1))
    with jax.enable_x64(x64):
        made = flow.new_flow(context, context + random.standard_normal((200, 1)), random)
        made = made._replace(weights=made.weights._replace(mixture=100 * made.weights.mixture))
        grid, given = np.linspace(-60, 60, 40_001, dtype=np.float32)[:, None], np.full((40_001, 1), 0.5, np.float32)
        density = np.exp(jax.jit(flow.log_density)(made, given, grid)[0])
        levels = stats.norm.cdf(flow.to_normals(made, given, grid)[:, 0])
        draws = flow.draw(made, given[0], *np.float32([random.random((4000, 1)), random.standard_normal((4000, 1))]))
    assert density.dtype == draws.dtype == np.float32
    assert np.cumsum(density, dtype=float) * 0.003 == pytest.approx(levels - levels[0], abs=0.005)
    assert stats.kstest(np.interp(draws[:, 0], grid[:, 0], levels), "uniform").statistic < 0.03
