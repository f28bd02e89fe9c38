"""Newton's method on every row (B&V, 9.5), keeping each Hessian while it works."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from ...checks import Array
from . import tolerances, tuning
from .convergence import largest_move, tolerance
from .information import by_cholesky, by_qr, information, newton_step
from .line_search import line_search
from .objective import Iterate


class Progress(NamedTuple):
    iterate: Iterate
    step: Array
    negligible: bool  # the step's decrement is within the tolerance
    singular: bool  # some direction was too flat to measure, and the step leaves it out


def iterates(iterate: Iterate, before_qr: Callable[[], None]) -> Iterator[Progress]:
    """Until no step leads higher. The outer loop takes a Hessian, and the inner one reuses it."""
    objective, allowed = iterate.objective, tolerance(iterate.objective)
    decrement, length, iterations = np.inf, 1.0, count()
    while True:
        if (factor := _quick_factor(iterate, overshot=length < 1)) is None:
            before_qr()  # a chance to refuse collinear columns, which is much quicker than QR
            factor = by_qr(objective, iterate.theta, clip=tolerances.MAX_LAG)
        singular = hidden = factor.shape[1] < objective.size
        if singular:  # if it was so at the start too, an outlier hides a direction that may matter
            hidden = not objective.l2 and by_qr(objective, objective.start()).shape[1] < len(factor)
        moved = 0.0  # how far any score can have moved since H was taken
        while moved <= tuning.REUSE_MOVEMENT:
            step = newton_step(factor, iterate.gradient)
            previous, decrement = decrement, iterate.slope(step)
            negligible = decrement * (1 + tolerances.STALE_HESSIAN * moved**2) <= allowed
            yield Progress(iterate, step, negligible and not hidden, singular)
            before = iterate
            iterate, length = line_search(before, step, decrement, next(iterations))
            if not (length or moved):
                return
            if not length or objective.stride > 1:  # the pool does not show every move
                break
            move = largest_move(iterate.scores - before.scores)
            # Keep H while the decrement falls fast, and no score's standard error is above 1.
            moved += move if move * move < decrement < previous / tuning.REUSE_FALL else np.inf


def _quick_factor(iterate: Iterate, overshot: bool) -> Array | None:
    """F by Cholesky. Far from the optimum, clipping damps a step that is, or just was, too long."""
    objective = iterate.objective
    for clip in (tuning.DAMPED_LAG, None) if overshot else (None, tuning.DAMPED_LAG):
        if (factor := by_cholesky(information(objective, iterate.theta, clip=clip))) is not None:
            decrement = iterate.slope(newton_step(factor, iterate.gradient))
            if clip is None and decrement < objective.total * len(objective.totals):
                return factor  # any more would promise a log-likelihood above 0
            if clip is not None and decrement > tuning.DAMPED_DECREMENT * tolerance(objective):
                return factor
    return None
