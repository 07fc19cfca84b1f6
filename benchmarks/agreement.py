"""Do the three engines give the same posterior?

python -m benchmarks.agreement [--pnas-budget 10000]

Finished trials are kept under runs/benchmarks and not run again.
"""

import argparse
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.fits import RUNS, remembered, worst
from benchmarks.synthetic import fitted, synthetic_job
from calib.inference.engines import ENGINES
from calib.study.loading import load_study
from calib.workflows.planning import plan_jobs

OTHERS = "abc-smc", "npe"


def spread(points: np.ndarray) -> dict:
    """On the priors' uniform scale."""
    points = points.reshape(-1, points.shape[-1])
    low, median, high = np.quantile(points, [0.05, 0.5, 0.95], axis=0)
    return {"median": median.tolist(), "sd": points.std(axis=0).tolist(), "width": (high - low).tolist()}


def describe(names: list[str], reference: dict, other: dict) -> str:
    identified = np.flatnonzero(np.multiply(reference["sd"], 12**0.5) < 0.7)
    gaps = np.abs(np.subtract(other["median"], reference["median"]))[identified]
    in_reference, in_wider = (
        gaps / np.take(sd, identified) for sd in (reference["sd"], np.maximum(reference["sd"], other["sd"]))
    )
    ratios = np.divide(other["width"], reference["width"])[identified]
    named = dict(zip(np.take(names, identified), ratios, strict=True))
    return (
        f"of {len(identified)} identified parameters, {np.sum(in_reference < 1)} medians lie within one reference sd "
        f"(worst {in_reference.max():.1f}), and {np.sum(in_wider < 1)} within one of the wider "
        f"(worst {in_wider.max():.1f}); {np.sum(abs(np.log2(ratios)) < 1)} widths lie within a factor of two "
        f"(median {np.median(ratios):.2f}; {worst(named)})"
    )


def on_a_corpus(label: str, job, budget: int | None, folder) -> None:
    def measure(method: str) -> dict:
        settings = job.inference.model_copy(update={"method": method, "budget": budget if method in OTHERS else None})
        posterior = fitted(replace(job, inference=settings), folder=folder).posterior
        return spread(posterior.points) | {"faults": posterior.check.faults()}

    found = {name: remembered(RUNS / "agreement" / f"{label}-{name}.json", partial(measure, name)) for name in ENGINES}
    for method in OTHERS:
        against = describe(list(job.prior.distributions), found["neural-likelihood"], found[method])
        print(f"{label}, {method}: {against}. Its own check: {found[method]['faults'] or 'converged'}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pnas-budget", type=int, help="for the two other engines; default: their own")
    options = parser.parse_args()
    on_a_corpus("synthetic", synthetic_job(1)[0], None, RUNS / "agreement-synthetic")
    (job,), _ = plan_jobs(load_study("pnas"), [], {}, print)
    on_a_corpus("pnas", job, options.pnas_budget, RUNS / "agreement-pnas")


if __name__ == "__main__":
    main()
