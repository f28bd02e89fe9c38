"""K classes. W has a row of weights per class, y counts from 0, and the scores are X @ W.T."""

import numpy as np
from numpy.typing import ArrayLike

from .checks import Array, as_finite, checked_multiclass


def softmax(scores: ArrayLike) -> Array:
    """Probabilities in proportion to exp(score), along the last axis."""
    scores = as_finite(scores, "scores")
    # Shifting every score alike changes nothing, and keeps exp from overflowing.
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def log_probability(scores: Array, y: Array) -> Array:
    """The log of the probability that each row of scores gives to its class y."""
    shifted = scores - scores.max(axis=1, keepdims=True)
    # The top class adds exactly 1 to the sum. Leaving it to log1p keeps tiny terms.
    below_top = shifted < 0
    others = (np.exp(shifted) * below_top).sum(axis=1) + ((~below_top).sum(axis=1) - 1)
    return shifted[np.arange(len(y)), y] - np.log1p(others)


def error(scores: Array, y: Array) -> Array:
    """The residual of each example and class: 1 if it is that class, or 0, minus p."""
    p, y = softmax(scores), np.asarray(y)
    own = np.equal(y[:, None], np.arange(p.shape[1], dtype=y.dtype), order="F")
    others = p * ~own
    return own * others.sum(axis=1, keepdims=True) - others  # 1 - p is the sum of the others


def softmax_derivative(scores: ArrayLike) -> Array:
    """How p_k moves with score k′: p_k (1 - p_k) if k = k′, else -p_k p_k′."""
    p = softmax(scores)
    slopes = -p[..., :, None] * p[..., None, :]
    k = np.arange(p.shape[-1])
    slopes[..., k, k] = 0
    slopes[..., k, k] = -slopes.sum(axis=-1)  # 1 - p_k is the sum of the others
    return slopes


def log_likelihood(W: ArrayLike, X: ArrayLike, y: ArrayLike) -> float:
    """The log of the probability that weights W give to all the labels y."""
    W, X, y = checked_multiclass(W, X, y)
    return float(log_probability(X @ W.T, y).sum())


def gradient(W: ArrayLike, X: ArrayLike, y: ArrayLike) -> Array:
    """Shaped like W: each row of X, times its residual for each class."""
    W, X, y = checked_multiclass(W, X, y)
    return error(X @ W.T, y).T @ X


def hessian(W: ArrayLike, X: ArrayLike, y: ArrayLike) -> Array:
    """The second derivatives, with the weights in the order of W.ravel()."""
    W, X, y = checked_multiclass(W, X, y)
    slopes = softmax_derivative(X @ W.T)
    classes = range(len(W))
    return -np.block([[(X.T * slopes[:, j, k]) @ X for k in classes] for j in classes])
