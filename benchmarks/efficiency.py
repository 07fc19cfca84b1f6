"""How many simulations the engines need to match pyABC on the geometric model. Needs the `bench` extra.

python -m benchmarks.efficiency [--contenders pyABC neural-likelihood abc-smc] [--seeds 5]

Each seed has its own corpus from the prior. The error is the RMS distance of the posterior draws from the truth, on
the prior's uniform scale. Finished trials are kept under runs/benchmarks and not run again.
"""

import argparse
import logging
import tempfile
from functools import partial

import numpy as np
import pandas
from scipy.special import ndtr

import simulator
from benchmarks.fits import RUNS, remembered
from benchmarks.synthetic import fitted, synthetic_job

PAPERS = 2000
BUDGETS = {"pyABC": 20_000, "neural-likelihood": 2000, "abc-smc": 10_000}


def error(points, truth, weights=None) -> float:
    return float(np.sqrt(np.average((points.reshape(-1, len(truth)) - truth) ** 2, axis=0, weights=weights).mean()))


def with_pyabc(seed: int) -> dict:
    """On the same summaries and scale as ours, with the adaptive, robust distance that its docs recommend.

    Its parameters are standard normals, as ours are: in a cube of 19 dimensions, nearly all its proposals fall outside.
    With 200 particles, its weights collapse and it stops with an error.
    """
    import pyabc

    logging.getLogger("ABC").setLevel(logging.WARNING)
    np.random.seed(seed)  # noqa: NPY002, pyABC draws from the global stream
    (job, truth), calls = synthetic_job(seed, papers=PAPERS), iter(range(10**9))
    names = list(job.prior.distributions)

    def model(parameters):
        (values,) = job.prior.settings(ndtr([[parameters[name] for name in names]]))
        summaries, _ = simulator.simulate(job.model, values, job.size, (seed, 0, next(calls)), job.summaries)
        return {"summaries": np.nan_to_num(job.scaled(summaries), nan=1e6)}

    prior = pyabc.Distribution(**{name: pyabc.RV("norm", 0, 1) for name in names})
    distance = pyabc.AdaptivePNormDistance(p=1, scale_function=pyabc.distance.mad)
    run = pyabc.ABCSMC(model, prior, distance, population_size=1000, sampler=pyabc.sampler.SingleCoreSampler())
    run.new(f"sqlite:///{tempfile.mkdtemp()}/run.db", {"summaries": job.problem().observed})
    history = run.run(max_total_nr_simulations=BUDGETS["pyABC"])
    generations = [history.get_distribution(t=number) for number in range(history.max_t + 1)]
    points, weights = generations[-1]
    least = min(1 / np.sum(weights**2) / len(weights) for _, weights in generations)
    return {
        "error": error(ndtr(points[names].values), truth, weights),
        "simulations": next(calls),
        "least ESS share": least,
    }


def ours(method: str, seed: int) -> dict:
    job, truth = synthetic_job(seed, papers=PAPERS, method=method, budget=BUDGETS[method])
    posterior = fitted(job).posterior
    found = {"error": error(posterior.points, truth), "simulations": posterior.simulations}
    if method == "abc-smc":
        found["least ESS share"] = np.min(posterior.learned.effective_size / posterior.learned.particles)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--contenders", nargs="+", default=list(BUDGETS))
    parser.add_argument("--seeds", type=int, default=5)
    options, rows = parser.parse_args(), []
    for name in options.contenders:
        for seed in range(options.seeds):
            trial = partial(with_pyabc, seed) if name == "pyABC" else partial(ours, name, seed)
            found = remembered(RUNS / "efficiency" / f"{name}-{seed}.json", trial)
            rows.append({"contender": name, "seed": seed} | found)
    table = pandas.DataFrame(rows).set_index(["contender", "seed"])
    print(table.round(3), table.groupby("contender", sort=False).mean().round(3), sep="\n")


if __name__ == "__main__":
    main()
