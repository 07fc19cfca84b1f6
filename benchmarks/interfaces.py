"""Times every command and public call, and ranks them by their distance from a peer or from their least cost.

python -m benchmarks.interfaces [--only CASE ...] [--sizes N ...]

Each case has a process of its own. *Cold* is the first call there, with its imports, as a command is run. *Warm* is the
second, and is left out if the first takes over 10 s. The ratio is that of the later one to the yardstick. The caches
on disk are filled by then: `--only start` times an empty one, `--help`, and whole processes against the peer's.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import warnings
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path
from statistics import median

from benchmarks.interface_cases import CASES
from benchmarks.measuring import apart, peak_megabytes, seconds

IEEE_VIS = "../shared/data/corpora/ieee_vis.csv.gz"


def measure(case, subject: str, size: int, folder: Path) -> dict:
    work, yardstick = case(subject, size, folder)
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()), warnings.catch_warnings(action="ignore"):
        before, cold = sum(os.times()[:4]), seconds(work)
        cores = (sum(os.times()[:4]) - before) / cold
        warm, peak = seconds(work) if cold < 10 else None, peak_megabytes()
        start, given = time.perf_counter(), yardstick()
        first = time.perf_counter() - start
        least = given if isinstance(given, float) else seconds(yardstick) if first < 3 else first
    figures = {"cold s": cold, "cores": cores, "warm s": warm, "peak MB": peak, "yardstick s": least}
    return {"case": case.__name__, "subject": subject, "size": size, **figures, "ratio": (warm or cold) / least}


def process(*arguments: str, **environment: str) -> float:
    run = partial(subprocess.run, env=os.environ | environment, capture_output=True, check=True)
    return seconds(partial(run, [sys.executable, "-m", *arguments]))


def start(folder: Path) -> None:
    print(f"calib --help: {median(process('calib', '--help') for _ in range(5)):.2f} s")
    turns = [(process("calib", "summarize", IEEE_VIS), process("benchmarks.script", IEEE_VIS)) for _ in range(7)]
    ours, theirs = map(median, zip(*turns, strict=True))
    print(f"calib summarize on ieee_vis: {ours:.2f} s; the pandas and igraph script: {theirs:.2f} s")
    empty = {name: str(folder / name) for name in ("NUMBA_CACHE_DIR", "JAX_COMPILATION_CACHE_DIR")}
    fit = "calib", "fit", "ieee-vis", "--budget", "200", "--out"
    first, second = (process(*fit, str(folder / name / "run"), **empty) for name in ("first", "second"))
    print(f"A fit of 200 simulations with empty caches: {first:.0f} s, {first - second:.0f} s more than the next")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=["start", *dict.fromkeys(case.__name__ for case, _, _ in CASES)])
    parser.add_argument("--sizes", nargs="+", type=int)
    options, rows = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as folder:
        for case, subject, size in CASES:
            if case.__name__ in (options.only or [case.__name__]) and size in (options.sizes or [size]):
                rows.append(apart(measure, case, subject, size, Path(folder)))
                print(rows[-1], file=sys.stderr, flush=True)
        if rows:
            import pandas

            print(pandas.DataFrame(rows).sort_values("ratio", ascending=False).round(3).to_string(index=False))
        if "start" in (options.only or ["start"]):
            start(Path(folder))


if __name__ == "__main__":
    main()
