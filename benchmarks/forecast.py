"""The hypergraph model, fitted to a corpus's early years, against the coauthor network of its later ones.

python -m benchmarks.forecast CORPUS LAST_EARLY_YEAR

As in the model's paper, the forecast is given the later years' team sizes and numbers of first-time authors.
"""

import sys

import numpy as np
import pandas

import calib
import simulator
from benchmarks.fits import RUNS
from calib.data.write import write_table
from calib.study.loading import load_study
from calib.study.observed import observe
from simulator.model import Schedule

MODEL, DRAWS = simulator.MODELS["hypergraph"], 60


def main() -> None:
    corpus, last = observe(load_study(sys.argv[1]), lambda _: None, ["citation.nodes"]).corpus, int(sys.argv[2])
    RUNS.mkdir(parents=True, exist_ok=True)
    write_table(early := corpus.subset(corpus.years <= last), path := RUNS / f"until-{last}.csv")
    tree = calib.run_study(path, model="hypergraph", out=RUNS / f"forecast-{last}", quiet=True)
    draws = tree["posterior"].to_dataset().to_dataframe().sample(DRAWS, random_state=0)
    size = simulator.Size(corpus.paper_count, schedule=Schedule.of(corpus))
    # ρ is the chance in the last step, and the chance grows in proportion to the step.
    draws["rewiring"] *= len(size.schedule.years) / len(Schedule.of(early).years)

    def later(whole) -> dict[str, float]:
        return simulator.summarize(whole.subset(whole.years > last), list(tree["observed_data"]))

    settings = draws[[parameter.name for parameter in MODEL.parameters]].to_dict("records")
    forecasts = pandas.DataFrame(
        later(simulator.grow(MODEL, values, size, seed)) for seed, values in enumerate(settings)
    )
    table = forecasts.quantile([0.05, 0.5, 0.95]).T.assign(observed=later(corpus))
    fitted = pandas.Series({name: float(values.median()) for name, values in tree["posterior_predictive"].items()})
    table["early fit / observed"] = fitted / pandas.Series(simulator.summarize(early))
    table["forecast / observed"] = table[0.5] / table.observed
    print(
        f"{early.paper_count:,} papers fitted, {corpus.paper_count - early.paper_count:,} forecast",
        table.round(3).to_string(),
        sep="\n",
    )
    print("Median |log ratio|:", np.log(table.iloc[:, -2:].abs()).abs().median().round(3).to_dict())


if __name__ == "__main__":
    main()
