"""Cheap stand-ins for H⁻¹, from a sample of the rows. No answer rests on them."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import DTypeLike

from ...checks import Array
from . import tolerances, tuning
from .information import by_cholesky, information, newton_step, scalar_information
from .objective import Iterate
from .sampling import systematic_sample

Preconditioner = Callable[[Array], Array]  # from a gradient to a step


def preconditioner(iterate: Iterate, failures: int) -> Preconditioner | None:
    """The cheapest that works, from a sample that grows with each failure. None if none does."""
    objective, (k, width) = iterate.objective, iterate.theta.shape
    if not np.isfinite(iterate.gradient).all():
        return None
    if k == 1 and width > tuning.WIDE_COLUMNS and not failures and (diagonal := _diagonal(iterate)):
        return diagonal
    fewest, most = (rows * width for rows in tuning.HESSIAN_PER_COLUMN)
    size = min(len(objective.y) * tuning.HESSIAN_SHARE / k, most)
    if not np.count_nonzero(iterate.theta[:, :-1]):  # the first Hessian is soon out of date
        size = fewest = fewest / 2
    size = int(max(fewest, size, tuning.HESSIAN_ROWS)) * tuning.HESSIAN_GROWTH**failures
    coupled = objective.size <= (
        tolerances.MAX_PARAMETERS if failures else tuning.COUPLED_PARAMETERS
    )
    build = _subsampled if k == 1 or coupled else _block_diagonal
    # Without a ridge, a nearly singular H calls for Newton's method and its tests of existence.
    limit = tuning.RIDGE_INFLATION if objective.l2 else tolerances.MAX_INFLATION
    return (
        build(iterate, size, np.float32, tuning.FLOAT32_INFLATION)
        or build(iterate, size, np.float64, limit)
        or build(iterate, len(objective.y) ** 2, np.float64, limit)  # to miss no rare column
    )


def _subsampled(at: Iterate, size: int, dtype: DTypeLike, limit: float) -> Preconditioner | None:
    objective = at.objective
    if size < len(objective.y) * tuning.MAX_SAMPLE_SHARE:
        objective, _ = systematic_sample(
            objective, objective.family.variances(at.scores).sum(0), size
        )
    factor = by_cholesky(information(objective, at.theta, dtype), limit)
    return None if factor is None else partial(newton_step, factor)


def _block_diagonal(
    at: Iterate, size: int, dtype: DTypeLike, limit: float
) -> Preconditioner | None:
    """Without the curvature between different classes."""
    factors, contrasts = [], at.objective.family.contrasts
    for variances in at.objective.family.variances(at.scores):
        H = scalar_information(*systematic_sample(at.objective, variances, size), dtype)
        if (factor := by_cholesky(H, limit)) is None:
            return None
        factors.append(factor)
    return lambda g: contrasts.T @ list(map(newton_step, factors, contrasts @ g, strict=True))


def _diagonal(at: Iterate) -> Preconditioner | None:
    """For two classes: from each column's own mean and variance, if they look uncorrelated."""
    objective, pool = at.objective, np.s_[:: at.objective.stride]
    curvatures = objective.weighted(variances := objective.family.variances(at.scores)[0], pool)
    few, shares = systematic_sample(objective, variances, tuning.DIAGONAL_ROWS)
    X, total = few.design.X, float(shares.sum())
    if not _look_uncorrelated(X[: tuning.CORRELATION_ROWS]):
        return None
    means = (curvatures / curvatures.sum()).astype(X.dtype) @ objective.design.X[pool]
    diagonal = shares.astype(X.dtype) @ (X - means) ** 2 + objective.l2
    # Rows with curvature lie near the boundary, so they vary less along the coefficients than the
    # diagonal says. A term of rank one puts that right.
    coef, means = at.theta[0, :-1], means - objective.design.centre
    along = (
        total * np.cov(at.scores[0], aweights=curvatures, bias=True) + objective.l2 * coef @ coef
    )
    rank_one = max(0, 1 / along - 1 / (diagonal @ coef**2)) if coef.any() else 0

    def precondition(gradient: Array) -> Array:
        about_means = gradient[0, :-1] - gradient[0, -1] * means
        step = about_means / diagonal + rank_one * (about_means @ coef) * coef
        return np.append(step, gradient[0, -1] / total - step @ means)[None]

    return precondition


def _look_uncorrelated(X: Array) -> bool:
    """The mean squared product of two standardised rows is the sum of all squared correlations."""
    standard = (X - X.mean(axis=0)) / X.std(axis=0)
    products = standard @ standard.T
    np.fill_diagonal(products, 0)
    return bool(0 < np.vdot(products, products) < tuning.UNCORRELATED * X.size * (len(X) - 1))
