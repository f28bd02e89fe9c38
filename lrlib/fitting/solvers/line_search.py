"""How far to go along a step: backtracking, with Armijo's condition (N&W, algorithm 3.1).

The very first step is stretched beforehand. Afterwards, one that is still too short is lengthened:
by bisection if it was cut back, and by doubling if it was not.
"""

import numpy as np

from ...checks import Array
from . import tolerances, tuning
from .convergence import tolerance
from .objective import Iterate


def line_search[AnyIterate: Iterate](
    start: AnyIterate, step: Array, slope: float, iteration: int
) -> tuple[AnyIterate, float]:
    """The next iterate and its step length; or `start` and 0, if rounding hides every rise.

    `slope` is the rise that the gradient predicts for the whole step. Values are costly, and on a
    concave objective the slope at the far end bounds any fall. So a small fall is risked unchecked,
    as in a nonmonotone search. That allowance halves with each step, so no cycle can last.
    """
    objective = start.objective
    fall = tuning.UNCHECKED_SHARE * min(objective.totals.tolist()) * 0.5**iteration
    allowed_fall = 0 if objective.l1 else max(fall, tuning.UNCHECKED_FALL * tolerance(objective))
    if not np.count_nonzero(start.theta[:, :-1]):
        # The first step is a least-squares fit. Dividing by 1 - R² makes it the linear
        # discriminant, which is the optimum itself if the classes are normally distributed.
        stretch = 1 / (1 - min(slope / objective.total / len(step), tuning.MAX_R_SQUARED))
        step, slope = stretch * step, stretch * slope
    length, too_long = 1.0, np.inf
    for _ in range(tolerances.MAX_BACKTRACKS):
        trial = start.moved(step if length == 1 else length * step)
        end_slope = trial.slope(step)
        small_overshoot = end_slope > -slope / 2
        if small_overshoot and (-end_slope * length <= allowed_fall or not _rises(trial, start)):
            break
        if _rises(start, trial, by=tolerances.ARMIJO * length * slope):
            break
        too_long, length = length, length / (2 if length > 1 / tuning.DEEP_CUT else tuning.DEEP_CUT)
    else:
        return start, 0
    # Still as steep as at the start, so an outlier's sharp bend lies ahead. Bisect to reach it, as
    # only there does H show the bend (the curvature condition of N&W, 3.1).
    for _ in range(tolerances.MAX_BISECTIONS if too_long < np.inf else 0):
        if end_slope < tuning.STILL_STEEP * slope:
            break
        further = start.moved((middle := (length + too_long) / 2) * step)
        if further.slope(step) > 0:
            trial, length, end_slope = further, middle, further.slope(step)
        else:
            too_long = middle
    # In a long flat tail, such as a far outlier's, Newton's step is much too short.
    extend = length == 1 and end_slope > tuning.STEEP * slope
    while extend and length < tuning.MAX_EXTENSION and end_slope > 0:
        further = start.moved(2 * length * step)
        if not ((end_slope := further.slope(step)) > 0 or _rises(trial, further)):
            break
        trial, length = further, 2 * length
    stuck = end_slope > slope / 2 and np.array_equal(trial.theta, start.theta)
    return (start, 0) if stuck else (trial, length)


def _rises(before: Iterate, after: Iterate, by: float = 0) -> bool:
    return after.value - before.value > by + tolerances.ROUNDING * abs(after.value)
