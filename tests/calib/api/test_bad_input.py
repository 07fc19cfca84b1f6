"""Slips in a call from Python end in an `InputError` that names the cure, and never in a traceback."""

from pathlib import Path

import pytest
from numpyro.distributions import Uniform
from xarray import DataTree

import calib

STORED = Path(__file__).parents[2] / "stored"


@pytest.mark.parametrize("reuse", [calib.emulator, calib.estimator])
def test_only_a_whole_fit_can_be_used_again(reuse, tmp_path):
    (cut := tmp_path / "cut.nc").write_bytes((STORED / "format-1" / "posterior.nc").read_bytes()[:5000])
    for path in tmp_path, tmp_path / "missing.nc", cut:
        with pytest.raises(calib.InputError, match="missing, damaged"):
            reuse(path)
    with pytest.raises(calib.InputError, match="not a whole fit"):
        reuse(DataTree())


def test_a_prior_for_a_study_must_be_text():
    with pytest.raises(calib.InputError, match="priors > p: write this prior as text"):
        calib.run_study(STORED / "study.yaml", priors={"p": Uniform(0, 1)}, quiet=True)


def test_a_lone_model_to_check_is_not_read_letter_by_letter():
    with pytest.raises(calib.InputError, match="unknown model 'tarll'"):
        calib.check_study(STORED / "study.yaml", models="tarll", quiet=True)
