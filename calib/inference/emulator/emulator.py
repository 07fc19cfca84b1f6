"""The emulator: for each replica, a normal distribution of the summaries at any parameters."""

from concurrent.futures import Executor
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from equinox.nn import Linear
from jax import Array
from numpy.typing import NDArray

from calib.inference.cells import Cells
from calib.inference.emulator.network import Network, NoiseHead, Prediction, linear_of, new_network
from calib.inference.emulator.training import Examples, Objective, train
from calib.inference.problem import REPLICAS, Floats, Problem
from calib.inference.record import Record
from calib.inference.samplers.density import in_blocks, random_key, single

_LEAST_NOISE = 3e-4
_NOISE_STEPS = 200


class Emulator(NamedTuple):
    members: tuple[Network, ...]  # one for each replica
    centre: Array  # [summaries]; the networks' outputs are in units of `unit` from here
    unit: Array  # [summaries]
    cells: Cells

    @classmethod
    def untrained(cls, problem: Problem, record: Record, random: np.random.Generator) -> Emulator:
        """In the units of these simulations."""
        summaries = record.summaries[record.succeeded]
        low, centre, high = np.quantile(summaries, [0.16, 0.5, 0.84], axis=0)
        unit = np.maximum((high - low) / 2, 0.3 * summaries.std(axis=0))
        networks = tuple(new_network(random_key(random), problem.dimension, len(unit)) for _ in range(REPLICAS))
        return cls(networks, single(centre), single(unit), Cells.of(problem))

    def inputs(self, point: Array) -> Array:
        return (self.cells.centred(point) - 0.5) * 12**0.5

    def predictions(self, point: Array) -> list[Prediction]:
        """Each member's, at one point of the unit cube."""
        found = (member(self.inputs(point), self.unit, _LEAST_NOISE) for member in self.members)
        return [prediction._replace(mean=self.centre + prediction.mean) for prediction in found]

    def typical(self, point: Array) -> Array:
        """The members' mean summaries."""
        return jnp.mean(jnp.stack([prediction.mean for prediction in self.predictions(point)]), axis=0)

    def trained(self, record: Record, final: bool, random: np.random.Generator, pool: Executor) -> Emulator:
        """Each network trains on from where it is, on its own replica's simulations, the later ones counting more.

        The `final` training is longer. It ends by fitting each noise head to the other replica's simulations, which
        the network has never seen, so that the noise holds the network's own errors too.
        """
        summaries = np.nan_to_num((record.summaries - np.asarray(self.centre)) / np.asarray(self.unit))
        inputs = in_blocks(Emulator.inputs, self, record.points)
        examples = Examples(*(column.astype(np.float32) for column in (inputs, summaries, record.succeeded)))
        weights = 0.25 + 0.8**record.ages
        objective = Objective(single(_LEAST_NOISE / np.asarray(self.unit)), sparsity=0.5 / len(record) ** 0.5)
        # Steps follow the data: longer training on few simulations only memorises them.
        steps = int(np.clip(len(record) / 2, 150, 4000 if final else 600))

        def member(number: int, stream: np.random.Generator) -> Network:
            seen = record.replicas == number
            network = train(self.members[number], examples, weights * seen, steps, objective, stream)
            if not final:
                return network
            return train(network, examples, weights * ~seen, _NOISE_STEPS, objective._replace(noise_only=True), stream)

        return self._replace(members=tuple(pool.map(member, range(REPLICAS), random.spawn(REPLICAS))))

    def with_constants(self, varying: NDArray[np.bool_], values: Floats) -> Emulator:
        """The emulator of all summaries, from this one of the `varying` ones and any one simulation's `values`."""

        def placed(array: Array) -> Array:
            return single(np.asarray(array)[np.cumsum(varying) - 1])

        def widened(layer: Linear) -> Linear:
            return linear_of(*map(placed, jax.tree.leaves(layer)))

        members = tuple(
            Network(layers, widened(mean), success, NoiseHead(widened(unique), widened(common), placed(loadings)))
            for layers, mean, success, (unique, common, loadings) in self.members
        )
        centre = np.where(varying, placed(self.centre), values)
        return Emulator(members, single(centre), single(varying * np.asarray(placed(self.unit))), self.cells)
