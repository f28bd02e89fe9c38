"""The scikit-learn adapter."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from oracle import simulate
from sklearn import linear_model
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lrlib import data
from lrlib.estimator import LogisticRegression

EVERY_CHECK = """
from sklearn.utils.estimator_checks import check_estimator
from lrlib.estimator import LogisticRegression
results = check_estimator(LogisticRegression(), on_fail=None)
unpassed = [(r["check_name"], r["exception"]) for r in results if r["status"] != "passed"]
assert results and not unpassed, unpassed
"""


def test_every_scikit_learn_check_passes():
    # One check is skipped unless this is set before scipy is imported.
    environment = {**os.environ, "SCIPY_ARRAY_API": "1"}
    subprocess.run([sys.executable, "-c", EVERY_CHECK], env=environment, check=True)


def test_a_grid_search_scores_as_scikit_learns_own_does():
    cancer = data.breast_cancer()

    def scores(model, setting, values):
        grid = {f"logisticregression__{setting}": values}
        search = GridSearchCV(make_pipeline(StandardScaler(), model), grid, scoring="neg_log_loss")
        return search.fit(cancer.X, cancer.y).cv_results_["mean_test_score"]

    theirs = linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-10)
    ours = scores(LogisticRegression(), "C", [0.01, 1, 100])
    np.testing.assert_allclose(ours, scores(theirs, "alpha", [100, 1, 0.01]), rtol=1e-4)


@pytest.mark.parametrize("labels", [["no", "Yes"], ["b", "C", "a"]])
def test_labels_in_mixed_case_keep_scikit_learns_order(labels):
    X, codes = simulate(100, 3, len(labels))
    y = np.array(labels)[codes]
    ours = LogisticRegression().fit(X, y)
    theirs = linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-10).fit(X, y)
    assert ours.classes_.tolist() == theirs.classes_.tolist()
    assert ours.predict(X).tolist() == theirs.predict(X).tolist()
    for read in (
        lambda model: model.coef_,
        lambda model: model.intercept_,
        lambda model: model.predict_proba(X),
        lambda model: model.decision_function(X),
    ):
        np.testing.assert_allclose(read(ours), read(theirs), atol=1e-3)


def test_score_matches_labels_as_levels_are_matched():
    X, codes = simulate(100, 3)
    model = LogisticRegression().fit(X, np.array(["No", "Yes"])[codes])
    accuracy = np.mean((model.predict(X) == "Yes") == codes)
    for labels in (["No", "Yes"], ["No.", "Yes."], [" no", "YES"]):
        assert model.score(X, pd.Series(np.array(labels)[codes])) == accuracy
    for labels in (["N", "Y"], [0, 1], ["No", None]):
        with pytest.raises(ValueError, match=r"y holds .* not seen"):
            model.score(X, np.array(labels)[codes])


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_reordered_columns_never_reach_the_wrong_weights(frame):
    X, y = simulate(100, 2)
    table = frame({"a": X[:, 0], "b": X[:, 1]})
    model = LogisticRegression().fit(table, y)
    with pytest.raises(ValueError, match="same order"):
        model.predict(table[["b", "a"]])
    np.testing.assert_allclose(
        model.model_.scores(table[["b", "a"]]), model.decision_function(table)
    )


def test_an_ordered_target_orders_the_lrlib_model_alone():
    X, codes = simulate(100, 3)
    y = pd.Series(pd.Categorical.from_codes(codes, ["control", "case"], ordered=True))
    model = LogisticRegression().fit(X, y)
    assert "log-odds of 'case'" in model.model_.summary()
    assert model.classes_.tolist() == ["case", "control"]
    np.testing.assert_allclose(model.coef_[0], -LogisticRegression().fit(X, codes).coef_[0])
