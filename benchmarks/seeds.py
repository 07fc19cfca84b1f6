"""Does another seed give the same posterior and the same evidence? Default fits, through the command line.

python -m benchmarks.seeds [pnas] [vis] [vis-early] [vis-late] [--seeds 5] [--model geometric]

Finished fits are kept under runs/benchmarks and not run again; delete them to measure afresh.
"""

import argparse
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jax
import numpy as np
import pandas
from scipy.stats import percentileofscore

from benchmarks.fits import RUNS, describe, folder_of, measured_fit, remembered, worst
from calib.inference.emulator.emulator import Emulator
from calib.inference.emulator.target import Target
from calib.inference.evidence import evidence
from calib.runs.job import Job
from calib.runs.learned import learned_from
from calib.runs.tree import read_tree
from calib.study.loading import load_study
from calib.workflows.planning import plan_jobs

IEEE_VIS = Path("../shared/data/corpora/ieee_vis.csv.gz")
YEARS = {"vis": [1990, 2023], "vis-early": [1990, 2009], "vis-late": [2010, 2023]}


def study_named(name: str) -> str:
    if name not in YEARS:
        return name
    RUNS.mkdir(parents=True, exist_ok=True)
    path = RUNS / f"{name}.yaml"
    path.write_text(json.dumps({"data": {"files": [str(IEEE_VIS.resolve())], "years": YEARS[name]}}))
    return str(path)


def job_of(study: str, seed: int, model: str = "geometric") -> Job:
    (job,), _ = plan_jobs(load_study(study), [model], {"seed": seed}, lambda _: None)
    return job


def levels_of(study: str, seed: int, model: str = "geometric") -> pandas.DataFrame:
    """A fit's draws of τ and of the parameters with priors, on the priors' uniform scale."""
    tree = read_tree(folder_of(study, seed, model) / "posterior.nc")
    names = [*json.loads(tree["posterior"].attrs["priors"]), "error_scale"]
    prior, posterior = ({name: tree[group][name].values.ravel() for name in names} for group in ("prior", "posterior"))
    return pandas.DataFrame({name: percentileofscore(prior[name], posterior[name]) / 100 for name in names})


def log_evidence(study: str, seed: int, model: str = "geometric") -> dict:
    def measure() -> dict:
        job, tree = job_of(study, seed, model), read_tree(folder_of(study, seed, model) / "posterior.nc")
        target = Target.of(jax.device_put(learned_from(tree, Emulator)), job.problem())
        with ThreadPoolExecutor(2) as pool:
            found = evidence(target, job.effort.evidence_particles, np.random.default_rng(seed), pool)
        return {"log": found.log, "error": found.error}

    return remembered(folder_of(study, seed, model) / "evidence.json", measure)


def compare(study: str, seeds: range, model: str) -> None:
    by_seed = pandas.concat([levels_of(study, seed, model) for seed in seeds], keys=seeds).groupby(level=0)
    medians, deviations = by_seed.median(), by_seed.std()
    widths = by_seed.quantile(0.95) - by_seed.quantile(0.05)
    print("Range of the medians, in standard deviations:", worst((medians.max() - medians.min()) / deviations.mean()))
    print("Ratio of the 90% widths:", worst(widths.max() / widths.min()))
    print("Ratio of the standard deviations:", worst(deviations.max() / deviations.min()))
    found = pandas.DataFrame([log_evidence(study, seed, model) for seed in seeds])
    print(f"Log evidence: mean {found.log.mean():.2f}, standard deviation {found.log.std():.2f}")
    print(f"Its stated errors: {found.error.min():.2f} to {found.error.max():.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", default=[*YEARS, "pnas"])
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--model", default="geometric")
    options = parser.parse_args()
    for study in map(study_named, options.studies):
        for seed in range(options.seeds):
            print(describe(measured_fit(study, seed, options.model)), flush=True)
        compare(study, range(options.seeds), options.model)


if __name__ == "__main__":
    main()
