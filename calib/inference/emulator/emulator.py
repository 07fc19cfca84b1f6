"""The emulator: the distribution of the summaries at any parameters, with its own uncertainty in it.

Several networks each learn from all but one fold of the simulations. Their disagreement widens the prediction
where simulations are few, and their errors on the folds that they never saw set its scale and correlations.
"""

from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import block_diag

from calib.inference.cells import Cells
from calib.inference.emulator import network
from calib.inference.emulator.network import Examples, Network
from calib.inference.problem import Floats, Problem
from calib.inference.samplers.density import in_blocks

MEMBERS = 4
MAX_STEPS = 2048
LEAST_NOISE = 3e-4
_LEAST_UNIQUENESS = 0.03
# Correlations that the factors leave out make summaries count twice.
_FACTORS = 16
_ERRORS_PER_FACTOR = 30
_LOWEST_CEILING, _NO_CEILING = 0.25, 1e9


class Emulator(NamedTuple):
    members: tuple[Network, ...]
    centre: Array  # [summaries]; the networks' outputs are in units of `unit` from here
    unit: Array  # [summaries]
    calibration: Array  # [summaries], the factor that makes the spreads match the held-out errors
    loadings: Array  # [summaries, factors], the correlations of those errors
    support: Array  # [], the effective number of those errors
    cells: Cells
    # [summaries], the most that the members' disagreement may add to each variance, as a multiple of it
    ceiling: Array | float = _NO_CEILING


class Prediction(NamedTuple):
    mean: Array  # [points, summaries]
    noise: Array  # [points, summaries], a standard deviation
    log_success: Array  # [points]


def new_emulator(random: np.random.Generator, problem: Problem, summaries: Floats) -> Emulator:
    """An untrained emulator, in the units of these successful simulations."""
    count = summaries.shape[1]
    low, centre, high = np.quantile(summaries, [0.16, 0.5, 0.84], axis=0)
    unit = np.maximum((high - low) / 2, 0.3 * summaries.std(axis=0))
    members = tuple(network.new_network(random, problem.dimension, count) for _ in range(MEMBERS))
    calibration, loadings = single(np.ones(count)), single(np.zeros((count, 1)))
    cells, ceiling = Cells.of(problem), single(np.full(count, _NO_CEILING))
    return Emulator(members, single(centre), single(unit), calibration, loadings, single(0), cells, ceiling)


def with_constants(emulator: Emulator, varying: NDArray[np.bool_], values: Floats) -> Emulator:
    """The emulator of all summaries, from that of the `varying` ones and any one simulation's `values`."""
    place = np.eye(len(varying), dtype=np.float32)[varying]
    outputs = block_diag(place, place, 1).astype(np.float32)
    members = tuple(
        Network((*weights[:-1], weights[-1] @ outputs), (*biases[:-1], biases[-1] @ outputs))
        for weights, biases in jax.device_get(emulator.members)
    )
    by_summary = "centre", "unit", "calibration", "loadings", "ceiling"
    placed = emulator._replace(**{name: place.T @ np.asarray(getattr(emulator, name)) for name in by_summary})
    return placed._replace(members=members, centre=single(np.where(varying, placed.centre, values)))


@jax.jit
def predict(emulator: Emulator, points: Array, leaning: Array | None = None) -> Prediction:
    """`leaning` [members] moves the prediction towards each member, by that share of the way."""
    outputs = _member_outputs(emulator, points)
    if leaning is not None:
        stacks = map(jnp.stack, zip(*outputs, strict=True))
        shifts = network.Outputs(*(jnp.tensordot(leaning, stack - stack.mean(axis=0), 1) for stack in stacks))
        outputs = [jax.tree.map(jnp.add, output, shifts) for output in outputs]
    return _combine(emulator, outputs)


def learn(
    emulator: Emulator,
    points: Floats,
    summaries: Floats,
    *,
    attention: Floats,
    relevance: Floats,
    steps: int,
    sparsity: float,
    capacity: int,
    random: np.random.Generator,
    pool: Executor,
) -> Emulator:
    """Train on from where the emulator is, drawing simulations in proportion to their `attention`.

    Then calibrate it on the held-out errors, weighted by `relevance`.
    Arrays are padded to a multiple of `capacity`, so that JAX compiles once.
    """
    count, succeeded = len(points), np.asarray(np.isfinite(summaries).all(axis=1))
    folds = fold_of(np.arange(count))
    targets = np.where(succeeded[:, None], (summaries - emulator.centre) / emulator.unit, 0)

    def padded(array: np.ndarray) -> Array:
        return single(np.pad(array, [(0, -count % capacity)] + [(0, 0)] * (array.ndim - 1)))

    examples = Examples(network_inputs(emulator, padded(points)), padded(targets), padded(succeeded))
    floor = single(LEAST_NOISE / np.asarray(emulator.unit))
    batches = np.zeros((MEMBERS, MAX_STEPS, network.BATCH), np.int32)
    for fold in range(MEMBERS):
        chances = attention * (folds != fold)
        batches[fold, :steps] = random.choice(count, (steps, network.BATCH), p=chances / chances.sum())

    def train(fold: int) -> Network:
        member = network.train(emulator.members[fold], examples, batches[fold], steps, floor, sparsity)
        return jax.block_until_ready(member)

    trained = emulator._replace(members=tuple(pool.map(train, range(MEMBERS))))
    means, noise = map(np.asarray, member_means(trained._replace(loadings=jnp.zeros(())), padded(points)))
    errors = (summaries - means[folds, np.arange(count)]) / noise[:count]
    weights = relevance[succeeded] / relevance[succeeded].sum()
    calibration, loadings = describe_errors(errors[succeeded], weights, min(_FACTORS, errors.shape[1]))
    return trained._replace(
        calibration=single(calibration), loadings=single(loadings), support=single(1 / np.sum(weights**2))
    )


def capped(emulator: Emulator, points: Floats, relevance: Floats) -> Emulator:
    """With no more doubt anywhere than it typically has at these simulations.

    Doubt draws the next round to where nothing is known. In an answer it would act as free model error, and a region
    that was never simulated could win by excusing every summary that the model misses.
    """
    typical = np.quantile(_doubt_at(emulator, points), 0.5, axis=0, weights=relevance, method="inverted_cdf")
    return emulator._replace(ceiling=single(np.maximum(typical, _LOWEST_CEILING)))


def extrapolated(emulator: Emulator, points: Floats) -> NDArray[np.bool_]:
    """Whether the doubt about most summaries is over twice the ceiling."""
    return np.mean(_doubt_at(emulator, points) > 2 * np.asarray(emulator.ceiling), axis=1) > 0.5


def fold_of(simulations: NDArray[np.intp]) -> NDArray[np.intp]:
    """The member that never sees each of these simulations, by their places in the record."""
    return simulations % MEMBERS


def single(array: ArrayLike) -> Array:
    return jnp.asarray(np.asarray(array, np.float32))


def network_inputs(emulator: Emulator, points: Array) -> Array:
    return (emulator.cells.centred(points) - 0.5) * 12**0.5


def _member_outputs(emulator: Emulator, points: Array) -> list[network.Outputs]:
    return [network.apply(member, network_inputs(emulator, points)) for member in emulator.members]


def _combine(emulator: Emulator, outputs: list[network.Outputs]) -> Prediction:
    mean, spread, disagreement, logit = _consensus(outputs)
    variance = spread + jnp.minimum(disagreement, emulator.ceiling * spread)
    noise = jnp.sqrt((emulator.unit * emulator.calibration) ** 2 * variance + LEAST_NOISE**2)
    return Prediction(emulator.centre + emulator.unit * mean, noise, jax.nn.log_sigmoid(logit))


def _consensus(outputs: list[network.Outputs]) -> tuple[Array, Array, Array, Array]:
    """The mean, the variance that the members predict, that between their means, and the logit of success."""
    mean, log_spread, logit = (jnp.asarray(sum(parts)) / MEMBERS for parts in zip(*outputs, strict=True))
    disagreement = sum((output.mean - mean) ** 2 for output in outputs) / (MEMBERS - 1)
    return mean, jnp.exp(2 * log_spread), jnp.asarray(disagreement), logit


def _doubt_at(emulator: Emulator, points: Floats) -> Floats:
    return in_blocks(partial(_doubt, emulator), points)


@jax.jit
def _doubt(emulator: Emulator, points: Array) -> Array:
    _, spread, disagreement, _ = _consensus(_member_outputs(emulator, points))
    return disagreement / spread


@jax.jit
def member_means(emulator: Emulator, points: Array) -> tuple[Array, Array]:
    """Each member's means, and the noise before calibration."""
    outputs = _member_outputs(emulator, points)
    means = emulator.centre + emulator.unit * jnp.stack([output.mean for output in outputs])
    return means, _combine(emulator._replace(calibration=jnp.ones_like(emulator.unit)), outputs).noise


def describe_errors(errors: Floats, weights: Floats, factors: int) -> tuple[Floats, Floats]:
    """Each summary's RMS error, and the loadings of a factor analysis of their correlations, by EM.

    Factors that few errors cannot support are left at zero: they would find directions that only seem free of noise.
    """
    room, factors = factors, int(np.clip(1 / np.sum(weights**2) / _ERRORS_PER_FACTOR, 1, factors))
    scale = np.sqrt(weights @ np.clip(errors, -8, 8) ** 2) + 1e-6
    clipped = np.clip(errors / scale, -4, 4)
    moments = (clipped.T * weights) @ clipped + 1e-9 * np.eye(len(scale))
    correlation = moments / np.sqrt(np.outer(moments.diagonal(), moments.diagonal()))
    values, vectors = np.linalg.eigh(correlation)
    loadings = vectors[:, -factors:] * np.sqrt(np.maximum(values[-factors:], 0)) * 0.9
    for _ in range(100):
        uniqueness = np.maximum(1 - np.sum(loadings**2, axis=1), _LEAST_UNIQUENESS)
        regression = np.linalg.solve(loadings @ loadings.T + np.diag(uniqueness), loadings).T
        second = np.eye(factors) - regression @ loadings + regression @ correlation @ regression.T
        loadings = np.linalg.solve(second, regression @ correlation).T
    loadings = np.pad(loadings, [(0, 0), (0, room - factors)])
    shared = np.sum(loadings**2, axis=1, keepdims=True)
    return scale, loadings * np.sqrt((1 - _LEAST_UNIQUENESS) / np.maximum(shared, 1 - _LEAST_UNIQUENESS))
