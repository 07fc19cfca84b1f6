"""What simulations near the data say of the model error: its scale τ, and how large each of its terms is."""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from calib.inference.error_model import membership_of, scale_at
from calib.inference.importance import scale_nodes
from calib.inference.problem import DEGREES, Floats, Problem

_DRAWS, _WARM_UP = 32, 10
_LEVELS = 60


class ErrorPosterior(NamedTuple):
    """Given a draw of τ and its terms' variances, δ plus the known error is normal, with one of these covariances."""

    covariances: Floats  # [draws, summaries, summaries]
    chances: Floats  # of equal steps in τ's prior

    def scales(self, count: int, random: np.random.Generator) -> Floats:
        """Draws of τ."""
        return scale_at((random.choice(_LEVELS, count, p=self.chances) + random.random(count)) / _LEVELS)

    def errors(self, count: int, random: np.random.Generator) -> Floats:
        """Draws of δ plus the known error."""
        mean, each = np.zeros(self.covariances.shape[1]), count // len(self.covariances) + 1
        draws = [random.multivariate_normal(mean, given, each, method="eigh") for given in self.covariances]
        return random.permutation(np.vstack(draws))[:count]


def error_posterior(problem: Problem, mean: Floats, covariance: Floats, random: np.random.Generator) -> ErrorPosterior:
    """By Gibbs sampling, with the simulated summaries taken as normal, of this `mean` and `covariance`."""
    count = len(mean)
    if not problem.model_error:
        return ErrorPosterior(np.zeros((1, count, count)), np.empty(0))
    known = np.diag(problem.known_error**2)
    terms = np.hstack([np.eye(count), membership_of(problem)])
    root = np.linalg.cholesky(covariance + known)
    gap, white_terms = np.linalg.solve(root, problem.observed - mean), np.linalg.solve(root, terms)
    grid = scale_nodes(_LEVELS)
    variances, covariances, chances = np.ones(terms.shape[1]), [], []
    for _ in range(_WARM_UP + _DRAWS):
        loadings = white_terms * np.sqrt(variances)
        strengths, directions = np.linalg.eigh(loadings @ loadings.T)
        totals = 1 + grid[:, None] ** 2 * strengths.clip(0)
        chances.append(softmax(-0.5 * np.sum(np.log(totals) + (gap @ directions) ** 2 / totals, axis=1)))
        level = random.choice(_LEVELS, p=chances[-1])
        covariances.append(grid[level] ** 2 * (terms * variances) @ terms.T + known)
        # A draw from the prior, corrected by what it leaves of the gap, is a draw from the conditional.
        normals = random.standard_normal(len(variances))
        left = gap - grid[level] * loadings @ normals - random.standard_normal(count)
        normals += grid[level] * (left @ directions / totals[level]) @ directions.T @ loadings
        variances = (DEGREES + variances * normals**2) / random.chisquare(DEGREES + 1, len(variances))
    return ErrorPosterior(np.array(covariances[_WARM_UP:]), np.mean(chances[_WARM_UP:], axis=0))
