"""Tables 5 and 6 of Xie et al. (2017), on samples from known laws."""

import math

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.stats import ks_2samp

from simulator.analyses.boundary import _differ, boundary, fit_head
from simulator.analyses.crossover import Crossover, fit_crossover, goodness

COLLABORATORS = Crossover(a=4.916, b=0.463, c=294.1, d=3.213, s=0.858, B=11, E=34)
CITATIONS = Crossover(a=0.810, b=0.465, c=27.88, d=3.337, s=1.747, B=7, E=19)
# SciPy's exact p can round to just over 1 for samples that interleave. Only the oracles here ask for such a p.
EXACT_P_NEAR_ONE = pytest.mark.filterwarnings("ignore:ks_2samp. Exact calculation unsuccessful")


def head(k, a, b):
    return a * (a + b * k) ** (k - 1) * math.exp(-a - b * k) / math.factorial(k)


def sample(weights, size, seed=0):
    return np.trim_zeros(np.random.default_rng(seed).multinomial(size, weights / weights.sum()), "b").astype(float)


def test_the_curve_is_the_papers():
    a, b, c, d, s, _, _ = CITATIONS
    fade = math.exp(-(10 - 7) / (19 - 10))
    expected = [s * head(7, a, b), fade * s * head(10, a, b) + (1 - fade) * c * 10**-d, c * 19**-d]
    assert CITATIONS.weights(527)[[7, 10, 19]] == pytest.approx(expected)
    assert CITATIONS.weights(527).sum() == pytest.approx(0.998, abs=5e-4)  # as printed


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("law", [COLLABORATORS, CITATIONS])
def test_the_fit_recovers_a_known_law(law, seed):
    counts = sample(law.weights(2000), 2_000_000, seed)
    found = fit_crossover(counts)
    assert (found.a, found.b, found.d, found.s) == pytest.approx((law.a, law.b, law.d, law.s), rel=0.05)
    assert found.c * 50**-found.d == pytest.approx(law.c * 50**-law.d, rel=0.05)
    assert abs(found.B - law.B) <= 2
    assert abs(found.E - law.E) <= 3
    quality = goodness(counts, found)
    assert quality["p"] > 0.01
    assert quality["sum"] == pytest.approx(1, abs=0.005)


@pytest.mark.parametrize("seed", range(3))
def test_at_the_size_of_pnas_the_fit_is_as_likely_as_the_truth(seed):
    counts = sample(COLLABORATORS.weights(527), 162_531, seed)
    found = fit_crossover(counts)
    fitted, true = (law.weights(len(counts) - 1)[1:] for law in (found, COLLABORATORS))
    assert counts[1:] @ np.log(fitted / fitted.sum()) > counts[1:] @ np.log(true / true.sum()) - 1
    assert found.d == pytest.approx(COLLABORATORS.d, abs=0.15)


def test_the_goodness_of_fit_rejects_another_shape():
    k = np.arange(200)
    counts = sample(sum(np.exp(-(((k - mode) / 4) ** 2)) for mode in (10, 40, 80)), 20_000)
    assert goodness(counts, fit_crossover(counts))["p"] < 1e-6


def test_the_distance_is_the_largest_gap_between_the_cumulative_distributions():
    inverse = Crossover(a=1, b=0, c=1, d=1, s=1, B=0, E=1)  # 6/11, 3/11 and 2/11 on 1 to 3
    found = goodness(np.array([7.0, 2, 3, 6]), inverse)
    assert (found["distance"], found["sum"], found["tail"]) == pytest.approx((4 / 11, 11 / 6, 11))


@pytest.mark.parametrize("counts", [[], [5], [0, 1000, 500, 100], [0] + [3] * 20])
def test_too_few_values_get_no_law(counts):
    assert fit_crossover(np.array(counts, float)) is None


def test_the_head_is_recovered_from_a_sample_that_is_cut_off():
    counts = sample(np.array([head(k, 4.0, 0.4) for k in range(1, 9)]), 1_000_000)
    assert fit_head(counts, (1.0, 0.3)) == pytest.approx((4.0, 0.4), rel=0.02)


def literal_boundary(counts):
    """Table 6, line by line."""
    for last in range(4, len(counts)):
        observed = counts[1 : last + 1] / counts[1 : last + 1].sum()

        def law(point, last=last):
            weights = np.array([head(k, *point) for k in range(1, last + 1)])
            return weights / weights.sum()

        best = minimize(
            lambda point, observed=observed: -observed @ np.log(law(point)),
            [1.0, 0.3],
            method="Nelder-Mead",
            bounds=[(1e-3, 50), (0, 1)],
            options={"xatol": 1e-6, "fatol": 1e-12},
        )
        if ks_2samp(law(best.x), observed).pvalue < 0.05:
            return last
    return math.nan


@EXACT_P_NEAR_ONE
@pytest.mark.parametrize("law", [CITATIONS, Crossover(a=0.768, b=0.276, c=23.48, d=4.131, s=1.856, B=2, E=23)])
def test_the_boundary_is_that_of_the_papers_algorithm(law):
    counts = sample(law.weights(527), 162_531)
    assert boundary(counts) == literal_boundary(counts) > law.B


def test_a_pure_head_has_no_boundary():
    assert math.isnan(boundary(sample(np.array([0] + [head(k, 4.0, 0.2) for k in range(1, 25)]), 1_000_000)))


@EXACT_P_NEAR_ONE
@pytest.mark.parametrize("size", [4, 5, 9, 20, 75, 200])
def test_the_short_cut_never_changes_the_tests_answer(size):
    values = np.arange(size, dtype=float)
    for shifted in (values + gap + 0.5 for gap in range(min(size, 32))):
        assert _differ(values, shifted) == (ks_2samp(values, shifted).pvalue < 0.05)
