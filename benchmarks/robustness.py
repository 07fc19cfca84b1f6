"""Does the default fit stay where it was with a summary wrong by a factor of two, or twice as many quantiles?

python -m benchmarks.robustness [--corpora 3]

A new fit's widths also differ by chance, so the levels are compared on one emulator too.
Finished trials are kept under runs/benchmarks and not run again; delete them to measure afresh.
"""

import argparse
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import numpy as np
from scipy.special import ndtr

from benchmarks.fits import RUNS, remembered, worst
from benchmarks.synthetic import fitted, synthetic_job
from calib.inference.emulator.target import Target
from calib.inference.evidence import ignoring
from calib.inference.samplers import sampling
from calib.results.saving import summary_of
from simulator.summaries.catalog import DISTRIBUTIONS, LEVELS, Summary

CORRUPTED = "coauthor.edges"
MORE_LEVELS = {"q12": 0.125, "q37": 0.375, "q62": 0.625, "q82": 0.825, "q95": 0.95}


def unchanged(number: int) -> dict:
    return summary_of(fitted(synthetic_job(number)[0])).model_dump()


def corrupted(number: int) -> dict:
    job, _ = synthetic_job(number)
    figures = job.observed.figures | {CORRUPTED: 2 * job.observed.figures[CORRUPTED]}
    return summary_of(fitted(replace(job, observed=replace(job.observed, figures=figures)))).model_dump()


def with_more_levels(number: int) -> dict:
    added = [
        Summary(f"{group}.{level}", "quantile", needs, group=group)
        for group, needs in DISTRIBUTIONS.items()
        for level in MORE_LEVELS
    ]
    with patch("simulator.summaries.distributions.LEVELS", dict(sorted((LEVELS | MORE_LEVELS).items()))):
        result = fitted(synthetic_job(number, added=added)[0])
    target = Target.of(result.posterior.learned, result.job.problem())
    fewer = ignoring(target, np.isin(result.job.names, [summary.name for summary in added]))
    with ThreadPoolExecutor() as pool:
        ten, five = (
            sampling.sample(each, 1024, 256, np.random.default_rng(0), pool).positions for each in (target, fewer)
        )
    ratios = (ndtr(ten).std(axis=(0, 1)) / ndtr(five).std(axis=(0, 1))).tolist()
    summary = summary_of(result).model_dump()
    return summary | {"on one emulator": dict(zip(result.job.prior.distributions, ratios, strict=False))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=int, default=3)
    for number in range(parser.parse_args().corpora):
        clean, wrong, finer = (
            remembered(RUNS / "robustness" / f"{change.__name__}-{number}.json", partial(change, number))
            for change in (unchanged, corrupted, with_more_levels)
        )
        before = {name: row for name, row in clean["parameters"].items() if row["prior"]}
        moves = {
            name: abs(wrong["parameters"][name]["q50"] - row["q50"]) / row["sd"]
            for name, row in before.items()
            if row["identified"]
        }
        ratios = {name: finer["parameters"][name]["relative_width"] / before[name]["relative_width"] for name in before}
        noise = np.sqrt(clean["summaries"][CORRUPTED]["q95"] / clean["summaries"][CORRUPTED]["q05"])
        print(f"Corpus {number}, where nine in ten simulations give {CORRUPTED} within a factor of {noise:.2f}")
        print(f"    named as out of reach: {wrong['out_of_reach']}; before the corruption: {clean['out_of_reach']}")
        print(f"    largest moves of {len(moves)} identified parameters, in standard deviations: {worst(moves)}")
        for label, found in ("in a new fit", ratios), ("on one emulator", finer["on one emulator"]):
            changes = {name: abs(ratio - 1) for name, ratio in found.items()}
            print(
                f"    ten levels, {label}: widths change {np.mean([*found.values()]):.2f} times, and "
                f"{sum(change > 0.2 for change in changes.values())} by over 20%; the most: {worst(changes)}"
            )


if __name__ == "__main__":
    main()
