"""On large data `fit` samples and works in float32. Neither may show in the answer."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import distance_from_optimum, simulate

import lrlib
from lrlib import multiclass
from lrlib.fitting.solvers.objective import Objective


def with_levels(X, levels):
    """X, and indicators for a text column whose k-th level is as rare as 1/k²."""
    shares = 1 / np.arange(1, levels + 1) ** 2
    codes = np.random.default_rng(0).choice(levels, len(X), p=shares / shares.sum())
    return np.column_stack([X, np.eye(levels)[codes, 1:]])


def with_twins(X, gap):
    return np.column_stack([X[:, 1:], X[:, 1] + gap * X[:, 0]])


DISGUISES = {
    "none": lambda X: X,
    "correlated": lambda X: X.cumsum(axis=1) * np.geomspace(0.01, 100, X.shape[1]) + 5,
    "column-major": np.asfortranarray,
    "every other column": lambda X: X.repeat(2, axis=1)[:, ::2],
    "offset past float32's digits": lambda X: X + 1e7,
    "units past float32's range": lambda X: X * np.geomspace(1e-60, 1e60, X.shape[1]),
    "squares past float32's range": lambda X: X * 1e-21,
    "twins that float32 cannot tell apart": lambda X: with_twins(X, 1e-5),
    "twins among unrelated columns": lambda X: with_twins(X, 0.03),
    "rare levels": lambda X: with_levels(X, 9),
}


@pytest.mark.parametrize("disguise", DISGUISES)
@pytest.mark.parametrize("shape", [(70_000, 12, 2), (60_000, 10, 3), (8000, 220, 2), (6000, 70, 5)])
def test_within_a_thousandth_of_a_standard_error(shape, disguise):
    X, y = simulate(*shape, strength=2)
    X = DISGUISES[disguise](X)
    model = lrlib.fit(X, y)
    assert distance_from_optimum(model, X, y) < 1e-3
    p = model.predict_proba(X)
    assert model.log_likelihood == pytest.approx(np.log(p[np.arange(len(y)), y]).sum(), abs=1e-4)


@pytest.mark.parametrize("shape", [(60_000, 5, 3), (6000, 200, 2), (6000, 70, 5)])
def test_the_log_likelihood_is_the_cores_to_six_decimals(shape):
    X, y = simulate(*shape, strength=2)
    X = DISGUISES["correlated"](X)
    model = lrlib.fit(np.asfortranarray(X), y)
    W = np.column_stack([np.atleast_2d(model.coef), model.intercept])
    W = W if len(W) > 1 else np.vstack([0 * W, W])
    assert distance_from_optimum(model, X, y) < 1e-3
    expected = multiclass.log_likelihood(W, lrlib.add_intercept(X), y)
    assert model.log_likelihood == pytest.approx(expected, abs=1e-6)


@settings(max_examples=8)
@given(st.integers(0, 999), st.integers(2, 3), st.integers(-6, 9))
def test_weights_of_any_size(seed, classes, power):
    X, y = simulate(50_000, 16, classes, seed)
    weights = np.random.default_rng(seed).exponential(10.0**power, len(y))
    assert distance_from_optimum(lrlib.fit(X, y, sample_weight=weights), X, y, weights) < 1e-3


def test_ridge_on_unrelated_columns():
    X, y = simulate(9000, 250, strength=2)
    model = lrlib.fit(X, y, l2=300)
    scores = np.column_stack([np.zeros(len(y)), model.scores(X)])
    pull = multiclass.error(scores, y)[:, 1] @ X
    assert np.linalg.norm(pull - 300 * model.coef) < 1e-3 * np.sqrt(len(y) / 4)


@pytest.mark.parametrize(("l2", "unit"), [(1, 1), (0.01, 1), (1, 100), (1, [1e9, *[1] * 339])])
def test_wide_ridge_on_classes_that_come_in_look_alike_pairs(l2, unit):
    """Each class alone has plenty of curvature, but there is almost none between the pairs."""
    random, columns = np.random.default_rng(1), 340
    y = random.integers(4, size=4000)
    centres = 0.7 * random.normal(size=(4, columns)) + 8 * random.normal(size=(2, columns)).repeat(
        2, 0
    )
    X = np.array(unit) * (random.normal(size=(len(y), columns)) + centres[y] / np.sqrt(columns))
    model = lrlib.fit(X, y, l2=l2)
    W, A = np.column_stack([model.coef, model.intercept]), lrlib.add_intercept(X)
    ridge = np.tile(np.append(np.full(columns, l2), 0), 4)
    gradient = (multiclass.gradient(W, A, y).ravel() - ridge * W.ravel())[:-1]
    H = (np.diag(ridge) - multiclass.hessian(W, A, y))[:-1, :-1]  # one bias is spare
    assert gradient @ np.linalg.solve(H, gradient) < 1e-6


@pytest.mark.parametrize("levels", [70, 300])
def test_float32_rounding_does_not_hide_a_full_set_of_dummies(levels):
    X, y = simulate(12_000, 2)
    dummies = np.eye(levels)[np.arange(len(y)) % levels] * 0.1
    with pytest.raises(lrlib.CollinearityError):
        lrlib.fit(np.column_stack([X, dummies]), y)


@pytest.mark.parametrize(
    ("shape", "levels", "most"),
    [((4_000_000, 2), 1, 6), ((20_000, 300), 1, 10), ((200_000, 5), 60, 9)],
)
def test_few_passes_and_no_exact_hessian(monkeypatch, shape, levels, most):
    passes, evaluate = [], Objective.evaluate
    monkeypatch.setattr(
        Objective,
        "evaluate",
        lambda o, *given, **named: passes.append(o) or evaluate(o, *given, **named),
    )
    X, y = simulate(*shape)
    lrlib.fit(with_levels(X, levels), y)
    full = [objective for objective in passes if len(objective.y) == len(y)]
    assert len(full) <= most
    assert not full[-1].precise  # which only the exact Newton steps turn on


@pytest.mark.parametrize(
    ("shape", "levels"),
    [
        ((400_000, 10, 2), 1),
        ((2_000_000, 1, 2), 1),
        ((1_000_000, 4, 2), 1),
        ((200_000, 20, 4), 1),
        ((20_000, 300, 2), 1),
        ((400_000, 3, 2), 10),
        ((400_000, 5, 2), 10),
        ((200_000, 15, 2), 12),
        ((200_000, 15, 3), 12),
    ],
)
def test_extra_memory_stays_under_the_size_of_x(shape, levels):
    X, y = simulate(*shape)
    X = with_levels(X, levels)
    X.flags.writeable = y.flags.writeable = False
    tracemalloc.start()
    model = lrlib.fit(X, y)
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < X.nbytes
    assert kept < X.nbytes / 4, f"{model} holds on to a copy"
