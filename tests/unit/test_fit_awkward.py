"""On awkward data `fit` is right to 0.001 standard errors, or it says why it cannot be."""

import re
from contextlib import nullcontext, suppress
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from oracle import distance_from_optimum, exact_errors, is_separated, simulate

import lrlib
from lrlib import CollinearityError, SeparationError, data
from lrlib.fitting import diagnosis
from lrlib.fitting.solvers import newton, tuning
from lrlib.fitting.solvers.design import centred
from lrlib.fitting.solvers.families import family_of
from lrlib.fitting.solvers.line_search import line_search
from lrlib.fitting.solvers.objective import Objective


def changed(X, place, value):
    X = X.copy()
    X[place] = value
    return X


def awkward_cases():
    X, y = simulate(300, 3)
    random = np.random.default_rng(1)
    year = np.round(2010 + 4 * X[:, 0])
    line = np.linspace(-1, 1, 300)
    order = np.argsort(y)
    yield "units", X * [1e-9, 1, 1e12], y, None
    yield "timestamps", X * [1e3, 1e9, 1] + [1.7e9, 1.7e18, 0], y, None
    yield "offset of 1e10 spreads", X + [1e10, 0, 0], y, None
    yield "year and its powers", np.column_stack([year, year**2, year**3]), y, None
    for gap in (1e-4, 1e-6, 1e-8):
        yield f"collinear to {gap}", changed(X, np.s_[:, 1], X[:, 0] + gap * X[:, 1]), y, None
    yield "float32", (X + 100).astype(np.float32), y, None
    yield "uint8", (X * 30 + 128).astype(np.uint8), y, None
    for size in (1e4, 1e9, 1e15):
        for sign in (1, -1):
            yield f"outlier {sign * size}", changed(X, (0, 0), sign * size), y, None
    for sign in (1, -1):
        yield f"outlying row {sign}", changed(X, 0, sign * 1e8), y, None
    yield (
        "one event",
        random.integers(0, 9, (50_000, 2)) * (np.arange(50_000) > 0)[:, None]
        - 3 * (np.arange(50_000) > 0)[:, None],
        np.arange(50_000) == 0,
        None,
    )
    yield "zero weights", changed(X, np.s_[:200], 1e30), y, (np.arange(300) >= 200) * 1.0
    yield "huge weights", X, y, np.full(300, 1e12)
    yield "tiny weights", X, y, np.full(300, 1e-12)
    yield "uneven weights", X, y, 10 ** random.uniform(0, 12, 300)
    yield "one huge weight", X, y, changed(np.ones(300), 0, 1e12)
    yield "column y", X, y[:, None], None
    yield "nearly separated", line[:, None], changed(line > 0, [149, 150], [True, False]), None
    yield (
        "overlap of 1e-9",
        np.append(line, [1e-9, -1e-9])[:, None],
        np.append(line > 0, [0, 1]),
        None,
    )
    yield "sorted", X[order], y[order], None
    rare = changed(np.zeros(300), [*order[:2], order[-1]], 1)
    yield "rare dummy", np.column_stack([X, rare]), y, None


CASES = {name: case for name, *case in awkward_cases()}


@pytest.mark.parametrize("name", CASES)
def test_right_on_awkward_data(name):
    X, y, weights = CASES[name]
    model = lrlib.fit(X, y, sample_weight=weights)
    se, distance = exact_errors(model, X, y, weights)
    assert distance.max() < 1e-3
    np.testing.assert_allclose(np.append(model.coef_se, model.intercept_se), se, rtol=2e-3)


@pytest.mark.parametrize("name", [name for name in CASES if name != "one event"])
def test_right_when_there_are_enough_rows_to_sample(name):
    """Many copies of common rows hide the awkward ones from any sample."""
    X, y, weights = CASES[name]
    weights = np.ones(len(y)) if weights is None else weights
    awkward = (np.abs(X[:, -1]) == 1) | (np.abs(X[:, -1]) < 0.005) | (np.arange(len(y)) == 0)
    copies = np.where(awkward, 1, 200)
    many = [np.repeat(part, copies, axis=0) for part in (X, y, weights)]
    model = lrlib.fit(*many[:2], sample_weight=None if (weights == 1).all() else many[2])
    assert exact_errors(model, X, y, weights * copies)[1].max() < 1e-3


@settings(max_examples=60)
@given(st.integers(0, 999), st.sampled_from([0, 0.001]))
@example(2, 0)
@example(127, 0)
@example(16, 0.001)
def test_rows_thrown_far_onto_the_wrong_side_come_back(seed, l1):
    """Such rows still pull, but have no curvature, so plain Newton steps are blind to them."""
    classes = 4 if l1 else 3
    X, y = simulate(60, 3, classes, seed)
    assume(len(set(y)) == classes)
    X = np.column_stack([X, changed(np.zeros(60), np.unique(y, return_index=True)[1], 1)])
    assume(l1 or not is_separated(X, y))
    weights = 10 ** np.random.default_rng(seed).uniform(-2, 4, 60)
    model = lrlib.fit(X, y, sample_weight=weights, l1=l1)
    errors = (np.eye(classes)[y] - model.predict_proba(X)) * weights[:, None]
    assert np.abs(X[:, -1] @ errors).max() < l1 + 1e-3


@pytest.mark.parametrize("rows", [400, 40_000])
@pytest.mark.parametrize("classes", [2, 3, 5])
@pytest.mark.parametrize("l2", [1e-4, 1])
def test_a_slight_ridge_does_not_undo_a_rare_column_in_huge_units(rows, classes, l2):
    y = np.random.default_rng(0).integers(classes, size=rows)
    x = changed(np.zeros(rows), np.flatnonzero(y == 0)[:3], 2e9)
    assert lrlib.fit(x, y, l2=l2).predict_proba([[2e9]])[0, 0] > 1 - 1e-6


@settings(max_examples=150)
@given(
    st.integers(0, 10**6), st.integers(2, 4), st.integers(1, 3), st.integers(6, 40), st.booleans()
)
def test_separation_is_decided_as_linear_programming_decides(
    seed, classes, columns, rows, disguise
):
    X, y = simulate(rows, columns, classes, seed, strength=3)
    X = X.round()  # ties make quasi-complete separation common
    assume(len(set(y)) == classes and np.linalg.matrix_rank(lrlib.add_intercept(X)) > columns)
    seen = (
        (X @ np.triu(np.ones((columns, columns))) + 1e6) * 2.0 ** (20 * np.arange(columns))
        if disguise
        else X
    )
    if is_separated(X, y):
        with pytest.raises(SeparationError, match="(?=.*x[0-2]).*l2="):
            lrlib.fit(seen, y)
    else:
        p = lrlib.fit(seen, y).predict_proba(seen)
        assert np.abs(lrlib.add_intercept(X).T @ (np.eye(classes)[y] - p)).max() < 1e-3


@pytest.mark.parametrize("rows", [200, 100_000])
def test_separation_names_its_columns(rows):
    X, y = simulate(rows, 3)
    table = pd.DataFrame(X, columns=["a", "b", "c"])
    flag = changed(np.zeros(rows), np.flatnonzero(y)[:4], 1)
    for features, labels, message in [
        (table.assign(flag=flag), y, "'flag' separates.*flag > 0 has y = 1"),
        (
            table.assign(d=table.a.round(), e=table.a.round() - flag),
            y,
            "them: '[de]', '[de]'.$",
        ),
        (table, table.a > table.c, "'[ac]', '[ac]'"),
    ]:
        with pytest.raises(SeparationError, match=message):
            lrlib.fit(features, labels)
        assert np.isfinite(lrlib.fit(features, labels, l2=1).coef).all()


def test_a_level_that_one_class_never_has():
    X, y = simulate(300, 2, classes=3)
    flag = (y != 2) & (np.arange(300) % 5 == 0)
    with pytest.raises(SeparationError, match="no row with x2 > 0 has y = 2"):
        lrlib.fit(np.column_stack([X, flag]), y)


@pytest.mark.parametrize("seed", range(16))
def test_a_step_that_leaves_no_curvature_behind_does_not_hide_separation(seed):
    """A far outlier makes steps so long that the flagged rows' probabilities underflow to 0."""
    X, y = simulate(600, 1, 3, seed)
    X = changed(np.exp(3 * X), (0, 0), 1e9)
    flag = (y != 1) & (np.arange(600) % 30 == 1)
    with pytest.raises(SeparationError, match="x1 > 0 has y = [012]"):
        lrlib.fit(np.column_stack([X, flag]), y)


def test_real_data_that_is_and_is_not_separated():
    cancer, iris = data.breast_cancer(), data.iris()
    for X, y in [(cancer.X, cancer.y), (iris.X, iris.y), (iris.X, iris.y == 0)]:
        with pytest.raises(SeparationError):
            lrlib.fit(X, y)
    for X, y in [(cancer.X[:, :10], cancer.y), (iris.X, iris.y == 2)]:
        assert exact_errors(lrlib.fit(X, y), X, y)[1].max() < 1e-3


@pytest.mark.parametrize("rows", [60, 60_000])
@pytest.mark.parametrize(
    ("extra", "named"),
    [
        (lambda t: {"twin": t.a}, "columns 'a', 'twin' are"),
        (lambda t: {"big": t.a * 1e12, "a": t.a * 1e9}, "columns 'a', 'big' are"),
        (lambda t: {"sum": t.a + t.b + 1e9}, "columns 'a', 'b', 'sum' are"),
        (lambda t: {"same": 0.1}, "'same': a constant"),
        (lambda t: {"none": 0}, "'none': a constant"),
        (lambda t: {"same": np.where(t.a > 0, 0.1 + 0.2, 0.3)}, "'same': a constant"),
        (lambda t: {"up": t.a > 0, "down": t.a <= 0}, "columns 'up', 'down' are"),
    ],
)
def test_collinearity_names_its_columns_and_a_penalty_mends_it(rows, extra, named):
    X, y = simulate(rows, 3)
    table = pd.DataFrame(X, columns=["a", "b", "c"])
    wider = table.assign(**extra(table))
    with pytest.raises(CollinearityError, match=named):
        lrlib.fit(wider, y)
    assert lrlib.fit(wider, y, l2=1).log_likelihood > lrlib.fit(table, y, l2=1).log_likelihood - 0.5


def test_collinearity_is_refused_before_the_slow_factorisation(monkeypatch):
    monkeypatch.delattr(newton, "by_qr")
    X, y = simulate(300, 3, classes=4)
    with pytest.raises(CollinearityError):
        lrlib.fit(X[:, [0, 1, 2, 0]], y)


def test_each_dependent_group_is_named_and_the_advice_works():
    X, y = simulate(200, 4)
    table = pd.DataFrame(X, columns=["a", "b", "c", "fine"])
    table = table.assign(a2=2 * table.a, b2=table.b + 1, a3=-table.a, same=3, bc=table.b - table.c)
    with pytest.raises(CollinearityError) as refusal:
        lrlib.fit(table, y)
    for part in ["'same': a constant", "'a', 'a2' are", "'a', 'a3' are", "'b', 'b2' are"]:
        assert part in str(refusal.value)
    assert "'b', 'c', 'bc' are" in str(refusal.value)
    assert "fine" not in str(refusal.value)


@given(st.integers(0, 9999), st.integers(1, 4))
def test_dropping_the_columns_that_are_named_mends_collinearity(seed, extra):
    random = np.random.default_rng(seed)
    X, y = simulate(200, 4, seed=seed)
    X = np.column_stack([X, X @ random.integers(-1, 2, (4, extra)) + 5])
    X = random.permutation(X, axis=1) * 10 ** random.uniform(-4, 4, 4 + extra)
    with pytest.raises(CollinearityError) as refusal:
        lrlib.fit(X, y)
    dropped = list(map(int, re.findall(r"'x(\d)'", str(refusal.value).split("Drop")[1])))
    assert len(dropped) == extra
    assert len(lrlib.fit(np.delete(X, dropped, axis=1), y).coef) == 4


def test_text_columns_that_repeat_each_other_are_named_as_columns():
    X, y = simulate(400, 1)
    towns = {"Bath": "England", "York": "England", "Ayr": "Scotland", "Oban": "Scotland"}
    table = pd.DataFrame({"x": X[:, 0], "town": [*towns, "Rhyl"] * 80})
    table["country"] = table.town.map(towns).fillna("Wales")
    with pytest.raises(CollinearityError, match="^The columns 'town', 'country' are[^']*'country'"):
        lrlib.fit(table, y)


@pytest.mark.parametrize("level", ["a000", "a450"])
def test_a_separating_level_is_named_without_a_fit(monkeypatch, level):
    monkeypatch.delattr(diagnosis, "solve")
    table = pd.DataFrame({"x": np.arange(3600.0), "shop": [f"a{i // 4:03}" for i in range(3600)]})
    y = (np.arange(3600) % 2 == 1) | (table.shop == level)
    with pytest.raises(
        SeparationError, match=f"'shop'.*every row.*'{level}' has y = True"
    ) as error:
        lrlib.fit(table, y)
    assert re.findall(r"a\d+", str(error.value)) == [level]


def test_a_level_is_judged_by_the_rows_that_have_weight():
    table, y = pd.DataFrame({"g": list("aaabbbccc")}), np.tile([0, 1, 2], 3)
    with pytest.raises(SeparationError, match="no row with the level 'a' has y = 1.*Pass l2"):
        lrlib.fit(table, y, sample_weight=changed(np.ones(9), 1, 0))
    with pytest.raises(CollinearityError, match="'g', no row of 'a' has any weight"):
        lrlib.fit(table, y, sample_weight=changed(np.ones(9), np.s_[:3], 0))


@pytest.mark.parametrize("penalty", [{}, {"l2": 1}, {"l1": 1}])
@pytest.mark.parametrize("size", [1e9, -1e9, -1e15, 1e20, -1e20])
def test_a_row_of_missing_value_codes_gives_the_optimum_or_a_refusal(size, penalty):
    X, y = simulate(300, 3, strength=2)
    expected = lrlib.fit(changed(X, 0, np.sign(size) * 1e6), y, **penalty).coef
    with suppress(ValueError) if abs(size) > 1e9 else nullcontext():
        model = lrlib.fit(changed(X, 0, size), y, **penalty)
        np.testing.assert_allclose(model.coef, expected, atol=1e-3)


@pytest.mark.parametrize("seed", range(6))
def test_uneven_weights_on_rare_columns_take_few_newton_steps(monkeypatch, seed):
    """Undamped, a step throws the rare rows far onto the wrong side, and 25 to 75 are needed."""
    X, y = simulate(2000, 3, 5, seed, strength=3)
    random, rare = np.random.default_rng(seed), np.zeros((2000, 3))
    for j, k in np.ndindex(3, 5):
        rare[random.choice(np.flatnonzero(y == k), 2), j] = 1
    X, weights = np.column_stack([X, rare]), np.exp(3 * random.normal(size=2000))
    monkeypatch.setattr(tuning, "SMALL_FLOPS", np.inf)
    monkeypatch.setattr(newton, "line_search", steps := Mock(wraps=newton.line_search))
    assert distance_from_optimum(lrlib.fit(X, y, sample_weight=weights), X, y, weights) < 1e-3
    assert 0 < steps.call_count < 23


def test_a_shortened_step_reaches_the_bend_that_an_outlier_makes():
    X, y = np.array([[-1.0], [-1], [0], [1], [1], [1e9]]), np.array([0, 0, 0, 1, 1, 0])
    totals = np.bincount(y) * 1.0
    objective = Objective(centred(X, None, 2), family_of(2, False), y, None, totals, 0.0, 0.0)
    start, step = objective.evaluate(np.array([[-1e-3, 0]])), np.array([[1.0, 0]])
    found, _ = line_search(start, step, start.slope(step), iteration=99)
    assert -50 < found.scores[0, -1] < 0  # from -1e6


def test_more_columns_than_rows():
    X, y = simulate(20, 30_000)
    with pytest.raises(CollinearityError, match="30000 columns and only 20 rows"):
        lrlib.fit(X, y)
    model = lrlib.fit(X, y, l2=50)
    np.testing.assert_allclose(X.T @ (y - model.predict_proba(X)[:, 1]), 50 * model.coef, atol=1e-6)


def test_a_hessian_that_cannot_fit_is_refused_at_once():
    with pytest.raises(ValueError, match="limit is 5,000"):
        lrlib.fit(np.broadcast_to(1.0, (6000, 5500)), np.arange(6000) % 2, l2=1)


X, Y = simulate(40, 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X": changed(X, (3, 1), np.nan)}, r"X\[3, 1\] is NaN"),
        (
            {"X": pd.DataFrame(changed(X, (3, 1), np.inf), columns=["a", "b"])},
            r"3, 1\] is inf.*'b'",
        ),
        ({"X": pd.DataFrame(changed(X, (3, 1), np.nan), columns=["a", "b"])}, "1 in 'b'.*row 3"),
        ({"X": X * 1e200}, "below 1e100"),
        ({"X": X[:0], "y": []}, "empty"),
        ({"X": X[:, :0]}, "empty"),
        ({"X": X.astype(complex)}, "real numbers"),
        ({"y": changed(Y * 1.0, 5, np.nan)}, r"y\[5\]"),
        ({"y": ["a", "b"] * 19 + ["a", np.nan]}, r"y\[39\]"),
        ({"y": ["a", "b"] * 19 + [None, "a"]}, r"y\[38\]"),
        ({"y": changed(Y * 1.0, 5, np.inf)}, "infinity"),
        ({"y": ["a", 1] * 20}, "mixes"),
        ({"y": np.ones(40)}, "only one class"),
        ({"sample_weight": Y}, "only one class that has any weight"),
        ({"y": X[:, 0]}, "continuous"),
        ({"y": np.arange(40) * 1000}, "continuous"),
        ({"y": Y[:-1]}, r"\(39,\).* 40 entries"),
        ({"sample_weight": changed(np.ones(40), 7, -1)}, r"sample_weight\[7\] is -1"),
        ({"sample_weight": np.zeros(40)}, "is zero"),
        ({"l2": -1}, "l2 is -1"),
        ({"l1": np.nan}, "l1 is nan"),
        ({"X": pd.DataFrame(X)[::-1], "y": pd.Series(Y)}, "different orders"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        lrlib.fit(**{"X": X, "y": Y, **arguments})
