"""When to stop: the tolerance, and an upper bound on the squared Newton decrement (B&V, 9.5.1)."""

import numpy as np

from ...checks import Array
from . import tolerances
from .information import by_cholesky, newton_step, scalar_information, scored_blocks
from .objective import Iterate, Objective
from .sampling import systematic_sample

NOT_CONVERGED = (
    "The fit did not converge, because rounding hides the optimum. Look for sample weights or"
    " values that are many orders of magnitude above the rest, or pass a larger l2."
)


def tolerance(objective: Objective) -> float:
    """The decrement that counts as converged. Small weights shrink every decrement, and it too."""
    mean_weight = min(1, objective.total / len(objective.y))
    return max(tolerances.DECREMENT * mean_weight, tolerances.DECREMENT_FLOOR * objective.total)


def moves_less_than(objective: Objective, theta: Array, step: Array, limit: float) -> bool:
    """Whether `step` moves by under `limit` each score that has curvature, or gains some.

    A small decrement means little if the step would change the curvature itself. And if a Newton
    step moves no score by ½, the classes are not separated: the linearised residuals after it keep
    their signs and give a gradient of 0, which separated data cannot (Stiemke's lemma).
    """
    family = objective.family
    for rows, block, moves in scored_blocks(objective, step, objective.shape[1] + len(step)):
        if not largest_move(moves) < limit:
            scores, y = theta @ block, objective.y[rows]
            changed = family.residuals(scores, y) != family.residuals(scores + moves, y)
            curved = family.variances(scores).any(axis=0) | changed.any(axis=0)
            if largest_move(moves * (objective.weighted(curved, rows) > 0)) >= limit:
                return False
    return True


def largest_move(moves: Array) -> float:
    sizes = np.abs(moves[0]) if len(moves) == 1 else np.abs(moves).sum(axis=0)
    return float(sizes[sizes.argmax()])  # quicker than max


def decrement_bound(iterate: Iterate, size: int) -> float:
    """A bound from about `size` rows, with no Hessian wider than one class's.

    H is a sum over rows and over pairs of classes, each of which adds a curvature p·p′ to the
    difference of the pair's parameters. Leaving terms out lowers H, and so raises the decrement.
    We keep pairs that form a tree: their differences are independent, so their decrements add up.
    """
    objective, contrasts = iterate.objective, iterate.objective.family.contrasts
    p = objective.family.probabilities(iterate.scores)
    pairs = _maximum_spanning_tree(objective.weighted(p, np.s_[:: objective.stride]) @ p.T)
    differences = np.array([contrasts[a] - contrasts[b] for a, b in pairs])
    # Each pair can count on 1/c of the ridge, and (H + ridge / c)⁻¹ = c (cH + ridge)⁻¹.
    c = np.linalg.norm(differences, 2) ** 2
    gradients, bound = np.linalg.solve(differences.T, iterate.gradient), 0.0
    for (a, b), gradient in zip(pairs, gradients, strict=True):
        few, curvatures = systematic_sample(objective, p[a] * p[b], size, unbiased=False)
        if (factor := by_cholesky(scalar_information(few, c * curvatures))) is None:
            return np.inf
        step = c * newton_step(factor, gradient)
        # A step that reaches far would change this curvature, so it too exceeds the tolerance.
        move = np.abs(step @ few.design.block())[curvatures > 0].max(initial=0)
        bound += max(step @ gradient, (move / tolerances.SAMPLE_REACH) ** 2 * tolerance(objective))
    return float(bound)


def _maximum_spanning_tree(links: Array) -> list[tuple[int, int]]:
    """By Prim's method."""
    joined, pairs = np.arange(len(links)) == 0, []
    while not joined.all():
        a, b = divmod(int(np.where(np.outer(joined, ~joined), links, -1).argmax()), len(links))
        pairs.append((a, b))
        joined[b] = True
    return pairs
