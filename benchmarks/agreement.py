"""Do the three engines give the same posterior, with default settings, and in what time?

python -m benchmarks.agreement [pnas] [vis] [NUMBER ...] [--methods M ...]

A number is that of a corpus of 4,000 papers from the prior. Each fit has a process of its own, and writes no report.
Finished trials are kept under runs/benchmarks and not run again.
"""

import argparse
import time
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.fits import RUNS, remembered, worst
from benchmarks.measuring import apart
from benchmarks.seeds import job_of, study_named
from benchmarks.synthetic import fitted, synthetic_job
from calib.runs.folder import study_folder

DEFAULT, OTHERS = "neural-likelihood", ("abc-smc", "npe")


def measure(corpus: str, method: str) -> dict:
    """The draws are described on the priors' uniform scale."""
    job = synthetic_job(int(corpus))[0] if corpus.isdigit() else job_of(study_named(corpus), 0)
    job, start = replace(job, inference=job.inference.model_copy(update={"method": method})), time.perf_counter()
    # Kept where `calib compare --method abc-smc` finds them.
    store = study_folder(job.study_name) / "agreement" if method == "abc-smc" and not corpus.isdigit() else None
    posterior = fitted(job, folder=store).posterior
    points = posterior.points.reshape(-1, posterior.points.shape[-1])
    low, median, high = np.quantile(points, [0.05, 0.5, 0.95], axis=0)
    return {
        "seconds": time.perf_counter() - start,
        "simulations": posterior.simulations,
        "faults": posterior.check.faults(),
        "diagnostics": posterior.check.measured(),
        "error_scale": float(np.median(posterior.error_scale)),
        "names": list(job.prior.distributions),
        "median": median.tolist(),
        "sd": points.std(axis=0).tolist(),
        "width": (high - low).tolist(),
    }


def describe(default: dict, other: dict) -> str:
    identified = np.flatnonzero(np.multiply(default["sd"], 12**0.5) < 0.7)
    gaps = np.abs(np.subtract(other["median"], default["median"])) / np.maximum(default["sd"], other["sd"])
    ratios = np.divide(other["width"], default["width"])[identified]
    named = dict(zip(np.take(default["names"], identified), gaps[identified], strict=True))
    return (
        f"{other['faults'] or 'converged'} in {other['simulations']} simulations and "
        f"{other['seconds'] / default['seconds']:.1f} times the time. Over {len(identified)} identified parameters, "
        f"widths are {np.median(ratios):.2f} times as large ({ratios.min():.2f} to {ratios.max():.2f}). "
        f"Gaps of the medians, in the wider standard deviation: {worst(named)}"
    )


def trial(corpus: str, method: str) -> dict:
    return remembered(RUNS / "agreement" / f"{corpus}-{method}.json", partial(apart, measure, corpus, method))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=["11", "12", "13", "vis", "pnas"])
    parser.add_argument("--methods", nargs="*", default=OTHERS)
    options = parser.parse_args()
    for corpus in options.corpora:
        default = trial(corpus, DEFAULT)
        print(f"{corpus}, {DEFAULT}: {default['faults'] or 'converged'} in {default['seconds']:.0f} s", flush=True)
        for method in options.methods:
            print(f"{corpus}, {method}: {describe(default, trial(corpus, method))}", flush=True)


if __name__ == "__main__":
    main()
