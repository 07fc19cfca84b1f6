"""Coverage over corpora from the prior, by `calib check`, and how much the error model widens the intervals.

python -m benchmarks.calibration [--trials 200]

The simulations are kept under runs/benchmarks, and a second run takes them up.
"""

import argparse
from contextlib import contextmanager

import numpy as np

import calib
from benchmarks.fits import RUNS
from calib.cli.progress import tracked
from calib.inference.calibration import calibration
from calib.inference.emulator.target import Target
from calib.inference.problem import Run
from calib.runs.resources import resources_for
from calib.simulate import main as simulate
from calib.study.loading import load_study
from calib.workflows.planning import plan_jobs

CORPUS, FOLDER = RUNS / "4000-papers.csv", RUNS / "calibration"
WIDENING_TRIALS = 40
# The engine was developed on seed 0.
SEED = 1


class WithoutModelError(Target):
    """τ is held at the bottom of its prior, 0.0001, which is far below the simulator's noise."""

    def log_likelihood(self, positions, tolerance):
        return super().log_likelihood(positions.at[:, self.dimension].set(-8), tolerance)


@contextmanager
def shared_emulator():
    """The job, the run, the target and the powers that `calib check` has on the corpus."""
    simulate(["geometric", "--papers", "4000", "--out", str(CORPUS)])
    (job,), _ = plan_jobs(load_study(CORPUS), [], {"seed": SEED}, lambda _: None)
    with tracked(quiet=True) as progress, resources_for([job], None, None, progress) as resources:
        run = Run(resources.simulations(job, FOLDER / "emulator"), (None,), SEED, resources.threads, resources.progress)
        yield job, run, *calibration.shared_target(job.problem(), run)


def widening() -> str:
    with shared_emulator() as (job, run, target, powers):
        trials = calibration.draw_trials(job.problem(), run, WIDENING_TRIALS)
        usual = calibration.recover(target, powers, trials, run, "").widths
        exact = calibration.recover(WithoutModelError(*target), np.full_like(powers, powers[0]), trials, run, "").widths
    ratios = usual / exact
    return (
        f"On {WIDENING_TRIALS} corpora without model error, it widens intervals {ratios.mean():.2f} times, "
        f"those of identified parameters {ratios[exact < 0.7].mean():.2f} times, and no parameter's more than "
        f"{ratios.mean(axis=0).max():.2f} times"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=200)
    trials = parser.parse_args().trials
    print(widening())
    calib.check_study(CORPUS, trials=trials, seed=SEED, out=FOLDER / "check")


if __name__ == "__main__":
    main()
