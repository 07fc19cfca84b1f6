"""Does the default fit recover known parameters? One whole fit for each corpus drawn from the prior.

python -m benchmarks.recovery [--trials 20]

Finished trials are kept under runs/benchmarks and not run again; delete them to measure afresh.
"""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pandas

import simulator
from benchmarks.fits import RUNS, remembered
from benchmarks.synthetic import fitted, synthetic_job
from calib.results.saving import summary_of
from priors import prior_for

MODEL = simulator.MODELS["geometric"]


def trial(number: int, workers: int | None = 1) -> dict:
    def measure() -> dict:
        job, point = synthetic_job(number)
        summary = summary_of(fitted(job, workers)).model_dump()
        return summary | {"truth": MODEL.quantities(*job.prior.settings(point[None]))}

    return remembered(RUNS / "recovery" / f"{number}.json", measure)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=20)
    with ProcessPoolExecutor(os.process_cpu_count(), get_context("spawn")) as pool:
        fits = list(pool.map(trial, range(parser.parse_args().trials)))
    rows = pandas.DataFrame(
        {"parameter": name, "covered": row["q05"] <= fit["truth"][name] <= row["q95"], "identified": row["identified"]}
        for fit in fits
        for name, row in fit["parameters"].items()
        if name in fit["truth"]
    )
    print(rows.groupby("parameter", sort=False).mean().round(2))
    for label, chosen in {
        "the parameters with priors": rows.parameter.isin(prior_for(MODEL).distributions),
        "the paper's parameters": rows.parameter.isin([parameter.name for parameter in MODEL.parameters]),
        "the identified quantities": rows.identified,
    }.items():
        print(f"90% intervals cover {rows.covered[chosen].mean():.1%} of {chosen.sum()} values of {label}")
    print(f"{sum(fit['converged'] for fit in fits)} of {len(fits)} fits converged")


if __name__ == "__main__":
    main()
