"""The simulator's speed, as ratios to the baseline and to itself. Takes about a minute.

python -m benchmarks.simulation [FOLDER of a finished PNAS fit]
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import jax
import numpy as np
import xarray

import simulator
from benchmarks.baseline import TABLE_2_STEPS, indicators, table_2_corpus
from benchmarks.measuring import seconds

MODEL = simulator.MODELS["geometric"]
REPEATS = 9


def at_table_2(seed: int) -> None:
    simulator.simulate(MODEL, MODEL.presets["xie-2017"], simulator.Size(steps=TABLE_2_STEPS), seed)


def on_threads(threads: int) -> None:
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(at_table_2, range(8)))


def posterior_draws(folder: Path, count: int) -> list[dict[str, float]]:
    with xarray.open_dataset(folder / "posterior.nc", group="posterior", engine="h5netcdf") as posterior:
        table = posterior.to_dataframe().sample(count, random_state=0)
    return table[[parameter.name for parameter in MODEL.parameters if parameter.name in table]].to_dict("records")


def main() -> None:
    corpus = table_2_corpus(0)
    ours = simulator.summarize(corpus)
    assert all(abs(ours[name] - value) < 1e-9 for name, value in indicators(corpus).items())
    batch = jax.jit(jax.vmap(simulator.summary_fn("geometric", steps=TABLE_2_STEPS, preset="xie-2017")))
    keys = jax.random.split(jax.random.key(0), 8)
    draws = posterior_draws(Path(sys.argv[1]), 4 * (REPEATS + 1)) if sys.argv[1:] else []

    # The cases take turns, so that a busy spell on the machine slows all of them alike.
    turns = []
    for turn in range(REPEATS + 1):
        at_posterior = [
            seconds(partial(simulator.simulate, MODEL, draw, simulator.Size(36_732), turn))
            for draw in draws[4 * turn : 4 * turn + 4]
        ]
        turns.append(
            {
                "baseline": seconds(partial(indicators, corpus)),
                "Table 2, one core": seconds(partial(on_threads, 1)) / 8,
                "Table 2, two cores": seconds(partial(on_threads, 2)) / 8,
                "Table 2, jit and vmap": seconds(lambda: jax.block_until_ready(batch(keys))) / 8,
            }
            | ({"PNAS posterior, one core": np.mean(at_posterior)} if draws else {})
        )
    times = {case: np.array([turn[case] for turn in turns[1:]]) for case in turns[0]}
    for case, taken in times.items():
        to_baseline, to_table_2 = (np.median(times[unit] / taken) for unit in ("baseline", "Table 2, one core"))
        speeds = f"{to_baseline:5.1f} times the baseline's speed, {to_table_2:.2f} times Table 2's on one core"
        print(f"{case:<26}{np.median(taken) * 1000:6.0f} ms {speeds}")


if __name__ == "__main__":
    main()
