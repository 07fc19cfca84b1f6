"""`contrast` and `predict` from end to end, on the stored fit and on the cheapest engine."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import calib
import simulator
from calib.__main__ import main
from calib.data.read import read_corpus
from calib.data.write import write_table
from calib.runs import task
from calib.workflows.horizon import Horizon, carried_over, extended, horizon_of
from simulator.model import Schedule

ROOT = Path(__file__).parents[3]
STORED = ROOT / "tests" / "stored" / "format-1"
QUICK = {"method": "abc-smc", "budget": 200, "quiet": True}
FEW = {"draws": 20, "quiet": True}
SIZE = simulator.Size(240, years=tuple((year, 20) for year in range(2000, 2012)))
CORPUS = simulator.grow(simulator.MODELS["geometric"], {}, SIZE, 0)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, no_report):
    """With a small dated corpus, a study of it that learns little, and no figures."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("calib.reporting.writing.rendered", lambda _: {"png": b""})
    write_table(CORPUS, Path("corpus.csv"))
    Path("study.yaml").write_text(
        "data: {files: corpus.csv}\nsummaries: {exclude: [citation, cohort, citations_per_author, "
        "references_per_author, citations_per_paper, references_per_paper]}"
    )
    shutil.copytree(STORED, "old")


@pytest.fixture
def calls(monkeypatch):
    made = []
    monkeypatch.setattr(task, "simulate", lambda *given: made.append(given) or simulator.simulate(*given))
    return made


def files_of(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_a_folder_of_format_1_is_only_read_and_a_prediction_resumes(calls):
    before, asked = files_of("old"), {"papers": 100, "draws": 60, "out": "out", "quiet": True}
    found = calib.predict_study("old", **asked, corpora=2, workers=2)
    assert found == json.loads(Path("out/prediction.json").read_text())
    row = found["summaries"]["coauthor.edges"]
    assert 1831 == row["now"] < row["q05"] < row["q50"] < row["q95"] < 1831 * 1.5
    assert row.keys().isdisjoint(["observed", "naive", "effect"])
    mine, other = sorted(Path("out/corpora").glob("*.csv"))
    assert read_corpus([other]).corpus.paper_count == 500

    mine.write_text("mine")
    max(Path("out/simulations").iterdir()).write_text("damaged")
    calls.clear()
    assert calib.predict_study("old", **asked, corpora=3, graphml=True, workers=1) == found
    assert (len(calls), mine.read_text(), len(files_of("out/corpora"))) == (10, "mine", 6)
    with pytest.raises(calib.InputError, match="another horizon"):
        calib.predict_study("old", **asked | {"papers": 50})
    assert not any(row["differs"] for row in calib.contrast_studies("old", "old", quiet=True)["parameters"].values())
    assert files_of("old") == before


def test_a_what_if_is_paired_with_the_unchanged_run():
    plain, idle, larger = (
        calib.predict_study("old", settings=settings, **FEW)["summaries"]["coauthor.edges"]
        for settings in ({}, {"beta_1": 0.42}, {"team_a": 12})
    )
    assert idle["unchanged"] == larger["unchanged"] == {key: plain[key] for key in ("q05", "q50", "q95")}
    assert (idle["effect"]["q05"], idle["effect"]["q95"], larger["effect"]["probability_greater"]) == (0, 0, 1)


def test_a_later_period_has_a_history_and_a_backtest_takes_up_the_earlier_ones_fit(calls, capsys):
    Path("early.yaml").write_text(Path("study.yaml").read_text().replace("corpus.csv", "corpus.csv, years: 2000-2007"))
    calib.run_study("early.yaml", **QUICK)
    calls.clear()
    arguments = ["contrast", "study.yaml", "--periods", "1990-2007", "2008-2011", "--out", "out"]
    assert main([*arguments, "--method", "abc-smc", "--budget", "200"]) == 0
    assert {(values["history"], size.papers) for _, values, size, *_ in calls} == {(2, 80)}
    found = json.loads(Path("out/contrast.json").read_text())
    assert (found["a"]["history"], found["b"]["history"], found["b"]["fit"]) == (0, 160, "b")
    assert found["parameters"]["coverage_1"].keys() >= {"q05", "q50", "q95", "probability_greater", "differs"}
    assert "The fit of 2008-2011 is graded unusable" in capsys.readouterr().out
    table = Path("out/tables/contrast.tex").read_text()
    Path("out/tables/contrast.tex").unlink()
    assert (main(["report", "out"]), Path("out/tables/contrast.tex").read_text()) == (0, table)

    calls.clear()
    found = calib.predict_study("study.yaml", backtest=2007, years=3, draws=20, **QUICK)
    assert [size.years for _, _, size, *_ in calls] == [SIZE.years[:11]] * 20
    past, now, later = (CORPUS.subset(CORPUS.years <= year).author_count for year in (2002, 2007, 2010))
    row = found["summaries"]["coauthor.nodes"]
    assert (row["now"], row["observed"]) == (now, later)
    assert row["naive"] + 0.5 == pytest.approx((now + 0.5) * ((now + 0.5) / (past + 0.5)) ** (3 / 5))


def test_a_model_that_copies_the_years_is_forecast_from_its_folder_alone():
    calib.run_study("corpus.csv", model="hypergraph", out="fit", **QUICK)
    Path("corpus.csv").rename("moved.csv")
    found = calib.predict_study("fit", years=2, **FEW)
    assert found["years"] == {"2012": 20, "2013": 20}
    assert found["summaries"]["coauthor.nodes"]["q50"] > CORPUS.author_count
    Path("fit/source.json").unlink()
    with pytest.raises(calib.InputError, match="Give the fit's study"):
        calib.predict_study("fit", **FEW)


def test_the_users_own_model_and_summary_are_found_from_the_folder(monkeypatch):
    monkeypatch.setattr("calib.runs.executors.processes", calib.runs.executors.threads)
    monkeypatch.setattr(sys, "path", list(sys.path))
    shutil.copytree(ROOT / "examples", "mine", ignore=shutil.ignore_patterns("*.csv"))
    shutil.copy("corpus.csv", "mine")
    calib.run_study("mine/preferential.yaml", out="fit", **QUICK)
    found = calib.predict_study("fit", years=1, settings={"references": 40}, **FEW)
    assert found["summaries"]["my_models:uncited_share"]["effect"]["q50"] < 0
    with Path("mine/my_models.py").open("a") as file:
        file.write("# edited\n")
    assert "not the version that was fitted" in " ".join(calib.predict_study("fit", **FEW)["warnings"])


def test_a_larger_corpus_keeps_todays_history_and_steps():
    larger = extended(SIZE, horizon_of(SIZE, None, 60))
    assert larger.years[-4:] == ((2011, 20), (2012, 20), (2013, 20), (2014, 20))
    assert carried_over(simulator.MODELS["geometric"], {"history": 2}, SIZE, larger)["history"] * 300 == 480
    size = simulator.Size(240, years=SIZE.years, schedule=Schedule.of(CORPUS))
    larger = extended(size, Horizon(30, {2012: 10, 2013: 10, 2014: 10}))
    assert np.array_equal(larger.schedule.team_sizes[:240], size.schedule.team_sizes)
    assert carried_over(simulator.MODELS["hypergraph"], {"rewiring": 0.12}, size, larger)["rewiring"] == 0.15


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("contrast corpus.csv", "Give two studies"),
        ("contrast corpus.csv --periods 2000-2005 2005-2011", "overlap"),
        ("contrast corpus.csv --periods 2000-2005 late", "the first year and then the last"),
        ("contrast corpus.csv --periods 2000-2011 2020-2030", "are of 2000 to 2011"),
        ("contrast pnas --periods 2007-2010 2011-2015", "only published figures"),
        ("contrast old corpus.csv", "Name one for both"),
        ("contrast old old --out old", "another command"),
        ("predict old --years 5", "have no years"),
        ("predict old --papers 0", "1 or more"),
        ("predict old --papers 9999999", "5,000,000"),
        ("predict old --budget 500", "fitted already"),
        ("predict old --model tarl", "is a fit of geometric-simple"),
        ("predict old --set beta1=0.5", "Did you mean 'beta_1'"),
        ("predict old --set p=2", "between 0 and 1"),
        ("predict old --set refs_a=2", "only citations"),
        ("predict old --set leaders=101", "one posterior draw"),
        ("predict old --seed -1", "at seed"),
        ("predict old --graphml", "--corpora"),
        ("predict old --backtest 2005", "no records"),
        ("predict corpus.csv --backtest 2011", "one to score"),
        ("predict corpus.csv --backtest 2005 --set p=0.1", "Leave out"),
        ("predict corpus.csv --out corpus.csv", "is a file"),
        ("predict corpus.csv --out old", "another command"),
    ],
)
def test_bad_input_is_refused_before_anything_is_simulated(arguments, message, calls, capsys):
    assert main(arguments.split()) == 2
    assert message in capsys.readouterr().err
    assert (calls, sorted(map(str, Path().iterdir()))) == ([], ["corpus.csv", "old", "study.yaml"])


def test_a_prediction_from_a_folder_does_not_wait_for_jax():
    code = "import sys, calib; calib.predict_study('old', draws=20, quiet=True); print('jax' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], env={"PYTHONPATH": str(ROOT)} | os.environ, capture_output=True)
    assert done.stdout.strip() == b"False"
    assert len(list(Path().glob("runs/small/prediction-*/figures/prediction.p*"))) == 2
