"""How each model's cost grows with the corpus, and what its default prior costs at PNAS size. Takes a few minutes.

python -m benchmarks.scaling [MODEL ...]

Times are processor time, for one simulation with its summaries. Each size runs in a process of its own, and its
memory is that process's peak, which needs Linux or macOS.
"""

import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from multiprocessing import get_context

import numpy as np

from benchmarks.measuring import peak_megabytes
from simulator import MODELS, Model, Size, Status, simulate
from simulator.model import Schedule, Values

REPEATS = {10_000: 31, 100_000: 11, 1_000_000: 3}
PNAS_PAPERS, PNAS_AUTHORS, PNAS_YEARS = 36_732, 162_531, 9
DRAWS = 200


def timed(model: Model, values: Values, size: Size, seed: int) -> tuple[float, Status]:
    start = time.process_time()
    status = simulate(model, values, size, seed).status
    return time.process_time() - start, status


def at_example_values(name: str, papers: int) -> tuple[float, float, float]:
    """The median seconds, the megabytes that simulating adds to the process, and the process's peak."""
    timed(MODELS[name], {}, Size(1000), 0)
    loaded = peak_megabytes()
    seconds, statuses = zip(
        *(timed(MODELS[name], {}, Size(papers), seed) for seed in range(REPEATS[papers])), strict=True
    )
    assert Status.LIMIT not in statuses
    return float(np.median(seconds)), peak_megabytes() - loaded, peak_megabytes()


def like_pnas() -> Schedule:
    papers = np.diff(np.linspace(0, PNAS_PAPERS, PNAS_YEARS + 1).round())
    entrants = np.full(PNAS_YEARS, PNAS_AUTHORS // PNAS_YEARS)
    return Schedule(np.arange(PNAS_YEARS), papers, entrants, 1 + np.random.default_rng(0).poisson(5.6, PNAS_PAPERS))


def at_prior_draws(name: str) -> str:
    from priors import prior_for  # only here, so that JAX's memory is in no other figure

    model = MODELS[name]
    prior, size = prior_for(model, papers=PNAS_PAPERS), Size(PNAS_PAPERS, schedule=like_pnas())
    timed(model, {}, size, 0)
    draws = prior.settings(np.random.default_rng(0).random((DRAWS, len(prior.distributions))))
    seconds, statuses = zip(*(timed(model, values, size, seed) for seed, values in enumerate(draws)), strict=True)
    taken, counts = 1000 * np.array(seconds), Counter(statuses)
    return (
        f"mean {taken.mean():.0f} ms, median {np.median(taken):.0f} ms, most {taken.max():.0f} ms, "
        f"peak {peak_megabytes():.0f} MB; {counts[Status.LIMIT]} past a limit, {counts[Status.UNDEFINED]} undefined"
    )


def main() -> None:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for name in sys.argv[1:] or MODELS:
            print(name)
            pool.submit(at_example_values, name, min(REPEATS)).result()  # compiles, which takes memory of its own
            costs = [pool.submit(at_example_values, name, papers).result() for papers in REPEATS]
            for papers, (seconds, added, peak) in zip(REPEATS, costs, strict=True):
                print(f"  {papers:>9,} papers: {1000 * seconds:7.1f} ms, {added:4.0f} MB added, peak {peak:4.0f} MB")
            ratios = [
                f"{large[0] / small[0]:.1f} and {large[1] / max(small[1], 1):.1f}" for small, large in pairwise(costs)
            ]
            print(f"  ten times the papers multiply time and added memory by {', then '.join(ratios)}")
            print(f"  {DRAWS} prior draws at PNAS size: {pool.submit(at_prior_draws, name).result()}", flush=True)


if __name__ == "__main__":
    main()
