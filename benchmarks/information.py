"""How well the summaries tell the β: the error of a regression on dated corpora from the whole prior."""

import argparse

import numpy as np
from scipy.linalg import solve

import simulator
from benchmarks.synthetic import size_of
from calib.study.scale import to_scale
from priors import prior_for
from simulator.summaries.catalog import DEFAULT_SUMMARIES, look_up

_FEATURES, _NOISE = 600, 0.01


def left_out_error(summaries: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """The RMS error of each column of `truth`, by ridge regression on random Fourier features, leaving one out."""
    random = np.random.default_rng(0)
    inputs = (summaries - summaries.mean(axis=0)) / summaries.std(axis=0)
    phases = 0.1 * inputs @ random.standard_normal((inputs.shape[1], _FEATURES)) + 2 * np.pi * random.random(_FEATURES)
    design = np.column_stack([np.cos(phases), inputs, np.ones(len(inputs))])
    solver = solve(design.T @ design + np.eye(design.shape[1]), design.T, assume_a="pos")
    leverage = np.einsum("ij,ji->i", design, solver)[:, None]
    predicted = truth - (truth - design @ (solver @ truth)) / (1 - leverage)
    return np.sqrt(np.mean((predicted.clip(0, 1) - truth) ** 2, axis=0))


def main(corpora: int, papers: int) -> None:
    prior, random = prior_for(simulator.MODELS["geometric"], papers=papers), np.random.default_rng(2017)
    points = random.random((corpora, len(prior.distributions)))
    runs = enumerate(prior.settings(points))
    found = np.array([simulator.simulate(prior.model, values, size_of(papers), seed)[0] for seed, values in runs])
    succeeded = np.isfinite(found).all(axis=1)
    typical = dict(zip(DEFAULT_SUMMARIES, np.nanmedian(found, axis=0), strict=True))
    scaled = to_scale(found[succeeded], look_up(DEFAULT_SUMMARIES), typical)
    scaled += _NOISE * random.standard_normal(scaled.shape)
    names, table = ["beta_1", "beta_2", "beta_3", "beta_papers"], prior.table(points[succeeded])
    truth = np.column_stack([table[name] for name in names])
    older = [not name.startswith("cohort.") for name in DEFAULT_SUMMARIES]
    print(f"{succeeded.sum()} corpora:", *names)
    print("the prior's standard deviation", truth.std(axis=0).round(3))
    print("without the cohorts", left_out_error(scaled[:, older], truth).round(3))
    print("with them", left_out_error(scaled, truth).round(3))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=int, default=4000)
    parser.add_argument("--papers", type=int, default=4000)
    main(**vars(parser.parse_args()))
