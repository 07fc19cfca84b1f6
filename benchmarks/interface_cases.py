"""Every command and public call, each with the peer or the least cost that it is held against.

A case takes a subject, a number of papers and a scratch folder, and gives two functions: the work, and its yardstick.
A yardstick is timed, unless it gives its own seconds. Neither imports anything before it is called.
Corpora come from `corpus_file`, which nothing was tuned to.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

MODELS = "geometric", "geometric-simple", "tarl", "tarl-extended", "hypergraph"
ENGINES = "neural-likelihood", "abc-smc", "npe"
READERS = "wos_plain", "wos_tab", "scopus_new", "openalex_array", "openalex_csv", "lens", "table_csv", "parquet", "xlsx"
BUDGET = 200


def command(*arguments) -> None:
    from calib.__main__ import main

    if main(list(map(str, arguments))):
        raise RuntimeError(f"calib {arguments} failed")


def corpus_file(papers: int, folder: Path, form: str = "table_csv") -> Path:
    """Written by another process, so that this one stays cold."""
    if not (path := folder / f"{papers}.{form}").exists():
        subprocess.run([sys.executable, "-m", "benchmarks.exports", form, str(papers), str(path)], check=True)
    return path


def grown(model: str, papers: int):
    import simulator

    return simulator.grow(simulator.MODELS[model], {}, simulator.Size(papers), 7)


def by_igraph(path: Path) -> None:
    from benchmarks.script import summaries

    summaries(path)


def read(form, papers, folder):
    """Against the standard parser, which only splits the file."""
    path = corpus_file(papers, folder, form)

    def work():
        from calib.data.read import read_corpus

        assert read_corpus([path]).corpus.paper_count == papers

    def parse():
        import pandas
        import wosfile

        with path.open(encoding="utf-8") as file:
            parsers = {
                "wos_plain": lambda: list(wosfile.records_from(str(path))),
                "openalex_array": lambda: json.load(file),
                "parquet": lambda: pandas.read_parquet(path).values.tolist(),
                "xlsx": lambda: pandas.read_excel(path, engine="calamine"),
            }
            parsers.get(form, lambda: list(csv.DictReader(file, delimiter="\t" if form == "wos_tab" else ",")))()

    return work, parse


def summarize(corpus, papers, folder):
    """Against the pandas and igraph script."""
    path = corpus_file(papers, folder) if papers else Path(f"../shared/data/corpora/{corpus}.csv.gz")
    return lambda: command("summarize", path), lambda: by_igraph(path)


def simulate(model, papers, folder):
    """Against growing the corpus without writing it."""
    out = folder / "simulated.csv"
    return lambda: command("simulate", model, "--papers", papers, "--out", out, "--force"), lambda: grown(model, papers)


def grow_and_summarize(model, papers, folder):
    """Against SciPy and igraph on the same corpus, which they do not have to grow."""
    corpora = []

    def work():
        import simulator

        corpora[:] = [grown(model, papers)]
        simulator.summarize(corpora[0])

    def peer():
        from benchmarks.baseline import indicators

        indicators(corpora[0])

    return work, peer


def summary_fn(model, papers, folder):
    """Eight under `jit` and `vmap`, against the host function on a share of them for each core."""
    batched = {}

    def work():
        import jax

        import simulator

        batch = batched.setdefault(model, jax.jit(jax.vmap(simulator.summary_fn(model, papers=papers))))
        jax.block_until_ready(batch(jax.random.split(jax.random.key(7), 8)))

    def host():
        import simulator

        for seed in range(8 // os.process_cpu_count()):
            simulator.simulate(simulator.MODELS[model], {}, simulator.Size(papers), seed)

    return work, host


def simulating(*arguments, folder):
    """A command, against the time that its simulations take, shared among the cores."""
    spent = []

    def work():
        from calib.runs import task
        from simulator import simulate

        def timed(*given):
            start, outcome = time.thread_time(), simulate(*given)
            spent.append(time.thread_time() - start)
            return outcome

        spent.clear()
        with patch.object(task, "simulate", timed):
            command(*arguments, "--budget", BUDGET, "--out", Path(tempfile.mkdtemp(dir=folder), "run"))

    def least():

        return sum(spent) / os.process_cpu_count()

    return work, least


def fit(subject, papers, folder):
    option = "--method" if subject in ENGINES else "--model"
    return simulating("fit", corpus_file(papers, folder), option, subject, folder=folder)


def compare(method, papers, folder):
    return simulating("compare", corpus_file(papers, folder), "--method", method, folder=folder)


def check(model, papers, folder):
    return simulating("check", corpus_file(papers, folder), "--trials", 10, "--models", model, folder=folder)


def report(_, papers, folder):
    """Against matplotlib saving as many figures, each of one line."""
    run = fit_folder(folder, "neural-likelihood")

    def blank():
        from matplotlib.figure import Figure

        for path in (run / "figures").iterdir():
            (figure := Figure()).subplots().plot([0, 1])
            figure.savefig(folder / f"blank{path.suffix}")

    return lambda: command("report", run), blank


def fit_folder(folder: Path, method: str) -> Path:
    """That of the first fit by this engine among the cases before."""
    runs = (path for path in sorted(folder.glob("*/run/summary.json"), key=lambda path: path.stat().st_mtime))
    return next(path.parent for path in runs if json.loads(path.read_text())["method"] == method)


def reuse(method, papers, folder):
    """`calib.emulator` or `calib.estimator`, opened and applied once, against opening the fit's file."""
    run = fit_folder(folder, method)

    def opened():
        import xarray

        return xarray.load_datatree(run / "posterior.nc", engine="h5netcdf")

    def work():
        import calib

        summary = json.loads((run / "summary.json").read_text())
        if method == "npe":
            observed = {name: row["observed"] for name, row in summary["summaries"].items()}
            calib.estimator(run)(observed | {"citation.nodes": papers})
        else:
            calib.emulator(run)({name: row["q50"] for name, row in summary["parameters"].items()})

    return work, opened


def infer(method, budget, folder):
    """A simulator of four numbers that takes a millisecond, against its calls. The size is the budget."""

    def model(key, params):
        import numpy as np

        time.sleep(0.001)
        return np.sin(params["x"]) + 0.1 * np.random.default_rng(key).standard_normal(4)

    def work():
        from numpyro.distributions import Normal

        import calib

        calib.infer(model, {"x": Normal().expand([4])}, [0.1, -0.3, 0.5, 0], method=method, budget=budget)

    return work, lambda: budget / 1000


SIZES = 1000, 10_000, 100_000
CASES = [
    *((read, form, papers) for form in READERS for papers in SIZES),
    *((summarize, "table", papers) for papers in SIZES),
    *((summarize, corpus, 0) for corpus in ("ieee_vis", "hep_th")),
    *(
        (case, model, papers)
        for case in (simulate, grow_and_summarize, summary_fn)
        for model in MODELS
        for papers in SIZES
    ),
    *((fit, method, papers) for papers in SIZES[:2] for method in ENGINES),
    (fit, ENGINES[0], SIZES[2]),
    *((fit, model, SIZES[1]) for model in MODELS[1:]),
    *((compare, method, SIZES[0]) for method in ENGINES[:2]),
    (check, "geometric", SIZES[0]),
    (report, "fit", SIZES[0]),
    *((reuse, method, SIZES[0]) for method in ("neural-likelihood", "npe")),
    *((infer, method, budget) for method in ENGINES for budget in SIZES[:2]),
]
