"""Firth's fit, against closed forms, firthmodels and the objective itself."""

import numpy as np
import pandas as pd
import pytest
from firthmodels import FirthLogisticRegression
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from oracle import firth_objective, simulate

import lrlib


def estimates(model):
    return np.append(model.coef, model.intercept)


def assert_as_firthmodels(X, y):
    ours = lrlib.fit(X, y, firth=True)
    theirs = FirthLogisticRegression(max_iter=500, gtol=1e-5, xtol=1e-5).fit(X, y)
    se = np.append(ours.coef_se, ours.intercept_se)
    assert (abs(estimates(ours) - np.append(theirs.coef_, theirs.intercept_)) < 1e-3 * se).all()
    A = lrlib.add_intercept(X)
    assert_allclose(
        ours.covariance @ -lrlib.hessian(estimates(ours), A, y), np.eye(len(se)), atol=1e-7
    )
    assert ours.log_likelihood == pytest.approx(lrlib.log_likelihood(estimates(ours), A, y))


@given(st.tuples(*[st.sampled_from([0, 1, 2, 7, 100, 10**6])] * 4))
def test_a_two_by_two_table_gains_a_half_in_each_cell(counts):
    table = np.reshape(counts, (2, 2))
    assume(table.any(axis=0).all() and table.any(axis=1).all())
    model = lrlib.fit([0, 0, 1, 1], [0, 1, 0, 1], sample_weight=counts, firth=True)
    base, exposed = np.log((table[:, 1] + 0.5) / (table[:, 0] + 0.5))
    assert_allclose(estimates(model), [exposed - base, base], atol=2e-4)


@given(st.integers(0, 999), st.sampled_from([15, 60, 300]), st.integers(1, 4), st.booleans())
@settings(max_examples=30)
@pytest.mark.filterwarnings("ignore:Step-halving")
def test_as_firthmodels_finds_it_whether_separated_or_not(seed, rows, columns, separated):
    X, y = simulate(rows, columns, seed=seed, strength=100 if separated else 1)
    assume(len(set(y)) == 2)
    assert_as_firthmodels(X, y)


@pytest.mark.parametrize("separated", [False, True])
def test_on_many_rows(separated):
    X, y = simulate(40_000, 7)
    assert_as_firthmodels(np.column_stack([X, (y | (not separated)) & (X[:, 0] > 3)]), y)


@given(st.integers(0, 999))
def test_units_offsets_and_counts_change_nothing(seed):
    random = np.random.default_rng(seed)
    X, y = simulate(50, 3, seed=seed)
    X[:, 2] = y & (np.arange(50) % 2)
    counts = random.integers(1, 4, 50)
    plain = lrlib.fit(X.repeat(counts, axis=0), y.repeat(counts), firth=True)
    disguised = (X + 10 ** random.uniform(0, 8, 3)) * 10 ** random.uniform(-20, 20, 3)
    model = lrlib.fit(disguised, y, sample_weight=counts, firth=True)
    assert_allclose(model.scores(disguised), plain.scores(X), atol=1e-3)


def test_nearly_collinear_columns():
    X, y = simulate(200, 2)
    twins = np.column_stack([X[:, 0], X[:, 0] + 1e-7 * X[:, 1]])
    expected = lrlib.fit(X, y, firth=True).scores(X)
    assert_allclose(lrlib.fit(twins, y, firth=True).scores(twins), expected, atol=1e-3)


@pytest.mark.parametrize("size", [1e3, -1e3, 1e6, -1e6, 1e12, -1e12])
@pytest.mark.parametrize(("rows", "separated"), [(300, False), (300, True), (9000, False)])
def test_an_outlier_does_not_trap_it_on_a_lower_peak(size, rows, separated):
    X, y = simulate(rows, 3 if rows < 1000 else 30, strength=3)
    X[:, -1] = y & (X[:, -1] > 1) if separated else X[:, -1]
    without = estimates(lrlib.fit(X[1:], y[1:], firth=True))
    X[0, np.abs(without[:2]).argmax()] = size
    found = estimates(lrlib.fit(X, y, firth=True))
    assert firth_objective(X, y, found) >= firth_objective(X, y, without) - 1e-6


@given(st.sampled_from([20, 100, 400]), st.integers(4, 12), st.sampled_from([8, 20, 500]))
def test_nor_does_one_in_a_column_that_is_mostly_zero(zeros, ones, outlier):
    x = np.r_[np.zeros(zeros), np.ones(ones), outlier]
    y = np.r_[np.arange(zeros) % 2, np.ones(ones + 1)]
    best = max(firth_objective(x, y, np.array([w, 0])) for w in np.geomspace(1e-3, 5, 40))
    assert firth_objective(x, y, estimates(lrlib.fit(x, y, firth=True))) >= best - 1e-6


def test_the_separation_error_offers_it_only_where_it_works():
    table = pd.DataFrame({"group": list("aaaabbbb")})
    for X in (table, np.arange(8)):
        with pytest.raises(lrlib.SeparationError, match="firth=True"):
            lrlib.fit(X, np.arange(8) > 2)
        assert np.isfinite(lrlib.fit(X, np.arange(8) > 2, firth=True).coef_se).all()
        with pytest.raises(lrlib.SeparationError, match="^(?!.*firth)"):
            lrlib.fit(X, np.arange(8) // 3)


def test_what_it_refuses():
    X, y = simulate(60, 2)
    for arguments, message in [
        ({"l2": 1}, "no l1 or l2"),
        ({"l1": 1}, "no l1 or l2"),
        ({"y": np.arange(60) % 3}, "two classes, but y has 3"),
        ({"X": X[:, [0, 1, 0]]}, "'x0', 'x2' are collinear"),
    ]:
        with pytest.raises(ValueError, match=message):
            lrlib.fit(**{"X": X, "y": y, "firth": True, **arguments})
