"""`lrlib.fit` as a scikit-learn classifier."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .checks import Array, needs_extra, require_aligned
from .fitting import Model, fit
from .fitting.columns import is_categorical, match_levels

with needs_extra("sklearn"):
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data


class LogisticRegression(ClassifierMixin, BaseEstimator):
    """For `Pipeline` and `GridSearchCV`. `C` is 1 / l2, and `C=np.inf` means no penalty.

    After fitting, `model_` is the `lrlib` model, with its summary. `classes_` is sorted as
    scikit-learn's scorers assume, with capitals first, and `coef_` follows it.
    """

    model_: Model
    classes_: Array

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> LogisticRegression:
        if not (isinstance(self.C, Real) and self.C > 0):
            raise ValueError(f"C is {self.C!r}, but it must be above 0.")
        require_aligned(X=X, y=y, sample_weight=sample_weight)
        # lrlib looks for NaN itself, more quickly, and says where it is.
        features, labels = validate_data(self, X, y, ensure_all_finite=False)
        if labels.dtype.kind in "fO":
            check_classification_targets(labels[:1000])
        target = y if is_categorical(y) else labels  # `model_` keeps a category's order
        self.model_ = fit(features, target, l2=1 / self.C, sample_weight=sample_weight)
        if hasattr(self, "feature_names_in_"):
            self.model_._encoding.columns = self.feature_names_in_.tolist()
            self.model_.feature_names[:] = self.feature_names_in_
        self.classes_ = np.sort(self.model_.classes).astype(labels.dtype)
        self.coef_ = np.atleast_2d(self._sorted(self.model_.coef.T).T)
        self.intercept_ = np.atleast_1d(self._sorted(self.model_.intercept))
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        features = self._features(X)
        return self._sorted(self.model_.scores(features))

    def predict_proba(self, X: ArrayLike) -> Array:
        features = self._features(X)
        return self.model_.predict_proba(features)[:, self.model_.classes.argsort()]

    def predict(self, X: ArrayLike) -> Array:
        features = self._features(X)
        return self.model_.predict(features).astype(self.classes_.dtype)

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy. Labels may be spelled as levels may; an unknown one is an error."""
        require_aligned(X=X, y=y, sample_weight=sample_weight)
        check_is_fitted(self)
        places = match_levels(column_or_1d(y), self.classes_.tolist(), "y")
        return super().score(X, self.classes_[places], sample_weight)

    def _sorted(self, scores: Array) -> Array:
        """Scores for the classes of `model_`, along the last axis, as scores for `classes_`."""
        order = self.model_.classes.argsort()
        if len(order) > 2:
            return scores[..., order]
        return scores if order[0] == 0 else -scores

    def _features(self, X: ArrayLike) -> Any:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, ensure_all_finite=False)
