"""With no L1 penalty: L-BFGS where a bound can certify its answer, or else Newton's method."""

from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np

from ...checks import Array
from . import lbfgs, newton, tolerances, tuning
from .convergence import NOT_CONVERGED, decrement_bound, moves_less_than, tolerance
from .objective import Objective, Optimum
from .separation import require_full_rank, require_overlap


def maximise(objective: Objective) -> Optimum:
    if not objective.l2 and objective.design.offset >= tolerances.COARSE_OFFSET:
        require_full_rank(objective)
    flops = len(objective.y) * objective.size**2 * objective.shape[0]
    if objective.design.cached is not None and flops < tuning.SMALL_FLOPS:
        return _by_newton(objective, objective.start())
    theta, value = by_lbfgs(objective)
    if value is not None:
        return theta, value
    if objective.size > tolerances.MAX_PARAMETERS:
        raise ValueError(NOT_CONVERGED)
    return _by_newton(replace(objective, precise=True), theta)


def by_lbfgs(objective: Objective) -> tuple[Array, float | None]:
    """Where L-BFGS ends; and the value there, if a bound shows that to be the optimum."""
    (k, width), rows, theta = objective.shape, len(objective.y), objective.start()
    size = max(2 * width + tuning.BOUND_ROWS, int(rows * tuning.BOUND_SHARE))
    # The fewer rows and pairs the bound sees, the looser it is, so the closer we must get.
    target = tolerance(objective) * min(1, (size - width) / rows) / k**0.5
    steps = tuning.LBFGS_STEPS + objective.size // tuning.PARAMETERS_PER_STEP
    for iterate, step in islice(lbfgs.iterates(objective, target / tuning.BOUND_MARGIN), steps):
        theta = iterate.theta
        if iterate.objective is objective and iterate.slope(step) <= target:
            excess = decrement_bound(iterate, size) / tolerance(objective)
            if excess <= 1:
                return theta, iterate.value
            if not excess < np.inf:
                break
            target = iterate.slope(step) / excess / tuning.BOUND_MARGIN
        del iterate  # its scores take memory that the next step needs
    return theta, None


def _by_newton(objective: Objective, theta: Array) -> Optimum:
    """The tests that an optimum exists are slow, so they wait until Newton's method struggles."""
    exists, stalls = objective.l2 > 0, 0
    test_rank_once = cache(lambda: None if objective.l2 else require_full_rank(objective))
    steps = islice(newton.iterates(objective.evaluate(theta), test_rank_once), tolerances.MAX_STEPS)
    for count, (iterate, step, negligible, singular) in enumerate(steps):
        slow = stalls > tuning.SUSPICIOUS_STALLS or count > tuning.SUSPICIOUS_STEPS
        if (singular or slow) and not exists:
            require_overlap(objective, iterate.theta)
            exists = True
        if negligible and moves_less_than(objective, iterate.theta, step, tolerances.NEWTON_REACH):
            return iterate.theta + step, iterate.value + iterate.slope(step) / 2
        if (stalls := stalls + 1 if negligible else 0) > tolerances.MAX_STALLS:
            break
    if not exists:
        require_overlap(objective, iterate.theta)
    if not negligible:
        raise ValueError(NOT_CONVERGED)
    return iterate.theta, iterate.value
