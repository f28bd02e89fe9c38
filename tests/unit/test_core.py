"""The formulas against mpmath, out to where floats give up."""

import mpmath as mp
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import lrlib
from lrlib import multiclass

SCORES = st.floats(-800, 800)


@pytest.fixture(autouse=True)
def many_digits():
    with mp.workdps(400):
        yield


def close(got, exact):
    return abs(mp.mpf(float(got)) - exact) <= max(1e-12 * abs(exact), 1e-300)


def exact_sigmoid(z):
    return 1 / (1 + mp.exp(-mp.mpf(z)))


@given(SCORES, st.sampled_from([0, 1]))
@example(800, 0)
@example(-800, 0)
@example(-690, 1)
@example(40, 1)
def test_functions_of_the_score(z, y):
    s = exact_sigmoid(z)
    assert close(lrlib.sigmoid(z), s)
    assert close(lrlib.sigmoid_derivative(z), s * (1 - s))
    assert close(lrlib.log_likelihood([z], [[1]], [y]), mp.log(s if y else 1 - s))
    assert close(lrlib.gradient([z], [[1]], [y])[0], y - s)


@given(st.floats(0, 1, exclude_min=True, exclude_max=True))
@example(0.5 + 1e-13)
@example(0.5 - 1e-15)
@example(5e-324)
@example(1 - 2**-53)
def test_logit(p):
    assert close(lrlib.logit(p), mp.log(mp.mpf(p) / (1 - mp.mpf(p))))


def test_the_ends_of_the_scale():
    assert lrlib.logit([0, 0.5, 1]).tolist() == [-np.inf, 0, np.inf]
    assert lrlib.sigmoid([-np.inf, 0, np.inf]).tolist() == [0, 0.5, 1]


@given(
    arrays(float, (6, 2), elements=st.floats(-20, 20)), arrays(int, 6, elements=st.integers(0, 1))
)
def test_gradient_of_many_rows(X, y):
    w = np.array([17.0, -23.0])
    errors = [int(label) - exact_sigmoid(mp.fdot(row, w)) for row, label in zip(X, y, strict=True)]
    for got, column in zip(lrlib.gradient(w, X, y), X.T, strict=True):
        assert abs(got - mp.fdot(errors, column)) <= 1e-12 * np.abs(column).sum() + 1e-300


@given(arrays(float, 4, elements=st.floats(-400, 400)), st.integers(0, 3))
@example(np.array([40.0, 0, 0, 0]), 0)
@example(np.array([1.0, 1, 1, 0]), 1)
def test_softmax(scores, y):
    powers = [mp.exp(mp.mpf(score)) for score in scores]
    p = [power / sum(powers) for power in powers]
    assert all(map(close, lrlib.softmax(scores), p, strict=True))
    assert close(multiclass.log_likelihood(scores[:, None], [[1]], [y]), mp.log(p[y]))
    assert close(multiclass.gradient(scores[:, None], [[1]], [y])[y, 0], 1 - p[y])
    assert close(multiclass.softmax_derivative(scores)[y, y], p[y] * (1 - p[y]))


@pytest.mark.parametrize("function", [lrlib.log_likelihood, lrlib.gradient, lrlib.hessian])
def test_lists_integers_and_column_shapes_give_the_same(function):
    w, X, y = np.array([1.0, -2]), np.array([[200.0, 101], [3, 1], [0, 2]]), np.array([1.0, 0, 1])
    expected = function(w, X, y)
    for given_as in [
        (w.tolist(), X.tolist(), y.tolist()),
        (w.astype(int), X.astype(np.uint8), y.astype(np.uint8)),
        (w[:, None], X, y[:, None].astype(bool)),
    ]:
        np.testing.assert_array_equal(function(*given_as), expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lrlib.gradient([1], [[1], [2]], [1, -1]), r"y\[1\] is -1.*0 or 1"),
        (lambda: lrlib.gradient([1], [[1], [2]], [1, 0.5]), r"y\[1\] is 0.5"),
        (lambda: lrlib.gradient([1], [[1], [2]], [1]), r"y has shape \(1,\)"),
        (lambda: lrlib.gradient([1], [[1], [2]], ["a", "b"]), "y must be .* numbers"),
        (lambda: lrlib.gradient([1, 2], [[1], [2]], [1, 0]), "w has shape"),
        (lambda: lrlib.gradient([1], [1, 2], [1, 0]), "X has shape"),
        (lambda: lrlib.gradient([1], [[1], [np.nan]], [1, 0]), r"X\[1, 0\] is NaN"),
        (lambda: lrlib.gradient([1], np.ma.array([[1], [2]], mask=[0, 1]), [1, 0]), "NaN"),
        (lambda: lrlib.sigmoid([0, np.nan]), r"z\[1\] is NaN"),
        (lambda: lrlib.logit(1.5), "p is 1.5"),
        (lambda: multiclass.gradient(np.zeros((3, 1)), [[1]], [3]), "from 0 to 2"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_ones_come_last():
    assert lrlib.add_intercept([[2, 3]]).tolist() == [[2, 3, 1]]
    assert lrlib.add_intercept([2, 3]).tolist() == [[2, 1], [3, 1]]


def test_the_checks_return_after_a_fit_that_fails():
    with pytest.raises(lrlib.SeparationError):
        lrlib.fit([1, 2, 3, 4], [0, 0, 1, 1])
    assert lrlib.sigmoid(np.zeros(1, np.float32)).dtype == np.float64
    with pytest.raises(ValueError, match="NaN"):
        lrlib.softmax([0, np.nan])
