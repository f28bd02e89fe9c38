"""A fitted model: its coefficients, its predictions, and how sure it is."""

import zlib
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..checks import Array, as_probabilities
from ..logistic import sigmoid
from ..multiclass import softmax
from .encoding import Encoding
from .inference import wald_interval, wald_p, wald_z
from .solvers import Solution
from .summary import Summary, summarise
from .targets import Targets

PICKLE_VERSION = 2  # pickles from lrlib 0.1 carry no number


class Model:
    """What `fit` returns.

    `classes` holds the labels, by size, alphabetically or in an ordered category's own order.
    Of two, the second is the positive class. `coef` has an entry for each of `feature_names`,
    and `intercept` is a number. With K > 2 classes both have a row per class; if there is no
    penalty, the first class is the reference and its row is zero. `log_likelihood` leaves any
    penalty out. `reference_levels` gives, for each text column, the level with which its
    indicators are compared.

    Standard errors, and all that follows from them, are worked out when first asked for.
    """

    # These defaults also complete a pickle from 0.1.
    firth = _weighted = _fractional = False
    _rows = _checksum = 0  # the checksum is of the labels and weights
    _sample: Array | None = None  # up to 1,000 rows, by which to judge nesting
    _solution: Solution | None = None
    _why_no_errors = ""

    def __init__(
        self,
        solution: Solution,
        encoding: Encoding,
        features: Array,
        targets: Targets,
        l2: float,
        l1: float,
        firth: bool,
    ) -> None:
        self.classes = targets.classes
        self.coef, self.intercept = self._shaped(solution.coef), self._shaped(solution.intercept)
        self.feature_names = encoding.names
        self.reference_levels = {column: levels[0] for column, levels in encoding.levels.items()}
        self.l2, self.l1, self.firth = l2, l1, firth
        self.log_likelihood = solution.log_likelihood
        self.class_totals = targets.totals
        self._encoding, self._rows = encoding, len(features)
        self._weighted, self._fractional = targets.weights is not None, targets.fractional
        if not (l2 or l1):
            self._solution, self._checksum = solution, zlib.crc32(targets.codes.data)
            if targets.weights is not None:
                self._checksum = zlib.crc32(targets.weights.data, self._checksum)
            self._sample = features[:: 1 + len(features) // 1000].copy("K")

    def scores(self, X: ArrayLike) -> Array:
        """Each row's log-odds; with K > 2 classes, its score for each class."""
        return (self.coef @ self._encoding.matrix(X).T).T + self.intercept

    def predict_proba(self, X: ArrayLike) -> Array:
        """A row of probabilities for each row of X, in the order of `classes`."""
        scores = self.scores(X)
        p = np.empty((len(self.classes), len(scores))).T
        size = 2**14 // len(self.classes)  # rows that stay in the cache
        for first in range(0, len(p), size):
            z = scores[first : first + size]
            p[first : first + size] = softmax(z) if z.ndim == 2 else sigmoid(np.array([-z, z])).T
        return p

    def predict(self, X: ArrayLike, threshold: float | None = None) -> Array:
        """The likeliest labels. Of two classes, the second if its p is above `threshold` (0.5)."""
        if len(self.classes) > 2:
            if threshold is not None:
                raise ValueError("A threshold needs two classes. Use predict_proba for more.")
            return self.classes[self.scores(X).argmax(axis=1)]
        threshold = float(as_probabilities(0.5 if threshold is None else threshold, "threshold"))
        return self.classes[(sigmoid(self.scores(X)) > threshold).astype(np.intp)]

    def probability_interval(self, X: ArrayLike, level: float = 0.95) -> Array:
        """For each row, a low and a high end for the probability of the positive class.

        This is the Wald interval of the score, xᵀw ± z·√(xᵀVx), put through the sigmoid.
        """
        if len(self.classes) > 2:
            raise ValueError(
                "probability_interval needs two classes: with more, a probability depends on"
                " several scores. Fit one class against the rest, as in y == label."
            )
        factor, features = self._factor[:, 0], self._encoding.matrix(X)
        se = np.linalg.norm(features @ factor[:, :-1].T + factor[:, -1], axis=1)
        return sigmoid(wald_interval(features @ self.coef + self.intercept, se, level))

    @property
    def odds_ratios(self) -> Array:
        """The factor by which one more unit of each feature multiplies the odds."""
        with np.errstate(over="ignore"):
            return np.exp(self.coef)

    @property
    def deviance(self) -> float:
        """Minus twice the log-likelihood."""
        return -2 * self.log_likelihood

    @property
    def null_deviance(self) -> float:
        """The deviance of the model that has only an intercept."""
        return float(-2 * self.class_totals @ np.log(self.class_totals / self.class_totals.sum()))

    @property
    def aic(self) -> float:
        """Akaike's criterion: the deviance, plus 2 for each free weight."""
        self._require_maximum_likelihood("AIC")
        return self.deviance + 2 * self._parameters

    @property
    def covariance(self) -> Array:
        """The covariance of the estimates, a class at a time, with each intercept last."""
        factor = self._factor.reshape(len(self._factor), -1)
        return factor.T @ factor

    @property
    def coef_se(self) -> Array:
        """Standard errors, shaped like `coef`."""
        return self._shaped(np.hypot.reduce(self._factor[..., :-1]))

    @property
    def intercept_se(self) -> Any:
        """Standard errors, shaped like `intercept`."""
        return self._shaped(np.hypot.reduce(self._factor[..., -1]))

    @property
    def coef_z(self) -> Array:
        """Each coefficient, in standard errors. NaN for a reference class."""
        return wald_z(self.coef, self.coef_se)

    @property
    def intercept_z(self) -> Any:
        """The intercept, in standard errors."""
        return wald_z(self.intercept, self.intercept_se)

    @property
    def coef_p(self) -> Array:
        """Two-sided p-values, for the hypothesis that a coefficient is 0."""
        return wald_p(self.coef_z)

    @property
    def intercept_p(self) -> Any:
        """The intercept's two-sided p-value."""
        return wald_p(self.intercept_z)

    def coef_interval(self, level: float = 0.95) -> Array:
        """Wald confidence intervals: `coef`'s shape, with a last axis for low and high."""
        return wald_interval(self.coef, self.coef_se, level)

    def intercept_interval(self, level: float = 0.95) -> Array:
        """The same for the intercept."""
        return wald_interval(self.intercept, self.intercept_se, level)

    def summary(self) -> Summary:
        """The model as a table: text when printed, HTML in a notebook."""
        return summarise(self)

    def __repr__(self) -> str:
        return f"<lrlib model: classes {self.classes.tolist()}, {len(self.feature_names)} features>"

    def __getstate__(self) -> dict[str, Any]:
        """A saved model carries its standard errors, or why it has none, and no training rows."""
        state = {"_version": PICKLE_VERSION, "_solution": None, "_sample": None}
        try:
            return {"_factor": self._factor, **vars(self), **state}
        except ValueError as error:
            return {**vars(self), **state, "_why_no_errors": str(error)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state.pop("_version", 1) > PICKLE_VERSION:
            raise ValueError("This model was saved by a later lrlib. Upgrade lrlib to open it.")
        vars(self).update(state)

    @cached_property
    def _factor(self) -> Array:
        """R, such that the covariance is RᵀR. Each of its rows is shaped (classes, columns + 1)."""
        self._require_no_penalty("standard errors")
        if self._solution is None:
            raise ValueError(self._why_no_errors)
        factor, self._solution = self._solution.covariance_factor(sandwich=self._fractional), None
        return factor

    @property
    def _parameters(self) -> int:
        return (len(self.classes) - 1) * (len(self.feature_names) + 1)

    def _require_no_penalty(self, wanted: str) -> None:
        if self.l2 or self.l1:
            raise ValueError(
                f"A penalised fit has no {wanted}: the penalty pulls the coefficients towards 0,"
                " so the usual formulas would mislead. Fit with l2=0 and l1=0 to get them."
            )

    def _require_maximum_likelihood(self, wanted: str) -> None:
        self._require_no_penalty(wanted)
        if self.firth:
            raise ValueError(
                f"Firth's fit has no {wanted}: it is penalised, so it does not reach the maximum"
                " of the likelihood. Fit with firth=False."
            )
        if self._fractional:
            raise ValueError(
                f"A fit with fractional weights has no {wanted}: such weights are not counts, so"
                " the deviance depends on their scale. Use the standard errors, which do not."
            )

    def _shaped(self, by_class: Array) -> Any:
        if len(self.classes) > 2:
            return by_class
        return by_class[0] if by_class.ndim > 1 else float(by_class[0])
