"""One fitted model's evidence, its check by fresh simulations, and how it moves with the choices made."""

from typing import Any

import jax
import numpy as np
from scipy.special import ndtr
from xarray import DataTree

from calib.inference import evidence
from calib.inference.emulator.emulator import Emulator
from calib.inference.emulator.target import Target
from calib.inference.importance import ROUND, fresh_check
from calib.inference.problem import Simulate
from calib.runs.job import Job
from calib.runs.learned import learned_from
from calib.runs.resources import Resources

GROUPS, FLOORS, WIDTHS = "Leaving out one group of summaries", "Model error of at least", "Width of the priors"
_FLOORS = 0.03, 0.1, 0.3, 1
_MOST_FRESH = 300


def weigh(job: Job, tree: DataTree, simulate: Simulate, resources: Resources) -> dict[str, Any]:
    problem, random = job.problem(), np.random.default_rng([job.inference.seed, ROUND])
    target = Target.of(jax.device_put(learned_from(tree, Emulator)), problem)
    count = min(int(tree["posterior"].attrs["simulations"]) // 8, _MOST_FRESH)
    resources.progress.plan(count, 8)
    found = evidence.evidence(target, job.effort.evidence_particles, random, resources.threads)
    draws = ndtr(np.vstack([path[-1].population.positions[:, : problem.dimension] for path in found.paths]))

    groups = np.array([name.split(".")[0] for name in job.names])
    names = list(dict.fromkeys(groups.tolist())) if len(set(groups)) > 1 else []
    targets = [evidence.ignoring(target, groups == name) for name in names]
    without = list(resources.threads.map(evidence.rough_log_evidence, targets, random.spawn(len(names))))
    resources.progress.learned(8)
    gain = evidence.gain_by_halving(draws)
    return {
        "log_evidence": found.log,
        "log_evidence_se": found.error,
        "sampler_se": found.sampler_error,
        "emulator_se": found.emulator_error,
        "fresh_check": fresh_check(problem, simulate, draws, count, random)._asdict(),
        "sensitivity": {
            GROUPS: dict(zip(names, without, strict=True)),
            FLOORS: {f"{floor:g}": found.with_error_floor(floor) for floor in _FLOORS},
            WIDTHS: {"half": found.log + gain, "twice": found.log - gain},
        },
    }
