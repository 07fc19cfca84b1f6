"""One emulator for nested models, so that its errors cancel in their Bayes factor.

Where such models make the same corpora, emulators of their own still differ by several units of log likelihood, and
the larger model's is the coarser. That would count against it beyond its extra parameters.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import jax
import numpy as np

from calib.inference.cells import Cells
from calib.inference.emulator.emulator import Emulator
from calib.inference.emulator.network import linear_of
from calib.inference.problem import Floats, Problem
from calib.inference.record import Record
from calib.inference.samplers.density import single

# For each axis of a model's cube, something that is equal wherever the parameter and its prior are.
Axes = Sequence[Hashable]

_ABSENT, _OFF, _ON = 0.5, 0.25, 0.75


def families(models: Sequence[Axes]) -> list[list[int]]:
    """The models' numbers, each family led by one that has all the axes of the rest, and more.

    >>> families(["ab", "xy", "abc", "abc"])
    [[2, 0], [3], [1]]
    """
    found: list[list[int]] = []
    for number in sorted(range(len(models)), key=lambda number: -len(models[number])):
        if home := next((family for family in found if set(models[number]) < set(models[family[0]])), None):
            home.append(number)
        else:
            found.append([number])
    return found


def pooled(problem: Problem, family: Sequence[Axes], records: Sequence[Record]) -> tuple[Problem, Record]:
    """The leader's problem with a switch for each other member, and all their simulations on those axes."""
    points = [_embedded(family, member, record.points) for member, record in enumerate(records)]
    summaries, rounds = zip(*((record.summaries, record.rounds) for record in records), strict=True)
    return replace(problem, dimension=points[0].shape[1]), Record(*map(np.concatenate, (points, summaries, rounds)))


def restricted(emulator: Emulator, family: Sequence[Axes], member: int, problem: Problem) -> Emulator:
    """A member's own emulator. The inputs that it holds constant become part of the first layer's biases."""
    places, anywhere = _places(family, member), np.zeros((1, problem.dimension))
    constants = np.array(emulator.inputs(single(_embedded(family, member, anywhere)[0])))
    constants[places] = 0
    networks = []
    for network in emulator.members:
        weight, bias = jax.device_get(jax.tree.leaves(network.layers[0]))
        first = linear_of(single(weight[:, places]), single(bias + weight @ constants))
        networks.append(network._replace(layers=(first, *network.layers[1:])))
    return emulator._replace(members=tuple(networks), cells=Cells.of(problem))


def _places(family: Sequence[Axes], member: int) -> list[int]:
    return [family[0].index(axis) for axis in family[member]]


def _embedded(family: Sequence[Axes], member: int, points: Floats) -> Floats:
    switches = np.where(np.arange(1, len(family)) == member, _ON, _OFF)
    embedded = np.tile([*[_ABSENT] * len(family[0]), *switches], (len(points), 1))
    embedded[:, _places(family, member)] = points
    return embedded
