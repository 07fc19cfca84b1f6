"""Does a contrast raise false alarms, and does it find real differences? On corpora of the geometric model.

python -m benchmarks.contrasts [--fits 7] [--changed 3] [--runs 20] [--kinds KIND ...] [--papers 8000] [--budget N]

The baseline gets so many --fits and each other setting so many --changed, each of its own corpus and from its own seed.
By default that gives 21 pairs of each kind. Such pairs share fits, so they are worth less than as many
independent ones, and the figure on pairs that share none is given beside them. Periods are the halves of so many --runs
of twice the size, and only the halves of one run make a pair. Finished fits are kept under runs/benchmarks and not run
again; delete them to measure afresh.
"""

import argparse
from itertools import combinations, product

import numpy as np

import simulator
from benchmarks.fits import RUNS, remembered
from benchmarks.synthetic import fitted
from calib.data.write import write_table
from calib.results.contrast import contrasted
from calib.results.saving import summary_of
from calib.results.schema import Fit, FitManifest, FitSummary
from calib.runs.keys import posterior_key
from calib.study.loading import load_study
from calib.workflows.planning import plan_jobs

MODEL = simulator.MODELS["geometric"]
_EXAMPLE = MODEL.quantities({})
# The paper's values, as rates, so that a setting changes one quantity and no other. The lower β₁ is the baseline.
_RATES = {derived.parameter.name: _EXAMPLE[derived.parameter.name] for derived in MODEL.derived if derived.replaces}
SETTINGS = {
    "same": _RATES | {"beta_1": 0.2},
    "coverage_1": _RATES | {"beta_1": 0.2, "coverage_1": 2 * _RATES["coverage_1"]},
    "beta_1": _RATES | {"beta_1": 0.7},
}
KINDS = *SETTINGS, "periods"
DECADES = (2000, 2009), (2010, 2019)


def fit_of(kind: str, number: int, options: argparse.Namespace, decade: int = 0) -> Fit:
    """Of corpus `number` of this kind, read from a table as a user's is, but with no report."""
    folder = RUNS / "contrasts" / "-".join(map(str, filter(None, [options.papers, options.budget])))
    name, seed = f"{kind}-{number}-{decade}", 10_000 * KINDS.index(kind) + 2 * number

    def measure() -> dict:
        years = tuple((year, options.papers // 10) for year in range(2000, 2020 if kind == "periods" else 2010))
        size = simulator.Size(sum(count for _, count in years), years=years)
        table = folder / f"{name}.csv.gz"
        write_table(simulator.grow(MODEL, SETTINGS.get(kind, SETTINGS["same"]), size, (2017, seed)), table)
        settings = {"budget": options.budget, "seed": seed + decade}
        (job,), _ = plan_jobs(load_study(table).within(*DECADES[decade]), [], settings, lambda _: None)
        result = fitted(job, folder=folder / name)
        draws = {quantity: values.tolist() for quantity, values in result.draws.items()}
        return {"job": posterior_key(job), "summary": summary_of(result).model_dump(mode="json"), "draws": draws}

    saved = remembered(folder / f"{name}.json", measure)
    draws = {quantity: np.array(values) for quantity, values in saved["draws"].items()}
    return Fit(FitManifest(job=saved["job"]), FitSummary(**saved["summary"]), draws, {}, np.empty(0))


def flagged(pairs, quantity: str | None) -> str:
    """The share of all quantities that differ, or that of the pairs in which this one is found to be higher in B."""
    tables = [contrasted(*pair)[0] for pair in pairs]
    if quantity:
        found = [table[quantity].differs and table[quantity].q50 > 0 for table in tables]
        return f"found in {sum(found)} of {len(found)} pairs"
    differs = [row.differs for table in tables for row in table.values()]
    return f"{np.mean(differs):.1%} of {len(differs)} quantities differ in {len(tables)} pairs"


def covered(fits: list[Fit], kind: str) -> str:
    """A true value of 0 is at its prior's bound, where no central interval can hold it."""
    truth = MODEL.quantities(SETTINGS.get(kind, SETTINGS["same"]))
    rows = [(fit.summary.parameters[name], truth[name]) for fit in fits for name in fit.run.job.priors if truth[name]]
    return f"90% intervals hold {sum(row.q05 <= value <= row.q95 for row, value in rows)} of {len(rows)} true values"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fits", type=int, default=7)
    parser.add_argument("--changed", type=int, default=3)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--papers", type=int, default=8000)
    parser.add_argument("--budget", type=int)
    options = parser.parse_args()
    if options.fits < 2 or options.runs < 1:
        parser.error("a pair takes two fits, or one run")
    for kind in options.kinds:
        if kind == "periods":
            pairs = [[fit_of(kind, number, options, decade) for decade in (0, 1)] for number in range(options.runs)]
            fits, words = [fit for pair in pairs for fit in pair], flagged(pairs, None)
        else:
            fits = [
                fit_of(kind, number, options) for number in range(options.fits if kind == "same" else options.changed)
            ]
            same = [fit_of("same", number, options) for number in range(options.fits)]
            if kind == "same":
                every, apart = (
                    flagged(combinations(fits, 2), None),
                    flagged(zip(fits[::2], fits[1::2], strict=False), None),
                )
            else:
                every, apart = flagged(product(same, fits), kind), flagged(zip(same, fits, strict=False), kind)
            words = f"{every}; of those that share no fit, {apart}"
        failed = sum(not fit.summary.converged for fit in fits)
        print(f"{kind}: {words}. {failed} of {len(fits)} fits did not converge. {covered(fits, kind)}", flush=True)


if __name__ == "__main__":
    main()
