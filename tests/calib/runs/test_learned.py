from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from xarray import DataTree

from calib.inference.emulator.emulator import Emulator
from calib.inference.flows.npe import Estimator
from calib.runs import learned
from calib.runs.tree import read_tree

FORMAT_1 = Path(__file__).parents[2] / "stored" / "format-1" / "posterior.nc"


def test_a_renamed_class_with_a_renamed_field_reads_what_format_1_stored(monkeypatch):
    class Renamed(NamedTuple):
        middle: np.ndarray

    monkeypatch.setitem(learned._KINDS, Renamed, "normal likelihood")
    monkeypatch.setitem(learned._FIELDS, Renamed, {"middle": "centre"})
    old = read_tree(FORMAT_1)
    found = learned.learned_from(old, Renamed)
    assert np.array_equal(found.middle, old["constant_data"]["learned.centre"])
    assert learned.learned_from(old, Estimator) is None

    new = DataTree.from_dict({"constant_data": learned.stored(found)})
    assert new["constant_data"].attrs == {"learned": "normal likelihood"}
    assert np.array_equal(new["constant_data"]["learned.centre"], found.middle)


def test_a_format_1_emulator_predicts_what_its_own_arrays_say():
    old = read_tree(FORMAT_1)
    arrays = {name.removeprefix("learned."): array.values for name, array in old["constant_data"].data_vars.items()}
    emulator, unit, loadings = learned.learned_from(old, Emulator), arrays["unit"], arrays["loadings"]
    point = np.linspace(0.2, 0.8, len(arrays["cells.edges"]), dtype=np.float32)
    assert len(emulator.members) == 4
    for number, prediction in enumerate(emulator.predictions(point)):
        hidden = (point - 0.5) * 12**0.5
        for layer in range(4):
            outputs = hidden @ arrays[f"members.{number}.weights.{layer}"] + arrays[f"members.{number}.biases.{layer}"]
            if layer < 3:
                hidden = outputs * expit(outputs) + (hidden if layer else 0)
        spread = unit * arrays["calibration"] * np.exp(outputs[len(unit) : -1] - 2)
        noise = prediction.noise
        assert np.allclose(prediction.mean, arrays["centre"] + unit * outputs[: len(unit)], atol=1e-4)
        assert np.allclose(noise.diagonal + noise.factor_scales**2, spread**2, rtol=2e-3, atol=1e-7)
        assert np.allclose(noise.factor_scales[:, None] * noise.loadings, spread[:, None] * loadings, atol=1e-4)
        assert np.allclose(prediction.success_logit, outputs[-1] + 2, atol=1e-4)
