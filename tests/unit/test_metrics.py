"""The metrics against scikit-learn, on scores full of ties."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn import calibration
from sklearn import metrics as reference

from lrlib import metrics

EXAMPLES = st.lists(st.tuples(st.integers(0, 1), st.integers(1, 15)), min_size=2, max_size=60)


@given(EXAMPLES)
def test_against_scikit_learn(examples):
    y, sixteenths = np.array(examples).T
    p = sixteenths / 16
    assume(0 < y.sum() < len(y) and (p > 0.5).any())
    assert (
        list(metrics.confusion_counts(y, p > 0.5))
        == reference.confusion_matrix(y, p > 0.5).ravel().tolist()
    )
    for ours, theirs, given_as in [
        (metrics.precision, reference.precision_score, p > 0.5),
        (metrics.recall, reference.recall_score, p > 0.5),
        (metrics.auc, reference.roc_auc_score, p),
        (metrics.log_loss, reference.log_loss, p),
        (metrics.brier_score, reference.brier_score_loss, p),
    ]:
        assert ours(y, given_as) == pytest.approx(theirs(y, given_as), rel=1e-12)
    roc = reference.roc_curve(y, p, drop_intermediate=False)
    np.testing.assert_allclose(metrics.roc_curve(y, p)[:2], roc[:2])
    curve = np.array(reference.precision_recall_curve(y, p)[:2])
    np.testing.assert_allclose(metrics.precision_recall_curve(y, p)[:2], curve[:, -2::-1])
    bins = metrics.calibration_bins(y, p, bins=4)
    np.testing.assert_allclose(
        [bins.observed, bins.predicted],
        calibration.calibration_curve(y, p, n_bins=4, strategy="uniform"),
    )


@given(EXAMPLES)
def test_each_threshold_gives_its_own_point(examples):
    y, scores = np.array(examples).T
    assume(y.any())
    for precision, recall, threshold in zip(
        *metrics.precision_recall_curve(y, scores), strict=True
    ):
        assert metrics.precision(y, scores > threshold) == precision
        assert metrics.recall(y, scores > threshold) == recall


def test_undefined_is_not_zero():
    assert np.isnan(metrics.precision([0, 1], [0, 0]))
    assert np.isnan(metrics.recall([0, 0], [0, 1]))
    assert np.isnan(metrics.auc([1, 1], [0.2, 0.7]))
    assert metrics.log_loss([1, 0], [0, 0]) == np.inf
    assert metrics.log_loss([1, 0], [1, 0]) == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: metrics.precision([0, 1], [0.2, 0.9]), r"predicted\[0\] is 0.2"),
        (lambda: metrics.auc([1, 2], [0.2, 0.9]), r"y\[1\] is 2"),
        (lambda: metrics.auc([0, 1], [[0.8, 0.2], [0.1, 0.9]]), "scores has shape"),
        (lambda: metrics.brier_score([0, 1], [0.2, 1.2]), r"p\[1\] is 1.2"),
        (lambda: metrics.log_loss([], []), "empty"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
