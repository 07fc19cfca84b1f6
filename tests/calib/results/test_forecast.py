from typing import get_args

import numpy as np
import pytest
from scipy import stats

from calib.results.forecast import forecast_errors
from calib.results.prediction import Prediction, Today, failures, predicted_values
from calib.results.words.prediction import findings
from calib.study.scale import from_scale, to_scale
from simulator.summaries.catalog import Kind, Summary, look_up

NAMES = ["citation.edges", "team_size.q50"]
TODAY = Today(look_up(NAMES), dict(zip(NAMES, [999.5, 3], strict=True)), 100)


def run_of(now, later, draws=40):
    return np.tile(np.array([now, later], float), (draws, 1, 1))


@pytest.mark.parametrize("kind", get_args(Kind))
def test_the_scale_has_an_inverse(kind):
    values, given = np.array([[0.01], [0.6], [np.nan]]), ([Summary("x", kind, "authors")], {"citation.nodes": 50})
    assert from_scale(to_scale(values, *given), *given) == pytest.approx(values, nan_ok=True)


def test_the_forecasts_error_is_the_error_models_own_given_todays_miss():
    """Against Bayes's rule by brute force: variances from their prior, weighted by how well they explain the miss."""
    random, scale, miss, growth = np.random.default_rng(0), 0.1, 0.4, 0.25
    spreads = scale / np.sqrt(random.gamma(2, 0.5, 400_000))
    further = spreads * np.sqrt(growth) * random.standard_normal(len(spreads))
    exact = np.quantile(np.abs(further), 0.9, weights=stats.norm.pdf(miss, 0, spreads), method="inverted_cdf")
    errors = forecast_errors(TODAY.summaries, np.array([miss, np.sqrt(2) * miss]), np.full(2000, scale), growth, random)
    assert np.quantile(np.abs(errors), 0.9, axis=(0, 1)) == pytest.approx(exact * np.sqrt([1, 2]), rel=0.03)


def test_a_forecast_moves_the_data_by_the_models_change_and_loses_no_link():
    doubling = run_of([499.5, 6], [999.5, 3])
    rows = predicted_values(TODAY, [doubling], np.zeros(40), 1e-12, 0)
    assert [row.q50 for row in rows.values()] == pytest.approx([1999.5, 1.5])
    edges, team = predicted_values(TODAY, [run_of([999.5, 3], [999.5, 3])], np.full(40, 0.1), 1, 0).values()
    assert (edges.q05, team.q05 < 3 < team.q95, edges.q95 > 1100) == (pytest.approx(999.5), True, True)


def test_a_what_if_starts_from_its_own_today_and_shares_the_unchanged_runs_errors():
    unchanged, changed = run_of([499.5, 6], [999.5, 6]), run_of([249.5, 6], [499.5, 6])
    edges, team = predicted_values(TODAY, [unchanged, changed], np.full(40, 0.01), 0.1, 0).values()
    assert ((edges.q50 + 0.5) / (edges.unchanged.q50 + 0.5), edges.effect.differs) == (pytest.approx(0.5), True)
    assert (team.effect.q05, team.effect.q95, team.effect.differs) == (0, 0, False)


def test_failed_draws_are_counted_and_never_hidden():
    run = run_of([1, 2], [3, 4])
    run[:3], run[3:8, 1, 0] = np.nan, np.nan
    limit, undefined = failures(TODAY, [run])
    assert (limit[:15], undefined[:15], undefined[-15:]) == ("3 of the 40 dra", "5 of the 40 dra", "citation.edges.")
    assert predicted_values(TODAY, [run], np.zeros(40), 0, 0)["citation.edges"].q50 == 3


@pytest.mark.parametrize(("naive", "words"), [(4.4, "The naive forecast does better."), (9, "The model does better.")])
def test_a_backtest_says_who_wins(naive, words):
    row = {"now": 2, "kind": "quantile", "q05": 2.5, "q50": 3, "q95": 5}
    found = Prediction(
        study="", model="", fit="", seed=0, draws=1, papers=9, further_papers=1, summaries={"x": row, "undefined": row}
    ).scored({"x": {"observed": 4, "naive": naive, "naive_by_papers": 2}})
    score = found.backtest
    assert (score.summaries, score.covered, findings(found)[0]) == (1, 1, words)
    assert [score.error, score.naive_error, score.naive_by_papers_error] == pytest.approx(np.log([4 / 3, naive / 4, 2]))
