"""Default fits through the command line: their errors, diagnostics, time and memory.

python -m benchmarks.fits STUDY [STUDY ...] [--seed 0] [--model geometric]

Finished fits are kept under runs/benchmarks until the version of an engine, a model or the summaries changes.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas

from benchmarks.baseline import baseline_seconds
from calib.inference.engines import ENGINES
from calib.runs.folder import fingerprint
from simulator.models import MODELS
from simulator.summaries import catalog

_VERSIONS = [catalog.VERSION, *(each.version for each in (*ENGINES.values(), *MODELS.values()))]
RUNS = Path("runs/benchmarks", fingerprint(_VERSIONS)[:8])


def remembered(path: Path, measure: Callable[[], dict]) -> dict:
    """A trial's figures, measured only if they are not on disk yet."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(measure()))
    return json.loads(path.read_text())


def folder_of(study: str, seed: int, model: str = "geometric") -> Path:
    return RUNS / model / f"{Path(study).name.split('.')[0]}-{seed}"


def measured_fit(study: str, seed: int, model: str = "geometric") -> dict:
    folder = folder_of(study, seed, model)
    if not (folder / "cost.json").exists():
        shutil.rmtree(folder, ignore_errors=True)  # resuming would flatter the time
        before, start = baseline_seconds(3), time.perf_counter()
        command = [
            sys.executable,
            "-m",
            "calib.fit",
            study,
            "--model",
            model,
            "--seed",
            str(seed),
            "--out",
            str(folder),
        ]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            sys.exit(f"{' '.join(command)} failed")
        baselines = seconds / np.mean([before, baseline_seconds(3)])
        cost = {"seconds": seconds, "baselines": baselines, "gigabytes": usage.ru_maxrss / 1e6}
        (folder / "cost.json").write_text(json.dumps(cost))
    return json.loads((folder / "summary.json").read_text()) | json.loads((folder / "cost.json").read_text())


def describe(fit: dict) -> str:
    diagnostics = ", ".join(f"{name} {value:.4g}" for name, value in fit["diagnostics"].items())
    headline = (
        f"{fit['study']}, seed {fit['seed']}: indicator error {fit['indicator_error']:.3f}, "
        f"{'converged' if fit['converged'] else 'NOT converged'} in {fit['simulations']} simulations; {diagnostics}; "
        f"{fit['seconds']:.0f} s, {fit['baselines']:.0f} baselines, {fit['gigabytes']:.2f} GB"
    )
    return "\n    ".join([headline, *fit["warnings"]])


def worst(scores) -> str:
    """The five largest of these, by name."""
    return ", ".join(f"{name} {score:.2f}" for name, score in pandas.Series(scores).nlargest(5).items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="+")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--model", default="geometric")
    options = parser.parse_args()
    for study in options.studies:
        print(describe(measured_fit(study, options.seed, options.model)), flush=True)


if __name__ == "__main__":
    main()
