import jax
import numpy as np
import pytest

from priors import PriorError, prior_for
from priors.cube import Cube
from priors.notation import parse
from simulator.models.geometric import GEOMETRIC_EXTENDED


def test_a_switch_is_off_on_half_its_axis_and_spreads_its_strength_over_the_rest():
    cube = Cube({"x": parse("Switch(Uniform(0, 4))")})
    assert cube.values(np.array([[0.1], [0.5], [0.625], [0.99]]))["x"] == pytest.approx([0, 0, 1, 3.92])
    assert cube.cells()[0].tolist() == [0, 0.5]
    assert float(cube.levels({"x": 1.0})[0]) == pytest.approx(0.625)
    assert np.mean(cube.distributions["x"].sample(jax.random.key(0), (4000,)) == 0) == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("inner", ["", "0.5", "LogUniform(0.1, 1)", "DiscreteUniform(0, 3)", "Switch(Uniform(0, 1))"])
def test_a_switch_needs_a_strength_that_starts_at_0(inner):
    with pytest.raises(ValueError, match="starts at 0"):
        parse(f"Switch({inner})")


def test_a_mechanism_can_be_forced_on_or_off():
    prior = prior_for(GEOMETRIC_EXTENDED, mechanisms={"aging": True, "repeat_teams": False})
    assert (prior.texts["aging"], prior.texts["copying"]) == ("Exponential(3)", "Switch(Uniform(0, 1))")
    assert prior.fixed == {"repeat_teams": 0}
    assert not [name for name in prior.texts if name.startswith("repeat")]
    with pytest.raises(PriorError, match="keep one"):
        prior_for(GEOMETRIC_EXTENDED, fixed={"aging": 1}, mechanisms={"aging": False})
