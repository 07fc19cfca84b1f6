"""The verdict agrees with the numbers under it."""

import json

import pytest
from made_up_fits import CLOSE, LEVELS, analyses_with, between, fit_of

import simulator
from calib.results.identification import RATES
from calib.results.matching import matches_of
from calib.results.ranking import conclude
from calib.results.saving import save_analyses
from calib.results.schema import ModelEvidence
from calib.results.verdict import judge
from calib.results.words.parameters import featured, parameter_groups, set_aside
from calib.runs.files import write_json

LAG = {"citation.mean_lag": (5.7, 8.7, 8.1, 9.9)}
PATH = {"coauthor.path_length": (4.8, 6.5, 6.1, 7.0)}


def grounds(fit, held_out=None):
    return {found.title: found for found in judge(fit.summary, analyses_with(held_out or {})).grounds}


@pytest.mark.parametrize(
    ("name", "values", "outcome"),
    [
        ("citation.mean_lag", (5.7, 8.7, 8.1, 9.9), "missed"),
        ("citation.mean_lag", (8.7, 5.7, 5.2, 6.0), "missed"),
        ("citation.mean_lag", (5.7, 6.2, 6.1, 6.3), "close"),
        ("coauthor.path_length", (4.8, 6.5, 4.5, 9.0), "in doubt"),
        ("coauthor.components", (20, 26, 22, 31), "in doubt"),
        ("teams.all_old", (0.088, 0, 0, 0), "missed"),
        ("teams.all_old", (0.004, 0, 0, 0), "close"),
        ("citation.assortativity", (0.08, 0.33, 0.25, 0.4), "missed"),
        ("citation.assortativity", (-0.01, 0.02, 0.01, 0.03), "close"),
        ("my:own", (0.002, 0.004, 0.0039, 0.0041), "missed"),
        ("my:own", (0, 0, 0, 0), "close"),
    ],
)
def test_a_summary_is_missed_if_it_is_far_off_and_beyond_chance(name, values, outcome):
    assert matches_of(fit_of(summaries={name: values}).summary, None)[name].outcome == outcome


@pytest.mark.parametrize(("count", "outcome"), [(1, "in doubt"), (2, "missed")])
def test_chance_excuses_no_more_near_misses_than_it_would_give(count, outcome):
    near = dict.fromkeys(["citation.sc2", "citation.sc"][:count], (0.325, 0.532, 0.404, 0.659))
    assert matches_of(fit_of(summaries=CLOSE | near).summary, None)["citation.sc2"].outcome == outcome


def test_a_large_miss_is_flagged_however_large_the_typical_error():
    found = grounds(fit_of(summaries=CLOSE | LAG, tau=0.15))
    miss = found["Of the 6 fitted summaries, the model does not reach citation.mean_lag."]
    assert miss.level == "caution"
    assert miss.details == ["citation.mean_lag is 5.7 in the data and 8.7 in the model (8.1 to 9.9)"]


def test_a_summary_that_is_out_of_reach_is_missed_even_within_a_tenth():
    assert matches_of(fit_of(out_of_reach=["team_size.q50"]).summary, None)["team_size.q50"].outcome == "missed"


@pytest.mark.parametrize(
    ("held_out", "level"),
    [
        ({"coauthor.path_length": (4.8, 5.0, 4.9, 5.1)}, "good"),
        ({"coauthor.path_length": (4.8, 6.5, 4.5, 9.0)}, "note"),
        (PATH, "caution"),
        ({"coauthor.path_length": (4.8, 5.0, 4.9, 5.1), "teams.all_new": (0.5, 0.86, 0.8, 0.9)}, "caution"),
    ],
)
def test_the_held_out_checks_agree_only_if_every_one_is_close(held_out, level):
    assert [found.level for title, found in grounds(fit_of(), held_out).items() if "held-out" in title] == [level]


def test_what_a_model_is_given_is_no_check_on_it():
    given = {"citation.nodes": (600,) * 4, "references_per_paper.q50": (3.1,) * 4, "hubs/papers": (0.1, 0.5, 0.4, 0.6)}
    assert matches_of(fit_of().summary, analyses_with(given)).keys() == CLOSE.keys()


@pytest.mark.parametrize(
    ("fit", "held_out", "grade", "reason"),
    [
        (fit_of(), {}, "sound", "misses none of the 5 summaries."),
        (fit_of(indicator_error=0.3), {}, "sound", "misses none"),
        (fit_of(), {"coauthor.path_length": (4.8, 6.5, 4.5, 9.0)}, "sound", "too widely to confirm 1"),
        (fit_of(), PATH, "qualified", "misses 1 of the 6 summaries"),
        (fit_of(cautions=["p presses"]), {}, "qualified", "one caution applies"),
        (fit_of({"beta_1": (LEVELS, LEVELS)}), {}, "qualified", "the data identify no parameter"),
        (fit_of(indicator_error=0.13), PATH, "rough", "misses 1 of the 6"),
        (fit_of(summaries=CLOSE | LAG), PATH, "rough", "misses 2 of the 7"),
        (fit_of(tau=0.15), {}, "rough", "typical error is 16%"),
        (fit_of(tau=0.4), {}, "unusable", "does not describe"),
        (fit_of(converged=False), {}, "unusable", "has not converged"),
    ],
)
def test_the_grade_follows_from_the_numbers_and_gives_its_reason(fit, held_out, grade, reason):
    verdict = judge(fit.summary, analyses_with(held_out))
    assert (verdict.grade, verdict.headline.title) == (grade, f"Verdict: {grade}.")
    assert reason in verdict.headline.text
    assert (verdict.headline.level == "good") == (grade == "sound")
    assert not (verdict.warnings and grade == "sound")


def test_summary_json_gets_the_verdict_that_counts_the_held_out_checks(tmp_path):
    write_json(tmp_path / "summary.json", fit_of().summary)
    save_analyses(analyses_with(PATH), tmp_path)
    saved = json.loads((tmp_path / "summary.json").read_text())
    assert (saved["grade"], saved["missed"]) == ("qualified", ["coauthor.path_length"])
    assert "4.8 in the data and 6.5 in the model" in saved["warnings"][0]


@pytest.mark.parametrize(
    ("model", "missed", "named"), [("geometric", LAG, True), ("tarl", LAG, False), ("geometric", {}, False)]
)
def test_the_verdict_names_the_command_if_a_mechanism_would_mend_the_papers_model(tmp_path, model, missed, named):
    write_json(tmp_path / "summary.json", fit_of(summaries=CLOSE | missed, model=model).summary)
    save_analyses(analyses_with({}), tmp_path)
    verdict = json.loads((tmp_path / "summary.json").read_text())["verdict"]
    assert verdict.endswith("Next: calib fit STUDY --model geometric-extended, which adds aging.") == named


def test_a_comparison_grades_its_leader_as_its_own_fit_does():
    matches = matches_of(fit_of(summaries=CLOSE | LAG).summary, analyses_with(PATH))
    leader = ModelEvidence(log_evidence=0, log_evidence_se=0.1, error_scale=0.087, matches=matches)
    (warning,) = conclude({"a": leader, "b": ModelEvidence(log_evidence=-9, log_evidence_se=0.1)}, None)["warnings"]
    assert warning.startswith("The leading model fits only roughly.")
    assert "It misses 2 of the 7 summaries." in warning


@pytest.fixture
def mixed():
    sharp, flat = (between(0.2, 0.4), LEVELS), (LEVELS, LEVELS)
    parameters = {"alpha_1": sharp, "alpha_3": sharp, "team_b": sharp, "refs_d": flat, "refs_c": sharp}
    parameters |= {"coverage_1": sharp, "coverage_3": flat, "beta_papers": sharp, "team_c": flat}
    return fit_of(parameters, derived=["alpha_1", "alpha_3", "refs_c", "team_c", "beta_papers"])


def test_the_identified_and_the_others_add_up(mixed):
    assert grounds(mixed)["The data identify 2 of the 4 parameters."].text == (
        "They say little about refs_d and coverage_3."
    )


def test_a_parameter_is_no_better_identified_than_the_rate_that_it_is_solved_from(mixed):
    assert [mixed.summary.parameters[name].identified for name in ("alpha_1", "alpha_3")] == [True, False]
    own_prior = fit_of({"alpha_3": (between(0.2, 0.4), LEVELS), "coverage_3": (LEVELS, LEVELS)}, derived=["coverage_3"])
    assert own_prior.summary.parameters["alpha_3"].identified


def test_parameters_are_grouped_and_the_technical_ones_set_aside(mixed):
    groups = parameter_groups(mixed.summary)
    assert [(name, groups[name]) for name in featured(mixed.summary)] == [
        ("beta_papers", "Advantage of an early start"),
        ("coverage_1", "How teams form"),
        ("team_b", "Team sizes"),
    ]
    assert set_aside(mixed.summary) == {
        "alpha_1": "follows from coverage_1",
        **dict.fromkeys(["alpha_3", "refs_d", "coverage_3"], "the data do not tell"),
        **dict.fromkeys(["refs_c", "team_c"], "only a normaliser"),
    }


@pytest.mark.parametrize("model", simulator.MODELS.values(), ids=simulator.MODELS)
def test_every_built_in_parameter_has_its_rate_and_its_group(model):
    rates = {derived.replaces: derived.parameter.name for derived in model.derived if derived.replaces}
    assert rates.items() <= RATES.items()
    names = {*model.settable(), *(derived.parameter.name for derived in model.derived)} - {"history"}
    names -= {parameter.name for mechanism in model.mechanisms for parameter in mechanism.parameters}
    summary = fit_of(dict.fromkeys(names, (LEVELS, LEVELS)), model=model.name).summary
    assert [name for name, group in parameter_groups(summary).items() if group == "Other parameters"] == []
