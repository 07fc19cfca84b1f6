"""Two successive windows of one simulated run, fitted separately through a filter on years.

python -m benchmarks.windows
"""

import json

import calib
import simulator
from benchmarks.fits import RUNS
from calib.data.write import write_table

MODEL = simulator.MODELS["geometric"]
WINDOWS = (2000, 2009), (2010, 2019)


def main() -> None:
    folder = RUNS / "windows"
    folder.mkdir(parents=True, exist_ok=True)
    size = simulator.Size(12_000, years=tuple((year, 400) for year in range(1990, 2020)))
    write_table(simulator.grow(MODEL, {}, size, 0), folder / "run.csv")
    fits = []
    for first, last in WINDOWS:
        (folder / f"{first}.yaml").write_text(f"data: {{files: run.csv, years: [{first}, {last}]}}\n")
        calib.run_study(folder / f"{first}.yaml", out=folder / str(first), quiet=True)
        fits.append(json.loads((folder / str(first) / "summary.json").read_text()))
        citations = fits[-1]["summaries"]["citation.edges"]["observed"]
        print(f"{first}-{last}: {citations:.0f} citations, converged: {fits[-1]['converged']}")

    truth, overlaps = MODEL.quantities({}), []
    for name in (name for name in fits[0]["parameters"] if name in truth):
        early, late = (fit["parameters"][name] for fit in fits)
        overlaps.append(early["q05"] <= late["q95"] and late["q05"] <= early["q95"])
        intervals = "".join(f"{row['q05']:11.4g} to {row['q95']:<10.4g}" for row in (early, late))
        print(f"{name:<16}{truth[name]:10.4g}{intervals}{'' if overlaps[-1] else 'apart'}")
    print(f"The 90% intervals overlap for {sum(overlaps)} of {len(overlaps)} quantities")


if __name__ == "__main__":
    main()
