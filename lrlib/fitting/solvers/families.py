"""The core's formulas for K classes, and quicker ones for two, as functions of the free scores."""

from functools import lru_cache

import numpy as np

from ... import logistic, multiclass
from ...checks import Array
from . import tolerances


class Multinomial:
    def __init__(self, contrasts: Array) -> None:
        self.contrasts = contrasts  # (K, k): from the free scores to every class's score
        self.to_free = np.linalg.pinv(contrasts)

    def log_probabilities(self, scores: Array, y: Array) -> Array:
        return multiclass.log_probability(self._by_class(scores), y)

    def residuals(self, scores: Array, y: Array) -> Array:
        """(k, m): the derivatives of each row's log-probability in its scores."""
        return self.contrasts.T.astype(scores.dtype) @ multiclass.error(self._by_class(scores), y).T

    def probabilities(self, scores: Array) -> Array:
        return multiclass.softmax(self._by_class(scores)).T

    def variances(self, scores: Array) -> Array:
        """p(1 - p), for each class; of two, for the second only."""
        p = self.probabilities(scores)
        return p * ((1 - np.eye(len(p))) @ p)

    def curvatures(self, scores: Array) -> Array:
        """(k, k, m): minus the second derivatives of each row's log-probability."""
        return self.contrasts.T @ self._jacobians(scores)

    def roots(self, scores: Array) -> Array:
        """(k, any, m): for each row, a matrix R whose R Rᵀ is its curvature."""
        return self._jacobians(scores) / np.sqrt(self.probabilities(scores) + tolerances.TINY)

    def clipped(self, scores: Array, y: Array, limit: float) -> Array:
        """Scores in which a row's own class trails the top by `limit`, plus the log of any excess.

        A row far on the wrong side pulls but has no curvature, so its Newton step is absurd.
        Clipped, its curvature is about exp(-limit) / excess, which keeps the step in proportion.
        """
        full = self.contrasts @ scores
        excess = np.maximum(full.max(axis=0) - full[y, np.arange(len(y))] - limit, 0)
        return scores + self.to_free[:, y] * (excess - np.log1p(excess))

    def margins(self, y: Array) -> Array:
        """(k, K - 1, m): how each score moves a row's own class ahead of each other class."""
        classes = len(self.contrasts)
        others = (y + np.arange(1, classes)[:, None]) % classes
        return self.contrasts.T[:, None, y] - self.contrasts.T[:, others]

    def _by_class(self, scores: Array) -> Array:
        """(m, K): the scores as the core takes them."""
        return (self.contrasts.astype(scores.dtype) @ scores).T

    def _jacobians(self, scores: Array) -> Array:
        """(k, K, m): how each free score moves each class's probability."""
        slopes = multiclass.softmax_derivative(self._by_class(scores))
        return (self.contrasts.T @ slopes.transpose(1, 2, 0)).transpose(1, 0, 2)


class Binomial(Multinomial):
    def log_probabilities(self, scores: Array, y: Array) -> Array:
        return logistic.log_probability(scores[0], y)

    def residuals(self, scores: Array, y: Array) -> Array:
        return logistic.error(scores[0], y)[None]

    def variances(self, scores: Array) -> Array:
        return logistic.sigmoid_derivative(scores)

    def curvatures(self, scores: Array) -> Array:
        return self.variances(scores)[None]

    def roots(self, scores: Array) -> Array:
        return np.sqrt(self.curvatures(scores))


@lru_cache(maxsize=4)
def family_of(classes: int, all_free: bool) -> Multinomial:
    if classes == 2:
        return Binomial(np.array([[-0.5], [0.5]]))
    # Moving every class alike changes no probability, so by default the scores sum to 0.
    centring = np.eye(classes) - 1 / classes
    return Multinomial(np.eye(classes) if all_free else np.linalg.qr(centring)[0][:, :-1])
