"""What the mechanisms add to the paper's model: the fit, what it was not fitted to, and which of them it needs.

python -m benchmarks.mechanisms STUDY [STUDY ...] [--alone]

It reads the default fits of `benchmarks.fits`, and makes those that are missing.
`--alone` leaves out the paper's model.
"""

import argparse

import numpy as np

from benchmarks.fits import describe, folder_of, measured_fit
from calib.results.indicator import HELD_OUT
from calib.results.reading import read_analyses

AGES = ("citation.oldest_quarter_share", "citation.mean_lag")
PATTERNS = ("teams.all_new", "teams.partly_new", "teams.all_old")
PATTERNS += ("pairs.new_new", "pairs.new_old", "pairs.old_first", "pairs.old_again")


def report(study: str, model: str) -> None:
    fit = measured_fit(study, 0, model)
    print(f"{model}: τ {fit['parameters']['error_scale']['q50']:.3f}", describe(fit))
    for name in fit["summaries"].keys() & AGES:
        print(f"    {name}: {fit['summaries'][name]['observed']:.3g}, fitted {fit['summaries'][name]['q50']:.3g}")
    analyses = read_analyses(folder_of(study, 0, model))
    observed, predicted = analyses.observed.scalars, analyses.predicted.scalars
    unfitted = [name for name in (*HELD_OUT, *PATTERNS) if name in observed and name in predicted]
    for name in unfitted:
        print(f"    {name}: {observed[name]:.3g}, predicted {predicted[name].median:.3g}")
    error = np.mean([abs(predicted[name].median / observed[name] - 1) for name in unfitted])
    print(f"    Mean relative error of these {len(unfitted)} unfitted summaries: {error:.3f}")
    for name, row in (fit.get("mechanisms") or {}).items():
        print(f"    {name}: probability {row['probability']:.2f}; {row.get('size')}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="+")
    parser.add_argument("--alone", action="store_true")
    options = parser.parse_args()
    for study in options.studies:
        for model in ("geometric-extended",) if options.alone else ("geometric", "geometric-extended"):
            report(study, model)


if __name__ == "__main__":
    main()
