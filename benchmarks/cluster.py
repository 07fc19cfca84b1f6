"""Simulations of PNAS's size on threads and on a loopback Dask cluster: are they the same, and at what cost?

python -m benchmarks.cluster FOLDER of the PNAS fit that benchmarks.fits made on two cores
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from threading import Timer

import numpy as np
from distributed import Client, LocalCluster

from calib.cli.progress import tracked
from calib.runs import store
from calib.runs.resources import resources_for
from calib.study.loading import load_study
from calib.workflows.planning import plan_jobs

COUNT, TURNS = 100, 3


def projection(folder: Path) -> str:
    """A fit that finds all its simulations beside it does only the part that a cluster cannot share."""
    with tempfile.TemporaryDirectory(dir=folder.parent) as again:
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "calib.fit", "pnas", "--out", again], capture_output=True, check=True)
        serial = time.perf_counter() - start
    whole, rounds = json.loads((folder / "cost.json").read_text())["seconds"], Counter()
    for path in folder.glob("simulations/*"):
        rounds[path.name.split("-")[0]] += len(store.load(path).points)
    each = 2 * (whole - serial) / rounds.total()
    times = (f"{serial + each * sum(-(-size // n) for size in rounds.values()):.0f} s on {n:,}" for n in (64, 1000))
    return (
        f"{serial:.0f} s of {whole:.0f} s are not simulation. With {each:.2f} s a simulation: {', '.join(times)} cores"
    )


def main() -> None:
    (job,), _ = plan_jobs(load_study("pnas"), [], {}, print)
    points = np.vstack([store.load(path).points for path in sorted(Path(sys.argv[1]).glob("simulations/*"))])[-COUNT:]

    def timed(workers: int, scheduler: str | None = None) -> tuple[float, np.ndarray]:
        start = time.perf_counter()
        with tracked(quiet=True) as progress, resources_for([job], workers, scheduler, progress) as resources:
            summaries = resources.simulations(job, None)(0, points)
        return time.perf_counter() - start, summaries

    _, expected = timed(1)
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        address = cluster.scheduler_address
        timed(1, address)
        turns = [(timed(2), timed(1, address)) for _ in range(TURNS)]
        with Client(address, set_as_default=False) as client:
            victim, _ = client.run(os.getpid).values()
        Timer(turns[0][1][0] / 2, os.kill, (victim, signal.SIGKILL)).start()
        _, survived = timed(1, address)
    runs = [summaries for turn in turns for _, summaries in turn] + [survived]
    same = all(np.array_equal(summaries, expected, equal_nan=True) for summaries in runs)
    print(f"1 thread, 2 threads, Dask, and Dask with a worker killed half way: {'identical' if same else 'DIFFERENT'}")
    ratios = [dask[0] / threads[0] for threads, dask in turns]
    print(f"Dask takes {np.median(ratios):.2f} times as long as threads (turns: {np.round(ratios, 2)})")
    print(projection(Path(sys.argv[1])))


if __name__ == "__main__":
    main()
