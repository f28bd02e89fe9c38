"""The solvers, which deal in numbers only. All of them maximise, and share these shapes.

With n rows, d columns and K classes, each row has k free scores: K - 1, or K for a softmax lasso.

    theta, gradient, step   (k, d + 1)   for the centred columns, with the intercept last
    block                   (d + 1, m)   m centred rows, *as columns*, above a row of ones
    scores                  (k, m)       theta @ block
    information, H          (k(d + 1), k(d + 1))   minus the Hessian, ordered as theta.ravel()
    factor, F               as H         an inverse root: any matrix with F Fᵀ = H⁻¹

The entries of theta are "parameters", and "weights" belong to rows. `decrement` is the squared
Newton decrement gᵀH⁻¹g: the squared distance to the optimum, in standard errors. The "pool" is the
rows, evenly spaced, whose scores an iterate keeps so that samples can be drawn from them.

N&W is Nocedal and Wright, Numerical Optimization, 2nd edition; B&V is Boyd and Vandenberghe,
Convex Optimization.
"""

import math
from dataclasses import dataclass

import numpy as np

from ...checks import Array, unchecked
from ..targets import Targets
from . import firth as firths_method
from . import lasso, smooth, tolerances, tuning
from .design import centred
from .families import family_of
from .information import by_cholesky, by_qr, information, sandwich_root
from .objective import Objective


@dataclass(frozen=True, eq=False)
class Solution:
    """`coef` and `intercept` have a row per class, or a single row for two classes."""

    coef: Array
    intercept: Array
    log_likelihood: float  # without any penalty
    _objective: Objective
    _theta: Array

    @unchecked()
    def covariance_factor(self, sandwich: bool = False) -> Array:
        """R, shaped (k(d + 1), rows of `coef`, d + 1), where the covariance is Σ R[i] ⊗ R[i].

        This reads the training rows again, and is only for a fit without `l1` or `l2`.
        """
        objective, theta = self._objective, self._theta
        value = objective.evaluate(theta, with_value=True).value
        if not math.isclose(value, self.log_likelihood, rel_tol=1e-9, abs_tol=1e-6):
            raise ValueError(
                "X or sample_weight was changed after the fit, so the standard errors can no"
                " longer be worked out. Fit again, or ask for them before changing it."
            )
        if (factor := by_cholesky(information(objective, theta))) is None:
            factor = by_qr(objective, theta)
        if factor.shape[1] < theta.size:
            raise ValueError(
                "The data say almost nothing about some combination of the coefficients,"
                " so their standard errors are too large to work out. Pass l2=1.0."
            )
        factor = sandwich_root(objective, theta, factor) if sandwich else factor
        coef, intercept = _coefficients(objective, factor.T.reshape(-1, *theta.shape))
        return np.concatenate([coef, intercept[..., None]], axis=-1)


@unchecked()  # a trial step may overflow, and is then rejected
def solve(X: Array, targets: Targets, l2: float, l1: float, firth: bool) -> Solution:
    """The optimum. Where there is none, `separation`'s errors carry the columns' numbers."""
    classes = len(targets.totals)
    if firth and (l2 or l1):
        raise ValueError("Firth's method is a penalty of its own, so pass no l1 or l2 with it.")
    if firth and classes > 2:
        raise ValueError(f"Firth's method is for two classes, but y has {classes}. Pass l2=1.0.")
    basis = _row_space(X) if not l1 and is_wide(*X.shape) else None
    X = X if basis is None else X @ basis
    require_within_limit(X.shape[1], classes, l2, l1)
    design, family = centred(X, targets.weights, classes), family_of(classes, all_free=l1 > 0)
    objective = Objective(design, family, targets.codes, targets.weights, targets.totals, l2, l1)
    theta, value = (firths_method if firth else lasso if l1 else smooth).maximise(objective)
    coef, intercept = _coefficients(objective, theta)
    coef = coef if basis is None else coef @ basis.T
    return Solution(coef, intercept, value + objective.penalty(theta), objective, theta)


def require_within_limit(columns: int, classes: int, l2: float, l1: float) -> None:
    """Refuse a fit whose Hessian would be too large. It needs only sizes, so call it early."""
    width = (columns + 1) * (1 if l2 else classes - 1)
    if width > tolerances.MAX_PARAMETERS and not l1:
        raise ValueError(
            f"This fit needs a Hessian of {width:,} weights, and the limit is"
            f" {tolerances.MAX_PARAMETERS:,}. Use fewer columns, or pass l1 to select among them."
        )


def is_wide(rows: int, columns: int) -> bool:
    """Whether a fit may be done in the row space, whatever the number of columns."""
    return columns >= max(2 * rows, tuning.WIDE_COLUMNS) and rows < tolerances.MAX_PARAMETERS


def _row_space(X: Array) -> Array | None:
    """Ridge coefficients are a mix of the rows, so a wide X needs only one column per row."""
    sizes = np.abs(X).max(axis=0)
    usual = np.median(sizes[sizes > 0] if sizes.any() else 0)
    return np.linalg.qr(X.T)[0] if sizes.max() <= tolerances.MIXABLE_UNITS * usual else None


def _coefficients(objective: Objective, theta: Array) -> tuple[Array, Array]:
    """Each class's coefficients and intercept, for the columns as given. Linear in theta."""
    full = objective.family.contrasts @ theta if len(objective.totals) > 2 else theta
    coef = full[..., :-1].copy()
    intercept = full[..., -1] - coef.dot(objective.design.centre)
    if len(objective.totals) == 2:
        return coef, intercept
    if objective.l1 or objective.l2:
        return coef, intercept - intercept.mean(axis=-1, keepdims=True)
    return coef - coef[..., :1, :], intercept - intercept[..., :1]
