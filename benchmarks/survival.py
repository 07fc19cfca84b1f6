"""Kills each engine's fit at 20 random moments, and compares the result with an uninterrupted run's.

python -m benchmarks.survival [METHOD ...]
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from calib.inference.engines import ENGINES
from calib.runs import store
from calib.runs.tree import read_tree

KILLS, INTERRUPTS, BUDGET = 20, 3, 1000
STUDY = Path("tests/stored/study.yaml")
# `calib fit`, writing one byte for each simulation that it finishes.
COUNTING = """
import os, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
from calib import fit
from calib.runs import task
log, simulate = os.open(sys.argv[1], os.O_WRONLY | os.O_APPEND | os.O_CREAT), task.simulate
task.simulate = lambda *given: (simulate(*given), os.write(log, b"."))[0]
sys.exit(fit.main(sys.argv[2:]))
"""


def start(method: str, home: Path) -> subprocess.Popen:
    home.mkdir(exist_ok=True)
    options = [STUDY.resolve(), "--method", method, "--budget", str(BUDGET), "--out", home / "fit"]
    command = [sys.executable, "-c", COUNTING, home / "log", *options]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)


def finished(home: Path) -> int:
    return (home / "log").stat().st_size if (home / "log").exists() else 0


def stored(home: Path) -> int:
    return sum(len(store.load(path).points) for path in home.glob("fit/simulations/[0-9]*"))


def survive(method: str, folder: Path, random: np.random.Generator) -> None:
    whole, cut = folder / "whole", folder / "cut"
    start(method, whole).communicate()
    signals = random.permutation([signal.SIGKILL] * KILLS + [signal.SIGINT] * INTERRUPTS)
    losses, answers = [], []
    # Each stop waits for a random simulation. Every other one waits up to two seconds more, and so can land in
    # training, sampling or writing.
    for count, how in zip(np.sort(random.integers(1, BUDGET, len(signals))), signals, strict=True):
        lost = finished(cut) - stored(cut)
        process, delay = start(method, cut), random.integers(2) * random.uniform(0, 2)
        process.stderr.readline()
        while finished(cut) - lost < count and process.poll() is None:
            time.sleep(0.001)
        time.sleep(delay)
        sent = time.perf_counter()
        os.kill(process.pid, how)
        message = process.communicate()[1]
        assert process.returncode, "the fit ended before it was stopped"
        if how == signal.SIGINT:
            assert b"resumes" in message
            answers.append(time.perf_counter() - sent)
        losses.append(finished(cut) - stored(cut) - lost)
    start(method, cut).communicate()
    first, second = (read_tree(home / "fit" / "posterior.nc")["posterior"].to_dataset() for home in (whole, cut))
    print(
        f"{method}: {'identical' if first.equals(second) else 'DIFFERENT'} after {KILLS} kills and {INTERRUPTS} "
        f"Ctrl-Cs; at most {max(losses)} simulations lost by one; Ctrl-C took at most {max(answers):.2f} s",
        flush=True,
    )


def main() -> None:
    for method in sys.argv[1:] or ENGINES:
        with tempfile.TemporaryDirectory() as folder:
            survive(method, Path(folder), np.random.default_rng(0))


if __name__ == "__main__":
    main()
