"""Weighted particles, and mixtures of normals fitted to them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, softmax

from calib.inference.problem import Floats

_MOST_COMPONENTS = 12
_MOST_POINTS = 2000
_ITERATIONS = 12


class Mixture(NamedTuple):
    shares: Floats  # [components]
    means: Floats  # [components, coordinates]
    roots: Floats  # [components, coordinates, coordinates], Cholesky factors of the covariances

    def log_joint(self, points: Floats) -> Floats:
        """[components, points]"""
        whitened = np.linalg.inv(self.roots) @ (points.T - self.means[:, :, None])
        volumes = np.log(np.diagonal(self.roots, axis1=1, axis2=2) * np.sqrt(2 * np.pi)).sum(axis=1)
        return (np.log(self.shares) - volumes)[:, None] - 0.5 * np.einsum("kdn,kdn->kn", whitened, whitened)

    def log_density(self, points: Floats) -> Floats:
        joint = self.log_joint(points)
        top = joint.max(axis=0)
        return top + np.log(np.exp(joint - top).sum(axis=0))

    def draw(self, random: np.random.Generator, count: int) -> Floats:
        chosen = random.choice(len(self.shares), count, p=self.shares)
        return self.means[chosen] + self.noise(chosen, random)

    def noise(self, chosen: NDArray[np.intp], random: np.random.Generator) -> Floats:
        """A draw from each of these components, less its mean."""
        noise = random.standard_normal((len(chosen), self.means.shape[1]))
        for component, root in enumerate(self.roots):
            noise[chosen == component] = noise[chosen == component] @ root.T
        return noise

    def widened(self, factor: float) -> Mixture:
        return self._replace(roots=factor * self.roots)

    def merged(self) -> Mixture:
        """The one normal with the same mean and covariance."""
        mean = self.shares @ self.means
        gaps = self.means - mean
        covariance = np.tensordot(self.shares, self.roots @ self.roots.mT, 1) + (gaps.T * self.shares) @ gaps
        return Mixture(np.ones(1), mean[None], np.linalg.cholesky(covariance)[None])

    def tempered(self, power: float) -> Mixture:
        """Each component to this `power`, times the standard normal to the rest.

        Narrow directions widen most, and broad components gain on narrow ones.
        """
        precisions = power * np.linalg.inv(self.roots @ self.roots.mT)
        covariances = np.linalg.inv(precisions + (1 - power) * np.eye(self.means.shape[1]))
        means = np.matvec(covariances, np.matvec(precisions, self.means))
        roots = np.linalg.cholesky((covariances + covariances.mT) / 2)
        peaks = power * np.diagonal(self.log_joint(means)) - (1 - power) * np.sum(means**2, axis=1) / 2
        return Mixture(softmax(peaks + np.linalg.slogdet(roots)[1]) + 1e-300, means, roots)


def standard_normal(dimension: int) -> Mixture:
    """The prior, on the scale where the engines work."""
    return Mixture(np.ones(1), np.zeros((1, dimension)), np.eye(dimension)[None])


def as_normals(points: Floats) -> Floats:
    """Points of the unit cube on that scale. Those on its faces stay finite."""
    return ndtri(np.clip(points, 1e-9, 1 - 1e-9))


def blend(*parts: tuple[float, Mixture]) -> Mixture:
    """Mixtures in these proportions."""
    total = sum(share for share, _ in parts)
    scaled = (mixture._replace(shares=share / total * mixture.shares) for share, mixture in parts)
    return Mixture(*map(np.concatenate, zip(*scaled, strict=True)))


def fit_mixture(points: Floats, log_weights: Floats, random: np.random.Generator) -> Mixture:
    """By EM from spread-out seeds, with as many components as the effective sample size supports."""
    size, dimension = effective_size(log_weights), points.shape[1]
    if len(points) > _MOST_POINTS:
        points, log_weights = points[resample(log_weights, _MOST_POINTS, random)], np.zeros(_MOST_POINTS)
    weights = softmax(log_weights)
    components = int(np.clip(size / (1.5 * dimension * (dimension + 3) + 10), 1, _MOST_COMPONENTS))
    variances = weights @ (points - weights @ points) ** 2 + 1e-12
    mixture = _moments(points, _seeded(points / np.sqrt(variances), weights, components, random), size, variances)
    for _ in range(_ITERATIONS * (components > 1)):
        mixture = _moments(points, weights * softmax(mixture.log_joint(points), axis=0), size, variances)
    return mixture


def effective_size(log_weights: Floats) -> float:
    if not len(log_weights):
        return 0.0
    weights = np.exp(log_weights - log_weights.max())
    return float(weights.sum() ** 2 / (weights @ weights))


def resample(log_weights: Floats, count: int, random: np.random.Generator) -> NDArray[np.intp]:
    """Systematic resampling. It keeps relatives side by side, so that ArviZ sees them as autocorrelation."""
    cumulative = np.cumsum(np.exp(log_weights - log_weights.max()))
    return np.searchsorted(cumulative, (np.arange(count) + random.random()) / count * cumulative[-1])


def _seeded(points: Floats, weights: Floats, components: int, random: np.random.Generator) -> Floats:
    """Each point's weight, in the row of its nearest seed. Seeds are drawn as in k-means++."""
    distances = np.full((components, len(points)), np.inf)
    for component in range(components):
        chances = weights * (distances.min(axis=0) + 1e-12 if component else 1)
        seed = points[random.choice(len(points), p=chances / chances.sum())]
        distances[component] = np.sum((points - seed) ** 2, axis=1)
    return weights * (distances.argmin(axis=0) == np.arange(components)[:, None])


def _moments(points: Floats, weights: Floats, size: float, variances: Floats) -> Mixture:
    """A component of few points is padded along the axes, so that it cannot collapse onto them."""
    weights = weights[weights.sum(axis=1) > 1e-9]
    shares, dimension = weights.sum(axis=1), points.shape[1]
    weights = weights / shares[:, None]
    means = weights @ points
    centred = points - means[:, None]
    covariances = (centred.transpose(0, 2, 1) * weights[:, None]) @ centred
    scarcity = np.minimum(dimension / (size * shares), 1)[:, None] ** 2
    padding = scarcity * np.diagonal(covariances, axis1=1, axis2=2) + (0.01 * scarcity + 1e-9) * variances
    return Mixture(shares / shares.sum(), means, np.linalg.cholesky(covariances + padding[:, None] * np.eye(dimension)))
