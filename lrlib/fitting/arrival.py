"""What counts as the top, and the proof that a point is there.

For a gradient g and curvature H, the "gain" gᵀH⁻¹g is the squared distance to the top,
measured in standard errors.
"""

import numpy as np

from ..checks import Array
from .curvature import chunks, newton_step, quick_factor, summed
from .guides import sample
from .objective import Objective, Point

NOT_CONVERGED = (
    "The fit did not converge, because rounding hides the optimum. Look for sample weights or"
    " values that are many orders of magnitude above the rest, or pass a larger l2."
)


def tolerance(objective: Objective) -> float:
    """The gain that counts as arrival: (0.001 standard errors)², less for fractional weights."""
    return max(1e-6 * min(1, objective.total / objective.rows), 1e-27 * objective.total)


def proved_by_sample(objective: Objective, point: Point, size: int) -> bool:
    """Leaving rows out only lowers the curvature, so a sample's gain is an upper bound."""
    rows, _ = sample(objective, objective.family.variances(point.scores).sum(axis=0), size)
    few, factor = objective.subset(rows, np.ones(len(rows))), None
    if objective.size > 64:  # float32 is quicker, and will do where its rounding hides nothing
        total = summed(few, point.theta, np.float32)
        factor = quick_factor(few, total, 2e4) if total.diagonal().min() > 1e-25 else None
    if factor is None and (factor := quick_factor(few, summed(few, point.theta))) is None:
        return False
    step = newton_step(factor, point.gradient)
    small = np.vdot(step, point.gradient) <= tolerance(objective)
    return bool(small and reach(few, point, step) < 0.1)


def reach(objective: Objective, point: Point, step: Array) -> float:
    """The furthest that `step` moves a score that has any curvature, or meets some on the way.

    A small gain means little if the step would change the curvature itself. And a Newton step
    that reaches less than ½ proves that the classes are not separated.
    """
    most = 0.0
    for rows in chunks(objective):
        design = objective.design(rows)
        moves = step.dot(design)
        if (move := furthest(moves)) >= 0.01:
            scores, family, y = point.theta @ design, objective.family, objective.y[rows]
            curved = family.variances(scores).any(axis=0)
            curved |= (family.errors(scores, y) != family.errors(scores + moves, y)).any(axis=0)
            move = furthest(moves * (curved & objective.counted(rows)))
        most = max(most, move)
    return most


def furthest(moves: Array) -> float:
    """The most that any one example's scores move."""
    sizes = np.abs(moves[0]) if len(moves) == 1 else np.abs(moves).sum(axis=0)
    return float(sizes[sizes.argmax()])
