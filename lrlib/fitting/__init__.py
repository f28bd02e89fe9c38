"""`fit`, and the model that it returns. docs/fit.md says how the files divide the work."""

from numpy.typing import ArrayLike

from ..checks import require_aligned, require_number
from .diagnosis import solve_or_explain
from .encoding import Encoding, as_table_or_matrix, count_rows
from .model import Model
from .solvers import is_wide, require_within_limit
from .targets import read_targets


def fit(
    X: ArrayLike,
    y: ArrayLike,
    l2: float = 0.0,
    l1: float = 0.0,
    sample_weight: ArrayLike | None = None,
    *,
    firth: bool = False,
) -> Model:
    """The model that maximises Σ weight·loglik - (l2/2)·‖coef‖² - l1·‖coef‖₁.

    `X` is an array, a list of rows or a table with named columns. It needs no column of ones:
    the intercept is added here, and is never penalised. Text columns become indicators. `y`
    holds two or more classes, with any labels. `l2` is scikit-learn's alpha. Whole weights count
    as repeated rows; fractional ones get sandwich standard errors.

    `firth=True` adds Firth's penalty, ½·log det of the information matrix, in place of `l1`
    and `l2`. It needs two classes, and its estimates are finite even if they are separated.

    Raises `SeparationError` or `CollinearityError` when there is no single best answer, and
    `ValueError` for bad input. It never returns an answer that has not converged.
    """
    require_number(l2, "l2")
    require_number(l1, "l1")
    require_aligned(X=X, y=y, sample_weight=sample_weight)
    X = as_table_or_matrix(X)
    encoding, rows = Encoding(X), count_rows(X)
    selected = encoding.select(X)
    targets = read_targets(y, sample_weight, rows)
    if firth and targets.fractional:
        raise ValueError(
            "Firth's fit needs whole weights, which count rows. With fractional weights, the"
            " strength of its penalty would depend on their scale."
        )
    if not is_wide(rows, len(encoding.names)):
        require_within_limit(len(encoding.names), len(targets.classes), l2, l1)
    features = encoding.encode(selected)
    solution = solve_or_explain(encoding, features, targets, l2, l1, firth)
    return Model(solution, encoding, features, targets, float(l2), float(l1), bool(firth))
