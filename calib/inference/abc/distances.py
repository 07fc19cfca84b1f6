"""ABC's distances to the observed summaries, adapted to each generation's simulations."""

from typing import NamedTuple

import numpy as np

from calib.inference.problem import Floats

_MOST_ROWS = 3000
_ROWS_PER_FEATURE = 8
_OUTLYING = 5.0
_REACH = 10.0


class Distance(NamedTuple):
    """The Euclidean distance between learned summaries, which are linear in features of the given ones."""

    observed: Floats
    scale: Floats  # [summaries], infinite for one that is ignored
    order: int  # 1: the summaries; 2: also their squares; 3: also their products
    unexplained: Floats  # [summaries, directions] in which the simulator hardly varies, and model error shows
    projection: Floats  # [features, learned summaries]

    def learned(self, summaries: Floats) -> Floats:
        """Zero at the observed summaries."""
        return (self.features(summaries) - self.features(self.observed[None])) @ self.projection

    def features(self, summaries: Floats) -> Floats:
        # asinh is straight near the data, and keeps one wild simulation from ruling the regression.
        gaps = _REACH * np.arcsinh((summaries - self.observed) / (_REACH * self.scale))
        first, second = np.triu_indices(gaps.shape[1]) if self.order == 3 else [np.arange(gaps.shape[1])] * 2
        features = [gaps] + ([gaps[:, first] * gaps[:, second]] if self.order > 1 else [])
        if self.unexplained.size:
            off = gaps @ self.unexplained[:-1] + self.unexplained[-1]
            features.append(np.log(np.mean(np.abs(off), axis=1, keepdims=True) + 0.5))
        return np.hstack(features)

    def __call__(self, summaries: Floats) -> Floats:
        learned = self.learned(summaries)
        return np.sqrt(np.einsum("ij,ij->i", learned, learned))


def scaled_distance(observed: Floats, summaries: Floats, *, robust: bool) -> Distance:
    """Each summary in units of its median gap from the data, so that one which no simulation nears counts little.

    If `robust`, up to a third of the summaries are ignored, where the data lie far outside the simulations.
    """
    summaries = summaries[-_MOST_ROWS:]
    gaps, middle = np.abs(summaries - observed), np.median(summaries, axis=0)
    typical = np.median(gaps, axis=0)
    scale = np.where(np.ptp(summaries, axis=0) > 0, np.where(typical > 0, typical, gaps.mean(axis=0)), np.inf)
    if robust:
        spread = np.quantile(np.abs(summaries - middle), 0.68, axis=0)
        outlying = np.where(spread > 0, np.abs(observed - middle) / (spread + 1e-300), 0)
        worst = np.argsort(-outlying)[: np.isfinite(scale).sum() // 3]
        scale[worst[outlying[worst] > _OUTLYING]] = np.inf
    return Distance(observed, scale, 1, np.empty((0, 0)), np.eye(len(scale))[:, np.isfinite(scale)])


def learned_distance(observed: Floats, positions: Floats, summaries: Floats, exact: Floats | None) -> Distance:
    """The canonical variates of the summaries against the parameters, each weighed by its correlation.

    `exact` holds the summaries before model error was added, if it was. Few summaries are kept as they are.
    """
    distance = scaled_distance(observed, summaries, robust=exact is not None)
    positions, summaries = positions[-_MOST_ROWS:], summaries[-_MOST_ROWS:]
    (rows, dimension), count, used = positions.shape, len(observed), distance.projection.shape[1]
    if used <= dimension or rows < 3 * used:
        return distance
    order = 1
    if rows > _ROWS_PER_FEATURE * 2 * used:
        order = 3 if rows > _ROWS_PER_FEATURE * count * (count + 3) / 2 else 2
    if exact is not None:
        # Under model error, products of summaries would mostly learn the error.
        order, distance = 1, distance._replace(unexplained=_unexplained(distance, exact[-_MOST_ROWS:], dimension - 1))
    distance = distance._replace(order=order)
    centred = positions - positions.mean(axis=0)
    features, to_white = _whitened(distance.features(summaries))
    targets, _ = _whitened(np.hstack([centred, np.abs(centred)]) if order > 1 else centred)
    directions, correlations, _ = np.linalg.svd(features.T @ targets / rows, full_matrices=False)
    chance = min((np.sqrt(features.shape[1]) + np.sqrt(targets.shape[1])) ** 2 / rows, 0.9)
    weights = np.sqrt(np.maximum(correlations**2 - chance, 0.01 * correlations**2))
    return distance._replace(projection=to_white @ directions * weights)


def _whitened(columns: Floats) -> tuple[Floats, Floats]:
    """Uncorrelated columns of unit variance, without the directions that do not vary, and the map to them."""
    centred = columns - columns.mean(axis=0)
    variances, directions = np.linalg.eigh(centred.T @ centred / len(columns))
    kept = variances > 1e-7 * variances[-1]
    to_white = directions[:, kept] / np.sqrt(variances[kept])
    return centred @ to_white, to_white


def _unexplained(distance: Distance, exact: Floats, parameters: int) -> Floats:
    """An affine map to the directions in which these summaries vary least, in units of that variation."""
    gaps = distance.features(exact)
    to_white = _whitened(gaps)[1]
    narrow = to_white[:, : max(to_white.shape[1] - parameters, 1)]
    return np.vstack([narrow, -gaps.mean(axis=0) @ narrow])
