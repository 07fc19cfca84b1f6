"""The sentences about the field: their numbers, and what they refuse to quote."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from made_up_fits import CLOSE, LEVELS, analyses_with, between, fit_of

from calib.cli import terminal
from calib.results.verdict import judge
from calib.results.words.field import findings_of
from calib.results.words.summaries import summary_words
from calib.runs.files import write_json
from simulator.summaries.catalog import SUMMARIES

STORED = Path(__file__).parents[2] / "stored" / "format-1"
DATED = CLOSE | {
    "citation.sc": (0.12, 0.13, 0.11, 0.14),
    "citation.mean_lag": (5.7, 8.7, 8.1, 9.9),
    "citation.oldest_quarter_share": (0.21, 0.6, 0.55, 0.66),
}
HELD_OUT = {"citation.attachment": (1, 1, 0.585, 1.585), "teams.all_new": (0.5, 0.86, 0.84, 0.88)}
GEOMETRIC = {
    "beta_1": (between(0.2, 0.4), LEVELS),
    "beta_papers": (LEVELS, LEVELS),
    "cross_ratio": (between(0.1, 0.3), LEVELS),
    "coverage_2": (between(0.1, 0.3), LEVELS),
    "coverage_3": (between(0.3, 0.5), LEVELS),
}


def findings(fit, held_out=None):
    analyses = analyses_with(held_out or {})
    return findings_of(fit, analyses, judge(fit.summary, analyses))


def test_a_geometric_fit_of_dated_records_in_eight_sentences():
    assert findings(fit_of(GEOMETRIC, DATED), HELD_OUT) == {
        "Cumulative advantage": [
            "A paper with twice the citations gains 2 times as many new ones (model: 2, 1.5 to 3.0).",
            "By the model, a leader who began when the field was about a tenth of its size draws 2.0 (1.6 to 2.5) "
            "times as many newcomers as one who begins now; the data do not tell how much an early start helps "
            "a paper.",
        ],
        "Teams": [
            "The median paper has 4 authors (model: 4.1, 3.9 to 4.3); in 50% of teams no two have written together in "
            "an earlier year (missed by the model: 86%, 84% to 88%).",
            "By the model, established authors write 20 (11 to 29) papers across teams, in the long run, for every 100 "
            "that newcomers write on joining a leader's team.",
        ],
        "Citations": [
            "12% of the citations within the field are self-citations (model: 13%, 11% to 14%).",
            "By the model, a paper on a random topic cites 0.60 (0.42 to 0.78) others for being near it in topic, in "
            "the long run, and draws the rest of its references at random.",
        ],
        "Aging": [
            "A paper is 5.7 years old on average when cited (missed by the model: 8.7, 8.1 to 9.9); the oldest quarter "
            "of the papers get 21% of the citations (missed by the model: 60%, 55% to 66%)."
        ],
        "Misses": [
            "The model cannot reproduce the share of citations to the oldest quarter of the papers (0.21; model: 0.6, "
            "0.55 to 0.66), the share of teams in which no two have met (0.5; model: 0.86, 0.84 to 0.88) and the mean "
            "age of a cited paper (5.7; model: 8.7, 8.1 to 9.9)."
        ],
    }


@pytest.mark.parametrize(
    ("beta", "words"),
    [
        (between(0, 0.1), "draws at most 1.2 times"),
        (between(0.9, 1), "draws at least 8.0 times"),
        (LEVELS, "The data do not tell how much an early start helps a team's leader."),
    ],
)
def test_only_what_the_data_set_is_quoted(beta, words):
    assert words in findings(fit_of({"beta_1": (beta, LEVELS)}))["Cumulative advantage"][1]


def test_a_fixed_value_is_no_finding():
    found = findings(fit_of({"cross_ratio": GEOMETRIC["cross_ratio"]}, fixed={"beta_1": 0.42}))
    assert found["Cumulative advantage"][1] == "This fit takes as given how much an early start helps a team's leader."


def test_a_sum_is_quoted_if_the_data_tell_it_though_they_tell_neither_part():
    def sentence(second):
        shuffled = np.random.default_rng(0).permutation(LEVELS)
        return findings(fit_of({"coverage_2": (LEVELS, LEVELS), "coverage_3": (second, shuffled)}))["Citations"][1]

    assert " 1.1 (1.0 to 1.2) others" in sentence(1.2 - 1.2 * LEVELS)
    assert sentence(LEVELS) == "The data do not tell how many citations follow from nearness in topic."


def test_a_fit_that_has_not_converged_speaks_provisionally_and_a_poor_one_not_at_all():
    found = findings(fit_of(GEOMETRIC, DATED, converged=False))
    assert all(
        found[topic][1].startswith("Provisionally, ") for topic in ("Cumulative advantage", "Teams", "Citations")
    )
    assert found["Misses"][0].startswith("So far")
    assert [len(sentences) for sentences in findings(fit_of(GEOMETRIC, DATED, tau=0.5)).values()] == [1] * 5


def test_one_distribution_is_named_once_among_the_misses():
    summaries = {
        "team_size.q90": (4, 12, 11, 13),
        "team_size.q99": (4, 20, 19, 21),
        "coauthor.gcc": (0.8, 0.4, 0.4, 0.4),
    }
    (sentence,) = findings(fit_of(summaries=summaries))["Misses"]
    assert "3 of the 3 summaries, above all the 99th percentile of team size (4; model: 20, 19 to 21) and" in sentence
    assert "90th" not in sentence


@pytest.mark.parametrize(
    ("scale", "words"),
    [(between(3, 5), "about 1,414 (1,096 to 1,732) newer ones"), (between(1, 10), "The data do not tell when")],
)
def test_tarl_ages_papers_by_the_peak_of_its_curve(scale, words):
    parameters = {"aging_scale": (scale, between(1, 10)), "pace": (500 + 1e-6 * LEVELS, between(10, 1000))}
    assert words in findings(fit_of(parameters, model="tarl", constants={"aging_shape": 2}))["Aging"][1]


def test_the_hypergraph_model_gives_the_advantage_of_experience():
    parameters = {"alpha": (between(0.95, 1.05), between(0.5, 2.5)), "rewiring": (between(0.1, 0.2), LEVELS)}
    found = findings(fit_of(parameters, model="hypergraph", fixed={"beta": 0}))
    assert "is 11 (9.9 to 12) times as likely to lead" in found["Cumulative advantage"][1]
    assert "30% (21% to 39%) of pairs" in found["Teams"][1]


def test_a_model_of_ones_own_has_its_identified_parameters_quoted_by_name():
    parameters = {"beta_1": (between(0.2, 0.4), LEVELS), "{0}": (between(0.5, 0.7), LEVELS), "flat": (LEVELS, LEVELS)}
    found = findings(fit_of(parameters, model="geometric-mine:grow"))
    assert found["Parameters"] == ["By the model, beta_1 is 0.30 (0.21 to 0.39); {0} is 0.60 (0.51 to 0.69)."]
    assert sum(map(len, found.values())) == 6


def test_every_summary_has_words_of_its_own():
    words = {summary_words(name) for name in SUMMARIES}
    assert len(words) == len(SUMMARIES)
    assert words.isdisjoint(SUMMARIES)


def test_the_terminal_keeps_to_one_screen_and_counts_what_it_leaves_out(tmp_path, monkeypatch, capsys):
    fit = fit_of(GEOMETRIC, DATED, cautions=[f"Caution {number} is long. " * 6 for number in range(9)])
    monkeypatch.setattr(terminal, "read_fit", lambda _: fit)
    monkeypatch.setenv("COLUMNS", "200")
    write_json(tmp_path / "analyses.json", analyses_with(HELD_OUT))
    terminal.show_fit(tmp_path)
    *lines, _ = capsys.readouterr().out.splitlines()
    assert len(lines) < 40
    assert max(map(len, lines)) <= 100
    assert lines[1].startswith("Verdict: rough.")
    shown = sum(line.startswith("Warning     Caution") for line in lines)
    assert f"{9 - shown} more warnings" in lines[-1]
    terminal.show_fit(tmp_path, tables=True)
    everything = capsys.readouterr().out
    assert all(words in everything for words in ("Caution 8", "How teams form", "Appendix", "team_size.q99"))


def test_a_folder_of_format_1_has_findings_and_a_verdict(tmp_path, capsys):
    terminal.show_fit(shutil.copytree(STORED, tmp_path / "old"))
    text = " ".join(capsys.readouterr().out.split())
    assert "Verdict: qualified. The fit has converged, but one caution applies." in text
    assert "The median paper has 3.1 authors (model: 3.2, 3.0 to 3.4)" in text
    assert "7.7 (3.6 to 13)" in text
