"""The default fit against a posterior and an evidence that need no emulator.

python -m benchmarks.reference [vis] [--simulations 200000]

Where τ is above the simulator's noise, the density of the model error that one simulation leaves is an unbiased
estimate of the likelihood. Importance sampling with it starts from a widened copy of the fit. Batches are kept under
runs/benchmarks, so a larger number goes on from a smaller one.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import numpy as np
from scipy.special import logsumexp, softmax

from benchmarks.fits import folder_of, measured_fit, remembered, worst
from benchmarks.seeds import job_of, levels_of, log_evidence, study_named
from calib.cli.progress import tracked
from calib.inference.importance import ROUND, importance_sample, proposal_around
from calib.inference.mixture import effective_size
from calib.runs.resources import resources_for

BATCH = 2500


def batch(study: str, number: int) -> dict:
    def measure() -> dict:
        job = job_of(study, 0)
        draws = levels_of(study, 0)[list(job.prior.distributions)].to_numpy()
        proposal = proposal_around(draws.clip(1e-4, 1 - 1e-4), np.random.default_rng(0))
        with tracked(quiet=True) as progress, resources_for([job], 1, None, progress) as resources:
            simulations = resources.simulations(job, None)

            def simulate(_, points):
                return simulations(ROUND + 1 + number, points)

            points, log_weights = importance_sample(
                job.problem(), simulate, proposal, BATCH, np.random.default_rng([1, number])
            )
        return {"points": points.round(5).tolist(), "log_weights": log_weights.tolist()}

    return remembered(folder_of(study, 0) / "reference" / f"{number}.json", measure)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", nargs="?", default="vis")
    parser.add_argument("--simulations", type=int, default=200_000)
    options = parser.parse_args()
    study, count = study_named(options.study), options.simulations // BATCH
    measured_fit(study, 0)
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        batches = list(pool.map(partial(batch, study), range(count)))
    points, log_weights = (np.concatenate([each[key] for each in batches]) for key in ("points", "log_weights"))
    low, median, high = np.quantile(points, [0.05, 0.5, 0.95], 0, weights=softmax(log_weights), method="inverted_cdf")
    fit, size = levels_of(study, 0).drop(columns="error_scale"), effective_size(log_weights)
    ratios = (fit.quantile(0.95) - fit.quantile(0.05)) / (high - low)
    print(f"{size:.0f} of {count * BATCH:,} simulations are effective")
    print("Gap between the medians, in standard deviations:", worst((fit.median() - median).abs() / fit.std()))
    print("Ratio of the 90% widths:", worst(np.maximum(ratios, 1 / ratios)))
    reference = logsumexp(log_weights) - np.log(count * BATCH)
    print(f"Log evidence: {reference:.2f} ± {size**-0.5:.2f}, and the fit's {log_evidence(study, 0)}")


if __name__ == "__main__":
    main()
