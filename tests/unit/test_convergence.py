"""Each bound that ends a fit, against the exact Newton decrement from the core's own formulas."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import distance_from_optimum, simulate

import lrlib
from lrlib import multiclass
from lrlib.fitting.solvers import convergence, smooth, tuning
from lrlib.fitting.solvers.design import centred
from lrlib.fitting.solvers.families import family_of
from lrlib.fitting.solvers.objective import Objective


def objective_of(X, y, l2=0.0):
    classes = y.max() + 1
    family = family_of(classes, all_free=False)
    return Objective(centred(X, None, classes), family, y, None, np.bincount(y) * 1.0, l2, 0.0)


def near_optimum(seed, classes, l2, distance):
    X, y = simulate(1500, 4, classes, seed, strength=2)
    objective = objective_of(X.cumsum(axis=1), y, l2)
    theta, _ = smooth.maximise(objective)
    return objective.evaluate(
        theta + distance * np.random.default_rng(seed).normal(size=theta.shape)
    )


def exact_decrement(iterate):
    objective, theta = iterate.objective, iterate.theta
    A = lrlib.add_intercept(objective.design.X - objective.design.centre)
    W = objective.family.contrasts @ theta
    to_classes = np.kron(objective.family.contrasts, np.eye(A.shape[1]))
    ridge = np.tile(np.append(np.full(A.shape[1] - 1, objective.l2), 0), len(theta))
    g = multiclass.gradient(W, A, objective.y).ravel() @ to_classes - ridge * theta.ravel()
    H = np.diag(ridge) - to_classes.T @ multiclass.hessian(W, A, objective.y) @ to_classes
    return g @ np.linalg.solve(H, g)


@given(st.integers(0, 999), st.sampled_from([0, 3]), st.integers(100, 1000))
@settings(max_examples=30)
def test_the_bound_is_above_the_decrement_by_about_the_share_of_rows_left_out(seed, l2, size):
    iterate = near_optimum(seed, 2, l2, 1e-5)
    ratio = convergence.decrement_bound(iterate, size) / exact_decrement(iterate)
    assert 1 <= ratio < 3 * 1500 / size


@pytest.mark.parametrize("l2", [0, 2.0])
def test_the_bound_from_every_row_of_two_classes_is_the_decrement(l2):
    iterate = near_optimum(0, 2, l2, 1e-3)
    assert convergence.decrement_bound(iterate, 10**15) == pytest.approx(exact_decrement(iterate))


@given(st.integers(0, 999), st.integers(3, 6), st.sampled_from([0, 0.01, 1, 1e4]), st.booleans())
@settings(max_examples=30)
def test_the_bound_from_a_tree_of_classes_is_above_the_decrement(seed, classes, l2, every_row):
    iterate = near_optimum(seed, classes, l2, 1e-5)
    bound = convergence.decrement_bound(iterate, 10**15 if every_row else 200)
    assert 1 <= bound / exact_decrement(iterate) < 1000


def test_the_bound_certifies_no_flat_tail():
    """Separated classes make the decrement tiny, though each step still moves the scores by 1."""
    y = np.arange(300) % 3
    objective = objective_of(np.eye(3)[y, 1:], y, l2=1e-30)
    W = 25 * np.linalg.solve(
        lrlib.add_intercept(np.eye(3)[:, 1:] - objective.design.centre), np.eye(3)
    )
    iterate = objective.evaluate(objective.family.to_free @ W.T)
    bound = convergence.decrement_bound(iterate, 300)
    assert exact_decrement(iterate) < convergence.tolerance(objective) < bound


def test_only_scores_that_have_or_meet_curvature_count_as_moved():
    objective = objective_of(np.array([[-1.0], [0], [1], [-1], [1e6]]), np.array([0, 0, 1, 1, 1]))
    theta = np.array([[1.0, 0]])
    for step, expected in [([0.005, 0], True), ([0.02, 0], False), ([0, 0.02], False)]:
        assert convergence.moves_less_than(objective, theta, np.array([step]), 0.01) == expected
    assert not convergence.moves_less_than(objective, theta / 200, -theta / 200, 0.01)


@given(st.integers(0, 9999))
@settings(max_examples=25)
def test_no_answer_rests_on_the_tuning(seed):
    random = np.random.default_rng(seed)
    X, y = simulate(4000, 8, 2 + seed % 2, seed, strength=2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tuning, "SMALL_CELLS", 1000)
        for name, value in list(vars(tuning).items()):
            if name.isupper() and not isinstance(value, tuple):
                patch.setattr(tuning, name, type(value)(value * random.uniform(0.5, 1.5)) or 1)
        model = lrlib.fit(X, y)
    assert distance_from_optimum(model, X, y) < 1e-3
