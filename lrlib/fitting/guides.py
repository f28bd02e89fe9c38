"""Cheap guides to the Newton step, from a sample of the rows. No answer rests on them."""

from collections.abc import Callable
from functools import partial, reduce

import numpy as np
from numpy.typing import DTypeLike

from ..checks import Array
from .curvature import chunks, gram, newton_step, quick_factor, summed
from .objective import Objective, Point

Guide = Callable[[Array], Array]  # from a gradient to a step


def sample(objective: Objective, variances: Array, size: int) -> tuple[Array, Array]:
    """About `size` rows, favouring the curved ones, and how many rows each stands for."""
    variances = objective.weighted(variances, slice(None, None, objective.stride)) + 1e-300
    chance = np.minimum(variances * (size / variances.sum()), 1)
    running = np.cumsum(chance) + 0.5
    taken = np.flatnonzero(np.floor(running) > running - chance)
    return taken * objective.stride, objective.stride / chance[taken]


def by_hessian(objective: Objective, point: Point, size: int, dtype: DTypeLike) -> Guide | None:
    """From the Hessian of about `size` rows, unless it is too near to singular."""
    limit = 1e9 if dtype is np.float64 else 1e6
    if len(point.theta) == 1 or objective.size <= 256:
        if size < objective.rows / 3:
            variances = objective.family.variances(point.scores).sum(axis=0)
            objective = objective.subset(*sample(objective, variances, size))
        factor = quick_factor(objective, summed(objective, point.theta, dtype), limit)
        return None if factor is None else partial(newton_step, factor)

    # With many classes and columns, leave out the curvature between different classes.
    factors, contrasts = [], objective.family.contrasts
    for variances in objective.family.variances(point.scores):
        few, shares = _drawn(objective, variances, min(size, objective.rows // 3))
        total = reduce(
            np.add, (gram(few.design(rows, dtype), shares[rows]) for rows in chunks(few))
        )
        if (factor := quick_factor(objective, total, limit)) is None:
            return None
        factors.append(factor)
    return lambda gradient: contrasts.T @ list(map(newton_step, factors, contrasts @ gradient))


def by_column(objective: Objective, point: Point, size: int) -> Guide | None:
    """From each column's own mean and spread, if the columns look unrelated."""
    drawn, shares = _drawn(objective, objective.family.variances(point.scores)[0], size)
    design, shares = drawn.design(slice(None), np.float32), shares.astype(np.float32)
    total = shares.sum()
    means = design[:-1] @ shares / total
    columns = np.subtract(design[:-1], means[:, None], out=design[:-1])
    few = columns[:, :: len(shares) // 256 + 1].copy()
    squares = np.square(columns, out=columns) @ shares
    # The mean squared product of two standardised rows is the sum of all squared correlations.
    few *= np.sqrt(total / squares)[:, None]
    products = np.triu(few.T @ few, 1)
    pairs = len(products) * (len(products) - 1) / 2
    if not 0 < np.vdot(products, products) < 1.1 * objective.columns * pairs:
        return None

    def guide(gradient: Array) -> Array:
        coef = (gradient[0, :-1] - gradient[0, -1] * means) / (squares + objective.l2)
        return np.append(coef, gradient[0, -1] / total - coef @ means)[None]

    return guide


def _drawn(objective: Objective, variances: Array, size: int) -> tuple[Objective, Array]:
    """A sample, and the variance that each of its rows stands for."""
    rows, boost = sample(objective, variances, size)
    few = objective.subset(rows, boost)
    return few, few.weighted(variances[rows // objective.stride], slice(None))
