"""Runs that resume, extend and share; other executors; and code of the user's own."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import dask
import numpy as np
import pytest
from distributed import LocalCluster

import calib
import simulator
from calib.__main__ import main
from calib.cli.progress import tracked
from calib.data.write import write_table
from calib.inference.engines import ENGINES
from calib.runs import executors, store, task
from calib.runs.folder import claimed
from calib.runs.resources import resources_for
from calib.runs.tree import read_tree
from calib.study.loading import load_study
from calib.workflows.planning import plan_jobs

ROOT = Path(__file__).parents[3]
STORED = ROOT / "tests" / "stored" / "format-1"
QUICK = {"method": "abc-smc", "budget": 400, "quiet": True}


@pytest.fixture
def study(tmp_path, monkeypatch):
    """Three parameters and a few summaries, for quick fits, in a working folder of its own."""
    monkeypatch.chdir(tmp_path)
    return Path(shutil.copy(STORED.parent / "study.yaml", tmp_path))


@pytest.fixture
def calls(monkeypatch):
    made = []
    monkeypatch.setattr(task, "simulate", lambda *given: made.append(given) or simulator.simulate(*given))
    return made


def same_posterior(first, second):
    return first["posterior"].to_dataset().equals(second["posterior"].to_dataset())


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def test_a_run_folder_of_format_1_opens_whole(study):
    folder = Path(shutil.copytree(STORED, "old"))
    before = files_of(folder)
    assert main(["report", str(folder)]) == 0
    assert before.items() < files_of(folder).items()
    summary = json.loads((STORED / "summary.json").read_text())
    assert f"after {summary['simulations']} simulations" in (folder / "report.html").read_text()
    assert sum(len(store.load(path).points) for path in folder.glob("simulations/*")) == summary["simulations"]
    medians = {name: row["q50"] for name, row in summary["parameters"].items()}
    assert float(read_tree(folder / "posterior.nc")["posterior"]["team_a"].median()) == medians["team_a"]
    predicted = calib.emulator(folder)(medians)["coauthor.edges"]
    assert predicted == pytest.approx(np.log(summary["summaries"]["coauthor.edges"]["observed"]), abs=0.2)


def test_a_run_folder_of_format_1_is_never_overwritten_and_lends_its_simulations(study, calls, no_report):
    folder = Path(shutil.copytree(STORED, "old"))
    before = files_of(folder)
    with pytest.raises(calib.InputError, match="holds a run with another version of the engine, which is kept"):
        calib.run_study(study, out=folder, quiet=True)
    calib.run_study(study, **QUICK, out="new")
    assert len(calls) <= 350
    assert files_of(folder) == before


def test_a_new_version_of_an_engine_gets_a_folder_of_its_own(study, monkeypatch, no_report):
    calib.run_study(study, **QUICK)
    (old,) = Path("runs").glob("*/*")
    before, engine = files_of(old), ENGINES["abc-smc"]
    newer = ENGINES | {"abc-smc": engine._replace(version=engine.version + 1)}
    monkeypatch.setattr("calib.inference.engines.ENGINES", newer)
    calib.run_study(study, **QUICK)
    assert len(list(Path("runs").glob("*/*/summary.json"))) == 2
    assert files_of(old) == before


def test_a_result_follows_an_edit_that_leaves_the_summaries_as_they_were(study, calls, no_report):
    data = Path("corpus.csv")
    write_table(simulator.grow(simulator.MODELS["geometric"], {}, simulator.Size(200), 0), data)
    study.write_text("name: First\ndata: {files: corpus.csv}")
    options = QUICK | {"budget": 200, "out": "fit"}
    calib.run_study(study, **options)
    calls.clear()
    data.write_text(data.read_text() + data.read_text().splitlines()[-1] + "\n")
    calib.run_study(study, **options)
    assert json.loads(Path("fit/account.json").read_text())["records"] == 201
    study.write_text(study.read_text().replace("First", "Second"))
    calib.run_study(study, **options)
    assert json.loads(Path("fit/summary.json").read_text())["study"] == "Second"
    assert not calls


@pytest.mark.parametrize(
    ("earlier", "later", "message"),
    [
        ({"papers": 400}, {"papers": 401}, "a run with other data,"),
        ({"seed": 0, "priors": {}}, {"seed": 1, "priors": {"p": "Beta(1, 1)"}}, "with another seed and other priors,"),
        ({"models": {"a": {"observed": 1}}}, {"models": {"a": {"observed": 2}}}, "a run with other data,"),
        ({"models": {"a": {}}}, {"models": {"b": {}}}, "a run with other models,"),
        ({"models": {"a": {}}, "trials": 5}, {"models": {"a": {}}}, "the results of another command"),
    ],
)
def test_a_refusal_says_how_the_run_in_the_folder_differs(earlier, later, message, tmp_path):
    with claimed(tmp_path, earlier, None):
        (tmp_path / "simulations").mkdir()
    with pytest.raises(calib.InputError, match=message), claimed(tmp_path, later, None):
        pass


@pytest.mark.parametrize("method", ["abc-smc", "npe"])
def test_a_larger_budget_extends_a_run_and_pays_only_for_what_is_new(method, study, calls, no_report):
    for budget, new in (400, 400), (400, 0), (700, 300), (700, 0):
        calls.clear()
        tree = calib.run_study(study, **QUICK | {"method": method, "budget": budget})
        assert (tree["posterior"].attrs["simulations"], len(calls)) == (budget, new)
    (folder,) = Path("runs").glob("*/*")
    assert json.loads((folder / "run.json").read_text())["budgets"] == [400, 700]
    with pytest.raises(calib.InputError, match="at least 900 to extend"):
        calib.run_study(study, **QUICK | {"method": method, "out": folder})


def test_a_corrected_figure_that_is_not_fitted_remakes_the_result_from_the_store(study, calls, no_report):
    calib.run_study(study, **QUICK, out="fit")
    calls.clear()
    study.write_text(
        study.read_text().replace("    fixed:", "    hand_tuned: {figures: {coauthor.gcc: 0.5}}\n    fixed:")
    )
    calib.run_study(study, **QUICK, out="fit")
    assert json.loads(Path("fit/summary.json").read_text())["hand_tuned_figures"] == {"coauthor.gcc": 0.5}
    assert not calls


def test_engines_share_simulations_until_the_size_or_the_summaries_change(study, calls, no_report):
    def new_simulations(**options):
        calls.clear()
        calib.run_study(study, **QUICK | options)
        return len(calls)

    assert new_simulations(method="npe") == 400
    assert new_simulations() <= 350
    for old, new in ("citation.nodes: 400", "citation.nodes: 401"), ("coauthor.gcc", "coauthor.transitivity"):
        study.write_text(study.read_text().replace(old, new))
        assert new_simulations() == 400


def test_a_full_disk_is_named_and_the_same_command_goes_on(study, calls, monkeypatch, no_report):
    whole = calib.run_study(study, **QUICK, out="whole/fit")
    saves, save = iter(range(3)), np.savez

    def filling(path, **arrays):
        if next(saves, None) is None:
            path.write_bytes(b"PK")
            raise OSError(errno.ENOSPC, "No space left on device")
        save(path, **arrays)

    with monkeypatch.context() as patch, pytest.raises(calib.InputError, match="No space left"):
        patch.setattr(np, "savez", filling)
        calib.run_study(study, **QUICK, out="cut/fit")
    assert len(list(Path("cut/fit/simulations").iterdir())) == 3
    assert same_posterior(calib.run_study(study, **QUICK, out="cut/fit"), whole)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_a_stopped_run_resumes_to_the_same_posterior(how, study, no_report):
    options = ["--method", "abc-smc", "--budget", "1200", "--out", "cut/fit"]
    # A shell that starts the tests in the background has Ctrl-C ignored, and children inherit that.
    code = "import calib.fit, signal; signal.signal(signal.SIGINT, signal.default_int_handler); calib.fit.main()"
    with subprocess.Popen([sys.executable, "-c", code, study, *options], stderr=subprocess.PIPE) as process:
        while len(list(Path("cut/fit").glob("simulations/0*"))) < 6 and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(getattr(signal, how))
        assert (b"The same command resumes" in process.communicate()[1]) == (how == "SIGINT")
    assert not Path("cut/fit/summary.json").exists()
    resumed, whole = (calib.run_study(study, **QUICK | {"budget": 1200}, out=f"{to}/fit") for to in ("cut", "whole"))
    assert same_posterior(resumed, whole)


def test_threads_and_a_dask_cluster_give_the_same_simulations(study):
    (job,), _ = plan_jobs(load_study(study), [], {}, print)
    points = np.random.default_rng(0).random((60, len(job.prior.distributions)))

    def simulated(workers, scheduler=None):
        with tracked(quiet=True) as progress, resources_for([job], workers, scheduler, progress) as resources:
            return resources.simulations(job, None)(0, points)

    with LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as cluster:
        remote = simulated(1, cluster.scheduler_address)
    assert np.isfinite(remote).all()
    assert np.array_equal(remote, simulated(1))
    assert np.array_equal(remote, simulated(2))


def test_a_simulation_that_kills_its_workers_ends_in_one_message(study):
    def fatal(parameters, papers, seed):
        os._exit(1)

    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        pytest.raises(calib.InputError, match="workers when they died"),
    ):
        calib.run_study(study, model=fatal, priors={"a": "Uniform(0, 1)"}, scheduler=cluster.scheduler_address, **QUICK)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits")
def test_a_posterior_that_cannot_be_written_ends_in_one_message(study):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))"
    # The limit starts with the saving, since it would also stop numba from caching its code.
    code = (
        "import calib.fit, calib.workflows.fitting as fitting, sys; save = fitting.save_result;"
        f"fitting.save_result = lambda *given: (exec({limit!r}), save(*given)); sys.exit(calib.fit.main())"
    )
    options = ["--method", "abc-smc", "--budget", "200", "--out", "fit"]
    done = subprocess.run([sys.executable, "-c", code, study, *options], capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert "cannot be written (File too large)" in done.stderr.splitlines()[-1]
    assert not list(Path("fit").glob("*.nc"))


def test_spread_keeps_the_order_and_gives_a_helper_the_last_items(monkeypatch):
    monkeypatch.setattr(os, "process_cpu_count", lambda: 2)
    items, workers = zip(*executors.spread(lambda item: time.sleep(0.05) or (item, os.getpid()), range(6)), strict=True)
    assert items == tuple(range(6))
    assert workers[0] == os.getpid() != workers[-1]


@pytest.fixture
def example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    shutil.copytree(ROOT / "examples", "examples", ignore=shutil.ignore_patterns("*.csv"))
    code = {}
    exec(Path("examples/my_models.py").read_text(), code)
    truth = {"coauthors": 3, "newcomer_share": 0.6, "references": 4, "uniform_share": 0.5}
    write_table(code["preferential"](truth, 300, 0), Path("examples/corpus.csv"))
    return Path("examples/preferential.yaml"), truth


@pytest.mark.slow
def test_the_worked_example_recovers_its_parameters_and_writes_a_report(example):
    study, truth = example
    tree = calib.run_study(study, method="abc-smc", budget=1500, out="fit", quiet=True)
    for name, value in truth.items():
        draws = tree["posterior"][name].values
        assert abs(draws.mean() - value) < 3 * draws.std() < 0.7 * value
    assert "my_models:uncited_share" in tree["observed_data"]
    assert "newcomer_share" in Path("fit/report.html").read_text()

    code = study.with_name("my_models.py")
    code.write_text(code.read_text().replace("1 + random.poisson", "2 + random.poisson"))
    with pytest.raises(calib.InputError, match="another version of the model's code"):
        calib.run_study(study, method="abc-smc", budget=1500, out="fit", quiet=True)


def test_an_error_in_a_function_from_python_shows_its_traceback_and_parameters(study):
    def broken(parameters, papers, seed):
        return papers / (parameters["steps"] - 3) and simulator.Corpus.from_lists([["Ann", "Bo"]] * papers)

    with pytest.raises(calib.InputError, match=r"(?s)test_runs.py.*in broken.*ZeroDivisionError.*'steps': 3"):
        calib.run_study(study, model=broken, priors={"steps": "DiscreteUniform(1, 4)"}, workers=1, **QUICK)


def test_the_identity_of_own_code_follows_its_helpers_and_not_the_order_of_its_priors(example):
    def planned():
        (job,), _ = plan_jobs(load_study(study), [], {}, print)
        return job.model.version, list(job.prior.distributions), sys.modules["calib_user_my_models"].RATE

    study, code, helper = example[0], Path("examples/my_models.py"), Path("examples/rates.py")
    code.write_text(code.read_text() + "from rates import RATE\n")
    helper.write_text("RATE = 2")
    version, axes, _ = planned()
    first = "      coauthors: LogUniform(0.3, 20)\n"
    study.write_text(study.read_text().replace(first, "").replace("summaries:", first + "summaries:"))
    assert planned() == (version, axes, 2)
    helper.write_text("RATE = 50")
    assert planned()[0] != version
    assert planned()[2] == 50


def test_an_unfinished_extension_can_be_given_up_and_an_empty_folder_taken(tmp_path):
    def claim(budget, job="a"):
        with claimed(tmp_path, {"model": job}, budget) as manifest:
            return manifest

    claim(300, "broken")
    claim(None).finish(tmp_path, 2400)
    (tmp_path / "simulations").mkdir()
    assert claim(400_000).budgets == [None, 400_000]
    assert claim(None).finished
    claim(4000).finish(tmp_path, 4000)
    assert (claim(None).budgets, claim(None).spent) == ([None, 4000], [2400, 4000])
