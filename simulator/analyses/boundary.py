"""Where a distribution stops being generalised Poisson: Table 6 of Xie et al. (2017)."""

import math

import numpy as np
from scipy.optimize import minimize
from scipy.stats import ks_2samp

from simulator.analyses.curves import Floats
from simulator.models.laws import log_generalised_poisson

_LEVEL = 0.05
# With fewer than four values on each side, the test cannot reject.
_FIRST = 4


def boundary(counts: Floats) -> float:
    """The least k at which a generalised Poisson law, fitted to the values 1 to k, is rejected. NaN if none is.

    `counts[k]` is how often k occurs. As in the paper, the test is Kolmogorov and Smirnov's for two samples: the k
    fitted probabilities and the k observed ones. It looks only at their order, so the paper's g plays no part.
    """
    law = (1.0, 0.3)
    for last in range(_FIRST, len(counts)):
        head = counts[1 : last + 1]
        if np.count_nonzero(head) < _FIRST - 1:  # the law has two parameters
            continue
        law = fit_head(head, law)
        with np.errstate(divide="ignore"):
            observed = np.log(head / head.sum())
        if _differ(_log_probabilities(last, *law), observed):
            return last
    return math.nan


def fit_head(counts: Floats, start: tuple[float, float]) -> tuple[float, float]:
    """The most likely (a, b) of the law cut to 1, 2, ..., `len(counts)`."""
    k, observed = np.arange(1, len(counts) + 1), counts / counts.sum()

    def loss(point: Floats) -> tuple[float, Floats]:
        a, b = math.exp(point[0]), point[1]
        logs = _log_probabilities(len(k), a, b)
        excess, slope = np.exp(logs) - observed, (k - 1) / (a + b * k)
        return -float(observed @ logs), np.array([excess @ slope * a, excess @ (k * (slope - 1))])

    # L-BFGS-B would start BLAS threads for these two numbers, and take twenty times as long on a busy machine.
    best = minimize(loss, [math.log(start[0]), start[1]], jac=True, method="TNC", bounds=[(-7, 9), (0, 1)], tol=1e-9)
    return math.exp(best.x[0]), float(best.x[1])


def _log_probabilities(last: int, a: float, b: float) -> Floats:
    logs = log_generalised_poisson(np.arange(1, last + 1), a, b)
    return logs - np.logaddexp.reduce(logs)


def _differ(first: Floats, second: Floats) -> bool:
    """Whether the two-sample test rejects. It never does at a distance below √(2/k), which spares most calls."""
    order = np.argsort(np.concatenate([first, second]), kind="stable")
    gap = np.abs(np.where(order < len(first), 1, -1).cumsum()).max()
    return bool(gap * gap > 2 * len(first) and ks_2samp(first, second).pvalue < _LEVEL)
