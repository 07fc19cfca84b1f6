"""Comparisons through the command line: their verdicts, their time against one fit, and agreement across seeds.

python -m benchmarks.comparisons STUDY [--seeds 0 1 2] [--models M ...] [--reuse geometric]

With the default models, the fit of the model to `--reuse` is that of `benchmarks.fits`. For dated records that must be
geometric-extended, whose summaries they all share. Finished runs are kept under runs/benchmarks.
"""

import argparse
import json
import shutil
import subprocess
import sys
from functools import partial

import numpy as np

from benchmarks.fits import folder_of, measured_fit
from benchmarks.measuring import seconds


def comparison(study: str, seed: int, models: list[str] | None, reused: str) -> dict:
    folder = folder_of(study, seed).with_suffix(".comparison")
    command = [sys.executable, "-m", "calib.compare", study, "--seed", str(seed), "--out", str(folder)]
    run = partial(subprocess.run, stdout=subprocess.DEVNULL, check=True)
    if not (folder / "comparison.json").exists():
        if models:
            run([*command, "--models", *models])
        else:
            fit = measured_fit(study, seed, reused)
            shutil.copytree(folder_of(study, seed, reused), folder / reused, dirs_exist_ok=True)
            print(f"The comparison takes {1 + seconds(partial(run, command)) / fit['seconds']:.1f} times one fit")
    return json.loads((folder / "comparison.json").read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0])
    parser.add_argument("--models", nargs="+")
    parser.add_argument("--reuse", default="geometric")
    options, results = parser.parse_args(), []
    for seed in options.seeds:
        found = comparison(options.study, seed, options.models, options.reuse)
        results.append(found["models"])
        print(f"{found['study']}, seed {seed}: {found['verdict']}", *found["warnings"], sep="\n    ")
        for name, row in found["models"].items():
            fresh = row["fresh_check"]
            print(
                f"    {name}: {row['log_evidence']:.1f} ± {row['log_evidence_se']:.1f}, τ {row['error_scale']:.3f}, "
                f"indicator error {row['indicator_error']:.3f}; with no emulator {fresh['log_evidence']:.1f} "
                f"(effective size {fresh['effective_size']:.0f})",
                flush=True,
            )
    for name in results[0] if len(results) > 1 else ():
        logs, errors = np.array([(rows[name]["log_evidence"], rows[name]["log_evidence_se"]) for rows in results]).T
        gap = np.max((logs - logs[:, None]) / np.hypot(errors, errors[:, None]))
        print(f"{name}: two seeds differ by at most {gap:.1f} times the stated error of their difference")


if __name__ == "__main__":
    main()
