import json
import subprocess
import sys
from dataclasses import replace
from unittest.mock import patch

import arviz
import numpy as np
import pandas
import pytest
from filelock import FileLock

import calib
import simulator
from calib.__main__ import main
from calib.inference.diagnostics import Check
from calib.results import saving
from calib.results.result import result_of
from calib.runs import task
from calib.runs.files import as_json
from calib.runs.keys import posterior_key
from calib.study.loading import load_study
from calib.study.schema import HandTuned
from calib.workflows.planning import plan_jobs
from simulator.summaries.catalog import DEFAULT_SUMMARIES, TRENDS

GEOMETRIC = simulator.MODELS["geometric"]
BUDGET = "2400"


def run(*arguments):
    return main([str(argument) for argument in arguments])


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    """A simulated corpus, a study of it with an awkward name, and a finished fit: their folder, and the result."""
    folder = tmp_path_factory.mktemp("home")
    assert run("simulate", "geometric", "--papers", 600, "--set", "refs_a=2", "--out", folder / "corpus.csv") == 0
    (folder / "study.yaml").write_text(
        "name: '[/red] $\\bad$ ../x'\ndata: {files: corpus.csv}\n"
        "models: {geometric: {hand_tuned: {parameters: {p: 0.1}}}}"
    )
    with patch("calib.workflows.fitting.save_result", wraps=saving.save_result) as saved:
        assert run("fit", folder / "study.yaml", "--budget", BUDGET, "--workers", 2, "--out", folder / "fit") == 0
    return folder, saved.call_args.args[0]


@pytest.fixture
def home(fitted):
    return fitted[0]


@pytest.fixture
def result(fitted):
    return fitted[1]


def test_a_fit_recovers_the_parameters_and_writes_its_folder(home):
    summary = json.loads((home / "fit" / "summary.json").read_text())
    assert (summary["model"], summary["method"], summary["seed"]) == ("geometric", "neural-likelihood", 0)
    assert summary["simulations"] == int(BUDGET)
    assert summary["diagnostics"]["simulations_per_parameter"] == int(BUDGET) / 19
    for name, truth in {"refs_a": 2, "team_mean": 6, "coverage_1": 0.73}.items():
        row = summary["parameters"][name]
        assert row["identified"]
        assert abs(row["mean"] - truth) < 3 * row["sd"]
    assert not summary["parameters"]["refs_d"]["identified"]
    assert set(summary["summaries"]["citation.mean_lag"]) == {"observed", "q05", "q50", "q95"}
    assert json.loads((home / "fit" / "account.json").read_text())["records"] == 600
    assert summary["constants"]["newcomers"] == 100
    assert summary["constants"].keys().isdisjoint(summary["parameters"])
    assert all(words in (home / "fit" / "report.html").read_text() for words in ("newcomers = 100", "from 600 records"))
    assert {"parameters", "pairs", "traces", "predictive"} <= {path.stem for path in (home / "fit").glob("figures/*")}


def test_the_posterior_opens_in_arviz(home):
    tree, summary = (
        arviz.from_netcdf(home / "fit" / "posterior.nc"),
        json.loads((home / "fit" / "summary.json").read_text()),
    )
    assert float(tree.posterior["p"].mean()) == pytest.approx(summary["parameters"]["p"]["mean"])
    assert tree.observed_data["coauthor.edges"].item() == summary["summaries"]["coauthor.edges"]["observed"]
    assert float(tree.prior["beta_1"].mean()) == pytest.approx(0.5, abs=0.01)
    assert tree.posterior_predictive["coauthor.edges"].size == 160
    assert tree.sample_stats.sizes["chain"] == 4


@pytest.mark.slow
def test_a_damaged_run_resumes_on_one_worker_to_the_same_result(home, tmp_path, monkeypatch, no_report, hasty):
    command = "fit", home / "study.yaml", "--budget", 400, "--seed", 3, "--out", tmp_path / "fit"
    assert run(*command, "--workers", 2) == 0
    whole = (tmp_path / "fit" / "summary.json").read_text()
    (tmp_path / "fit" / "summary.json").unlink()
    batches = sorted((tmp_path / "fit" / "simulations").iterdir())
    batches[0].write_bytes(batches[0].read_bytes()[:100])
    batches[-1].unlink()
    calls = []
    monkeypatch.setattr(task, "simulate", lambda *given: calls.append(given) or simulator.simulate(*given))
    assert run(*command, "--workers", 1) == 0
    assert len(calls) == 50 + 40
    assert (tmp_path / "fit" / "summary.json").read_text() == whole


def test_a_folder_is_never_taken_from_another_run(home, tmp_path, capsys):
    def refusal(*options):
        assert run("fit", home / "study.yaml", "--budget", BUDGET, *options) == 2
        return capsys.readouterr().err

    assert "another seed" in refusal("--seed", 1, "--out", home / "fit")
    with FileLock(home / "fit" / ".lock"):
        assert "another run is going on" in refusal("--out", home / "fit")
    (tmp_path / "summary.json").write_text("mine")
    assert "would overwrite" in refusal("--out", tmp_path)
    (tmp_path / "run.json").write_text('{"format": 99}')
    assert "format 99" in refusal("--out", tmp_path)
    assert (tmp_path / "summary.json").read_text() == "mine"


def test_a_frame_with_no_references_is_fitted_on_coauthorship_alone(home, tmp_path, monkeypatch, capsys, no_report):
    monkeypatch.chdir(tmp_path)
    tree = calib.run_study(
        pandas.read_csv(home / "corpus.csv").drop(columns="references"), method="abc-smc", budget=200
    )
    assert {"alpha_1", "p", "team_a"} <= set(tree["posterior"])
    assert {"alpha_2", "beta_3", "refs_a"}.isdisjoint(tree["posterior"])
    assert not [name for name in tree["observed_data"] if "citation" in name or "references" in name]
    assert len(list(tmp_path.glob("runs/table/geometric-abc-smc-seed0-*/posterior.nc"))) == 1
    assert "Verdict: unusable. The fit has not converged." in capsys.readouterr().out


def test_a_hand_tuned_fit_is_shown_only_as_far_as_it_is_given_and_comparable(result):
    def with_tuned(names=result.job.names, **given):
        columns = [result.job.names.index(name) for name in names]
        job = replace(
            result.job, summaries=tuple(result.job.summaries[at] for at in columns), hand_tuned=HandTuned(**given)
        )
        return replace(result, job=job, fresh=result.fresh._replace(summaries=result.fresh.summaries[:, columns]))

    assert result.hand_tuned_values() == {"p": 0.1}
    assert with_tuned(parameters={"refs_q": 0.75}).hand_tuned_values() == {"refs_q": 0.75, "refs_tail_share": 0.25}
    figures = {"citation.edges": result.job.observed.figures["citation.edges"], "coauthor.components": 1}
    assert with_tuned(figures=figures).indicator_errors()[1] is None
    assert with_tuned(("citation.edges",), figures=figures).indicator_errors()[1] == 0


def test_the_warnings_name_bounds_limits_misfits_and_non_convergence(result):
    job = result.job
    posterior, figures = result.posterior, job.observed.figures
    pressed = posterior.points.copy()
    pressed[:, :, list(job.prior.distributions).index("writer_share")] = 0.01
    doubled = replace(job.observed, figures=figures | {"team_size.q50": 2 * figures["team_size.q50"]})
    for change, words in [
        ({"posterior": replace(posterior, points=pressed)}, "writer_share presses against the lower bound"),
        ({"posterior": replace(posterior, check=posterior.check._replace(r_hat=1.1))}, "R-hat is 1.100"),
        ({"draws": {**result.draws, "error_scale": posterior.error_scale + 0.5}}, "does not describe"),
        ({"fresh": result.fresh._replace(status=np.ones(160, np.int8))}, "a limit of the simulator"),
        ({"job": replace(job, observed=doubled)}, "does not reach team_size.q50"),
    ]:
        assert words not in " ".join(saving.summary_of(result).warnings)
        assert words in " ".join(saving.summary_of(replace(result, **change)).warnings)
        as_json(saving.summary_of(replace(result, **change)))


def test_separate_modes_are_reported_with_their_weights(result):
    points = result.posterior.points.copy()
    points[:, :, 0] = 0.1 * points[:, :, 0] + 0.8 * (np.arange(points.shape[1]) % 4 == 0)
    posterior = replace(result.posterior, points=points, check=Check(1.0, 0.0))
    summary = saving.summary_of(result_of(result.job, posterior, result.fresh))
    assert [mode.share for mode in summary.modes] == [0.75, 0.25]
    assert 0.8 < summary.modes[1].medians["beta_1"] < 0.9
    assert "2 separate modes, which its medians and intervals pool: 75% near beta_1" in " ".join(summary.warnings)


def test_summarize_reads_back_what_simulate_wrote(home, capsys):
    assert run("summarize", home / "corpus.csv", "--json") == 0
    corpus = simulator.grow(GEOMETRIC, {"refs_a": 2}, simulator.Size(600), 0)
    expected = simulator.summarize(corpus, [*DEFAULT_SUMMARIES, *TRENDS])
    assert json.loads(capsys.readouterr().out) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("model", ["geometric", "geometric-extended"])
def test_a_shared_study_is_the_same_job_without_the_records(model, home, tmp_path):
    (tmp_path / "window.yaml").write_text(
        f"data: {{files: '{home}/corpus.csv', years: [10, 99]}}\ninference: {{seed: 4}}"
    )
    assert run("summarize", tmp_path / "window.yaml", "--out", tmp_path / "shared") == 0
    original, shared = (
        posterior_key(plan_jobs(load_study([path]), [model], {}, print)[0][0])
        for path in (tmp_path / "window.yaml", tmp_path / "shared" / "study.yaml")
    )
    assert original["fixed"]["history"] > 0
    assert shared == original


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("fit pnass", "no such file or bundled study"),
        ("fit pnas --budget 5", "at budget"),
        ("fit pnas --model geometrik", "Did you mean 'geometric'"),
        ("fit pnas --workers 0", "at least 1 worker"),
        ("summarize absent.csv", "no file matches"),
        ("summarize ../", "is a folder"),
        ("fit pnas --method abc", "Did you mean 'abc-smc'"),
        ("fit pnas --model hypergraph", "needs dated records"),
        ("fit pnas --model absent:model", "No module named 'absent'"),
        ("fit pnas --model math:sqroot", "Did you mean 'sqrt'"),
        ("fit pnas --model math:sqrt", "no default priors"),
        ("compare pnas --models tarl", "at least two"),
        ("compare pnas --method npe", "gives no evidence"),
        ("check pnas --trials 0", "between 2 and"),
        ("simulate geometric --set alpha1=2 --out new.csv", "Did you mean 'alpha_1'"),
        ("simulate geometric --set p=2 --out new.csv", "between 0 and 1"),
        ("simulate geometric --set p --out new.csv", "a name and a number"),
        ("simulate geometric --papers 9999999 --out new.csv", "5,000,000"),
        ("simulate geometric --papers 50 --set leaders=0 --out new.csv", "needs more than"),
        ("simulate geometric --out .", "ends in .csv"),
        ("simulate geometric --steps 1 --out new.csv", "no paper"),
        ("simulate geometric --papers 50 --out mine.csv", "already exists"),
    ],
)
def test_bad_input_exits_with_2_and_leaves_nothing_behind(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.csv").write_text("mine")
    assert run(*arguments.split()) == 2
    assert message in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_study_with_a_bad_prior_is_not_shared(home, tmp_path, capsys):
    study = tmp_path / "study.yaml"
    study.write_text(f"data: {{files: '{home}/corpus.csv'}}\nmodels: {{geometric: {{priors: {{p: 'Normal(0, 1)'}}}}}}")
    assert run("summarize", study, "--out", tmp_path / "shared") == 2
    assert "reaches outside" in capsys.readouterr().err


@pytest.mark.parametrize("module", ["calib", "calib.fit", "calib.compare", "calib.check", "calib.predict"])
def test_help_loads_no_heavy_library(module):
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", module, "--help"], capture_output=True, text=True)
    assert done.stdout.startswith("usage: calib")
    assert not [name for name in ("jax", "numba", "numpy") if name in done.stderr]
