"""Objectives on a few of the rows. No sample is random, so a fit always gives the same answer."""

import numpy as np

from ...checks import Array
from . import tolerances, tuning
from .objective import Objective


def stratified_sample(objective: Objective, size: int) -> Objective:
    """About `size` rows, shared equally among the classes and weighted to stand for all."""
    y, classes = objective.y, len(objective.totals)
    strides = [int(np.count_nonzero(y == k)) * classes // size | 1 for k in range(classes)]
    chosen = [np.flatnonzero(y[::stride] == k) * stride for k, stride in enumerate(strides)]
    weights = np.repeat(np.array(strides, float), list(map(len, chosen)))
    return objective.subset(np.concatenate(chosen), weights)


def systematic_sample(
    objective: Objective, curvatures: Array, size: int, unbiased: bool = True
) -> tuple[Objective, Array]:
    """About `size` of the pool's rows, in proportion to their curvatures; and those, weighted.

    If `unbiased`, each row is weighted by 1 / its chance, so that the sample stands for all rows.
    """
    chance = objective.weighted(curvatures.astype(float), np.s_[:: objective.stride])
    chance += tolerances.TINY
    chance *= size / chance.sum()
    if objective.design.rarity is not None:  # give each rare column as many rows as any other has
        each = max(size / objective.shape[1], tuning.RARE_ROWS)
        chance *= 1 + objective.design.rarity * (each * len(objective.y) / size)
    running = np.cumsum(np.minimum(chance, 1, out=chance)) + 0.5
    taken = np.flatnonzero(np.floor(running) > running - chance)  # where it passes a whole number
    weights = objective.stride / chance[taken] if unbiased else np.ones(len(taken))
    few = objective.subset(taken * objective.stride, weights)
    return few, few.weighted(curvatures[taken])
