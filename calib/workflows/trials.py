"""Coverage and identification for one model, and the confusion matrix for several."""

from typing import Any

import numpy as np
from scipy.special import softmax

from calib.inference.calibration import calibration
from calib.inference.problem import Run
from calib.results.identification import IDENTIFIED_BELOW
from calib.runs.job import Job

_CONDITIONS = {"with_model_error": True, "without_model_error": False}
_INFORMANTS = 3


def recovery(job: Job, run: Run, count: int) -> dict[str, Any]:
    problem, random = job.problem(), np.random.default_rng(run.seed)
    target = calibration.shared_target(problem, run)
    trials = calibration.draw_trials(problem, run, count)
    results = {}
    for condition, model_error in _CONDITIONS.items():
        stage = f"fitting {count} corpora {condition.replace('_', ' ')}"
        observed = calibration.with_errors(problem, trials, random, model_error=model_error)
        results[condition] = calibration.recover(target, observed, run, stage)
    covered = {condition: np.abs(result.ranks - 0.5) <= 0.45 for condition, result in results.items()}
    identified = results["without_model_error"].widths < IDENTIFIED_BELOW
    shares = calibration.influence(target, trials.points)
    parameters: dict[str, dict[str, Any]] = {}
    for axis, name in enumerate(job.prior.distributions):
        informants = np.argsort(-shares[axis])[: _INFORMANTS if identified[:, axis].any() else 0]
        parameters[name] = {
            "identified_share": float(identified[:, axis].mean()),
            "relative_width": float(np.median(results["without_model_error"].widths[:, axis])),
            "informed_by": [job.names[index] for index in informants],
            "coverage": {condition: float(hits[:, axis].mean()) for condition, hits in covered.items()},
            "ranks": {condition: result.ranks[:, axis].tolist() for condition, result in results.items()},
        }
    usually = identified.mean(axis=0) > 0.5
    # Three standard errors, so that one of twenty parameters is seldom named by chance.
    least = 0.9 - 3 * (0.09 / count) ** 0.5
    narrow = [name for name, row in parameters.items() if min(row["coverage"].values()) < least]
    return {
        "model": job.model.name,
        "coverage": {condition: float(hits.mean()) for condition, hits in covered.items()},
        "coverage_of_identified": {
            condition: float(hits[:, usually].mean()) if usually.any() else None for condition, hits in covered.items()
        },
        "parameters": parameters,
        "warnings": [f"Intervals are too narrow for {', '.join(narrow)}. Try a larger --budget."] if narrow else [],
    }


def confusion(jobs: dict[str, Job], runs: dict[str, Run], count: int) -> dict[str, Any]:
    problems, axes = [job.problem() for job in jobs.values()], [job.prior.axes() for job in jobs.values()]
    targets = calibration.rival_targets(problems, list(runs.values()), axes)
    probabilities = {}
    for label, job in jobs.items():
        problem, run = job.problem(), runs[label]
        trials = calibration.draw_trials(problem, run, count)
        observed = calibration.with_errors(problem, trials, np.random.default_rng(run.seed), model_error=False)
        stage = f"comparing the models on {count} corpora from {label}"
        probabilities[label] = softmax(calibration.log_evidences(targets, observed, run, stage), axis=1)
    wrong = sum(int(np.sum(np.delete(rows, at, axis=1) > 0.99)) for at, rows in enumerate(probabilities.values()))
    return {
        "confusion": {
            label: dict(zip(jobs, np.bincount(rows.argmax(axis=1), minlength=len(jobs)).tolist(), strict=True))
            for label, rows in probabilities.items()
        },
        "probabilities": {
            label: dict(zip(jobs, rows.T.tolist(), strict=True)) for label, rows in probabilities.items()
        },
        "confidently_wrong": wrong,
        "warnings": [f"A wrong model got a probability above 0.99 in {wrong} of the trials."] if wrong else [],
    }
