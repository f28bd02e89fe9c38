"""How good is a two-class model? Labels y are 0 or 1, and a score above the threshold means 1.

A ratio with nothing to divide by is NaN, never 0. Tied scores always move together.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .checks import (
    Array,
    as_labels,
    as_probabilities,
    as_scores,
    as_vector,
    require_aligned,
    require_count,
)


class Confusion(NamedTuple):
    """The four ways in which a prediction can meet a label."""

    true_negatives: int
    false_positives: int
    false_negatives: int
    true_positives: int


class Calibration(NamedTuple):
    """For each bin that holds an example: its mean probability, its share of 1s, its size."""

    predicted: Array
    observed: Array
    counts: Array


def confusion_matrix(y: ArrayLike, predicted: ArrayLike, classes: int = 2) -> Array:
    """Counts, with a row per true class and a column per predicted class, both from 0."""
    y, predicted = _paired(y, predicted, "predicted", classes)
    predicted = as_labels(predicted, len(y), classes, name="predicted")
    cells = (y * classes + predicted).astype(np.intp)
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)


def confusion_counts(y: ArrayLike, predicted: ArrayLike) -> Confusion:
    """The counts of true and false negatives and positives, by name."""
    return Confusion(*confusion_matrix(y, predicted).ravel().tolist())


def precision(y: ArrayLike, predicted: ArrayLike) -> float:
    """Of the examples predicted to be 1, the share that are. NaN if none is predicted."""
    _, false, _, true = confusion_counts(y, predicted)
    return float(_share(true, true + false))


def recall(y: ArrayLike, predicted: ArrayLike) -> float:
    """Of the examples that are 1, the share predicted so. NaN if there are none."""
    _, _, missed, found = confusion_counts(y, predicted)
    return float(_share(found, found + missed))


def roc_curve(y: ArrayLike, scores: ArrayLike) -> tuple[Array, Array, Array]:
    """False-positive rates, true-positive rates and their thresholds, from (0, 0) to (1, 1)."""
    false, true, thresholds = _sweep(y, scores)
    return _share(false, false[-1]), _share(true, true[-1]), thresholds


def precision_recall_curve(y: ArrayLike, scores: ArrayLike) -> tuple[Array, Array, Array]:
    """Precisions, recalls and their thresholds, for each threshold that predicts some 1."""
    false, true, thresholds = (counts[1:] for counts in _sweep(y, scores))
    return true / (true + false), _share(true, true[-1]), thresholds


def auc(y: ArrayLike, scores: ArrayLike) -> float:
    """The area under the ROC curve: the chance that a 1 outscores a 0, a tie counting half."""
    false, true, _ = _sweep(y, scores)
    return float(_share(np.diff(false) @ (true[1:] + true[:-1]), 2 * false[-1] * true[-1]))


def log_loss(y: ArrayLike, p: ArrayLike) -> float:
    """The mean of -log(probability given to the label). A certain mistake makes it infinite."""
    y, p = _paired(y, p, "p")
    with np.errstate(divide="ignore"):
        return float(-(np.log(p[y == 1]).sum() + np.log1p(-p[y == 0]).sum()) / len(y))


def brier_score(y: ArrayLike, p: ArrayLike) -> float:
    """The mean squared difference between label and probability."""
    y, p = _paired(y, p, "p")
    return float(np.mean((y - p) ** 2))


def calibration_bins(y: ArrayLike, p: ArrayLike, bins: int = 10) -> Calibration:
    """Compare p with the share of 1s, in equal-width bins that include their upper edge."""
    y, p = _paired(y, p, "p")
    require_count(bins, "bins")
    which = np.searchsorted(np.arange(1, bins) / bins, p)
    counts = np.bincount(which)
    predicted, observed = (np.bincount(which, v)[counts > 0] / counts[counts > 0] for v in (p, y))
    return Calibration(predicted, observed, counts[counts > 0])


def _paired(y: ArrayLike, values: ArrayLike, name: str, classes: int = 2) -> tuple[Array, Array]:
    require_aligned(y=y, **{name: values})
    values = as_probabilities(values) if name == "p" else as_scores(values, name)
    rows = np.size(y)
    if rows == 0:
        raise ValueError("y is empty, so there is nothing to measure.")
    return as_labels(y, rows, classes), as_vector(values, name, rows, "label in y")


def _sweep(y: ArrayLike, scores: ArrayLike) -> tuple[Array, Array, Array]:
    """False and true positives as the threshold falls through each distinct score."""
    y, scores = _paired(y, scores, "scores")
    ordered, ones = np.sort(scores), np.sort(scores[y == 1])
    starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
    distinct = ordered[starts]
    flagged = np.append(0, len(y) - starts[::-1])
    true = np.append(0, len(ones) - np.searchsorted(ones, distinct)[::-1])
    return flagged - true, true, np.append(distinct[::-1], -np.inf)


def _share(part: ArrayLike, whole: ArrayLike) -> Array:
    with np.errstate(invalid="ignore"):  # 0 / 0 is rightly NaN
        return np.asarray(part) / whole
