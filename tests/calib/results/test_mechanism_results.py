"""What is saved and said of mechanisms, on a posterior that is put together by hand."""

import math

import numpy as np
import pytest
from made_up_fits import between

from calib.inference.diagnostics import Check
from calib.inference.problem import Posterior
from calib.reporting.plots.figures import rendered
from calib.reporting.sections import mechanisms, parameters, posterior
from calib.results.mechanisms import weighed
from calib.results.result import result_of
from calib.results.saving import summary_of
from calib.results.schema import Fit, FitManifest
from calib.results.verdict import judge
from calib.results.words.field import findings_of
from calib.runs.keys import posterior_key
from calib.runs.store import Batch
from calib.study.loading import load_study
from calib.workflows.planning import plan_jobs
from simulator.models.geometric.mechanisms.aging import AGING

DRAWS = 800
STUDY = """
data: {published: {figures: {citation.nodes: 4000, coauthor.nodes: 6590, citation.edges: 9000}}}
models:
  geometric-extended:
    priors:
      aging: Switch(Uniform(0, 1))
      copying: Switch(Uniform(0, 1))
      outsiders: Switch(Uniform(0, 1))
      self_citation: Switch(Uniform(0, 1))
    mechanisms: {fitness: true, careers: false}
"""
# The share of the draws in which each is on, and the range of its levels then.
ON = {"aging": (1, 0.6, 0.65), "copying": (0.75, 0.85, 0.9), "outsiders": (0, 0, 0), "self_citation": (1, 0.5, 1)}


@pytest.fixture(scope="module")
def fit(tmp_path_factory):
    (path := tmp_path_factory.mktemp("mechanisms") / "study.yaml").write_text(STUDY)
    (job,), _ = plan_jobs(load_study(path), [], {}, print)
    random, names = np.random.default_rng(0), list(job.prior.distributions)
    points = random.random((DRAWS, len(names)))
    for name, (share, low, high) in ON.items():
        on = round(share * DRAWS)
        # Those that are off crowd to the end of the axis, where a bound would be.
        levels = np.append(np.linspace(low, high, on + 2)[1:-1], np.linspace(0.001, 0.1, DRAWS - on))
        points[:, names.index(name)] = random.permutation(levels)
    scales, check = random.uniform(0.01, 0.02, (4, DRAWS // 4)), Check(1.0, 0.0, effective_size=499)
    found = Posterior(points.reshape(4, -1, len(names)), scales, {}, (), check, 0, 9000)
    figures = np.array([job.observed.figures[name] for name in job.names])
    fresh = Batch(points[:9], figures * random.uniform(0.99, 1.01, (9, len(figures))), np.zeros(9, np.int8))
    result = result_of(job, found, fresh)
    run = FitManifest(job=posterior_key(job))
    return Fit(run, summary_of(result), dict(result.draws), dict(result.prior_draws), result.misses)


@pytest.mark.parametrize(
    ("name", "probability", "factor", "is_bound", "status"),
    [
        ("copying", 0.75, math.log(3), False, "undecided"),
        ("aging", 0.998, math.log(499), True, "needed"),
        ("outsiders", 0.002, -math.log(499), True, "not needed"),
        ("fitness", 1, None, False, "forced on"),
        ("careers", 0, None, False, "forced off"),
    ],
)
def test_a_bayes_factor_is_the_odds_of_being_on_and_stays_finite(fit, name, probability, factor, is_bound, status):
    row = fit.summary.mechanisms[name]
    assert (row.probability, row.log_bayes_factor) == pytest.approx((probability, factor))
    assert (row.is_bound, row.status) == (is_bound, status)


def test_a_bayes_factor_allows_for_the_prior_odds_and_a_bound_for_the_draws():
    quarter = np.append(np.zeros(603), between(0.1, 1))
    assert weighed(AGING, quarter, quarter, None).log_bayes_factor == pytest.approx(0)
    assert weighed(AGING, between(0.1, 1), quarter, None).log_bayes_factor == pytest.approx(math.log(201 * 3))


def test_a_size_is_in_a_researchers_units_and_only_given_if_the_data_tell_it(fit):
    rows = fit.summary.mechanisms
    assert (rows["aging"].q05, rows["aging"].q50, rows["aging"].q95) == pytest.approx(
        1 / np.array([0.295, 0.25, 0.205]), 1e-3
    )
    assert "75% (71% to 79%)" in rows["copying"].size
    assert (rows["self_citation"].size, rows["outsiders"].size) == (None, None)


def test_to_be_on_is_not_to_be_identified(fit):
    identified = {name: fit.summary.parameters[name].identified for name in ("aging", "outsiders", "self_citation")}
    assert identified == {"aging": True, "outsiders": True, "self_citation": False}


def test_off_is_neither_a_mode_nor_a_bound(fit):
    assert ([mode.share for mode in fit.summary.modes], fit.summary.cautions) == ([1], [])


def test_the_findings_say_which_mechanisms_the_field_needs_and_their_sizes(fit):
    findings = findings_of(fit, None, judge(fit.summary, None))
    needs, sizes = findings["Mechanisms"]
    assert needs.startswith(
        "To match the data, the model must assume that papers age and authors cite their own circle"
    )
    assert "the data speak against assuming that newcomers also write on their own" in needs
    assert needs.endswith("the study assumes that papers differ in appeal; the study rules out that careers end.")
    assert sizes == (
        "By the model, a paper's pull, its chance of being found directly, halves in 4.0 (3.4 to 4.9) years;\n"
        "the data do not tell the strength of fitness and self citation."
    )
    assert sum(map(len, findings.values())) == 8


def test_the_tables_mark_bounds_and_quote_no_mechanism_that_may_be_off(fit):
    (table,) = mechanisms.section(fit.summary.mechanisms).blocks
    bounds = {row[0]: row[table.headers.index("bound")] for row in table.rows}
    assert [bounds[name] for name in ("aging", "outsiders", "copying")] == ["at least", "at most", ""]
    estimates, *_ = parameters.section(fit).blocks
    assert [(row[0], row[2]) for row in estimates.rows] == [("Papers age", "aging"), ("Model error", "error_scale")]


def test_the_densities_leave_out_the_spike(fit):
    pictures = [block for block in parameters.appendix(fit).blocks if block.name.startswith("other-parameters")]
    shown, names = pictures[0].draw.args[0], [name for picture in pictures for name in picture.draw.args[1]]
    assert ("copying" in names, "outsiders" in names) == (True, False)
    assert 0.7 < shown.posterior["copying"].min() < shown.posterior["copying"].max() < 0.8
    assert shown.prior["copying"].mean() == pytest.approx(0.5, abs=0.01)
    assert rendered(lambda: pictures[0].draw.func(shown, ["copying"]))["png"]
    assert {"copying", "outsiders"}.isdisjoint(posterior.diagnostics(fit).blocks[-1].draw.args[1])
