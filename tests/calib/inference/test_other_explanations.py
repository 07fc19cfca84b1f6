"""An explanation must not lead only because it was simulated first, nor win because it never was."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from scipy.special import ndtri

from calib.inference.cells import Cells
from calib.inference.emulator import emulator
from calib.inference.emulator.scouts import scouts
from calib.inference.problem import Problem

PROBLEM = Problem(3, np.zeros(12), np.full(12, -1), np.zeros(12))
LEADER, RIVAL, WIDTH = np.array([1.5, -1.0]), np.array([-1.0, 1.5]), 0.1
TOLERANCES = np.geomspace(3, 0.03, 15).tolist()


class TwoExplanations(NamedTuple):
    """The rival's log likelihood is lower by `lag`. The third parameter does nothing."""

    lag: float
    cells: Cells = Cells.of(PROBLEM)

    dimension = watched = 3
    leaps = 24
    observed = PROBLEM.observed

    def draw_prior(self, random, count):
        return random.standard_normal((count, 3))

    def log_prior(self, positions):
        return -0.5 * jnp.sum(positions**2, axis=1)

    def log_likelihood(self, positions, tolerance):
        leader, rival = (jnp.sum((positions[:, :2] - mode) ** 2, axis=1) for mode in (LEADER, RIVAL))
        return -0.5 * jnp.minimum(leader, rival + 2 * self.lag * WIDTH**2) / (WIDTH**2 + tolerance**2)


def scouted(lag, spread=(WIDTH, WIDTH, 1), most=12):
    random = np.random.default_rng(0)
    posterior = [*LEADER, 0] + spread * random.standard_normal((256, 3))
    return ndtri(scouts(TwoExplanations(lag), posterior, TOLERANCES, most, random))[:, :2]


def test_scouts_find_a_rival_that_the_posterior_gives_no_weight():
    found = scouted(lag=6.0)
    assert np.sum(np.linalg.norm(found - RIVAL, axis=1) < 4 * WIDTH) >= 4
    assert len(found) <= 12
    assert np.abs(found - LEADER).max(axis=1).min() > 3 * WIDTH


def test_scouts_leave_a_hopeless_rival_alone():
    assert not np.any(np.linalg.norm(scouted(lag=40.0, most=128) - RIVAL, axis=1) < 1)


def test_there_are_no_scouts_when_nothing_is_far_from_the_posterior():
    assert len(scouted(lag=6.0, spread=(3, 3, 3))) == 0


@pytest.fixture(scope="module")
def doubtful():
    """Untrained networks agree at the centre of the cube, and ever less away from it."""
    random = np.random.default_rng(0)
    new = emulator.new_emulator(random, PROBLEM, random.standard_normal((100, 12)))
    louder = np.where(np.arange(25) < 12, 10, 0).astype(np.float32)
    members = tuple(net._replace(weights=(*net.weights[:-1], louder * net.weights[-1])) for net in new.members)
    return new._replace(members=members)


NEAR, FAR = 0.5 + 0.01 * np.random.default_rng(1).standard_normal((50, 3)), np.array([[0.0, 1.0, 0.0], [1.0, 1.0, 1.0]])


def test_doubt_cannot_excuse_misses_where_nothing_was_simulated(doubtful):
    capped = emulator.capped(doubtful, NEAR, np.ones(len(NEAR)))
    near, far, free_near, free_far = (
        emulator.predict(each, np.float32(points)).noise for each in (capped, doubtful) for points in (NEAR, FAR)
    )
    assert np.median(free_far / free_near[0]) > 3
    assert np.max(far / near[0]) < 1.2
    assert np.median(near / free_near) == pytest.approx(1)


def test_draws_far_from_the_simulations_are_told_apart(doubtful):
    capped = emulator.capped(doubtful, NEAR, np.ones(len(NEAR)))
    assert emulator.extrapolated(capped, FAR).all()
    assert not emulator.extrapolated(capped, NEAR).any()
    assert not emulator.extrapolated(emulator.capped(doubtful, FAR[:1], np.ones(1)), FAR[:1]).any()


def test_the_ceiling_outlasts_putting_constant_summaries_back(doubtful):
    capped, varying = emulator.capped(doubtful, NEAR, np.ones(len(NEAR))), np.arange(13) != 4
    whole = jax.device_put(emulator.with_constants(capped, varying, np.zeros(13)))
    expected, found = (np.asarray(emulator.predict(each, np.float32(FAR)).noise) for each in (capped, whole))
    assert found[:, varying] == pytest.approx(expected, rel=1e-4)
