"""Preconditioned L-BFGS (N&W, 7.2), which nears the optimum in few passes over the rows."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from ...checks import Array
from . import tuning
from .line_search import line_search
from .objective import Iterate, Objective
from .preconditioners import Preconditioner, preconditioner
from .sampling import stratified_sample

SecantPair = tuple[Array, Array, float]  # a step s, the fall y in the gradient, and s·y


def iterates(exact: Objective, target: float) -> Iterator[tuple[Iterate, Array]]:
    """Each iterate and its next step, until no more progress can be made.

    They come from a float32 copy of `exact` until the decrement is about to reach `target`. The
    outer loop makes a preconditioner, and the inner one uses it until it is stale or has failed.
    """
    iterate, decrements, failures = _warm_start(_as_float32(exact)), [], 0
    while True:
        if (precondition := preconditioner(iterate, failures)) is None:
            if iterate.objective is exact:
                return
            iterate = _warm_start(exact)  # float32 lacks the range or the digits
            continue
        origin, stale = replace(iterate, scores=np.zeros(0)), _stale_movement(iterate)
        pairs: list[SecantPair] = []
        for count in range(min(tuning.PAIRS * 2**failures, tuning.MAX_PAIRS)):
            step = two_loop(iterate.gradient, precondition, pairs)
            yield iterate, step
            decrements.append(iterate.slope(step))
            if (after := _advance(exact, iterate, step, decrements, target)) is iterate:
                return
            iterate, pairs = after, remembering(pairs, iterate, after)
            # A wide Hessian costs as much as many steps, so it is used for a while even when stale.
            paid_off = count >= exact.shape[1] // tuning.COLUMNS_PER_STEP
            if paid_off and secant(origin, iterate)[2] > stale:
                break
        else:
            failures += 1


def two_loop(gradient: Array, precondition: Preconditioner, pairs: list[SecantPair]) -> Array:
    """The two-loop recursion (N&W, algorithm 7.4). Its loops are the way in and the way out."""
    if not pairs:
        return precondition(gradient)
    s, y, sy = pairs[-1]
    alpha = np.vdot(s, gradient) / sy
    step = two_loop(gradient - alpha * y, precondition, pairs[:-1])
    return step + (alpha - np.vdot(y, step) / sy) * s


def secant(before: Iterate, after: Iterate) -> SecantPair:
    s, y = after.theta - before.theta, before.gradient - after.gradient
    return s, y, float(np.vdot(s, y))


def remembering(pairs: list[SecantPair], before: Iterate, after: Iterate) -> list[SecantPair]:
    """With one more pair; or with none, if that pair shows no curvature."""
    return [*pairs, pair] if (pair := secant(before, after))[2] > 0 else []


def _stale_movement(iterate: Iterate) -> float:
    """s·y sums the scores' squared moves, weighted by curvature. Past this, H has changed."""
    objective = iterate.objective
    variance = objective.family.variances(iterate.scores[:, :: tuning.VARIANCE_STRIDE]).mean()
    return tuning.STALE_MOVEMENT * objective.shape[0] * objective.total * float(variance)


def _advance(
    exact: Objective, at: Iterate, step: Array, decrements: list[float], target: float
) -> Iterate:
    """The next iterate, or `at` if none is higher. Leave float32 when nearly done, or stalled."""
    three_steps_ago, _, previous, decrement = ([np.inf] * 3 + decrements)[-4:]
    # If the decrement falls by the same factor again, this step reaches the target.
    final = previous < np.inf and decrement * decrement <= target * previous
    if final and (after := exact.evaluate(at.theta + step, True)).slope(step) > -decrement:
        return after
    unit = exact.total / len(exact.y)  # the mean weight, by which every decrement is scaled
    stalled = decrement < tuning.FLOAT32_DECREMENT * unit or three_steps_ago <= decrement < unit
    if at.objective is exact or not (final or stalled):
        after, length = line_search(at, step, decrement, len(decrements) - 1)
        if length or at.objective is exact:
            return after
    return exact.evaluate(at.theta)


def _as_float32(objective: Objective) -> Objective:
    """A copy is quicker to read. With the pool, it must take less memory than X does."""
    (k, width), design = objective.shape, objective.design
    narrowest = tuning.FLOAT32_WIDTH + tuning.POOL_CELLS * (k + 1) / objective.stride
    pays = design.cached is None and narrowest < width <= len(objective.y) / tuning.FLOAT32_ROWS
    return replace(objective, design=design.as_float32()) if pays else objective


def _warm_start(objective: Objective) -> Iterate:
    """Start near the optimum of a stratified sample, where one is enough to learn from."""
    start, size = objective.start(), int(len(objective.y) * tuning.WARM_SHARE)
    enough = max(tuning.WARM_PER_PARAMETER * objective.size, tuning.WARM_ROWS)
    if size > enough and objective.design.rarity is None:
        few = stratified_sample(objective, size)
        # Sampling error alone gives about this decrement, so there is no point in getting closer.
        noise, theta = objective.size * objective.total / len(few.y), start
        for near, step in islice(iterates(few, noise), tuning.WARM_STEPS):
            theta = near.theta
            if near.slope(step) <= noise:
                theta = theta + step
                break
        iterate = objective.evaluate(theta)
        # By concavity, this bounds any fall from the start. Allow 1 for each of the least class.
        if iterate.slope(start - theta) < objective.totals.min():
            return iterate
    return objective.evaluate(start)
