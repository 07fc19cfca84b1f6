"""How many simulations the engines need to match pyABC on the geometric model. Needs the `bench` extra.

python -m benchmarks.efficiency

Each seed has its own corpus from the prior. The error is the RMS distance of the posterior draws from the truth, on
the prior's uniform scale. Finished trials are kept under runs/benchmarks and not run again.
"""

import logging
import tempfile
from functools import partial

import numpy as np
import pandas
from scipy.special import ndtr

import simulator
from benchmarks.fits import RUNS, remembered
from benchmarks.synthetic import fitted, synthetic_job

PAPERS, SEEDS = 2000, 5
BUDGETS = {"pyABC": 20_000, "neural-likelihood": 2000, "abc-smc": 2400}


def against(truth, points, weights=None) -> dict:
    """By parameter: the mean squared error of the draws, their variance, and the share of them below the truth."""
    points = points.reshape(-1, len(truth))
    mean = partial(np.average, axis=0, weights=weights)
    found = mean((points - truth) ** 2), mean((points - mean(points)) ** 2), mean(points < truth)
    return {name: values.tolist() for name, values in zip(("squared", "variance", "rank"), found, strict=True)}


def scores(found: dict, default: dict) -> dict:
    """Draws collapsed to one point can beat the exact posterior's error, so coverage stands beside it."""
    squared, identified = np.array(found["squared"]), np.sqrt(np.multiply(12, default["variance"])) < 0.7
    return {
        "error": squared.mean() ** 0.5,
        "of the identified": squared[identified].mean() ** 0.5,
        "of the mean": np.mean(squared - found["variance"]) ** 0.5,
        "90% coverage": np.mean(np.abs(np.subtract(found["rank"], 0.5)) < 0.45),
        **{key: found.get(key) for key in ("simulations", "least ESS share")},
    }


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
    return of_history(history, names, truth) | {"simulations": next(calls)}


def of_history(history, names, truth) -> dict:
    generations = [history.get_distribution(t=number) for number in range(history.max_t + 1)]
    points, weights = generations[-1]
    least = min(1 / np.sum(weights**2) / len(weights) for _, weights in generations)
    return against(truth, ndtr(points[names].values), weights) | {"least ESS share": least}


def ours(method: str, seed: int) -> dict:
    job, truth = synthetic_job(seed, papers=PAPERS, method=method, budget=BUDGETS[method])
    posterior = fitted(job).posterior
    found = against(truth, posterior.points) | {"simulations": posterior.simulations}
    if method == "abc-smc":
        found["least ESS share"] = np.min(posterior.learned.effective_size / posterior.learned.particles)
    return found


def trial(name: str, seed: int) -> dict:
    measure = partial(with_pyabc, seed) if name == "pyABC" else partial(ours, name, seed)
    return remembered(RUNS / "efficiency" / f"{name}-{seed}.json", measure)


def main() -> None:
    table = pandas.DataFrame(
        {"contender": name, "seed": seed} | scores(trial(name, seed), trial("neural-likelihood", seed))
        for name in BUDGETS
        for seed in range(SEEDS)
    ).set_index(["contender", "seed"])
    print(table.round(3).to_string(), table.groupby("contender", sort=False).mean().round(3).to_string(), sep="\n")


if __name__ == "__main__":
    main()
