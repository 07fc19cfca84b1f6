"""Do forecasts hold? Each real corpus is fitted up to a year, and its next years are forecast.

python -m benchmarks.backtests DATA [--model geometric-extended] [--corpora NAME ...] [--budget N] [--method M]

DATA holds corpora/NAME.csv.gz. A corpus's last year is left out if its records end within it. The fits and the
forecasts are kept under runs/benchmarks, and a stopped run resumes; delete them to measure afresh.
"""

import argparse
from pathlib import Path

import pandas

import calib
from benchmarks.fits import RUNS

# The last year to fit, and the years to forecast.
CASES = {"ieee_vis": (2018, 5), "handball_openalex": (2020, 5), "nber_coauthors_only": (2016, 5), "hep_th": (2000, 2)}


def backtest(data: Path, name: str, **fitting) -> dict:
    year, years = CASES[name]
    folder = RUNS / "backtests" / "-".join(map(str, [name, *filter(None, fitting.values())]))
    corpus = data / "corpora" / f"{name}.csv.gz"
    found = calib.predict_study(corpus, backtest=year, years=years, out=folder, quiet=True, **fitting)
    score = found["backtest"]
    return {
        "summaries": score["summaries"],
        "covered": score["covered"] / score["summaries"],
        "error": score["error"],
        "naive": score["naive_error"],
        "error / naive": score["error"] / score["naive_error"],
        "naive by papers": score["naive_by_papers_error"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="geometric-extended")
    parser.add_argument("--corpora", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--method")
    parser.add_argument("--budget", type=int)
    options = parser.parse_args()
    for name in options.corpora:
        figures = backtest(options.data, name, model=options.model, method=options.method, budget=options.budget)
        print(pandas.DataFrame([figures], [name]).round(3).to_string(), flush=True)


if __name__ == "__main__":
    main()
