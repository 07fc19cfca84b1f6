"""The log evidence on toys where quadrature gives it exactly, and how often the stated error covers it.

python -m benchmarks.evidence [--seeds 5] [--budget 2400]
"""

import argparse
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import numpy as np
from scipy.special import logsumexp

from calib.inference import neural_likelihood
from calib.inference.emulator.target import Target
from calib.inference.evidence import evidence
from calib.inference.importance import log_error_density
from calib.inference.problem import Effort, Problem, Run

NOISE = 0.15
# Each gives four summaries' means from two parameters, or NaN where it fails. The second nests in the first.
TOYS = {
    "full": lambda x, y: [2 * x, 2 * y, x + y, 2 * x * y],
    "nested": lambda x, y: [2 * x, 1 + 0 * y, x + 0.5, x],
    "not nested": lambda x, y: [np.exp(x) - 0.6, 2 * y**2, 2 * x * y + 0.4, x],
    "discrete": lambda x, y: TOYS["full"](x, np.floor(4 * y) / 4 + 0.125),
    "failing": lambda x, y: np.where(x > 0.6, np.nan, TOYS["full"](x, y)),
}
OBSERVED = np.array([1.25, 0.9, 1.0, 0.7])


def exact(name: str) -> float:
    """Normal noise is the same as a known error of that size."""
    grid = np.meshgrid(*[(np.arange(60) + 0.5) / 60] * 2)
    residuals = OBSERVED - np.reshape(TOYS[name](*grid), (4, -1)).T
    problem = Problem(2, OBSERVED, np.full(4, -1), np.full(4, NOISE))
    return logsumexp(log_error_density(problem, residuals[np.isfinite(residuals[:, 0])])) - np.log(60**2)


def estimate(name: str, seed: int, budget: int) -> tuple[float, float]:
    random, cells = np.random.default_rng([1, seed]), {1: np.linspace(0, 1, 5)} if name == "discrete" else {}

    def simulate(_, points):
        return np.transpose(TOYS[name](*points.T)) + NOISE * random.standard_normal((len(points), 4))

    problem = Problem(2, OBSERVED, np.full(4, -1), np.zeros(4), cells=cells)
    with ThreadPoolExecutor(2) as pool:
        posterior = neural_likelihood.fit(problem, Run(simulate, (budget,), seed, pool, Mock()))
        found = evidence(Target.of(posterior.learned, problem), Effort().evidence_particles, random, pool)
    return found.log, found.error


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--budget", type=int, default=2400)
    options, scores = parser.parse_args(), []
    for name in TOYS:
        logs, errors = np.transpose([estimate(name, seed, options.budget) for seed in range(options.seeds)])
        misses = logs - exact(name)
        scores += list(misses / errors)
        print(f"{name:<11} misses {np.round(misses, 2)}, stated errors {np.round(errors, 2)}", flush=True)
    within = [f"{np.mean(np.abs(scores) < times):.0%}" for times in (1, 2)]
    print(f"{within[0]} lie within one stated error (68% should), and {within[1]} within two (95% should)")


if __name__ == "__main__":
    main()
