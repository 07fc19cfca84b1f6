import json
import shutil
from pathlib import Path, PureWindowsPath

import pytest

import calib
import simulator
from calib.__main__ import main
from calib.data.write import write_table
from calib.runs import task
from calib.runs.folder import path_from
from calib.study.loading import load_study
from calib.workflows.comparing import plan_comparison
from calib.workflows.options import Options
from calib.workflows.planning import labelled, plan_jobs


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copy(Path(__file__).parents[2] / "stored" / "study.yaml", tmp_path)


@pytest.mark.slow
def test_the_true_model_wins_and_a_fit_is_made_once(study, monkeypatch, capsys, hasty):
    # TARL's τ has two modes here. With the study's 400 simulations, its median may land in either.
    Path(study).write_text(Path(study).read_text().replace("budget: 400", "budget: 2400"))
    with monkeypatch.context() as patch:
        patch.setattr("calib.workflows.fitting.analyses_of", lambda *_: None)
        patch.setattr("calib.workflows.fitting.save_analyses", lambda *_: None)
        patch.setattr("calib.workflows.fitting.write_report", lambda folder: (folder / "report.html").touch())
        calib.run_study(study, quiet=True)
        made = []
        patch.setattr(task, "simulate", lambda *given: made.append(given[3]) or simulator.simulate(*given))
        assert main(["compare", study, "--models", "geometric-simple", "tarl", "--out", "all"]) == 0
    assert len(made) == 2400 + 2 * 300
    found = json.loads(Path("all/comparison.json").read_text())
    first, last = found["models"].values()
    assert list(found["models"])[-1] == "tarl"
    assert last["log_bayes_factor"] < -5 * last["log_bayes_factor_se"]
    assert last["error_scale"] > 3 * first["error_scale"]
    assert sum(row["probability"] for row in found["models"].values()) == pytest.approx(1)
    assert found["verdict"] in " ".join(capsys.readouterr().out.split())
    assert "tarl" in Path("all/report.html").read_text()
    assert 0 < first["indicator_error"] < last["indicator_error"]


def test_abc_model_choice_is_labelled_with_its_tolerance(study):
    found = calib.compare_models(study, models=["tarl", "geometric-simple"], method="abc-smc", budget=800, quiet=True)
    assert list(found["models"]) == ["geometric-simple", "tarl"]
    assert f"tolerance of {found['tolerance']:.3g}" in found["verdict"]


def test_a_summary_is_left_out_for_all_only_where_a_model_cannot_make_it(tmp_path):
    write_table(simulator.grow(simulator.MODELS["geometric"], {}, simulator.Size(300), 0), tmp_path / "corpus.csv")
    loaded = load_study(tmp_path / "corpus.csv")
    assert not plan_jobs(loaded, ["geometric", "tarl"], {}, print)[1]
    (geometric, hypergraph), left_out = plan_jobs(loaded, ["geometric", "hypergraph"], {}, print)
    copies = labelled([geometric, geometric])
    assert {label: job.inference.seed for label, job in copies.items()} == {"geometric": 0, "geometric (2)": 1}
    assert geometric.names == hypergraph.names
    assert left_out["citation.sc"] == "hypergraph makes no citations"
    assert left_out["team_size.q50"] == "hypergraph takes it from the data"
    assert "alpha_2" not in geometric.prior.distributions
    assert hypergraph.size.schedule.team_sizes.sum() == len(geometric.observed.corpus.authors.items)


@pytest.mark.parametrize(
    ("years", "listed", "included"),
    [("{}", "", False), ("{2001: 200, 2002: 200}", "", True), ("{}", "geometric-extended: {}", True)],
)
def test_the_extended_model_is_a_default_rival_for_dated_data(tmp_path, years, listed, included):
    data = f"figures: {{citation.nodes: 400, coauthor.nodes: 659}}, papers_per_year: {years}"
    (path := tmp_path / "study.yaml").write_text(f"data: {{published: {{{data}}}}}\nmodels: {{{listed}}}")
    names = {job.model.name for job in plan_comparison(load_study(path), None, Options(), print)[0]}
    assert names == {"geometric", "tarl", "tarl-extended", *["geometric-extended"] * included}


def test_a_fit_on_another_drive_is_named_by_its_whole_path():
    comparison = PureWindowsPath("C:/runs/all")
    assert path_from(comparison, PureWindowsPath("C:/runs/fit")) == "../fit"
    assert path_from(comparison, PureWindowsPath("D:/runs/fit")) == "D:/runs/fit"


def test_a_small_count_and_a_full_share_stand_for_half_a_step_each_way(tmp_path):
    figures = "citation.nodes: 400, citation.components: 1, citation.giant_share: 1, coauthor.edges: 5000"
    (path := tmp_path / "study.yaml").write_text(f"data: {{published: {{figures: {{{figures}}}}}}}")
    (job,), _ = plan_jobs(load_study(path), [], {}, print)
    errors = dict(zip(job.names, job.problem().known_error, strict=True))
    assert errors == pytest.approx(
        {"citation.giant_share": 0.2, "citation.components": 0.2, "coauthor.edges": 0}, abs=0.001
    )


def test_a_prior_on_a_rate_displaces_the_presets_value_for_its_twin(tmp_path):
    (path := tmp_path / "study.yaml").write_text(
        "data: {published: {figures: {citation.nodes: 400, coauthor.nodes: 659}}}\n"
        "models: {tarl: {preset: xie-2017, priors: {pace: 'Uniform(10, 50)'}}}"
    )
    (job,), _ = plan_jobs(load_study(path), [], {}, print)
    assert list(job.prior.distributions) == ["pace"]
    assert "newcomers" not in job.prior.fixed


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    folder, study = tmp_path_factory.mktemp("small") / "check", Path(__file__).parents[2] / "stored" / "study.yaml"
    return calib.check_study(study, trials=100, out=folder, quiet=True), folder


# Three standard errors of 300 intervals.
BY_CHANCE = 0.052


@pytest.mark.lengthy
def test_check_finds_what_is_identified_and_covers_the_truth(checked):
    found, folder = checked
    assert found["coverage"]["with_model_error"] == pytest.approx(0.9, abs=BY_CHANCE)
    assert found["parameters"]["team_mean"]["identified_share"] > 0.9
    assert (folder / "figures" / "ranks.png").exists()
    assert main(["report", str(folder)]) == 2


@pytest.mark.lengthy
@pytest.mark.xfail(
    reason="The noise of 400 papers is not normal, so intervals cover about 87%, which these trials may not reach.",
    strict=False,
)
def test_check_covers_the_truth_where_only_the_simulators_noise_is_left(checked):
    assert checked[0]["coverage"]["without_model_error"] > 0.9 - BY_CHANCE


@pytest.mark.slow
def test_check_gives_the_confusion_matrix(study):
    found = calib.check_study(study, models=["geometric-simple", "tarl"], trials=5, budget=400, quiet=True)
    assert found["confusion"]["geometric-simple"]["geometric-simple"] + found["confusion"]["tarl"]["tarl"] >= 9
