"""Get close to the top in few passes over the data. Whether it is the top is for smooth.py."""

import numpy as np

from ..checks import Array
from . import guides
from .guides import Guide
from .objective import Objective, Point
from .search import line_search

Turn = tuple[Array, Array, float]  # a step, the fall in the gradient, and their product


def approach(
    objective: Objective, enough: float, steps: int = 1000, exactly: bool = True
) -> tuple[Point, Array | None]:
    """L-BFGS on top of a guide. Gives its last step too, if that gains no more than `enough`."""
    source = objective.rough() if exactly else objective
    point = _warm_start(source)
    classes, width = objective.shape
    size = max(16 * width, min(objective.rows // 5 // classes, 1000 * width), 500)
    unrelated, gains = classes == 1 and width > 200, [np.inf] * 3
    while len(gains) < steps:
        first = not point.theta[:, :-1].any()  # this guide will soon be out of date
        rows = max(8 * width, 500) if first else size
        guide = guides.by_column(source, point, rows // 4) if unrelated else None
        unrelated = guide is not None
        if (guide := guide or _by_hessian(source, point, rows)) is None:
            if source is objective:
                break
            source, point = objective, objective.at(point.theta)
            continue
        # Ask for a new guide once the scores have moved by about 0.6, as the curvature weighs them.
        variance = objective.family.variances(point.scores[:, ::7]).mean()
        stale = 0.4 * classes * objective.total * variance
        anchor, history = point, list[Turn]()
        for _ in range(12 if unrelated else 30):
            step = _corrected_step(point.gradient, guide, history)
            gain = float(np.vdot(step, point.gradient))
            if source is objective and gain <= enough:
                return point, step
            last = gain**2 <= enough * gains[-1] < np.inf
            stalled = gains[-3] <= gain < objective.total / objective.rows
            if exactly and (last or (stalled and source is not objective)):
                source, after = objective, objective.at(point.theta + step, valued=last)
            elif (found := line_search(source, point, step, stale / 100)) is None:
                return point, None
            else:
                after = found
            change, turn = after.theta - point.theta, point.gradient - after.gradient
            if (overlap := np.vdot(change, turn)) > 0:
                history.append((change, turn, overlap))
            point = after
            gains.append(gain)
            if np.vdot(point.theta - anchor.theta, anchor.gradient - point.gradient) > stale:
                break
        else:
            size, unrelated = size if unrelated else 4 * size, False
    return point, None


def _warm_start(objective: Objective) -> Point:
    """Start from the rough top of a few rows, where a few are enough to learn from."""
    start, size = objective.start(), objective.rows // 16
    if size > max(20 * objective.size, 1000):
        few = objective.thinned(size)
        noise = objective.size * objective.total / few.rows  # the gain that sampling leaves
        near, step = approach(few, noise, steps=13, exactly=False)
        point = objective.at(near.theta if step is None else near.theta + step)
        # By concavity, this bounds how far below the start the few rows can have led.
        if np.vdot(point.gradient, start - point.theta) < objective.targets.totals.min():
            return point
    return objective.at(start)


def _by_hessian(objective: Objective, point: Point, size: int) -> Guide | None:
    rough = objective.X.dtype == np.float32
    dtype = np.float32 if rough or objective.size > 16 else np.float64
    # The sample may have missed a rare column, or the curvature may need all of its digits.
    return guides.by_hessian(objective, point, size, dtype) or guides.by_hessian(
        objective, point, objective.rows, np.float32 if rough else np.float64
    )


def _corrected_step(gradient: Array, guide: Guide, history: list[Turn]) -> Array:
    """The guide's step, corrected by how each earlier step turned the gradient."""
    if not history:
        return guide(gradient)
    change, turn, overlap = history[-1]
    share = np.vdot(change, gradient) / overlap
    step = _corrected_step(gradient - share * turn, guide, history[:-1])
    return step + (share - np.vdot(turn, step) / overlap) * change
