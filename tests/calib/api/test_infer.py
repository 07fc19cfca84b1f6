"""What `calib.infer` gives ArviZ, and that it works in either of JAX's precisions."""

import subprocess
import sys

import arviz
import numpy as np
import pytest
from numpyro.distributions import Normal

import calib
from calib.inference.engines import ENGINES

IN_64_BITS = """
import sys, jax, numpyro, numpyro.distributions as laws
numpyro.enable_x64()
import calib

def simulate(key, params):
    return params["x"] + 0.1 * jax.random.normal(key, (2,))

prior = {"x": laws.Uniform(-2, 2).expand([2])}
tree = calib.infer(simulate, prior, [1, -1], method=sys.argv[1], budget=600, draws=400, model_error=True)
print(*tree["posterior"]["x"].median(["chain", "draw"]).values)
"""


@pytest.mark.filterwarnings("ignore:The fit has not converged")
@pytest.mark.parametrize(("dimension", "budget"), [(2, 2000), (15, 300)])
def test_arviz_sees_the_effective_size_of_abcs_particles(dimension, budget):
    def simulate(key, params):
        return params["x"] + np.random.default_rng(key).normal(size=dimension)

    prior = {"x": Normal().expand([dimension])}
    tree = calib.infer(simulate, prior, np.zeros(dimension), method="abc-smc", budget=budget)
    shown = float(arviz.ess(tree)["x"].median())
    assert shown == pytest.approx(tree["posterior"].attrs["effective_size"], rel=0.35)
    assert tree["posterior"].sizes["chain"] == 1


@pytest.mark.slow
@pytest.mark.parametrize("method", ENGINES)
def test_an_engine_works_after_numpyro_has_enabled_64_bits(method):
    done = subprocess.run([sys.executable, "-c", IN_64_BITS, method], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert list(map(float, done.stdout.split())) == pytest.approx([1, -1], abs=0.3)
