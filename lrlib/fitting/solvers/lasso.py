"""With an L1 penalty: proximal Newton steps (Lee, Sun and Saunders, 2014) on a working set."""

from dataclasses import replace

import numpy as np

from ...checks import Array
from . import tolerances, tuning
from .convergence import NOT_CONVERGED, moves_less_than, tolerance
from .information import information, scored_blocks
from .line_search import line_search
from .objective import Iterate, Objective, Optimum


def maximise(objective: Objective) -> Optimum:
    objective = replace(objective, precise=True)
    l1 = np.full(objective.shape, objective.l1)
    l1[:, -1] = 0
    iterate, stalls = objective.evaluate(objective.start()), 0
    for iteration in range(tolerances.MAX_STEPS):
        free, complete = _working_set(iterate, l1)
        theta = iterate.theta.copy()
        H = information(objective, theta, clip=tolerances.MAX_LAG, free=free)
        theta[free] = _solve_subproblem(H, iterate.gradient[free], theta[free], l1[free])
        if len(theta) > 1:
            _shift_to_least_penalty(objective, theta[:, :-1])
        step = theta - iterate.theta
        rise = np.vdot(step, iterate.gradient) - np.vdot(l1, abs(theta) - abs(iterate.theta))
        if negligible := complete and rise <= tolerance(objective):
            centred = step - step.mean(axis=0) if len(step) > 1 else step
            if moves_less_than(objective, iterate.theta, centred, tolerances.LASSO_REACH):
                return _unless_blurred(objective, theta)
        iterate, length = line_search(iterate, step, rise, iteration)
        stalls = stalls + 1 if negligible else 0
        if negligible and (not length or stalls > tolerances.MAX_STALLS):
            return _unless_blurred(objective, iterate.theta)
    raise ValueError(NOT_CONVERGED)


def _unless_blurred(objective: Objective, theta: Array) -> Optimum:
    """Steps also vanish when a row is so large that its score is nothing but rounding."""
    for _, block, scores in scored_blocks(objective, theta, objective.shape[1]):
        rounding = tolerances.CELL_ROUNDING * abs(theta) @ abs(block)
        if (rounding > tolerances.MAX_LAG + abs(scores)).any():
            raise ValueError(NOT_CONVERGED)
    return theta, objective.evaluate(theta, with_value=True).value


def _working_set(iterate: Iterate, l1: Array) -> tuple[Array, bool]:
    """The parameters in use and the worst KKT violators; and whether no violator is left out."""
    used = (iterate.theta != 0) | (l1 == 0)
    violation = np.where(used, 0, abs(iterate.gradient) - l1).clip(0)
    room = min(max(tuning.ENTERING, int(used.sum())), violation.size - 1)
    free = used | ((violation >= np.sort(violation, axis=None)[-room - 1]) & (violation > 0))
    if free.sum() > (most := tolerances.MAX_PARAMETERS):
        raise ValueError(f"This l1 leaves over {most:,} weights in play. Pass a larger one.")
    return free, not violation[~free].any()


def _shift_to_least_penalty(objective: Objective, coef: Array) -> None:
    """Moving every class alike changes only the penalty, so Newton's steps would crawl that way."""
    ordered, classes = np.sort(coef, axis=0), len(coef)
    shifted = coef - np.clip(0, ordered[(classes - 1) // 2], ordered[classes // 2])
    now, then = ((objective.l1 * abs(c) + objective.l2 / 2 * c**2).sum(0) for c in (coef, shifted))
    np.copyto(coef, shifted, where=then < now)


def _solve_subproblem(H: Array, gradient: Array, start: Array, l1: Array) -> Array:
    """The x that maximises gradient·d - ½ dᵀHd - l1·|x|, where d = x - start.

    An active-set method (N&W, 16.5): while no sign changes, the penalty is linear. Each move is
    a projected search (N&W, 16.7), which leaves at 0 any parameter that would cross it.
    """
    scale = np.sqrt(np.maximum(H.diagonal(), tolerances.TINY**0.5))
    H = H / scale / scale[:, None] + tolerances.LASSO_DAMPING * np.eye(len(start))
    start, gradient, l1 = start * scale, gradient / scale, l1 / scale

    def model(x: Array) -> float:
        return float((x - start) @ (gradient - H @ (x - start) / 2) - l1 @ (abs(x) - abs(start)))

    x, optimal_on_active = start, False
    for _ in range(tolerances.MAX_PIVOTS * (len(x) + 5)):
        slope = gradient - H @ (x - start)
        entering = (
            (x == 0) & (l1 > 0) & (abs(slope) > l1 * tolerances.KKT_SLACK) & optimal_on_active
        )
        sign = np.where(entering, np.sign(slope), np.sign(x))
        while True:  # drop any entering parameter that would set off against its sign
            if optimal_on_active and not sign[entering].any():
                return x / scale
            active, move = (sign != 0) | (l1 == 0), np.zeros(len(x))
            move[active] = np.linalg.solve(H[np.ix_(active, active)], (slope - l1 * sign)[active])
            if not (backwards := entering & (move * sign < 0)).any():
                break
            sign[backwards] = 0
        crossing = np.where((l1 > 0) & (move * sign < 0), -x / move, np.inf)  # where each meets 0
        length, nearest = 1.0, min(1, crossing.min())
        trial = np.where(crossing <= length, 0, x + move)
        while length > nearest and model(trial) <= model(x):
            length = max(length / 4, nearest)
            trial = np.where(crossing <= length, 0, x + length * move)
        x, optimal_on_active = trial, nearest == 1
    raise ValueError(NOT_CONVERGED)
