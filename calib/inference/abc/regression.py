"""Linear regression, for features of any scale, some of which may be constant or repeated."""

from typing import NamedTuple

import numpy as np

from calib.inference.problem import Floats

_RIDGE = 1e-6


class Regression(NamedTuple):
    intercepts: Floats  # [targets]
    slopes: Floats  # [features, targets]
    residuals: Floats  # [rows, targets]


def regressed(targets: Floats, features: Floats) -> Regression:
    centre, middle = features.mean(axis=0), targets.mean(axis=0)
    unit = np.where(np.ptp(features, axis=0) > 0, features.std(axis=0), np.inf)
    design = (features - centre) / unit
    gram = design.T @ design + _RIDGE * len(design) * np.eye(len(unit))
    slopes = np.linalg.solve(gram, design.T @ (targets - middle))
    return Regression(middle - centre / unit @ slopes, slopes / unit[:, None], targets - middle - design @ slopes)
