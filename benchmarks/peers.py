"""NPE against sbi, and ABC-SMC against pyABC, on two_moons. Needs the `bench` extra.

python -m benchmarks.peers

Each contender runs in a process of its own, on one core. Times are processor time, with compilation and without
imports. The two ABCs call the same Python simulator, whose own time is left out.
"""

import logging
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

from benchmarks.sbibm_tasks import TASKS, c2st, table

OBSERVED = table("two_moons", 1, "observation.csv")
NPE_BUDGET, ABC_BUDGET = 10_000, 100_000


def two_moons(a, b, random):
    """The task in NumPy, which every contender can run."""
    angle, radius = random.uniform(-np.pi / 2, np.pi / 2, np.shape(a)), random.normal(0.1, 0.01, np.shape(a))
    return radius * np.cos(angle) + 0.25 - np.abs(a + b) / 2**0.5, radius * np.sin(angle) + (b - a) / 2**0.5


class TimedSimulator:
    """One simulation at a time, with the time of each, which is not the engine's."""

    def __init__(self):
        self.random, self.seconds = np.random.default_rng(0), []

    def __call__(self, a, b):
        start = time.process_time()
        x, y = two_moons(a, b, self.random)
        self.seconds.append(time.process_time() - start)
        return {"x": x, "y": y}


def with_npe() -> tuple[float, int, np.ndarray]:
    from calib import infer

    start = time.process_time()
    tree = infer(*TASKS["two_moons"], OBSERVED, method="npe", budget=NPE_BUDGET, draws=10_000)
    return time.process_time() - start, NPE_BUDGET, tree["posterior"]["theta"].values.reshape(-1, 2)


def with_abc_smc() -> tuple[float, int, None]:
    from numpyro.distributions import Uniform

    from calib import infer

    start, model = time.process_time(), TimedSimulator()
    prior, observed = {name: Uniform(-1, 1) for name in "ab"}, dict(zip("xy", OBSERVED, strict=True))
    infer(lambda _, params: model(**params), prior, observed, method="abc-smc", budget=ABC_BUDGET)
    return time.process_time() - start - sum(model.seconds), len(model.seconds), None


def with_sbi() -> tuple[float, int, np.ndarray]:
    import torch
    from sbi.inference import NPE
    from sbi.utils import BoxUniform

    torch.manual_seed(0)
    os.chdir(tempfile.mkdtemp())  # it writes logs
    start, prior = time.process_time(), BoxUniform(-torch.ones(2), torch.ones(2))
    theta = prior.sample((NPE_BUDGET,))
    x = torch.tensor(np.column_stack(two_moons(*theta.numpy().T, np.random.default_rng(0))), dtype=torch.float32)
    inference = NPE(prior, density_estimator="nsf", show_progress_bars=False)
    inference.append_simulations(theta, x).train()
    draws = inference.build_posterior().sample((10_000,), x=torch.tensor(OBSERVED).float(), show_progress_bars=False)
    return time.process_time() - start, NPE_BUDGET, draws.numpy()


def with_pyabc() -> tuple[float, int, None]:
    import pyabc

    logging.getLogger("ABC").setLevel(logging.WARNING)
    model = TimedSimulator()
    start, prior = time.process_time(), pyabc.Distribution(**{name: pyabc.RV("uniform", -1, 2) for name in "ab"})
    sampler = pyabc.sampler.SingleCoreSampler()
    run = pyabc.ABCSMC(lambda params: model(**params), prior, pyabc.AdaptivePNormDistance(), 1000, sampler=sampler)
    run.new(f"sqlite:///{tempfile.mkdtemp()}/run.db", dict(zip("xy", OBSERVED, strict=True)))
    run.run(max_total_nr_simulations=ABC_BUDGET)
    return time.process_time() - start - sum(model.seconds), len(model.seconds), None


def main() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    contenders = {"npe": with_npe, "sbi": with_sbi, "abc-smc": with_abc_smc, "pyABC": with_pyabc}
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for name, call in contenders.items():
            seconds, simulations, draws = pool.submit(call).result()
            score = "" if draws is None else f", C2ST {c2st('two_moons', 1, draws):.3f}"
            each = f"{1e6 * seconds / simulations:.0f} µs for each of {simulations:,} simulations"
            print(f"{name}: {seconds:.1f} s, {each}{score}", flush=True)


if __name__ == "__main__":
    main()
