"""Outputs and observations that carry labels are matched by them."""

import numpy as np
import pytest
from numpyro.distributions import Uniform
from pandas import DataFrame, Series
from xarray import DataArray

import calib
from calib.runs.layout import OutputLayout

pytestmark = pytest.mark.filterwarnings("ignore:The fit has not converged")
PRIOR = {"a": Uniform(-3, 3), "b": Uniform(-3, 3)}
QUICK = {"method": "abc-smc", "budget": 600, "draws": 400}
REVERSED = Series({"y": -2.0, "x": 1.0})


def simulate(key, params):
    noise = 0.2 * np.random.default_rng(key).normal(size=2)
    return Series({"x": params["a"] + noise[0], "y": params["b"] + noise[1]})


def means(tree):
    return [float(tree["posterior"][name].mean()) for name in PRIOR]


def test_an_observed_series_in_another_order_gives_the_same_parameters():
    assert means(calib.infer(simulate, PRIOR, REVERSED, **QUICK)) == pytest.approx([1, -2], abs=0.15)


def test_an_order_that_changes_between_simulations_does_no_harm():
    steady = calib.infer(simulate, PRIOR, [1, -2], **QUICK)
    calls = iter(range(600))
    changing = calib.infer(lambda *given: simulate(*given)[:: (-1) ** next(calls)], PRIOR, [1, -2], **QUICK)
    assert means(changing) == means(steady)


def test_known_errors_are_matched_by_label():
    by_label = calib.ModelError(known=Series({"x": 0.0, "y": 3.0}))
    by_position = calib.ModelError(known=[3.0, 0.0])
    first, second = (calib.infer(simulate, PRIOR, REVERSED, model_error=e, **QUICK) for e in (by_label, by_position))
    assert means(first) == means(second)


@pytest.mark.parametrize("given", [Series({"x": 1, "z": 2}), Series([1, 2], index=["x", "x"]), Series([1, 2])])
def test_other_labels_are_refused(given):
    with pytest.raises(calib.InputError, match="Expected each of the labels"):
        OutputLayout.of(REVERSED).flat(given)


def test_labels_count_on_every_axis_within_a_dict_and_after_saving():
    frame = DataFrame([[1, 2], [3, 4]], index=["r", "s"], columns=["c", "d"])
    array = DataArray([5, 6], coords={"year": [2001, 2002]})
    layout = OutputLayout.from_attrs(OutputLayout.of({"frame": frame, "array": array}).attrs())
    assert layout.flat({"array": array[::-1], "frame": frame.iloc[::-1, ::-1]}).tolist() == [1, 2, 3, 4, 5, 6]
