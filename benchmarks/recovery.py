"""Are the intervals right? One whole fit for each corpus drawn from the prior.

python -m benchmarks.recovery [--trials 100] [--model geometric] [--method M] [--budget N] [--papers N]

Corpora have 1,000 to 4,000 papers unless told otherwise, and every second one gets model error from its prior. Fits
that do not converge count. Finished trials are kept under runs/benchmarks and not run again.
"""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context

import numpy as np
import pandas

from benchmarks.fits import RUNS, remembered
from benchmarks.synthetic import posterior_of, synthetic_job
from calib.inference.error_model import draw_errors, scale_at
from priors.switch import CHANCE_OFF, Switch


def trial(options: argparse.Namespace, number: int) -> dict:
    def measure() -> dict:
        random = np.random.default_rng([2017, number, 1])
        papers = options.papers or 10 * int(random.integers(100, 401))
        job, truth = synthetic_job(number, papers, model=options.model, method=options.method, budget=options.budget)
        problem, scale = job.problem(), scale_at(random.random(1)) * (number % 2)
        if scale.any():
            problem = replace(problem, observed=problem.observed + draw_errors(problem, scale, random)[0])
        posterior = posterior_of(job, problem, workers=1)
        draws = posterior.points.reshape(-1, problem.dimension)
        return {
            "papers": job.size.papers,
            "error_scale": float(scale[0]),
            "simulations": posterior.simulations,
            "diagnostics": posterior.check.measured(),
            "faults": posterior.check.faults(),
            "ranks": dict(zip(job.prior.distributions, np.mean(draws < truth, axis=0).tolist(), strict=True)),
            "switches": {
                name: {"is_on": bool(truth[axis] > CHANCE_OFF), "probability": np.mean(draws[:, axis] > CHANCE_OFF)}
                for axis, (name, law) in enumerate(job.prior.distributions.items())
                if isinstance(law, Switch)
            },
            "widths": dict(zip(job.prior.distributions, (draws.std(axis=0) * 12**0.5).tolist(), strict=True)),
        }

    settings = f"recovery-{options.method}-{options.budget}-{options.papers}"
    return remembered(RUNS / options.model / settings / f"{number}.json", measure)


def describe(fits: list[dict]) -> None:
    ranks, widths = (pandas.DataFrame([fit[key] for fit in fits]) for key in ("ranks", "widths"))
    covered, with_error = (ranks - 0.5).abs() <= 0.45, np.array([fit["error_scale"] > 0 for fit in fits])
    print(covered.mean().round(2).to_string())
    for label, chosen in {
        "all parameters": covered.to_numpy(),
        "those with model error": covered.to_numpy()[with_error],
        "those without": covered.to_numpy()[~with_error],
        "the identified": covered.to_numpy()[widths < 0.7],
    }.items():
        print(f"90% intervals cover {chosen.mean():.1%} of {chosen.size} values of {label}")
    print(f"{sum(bool(fit['faults']) for fit in fits)} of {len(fits)} fits did not converge")
    switches = pandas.DataFrame([switch for fit in fits for switch in fit["switches"].values()])
    for is_on, chances in switches.groupby("is_on").probability if len(switches) else ():
        print(f"{(chances > 0.9).sum()} of {len(chances)} mechanisms that are {'on' if is_on else 'off'} pass 0.9")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--model", default="geometric")
    parser.add_argument("--method", default="neural-likelihood")
    parser.add_argument("--budget", type=int)
    parser.add_argument("--papers", type=int)
    options = parser.parse_args()
    with ProcessPoolExecutor(os.process_cpu_count(), get_context("spawn")) as pool:
        describe(list(pool.map(partial(trial, options), range(options.trials))))


if __name__ == "__main__":
    main()
