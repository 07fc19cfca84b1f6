import numpy as np
import pytest
from scipy.stats import norm

from calib.results.contrast import contrasted, unlike
from calib.results.difference import Difference
from calib.results.schema import Estimate, Fit, FitManifest, FitSummary

NORMAL = norm.ppf((np.arange(4000) + 0.5) / 4000)


def fit_of(model, priors, others=(), **fixed):
    row = Estimate(mean=0, sd=1, q05=-1.6, q50=0, q95=1.6, identified=True)
    names = [*priors, *others, "error_scale"]
    rows = dict.fromkeys(names, row)
    summary = FitSummary(
        study="", model=model, method="", seed=0, simulations=0, converged=True, parameters=rows, summaries={}
    )
    run = FitManifest(job={"model_version": 1, "priors": priors, "fixed": fixed, "papers": 100})
    return Fit(run, summary, dict.fromkeys(names, NORMAL), {}, np.empty(0))


@pytest.mark.parametrize(("shift", "differs"), [(0, False), (2.6, False), (2.9, True), (-2.9, True)])
def test_the_difference_of_two_normals_even_if_their_draws_are_sorted(shift, differs):
    found, exact = Difference.between(NORMAL, NORMAL + shift), norm(shift, np.sqrt(2))
    assert [found.q05, found.q50, found.q95] == pytest.approx(exact.ppf([0.05, 0.5, 0.95]), abs=0.01)
    assert (found.probability_greater, found.differs) == (pytest.approx(exact.sf(0), abs=0.002), differs)


def test_a_mechanism_that_is_off_on_both_sides_does_not_differ():
    off, sometimes, on = np.zeros(100), np.repeat([0.0, 1.0], 50), np.ones(100)
    found = [Difference.between(off, other) for other in (off, sometimes, on)]
    assert [(row.probability_greater, row.probability_less, row.differs) for row in found] == [
        (0, 0, False),
        (0.5, 0, False),
        (1, 0, True),
    ]


def test_only_quantities_that_mean_the_same_at_any_size_are_contrasted():
    priors = dict.fromkeys(["coverage_1", "history", "beta_1"], "Uniform(0, 1)")
    a = fit_of("geometric", priors, ["alpha_1", "refs_c", "beta_papers"], newcomers=100)
    b = fit_of("geometric", priors | {"beta_1": "Beta(2, 2)", "beta_2": ""}, a.posterior.keys() - priors, newcomers=50)
    rows, left_out = contrasted(a, b)
    assert rows.keys() == {"coverage_1", "beta_1", "beta_papers"}
    assert left_out.keys() == {"alpha_1", "refs_c", "history", "beta_2", "error_scale"}
    assert "priors for beta_1 and different fixed values of newcomers" in next(unlike(a, b, list(rows)))
    tarl = fit_of("tarl", {"pace": "", "career": ""}, ["newcomers", "retirement"])
    assert (list(contrasted(tarl, tarl)[0]), list(unlike(tarl, tarl, ["career"]))) == (["career"], [])
