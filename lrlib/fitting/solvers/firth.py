"""Firth's method (Biometrika, 1993), for two classes: maximise the log-likelihood + ½ log det H.

The penalty's own Hessian is costly, so this is L-BFGS, preconditioned by H at each iterate.
"""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from ...checks import Array
from . import smooth, tolerances, tuning
from .convergence import NOT_CONVERGED, tolerance
from .information import by_cholesky, by_qr, newton_step, scalar_information
from .lbfgs import SecantPair, remembering, two_loop
from .line_search import line_search
from .objective import Iterate, Objective, Optimum
from .separation import require_full_rank


@dataclass(eq=False)
class FirthIterate(Iterate):
    factor: Array = field(kw_only=True)

    @property
    def value(self) -> float:
        singular = self.factor.shape[1] < self.theta.size
        return -np.inf if singular else super().value - np.linalg.slogdet(self.factor)[1]

    def moved(self, step: Array) -> FirthIterate:
        return _evaluate(self.objective, self.theta + step)


def maximise(objective: Objective) -> Optimum:
    """The optimum, and the log-likelihood there without the penalty."""
    design, start = objective.design, objective.start()
    # On many rows, the maximum likelihood estimate is quick to find, and close by.
    mle, value = smooth.by_lbfgs(objective) if design.cached is None else (start, None)
    objective, have_mle = replace(objective, design=design.with_cache()), value is not None
    peaks = [_ascend(_evaluate(objective, mle if have_mle else start, test_rank=True))]
    # The objective is not concave: an outlier makes one peak with its score near 0, and one with
    # it far away. The null model leads to the first, and the MLE to the second.
    sizes, spread = abs(objective.design.block()[:-1]), design.spread
    if not spread.all():  # a mostly constant column is measured by its least other value
        spread = np.where(spread, spread, sizes.min(axis=1, where=sizes > 0, initial=np.inf))
    if np.count_nonzero(sizes > (bound := tolerances.OUTLYING * spread)[:, None]):
        peaks.append(_ascend(_evaluate(objective, start if have_mle else _mle(objective, bound))))
    best, last_step = max(peaks, key=lambda peak: peak[0].value) if peaks[1:] else peaks[0]
    if last_step is None:
        raise ValueError(NOT_CONVERGED)
    theta = best.theta + last_step
    return theta, objective.log_likelihood(theta.dot(objective.design.block()))


def _mle(objective: Objective, bound: Array) -> Array:
    """The maximum likelihood estimate; or, if there is none, Firth's with X winsorised."""
    try:
        return smooth.maximise(objective)[0]
    except ValueError:
        design = objective.design
        X = design.X.clip(design.centre - bound, design.centre + bound)
        winsorised = replace(objective, design=replace(design, X=X, cached=None).with_cache())
        return _ascend(_evaluate(winsorised, objective.start()))[0].theta


def _ascend(iterate: FirthIterate) -> tuple[FirthIterate, Array | None]:
    """The last iterate and, if that has converged, the negligible step from it."""
    objective, pairs = iterate.objective, list[SecantPair]()
    allowed = tolerance(objective)
    for iteration in range(
        tolerances.MAX_STEPS if iterate.factor.shape[1] == objective.size else 0
    ):
        precondition = partial(newton_step, iterate.factor)
        step = two_loop(iterate.gradient, precondition, pairs)
        small = (decrement := iterate.slope(step)) <= allowed * tolerances.FIRTH_MARGIN
        if small and iterate.slope(precondition(iterate.gradient)) <= allowed:
            return iterate, step
        after, length = line_search(iterate, step, decrement, iteration)
        if not (length or pairs):
            break
        pairs = remembering(pairs, iterate, after) if decrement < tuning.FIRTH_NEAR else []
        iterate = after
    return iterate, None


def _evaluate(objective: Objective, theta: Array, test_rank: bool = False) -> FirthIterate:
    """The gradient is that of data with h/2 more of each class in each row: h is its hat value."""
    design, block = objective.design, objective.design.block()
    scores = theta.dot(block)
    variances = objective.weighted(objective.family.variances(scores)[0])
    factor = by_cholesky(scalar_information(objective, variances))
    if test_rank and (factor is None or design.offset >= tolerances.COARSE_OFFSET):
        require_full_rank(objective)
    if factor is None:
        factor = by_qr(objective, theta) if np.isfinite(scores).all() else theta[:, :0]
    if factor.shape[1] < theta.size:
        return FirthIterate(objective, theta, theta * np.nan, scores, factor=factor)
    whitened = (factor.T.dot(block[:, rows]) for rows in design.slices(theta.size))
    hat = variances * np.concatenate([np.einsum("ij,ij->j", part, part) for part in whitened])
    plain = objective.family.residuals(scores, objective.y)
    residuals = objective.weighted(plain) + hat * (plain + 0.5 - objective.y)  # h(½ - p)
    return FirthIterate(objective, theta, residuals.dot(block.T), scores, factor=factor)
