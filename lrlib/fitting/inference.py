"""Wald's tests and intervals, and the likelihood-ratio test."""

import math
from itertools import compress
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..checks import Array
from .diagnosis import listed

if TYPE_CHECKING:
    from .model import Model


class LikelihoodRatioTest(NamedTuple):
    """The fall in deviance, the number of added weights, and the chi-squared p-value."""

    statistic: float
    df: int
    p: float


def likelihood_ratio_test(smaller: "Model", larger: "Model") -> LikelihoodRatioTest:
    """Test the null hypothesis that the weights which `larger` adds to `smaller` are all 0.

    Both are unpenalised fits to the same rows, in the same order, with no weights or whole
    ones. They are nested: each feature of `smaller` is a linear combination of `larger`'s.
    """
    for model in (smaller, larger):
        model._require_maximum_likelihood("likelihood-ratio test")
        if not model._rows:
            raise ValueError("A model saved by lrlib 0.1 has no record of its rows. Fit it again.")
    if (smaller._rows, smaller._checksum) != (larger._rows, larger._checksum):
        raise ValueError(
            f"The models were fitted to different rows ({smaller._rows:,} and {larger._rows:,}):"
            " their labels, weights or order differ. Fit both to the same rows."
        )
    statistic, df = smaller.deviance - larger.deviance, larger._parameters - smaller._parameters
    if df <= 0:
        raise ValueError(
            f"The models are not nested: the first has {smaller._parameters} weights and the"
            f" second {larger._parameters}. Pass the smaller model first."
        )
    if absent := _features_not_in(larger, smaller):
        raise ValueError(
            f"The models are not nested, or their rows differ: {listed(absent)}"
            " of the smaller cannot be made from the features of the larger."
        )
    if statistic < -1e-5 - 1e-9 * larger.deviance:  # more than convergence and rounding explain
        raise ValueError("The models are not nested: the larger one fits worse than the smaller.")
    statistic = max(statistic, 0.0)
    return LikelihoodRatioTest(statistic, df, chi_squared_tail(statistic, df))


def _features_not_in(larger: "Model", smaller: "Model") -> list[str]:
    """By least squares on a sample of the rows. A saved model has none, so there by name."""
    if smaller._sample is None or larger._sample is None:
        return [name for name in smaller.feature_names if name not in larger.feature_names]
    # Subtracting a row removes the intercept.
    small, large = (_unit_columns(X - X[0]) for X in (smaller._sample, larger._sample))
    mix, _, rank, _ = np.linalg.lstsq(large, small, rcond=None)
    # A rare feature may be constant in the sample. If it is nested, so is some mix of the larger's.
    unmatched = ~small.any(axis=0) & (rank == large.shape[1])
    absent = unmatched | (np.linalg.norm(small - large @ mix, axis=0) > 1e-5)
    return list(compress(smaller.feature_names, absent))


def _unit_columns(X: Array) -> Array:
    norms = np.hypot.reduce(X)
    return X / np.where(norms > 0, norms, 1)


def chi_squared_tail(x: float, df: int) -> float:
    """P(χ² > x), by the finite series for whole df: the upper incomplete gamma function."""
    half = x / 2
    if half == 0:
        return 1.0
    powers = np.arange(df % 2 / 2, df / 2)
    series = sum(math.exp(k * math.log(half) - half - math.lgamma(k + 1)) for k in powers)
    return min(series + df % 2 * math.erfc(math.sqrt(half)), 1.0)


def wald_z(estimate: Any, se: Any) -> Any:
    with np.errstate(invalid="ignore"):
        return np.divide(estimate, se)


def wald_p(z: Any) -> Any:
    with np.errstate(invalid="ignore"):
        return np.vectorize(math.erfc)(np.abs(z) / math.sqrt(2))[()]


def wald_interval(estimate: Any, se: Any, level: float) -> Array:
    from statistics import NormalDist  # slow to import, and seldom needed

    if not 0 < level < 1:
        raise ValueError(f"level is {level!r}, but it must lie between 0 and 1, such as 0.95.")
    margin = NormalDist().inv_cdf((1 + level) / 2) * se
    return np.stack([estimate - margin, estimate + margin], axis=-1)
