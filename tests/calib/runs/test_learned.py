from pathlib import Path
from typing import NamedTuple

import numpy as np
from xarray import DataTree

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
