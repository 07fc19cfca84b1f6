"""Bayesian calibration of growth models of coauthorship and citation."""

from importlib import import_module
from typing import Any

from calib.errors import InputError

# Loaded on first use, so that `--help` answers at once.
_HOMES = {
    "ModelError": "api.infer",
    "NotConvergedWarning": "api.infer",
    "check_study": "api.studies",
    "compare_models": "api.studies",
    "contrast_studies": "api.questions",
    "emulator": "api.reuse",
    "estimator": "api.reuse",
    "infer": "api.infer",
    "predict_study": "api.questions",
    "run_study": "api.studies",
}
__all__ = ["InputError", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'calib' has no attribute {name!r}")
    return getattr(import_module(f"calib.{_HOMES[name]}"), name)
