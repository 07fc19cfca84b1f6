"""Our flow beside flowjax's, on the same simulations, and our resampling beside blackjax's."""

import argparse
import time

import jax
import numpy as np
from blackjax.smc.resampling import systematic
from flowjax.bijections import RationalQuadraticSpline
from flowjax.distributions import Normal
from flowjax.flows import masked_autoregressive_flow
from flowjax.train import fit_to_data
from scipy.special import ndtri, softmax

from benchmarks.sbibm_tasks import TASKS
from calib.inference.flows import flow
from calib.inference.flows.flow_training import FlowExamples, train
from calib.inference.flows.scaling import fit_scaling
from calib.inference.mixture import resample
from priors.cube import Cube

TESTED = 4000


def examples_of(task: str, count: int) -> FlowExamples:
    """Scaled summaries and parameters from the prior, as npe gives them to its flows."""
    (simulate, prior), random = TASKS[task], np.random.default_rng(0)
    points = random.random((count, Cube(prior).dimension))
    summaries = np.float64(jax.vmap(simulate)(jax.random.split(jax.random.key(0), count), Cube(prior).values(points)))
    context = np.clip(fit_scaling(summaries)(summaries), -8, 8)
    return FlowExamples(np.float32(context), np.float32(ndtri(points)), np.ones(count, np.float32))


def ours(training: FlowExamples, test: FlowExamples) -> jax.Array:
    random, held_out = np.random.default_rng(0), np.arange(len(training.values)) % 10 == 0
    trained = train(flow.new_flow(training.context, training.values, random), training, held_out, 6, random)
    return jax.jit(flow.log_density)(trained, test.context, test.values)[0]


def flowjax_flow(transformer: RationalQuadraticSpline | None):
    def fitted(training: FlowExamples, test: FlowExamples) -> jax.Array:
        start = masked_autoregressive_flow(
            jax.random.key(0),
            base_dist=Normal(np.zeros(training.values.shape[1], np.float32)),
            cond_dim=training.context.shape[1],
            transformer=transformer,
            flow_layers=5,
            nn_depth=2,
        )
        data = training.values, training.context
        trained, _ = fit_to_data(jax.random.key(1), start, data, learning_rate=1e-3, show_progress=False)
        return trained.log_prob(test.values, test.context)

    return fitted


def compare_flows(task: str, simulations: int) -> None:
    examples = examples_of(task, simulations + TESTED)
    training, test = examples.rows(np.arange(simulations)), examples.rows(simulations + np.arange(TESTED))
    spline = RationalQuadraticSpline(knots=8, interval=4)
    for name, fit in {"ours": ours, "affine": flowjax_flow(None), "spline": flowjax_flow(spline)}.items():
        start = time.process_time()
        densities = np.asarray(fit(training, test))
        score = f"{densities.mean():.2f} ± {densities.std() / TESTED**0.5:.2f}"
        print(f"{task}, {name}: log density {score} in {time.process_time() - start:.0f} s", flush=True)


def compare_resampling() -> None:
    """abc-smc has another number of particles nearly every time that it resamples."""
    random, compiled = np.random.default_rng(0), jax.jit(systematic, static_argnums=2)
    weights = [random.standard_normal(count) for count in range(2001, 2021)]
    for name, method in {
        "ours": lambda log_weights: resample(log_weights, 4096, random),
        "blackjax": lambda log_weights: compiled(jax.random.key(0), softmax(log_weights), 4096),
    }.items():
        for when in "a new size", "a size met before":
            start = time.process_time()
            for log_weights in weights:
                np.asarray(method(log_weights))
            print(f"resampling, {name}, {when}: {1000 * (time.process_time() - start) / len(weights):.2f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", nargs="+", default=["two_moons", "slcp", "gaussian_linear_uniform"], choices=TASKS)
    parser.add_argument("--simulations", type=int, default=10_000)
    options = parser.parse_args()
    compare_resampling()
    for task in options.tasks:
        compare_flows(task, options.simulations)
