"""What the analyses and the report add to a fit, timed on a copy of its folder.

python -m benchmarks.report FOLDER [STUDY, by default pnas] [KEEP, a new folder to leave the report in]
"""

import json
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import xarray

from calib.reporting.page import write_report
from calib.runs.executors import threads
from calib.runs.files import write_json
from calib.study.loading import load_study
from calib.workflows.analyses import analyses_of
from calib.workflows.planning import plan_jobs
from simulator.core import grow
from simulator.corpus import Corpus
from simulator.summaries.measure import summarize

AVAILABLE = 160


def timed(label: str, action: Callable[[], None]) -> float:
    wall, processor = time.perf_counter(), time.process_time()
    action()
    wall, processor = time.perf_counter() - wall, time.process_time() - processor
    print(f"{label}: {wall:.1f} s, {processor:.1f} s of processor time")
    return wall


def measure(folder: Path, study: str) -> None:
    loaded = load_study(study)
    (job,), _ = plan_jobs(loaded, [json.loads((folder / "run.json").read_bytes())["job"]["model"]], {}, lambda _: None)
    draws = xarray.load_dataset(folder / "posterior.nc", group="posterior", engine="h5netcdf")
    columns = {name: draws[name].values.ravel() for name in job.prior.distributions}
    size = replace(job.size, citations="citations" in job.prior.outputs)

    def regrow(index: int) -> Corpus:
        drawn = {name: float(column[index * 997 % len(column)]) for name, column in columns.items()}
        return grow(job.model, {**job.prior.fixed, **drawn}, size, index)

    summarize(regrow(0))  # a fit has loaded these kernels by now
    with threads(None) as pool:
        analyse = partial(analyses_of, loaded, job.observed, regrow, AVAILABLE, pool)
        total = timed("analyses", lambda: write_json(folder / "analyses.json", analyse()))
    total += timed("report", lambda: write_report(folder))
    drawn = sum(path.stat().st_size for part in ("figures", "tables") for path in (folder / part).iterdir())
    page = (folder / "report.html").stat().st_size
    print(f"in all: {total:.1f} s; report.html {page / 1e6:.1f} MB; figures and tables {drawn / 1e6:.1f} MB")


def main(source: str, study: str = "pnas", keep: str = "") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(keep or Path(scratch, "fit"))
        shutil.copytree(source, copy, ignore=shutil.ignore_patterns("simulations", "figures", "tables"))
        measure(copy, study)


if __name__ == "__main__":
    main(*sys.argv[1:])
