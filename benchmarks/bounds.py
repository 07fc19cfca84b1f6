"""Do a fit's predictions still change beyond the lower bound of a prior?

python -m benchmarks.bounds STUDY FOLDER NAME [NAME ...]

Takes the posterior draws nearest the bound, and simulates them at the bound and at half of it.
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import xarray

import simulator
from calib.results.indicator import indicator_error
from calib.study.loading import load_study
from calib.workflows.planning import plan_jobs
from priors.notation import bounds

DRAWS = 40


def main() -> None:
    study, folder, *names = sys.argv[1:]
    (job,), _ = plan_jobs(load_study([study]), [], {}, print)
    with xarray.open_dataset(f"{folder}/posterior.nc", group="posterior", engine="h5netcdf") as posterior:
        table = posterior.to_dataframe()
    print(f"The model error τ is {table.error_scale.median():.3f}")

    def simulated(settings: list[dict[str, float]]) -> np.ndarray:
        def run(seed: int) -> np.ndarray:
            return simulator.simulate(job.model, job.prior.fixed | settings[seed], job.size, seed, job.names).summaries

        with ThreadPoolExecutor(os.process_cpu_count()) as pool:
            return np.array(list(pool.map(run, range(len(settings)))))

    for name in names:
        bound, _ = bounds(job.prior.distributions[name])
        draws = table.nsmallest(10 * DRAWS, name)[::10][list(job.prior.distributions)].to_dict("records")
        runs = {part: simulated([draw | {name: bound / part} for draw in draws]) for part in (1, 2)}
        for part, summaries in runs.items():
            change = np.abs(np.nanmedian(job.scaled(summaries) - job.scaled(runs[1]), axis=0))
            medians = dict(zip(job.names, np.nanmedian(summaries, axis=0), strict=True))
            print(
                f"{name} = {bound / part:.3g}: summaries move by {change.mean():.3f} on average, "
                f"at most {change.max():.3f} ({job.names[change.argmax()]}); indicator error "
                f"{indicator_error(medians, job.observed.figures, all_ratios=True):.3f}; "
                f"{np.isnan(summaries).any(axis=1).mean():.0%} past a limit"
            )


if __name__ == "__main__":
    main()
