"""`fit` and its model, against statsmodels, scikit-learn and the conditions for an optimum."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from oracle import simulate
from sklearn.linear_model import LogisticRegression

import lrlib
from lrlib import data


def test_two_classes_as_statsmodels_reports_them():
    voters = data.anes96()
    ours = lrlib.fit(voters.X, voters.y)
    theirs = sm.Logit(voters.y, lrlib.add_intercept(voters.X)).fit(disp=0)
    for got, expected in [
        (np.append(ours.coef, ours.intercept), theirs.params),
        (np.append(ours.coef_se, ours.intercept_se), theirs.bse),
        (np.append(ours.coef_z, ours.intercept_z), theirs.tvalues),
        (np.append(ours.coef_p, ours.intercept_p), theirs.pvalues),
        (np.vstack([ours.coef_interval(0.9), ours.intercept_interval(0.9)]), theirs.conf_int(0.1)),
        (ours.covariance, theirs.cov_params()),
        (ours.odds_ratios, np.exp(theirs.params[:-1])),
        (
            [ours.deviance, ours.null_deviance, ours.aic],
            [-2 * theirs.llf, -2 * theirs.llnull, theirs.aic],
        ),
    ]:
        assert_allclose(got, expected, rtol=1e-4)


def test_seven_classes_as_statsmodels_reports_them():
    voters = data.anes96()
    X, party = voters["selfLR", "age", "educ"], voters["PID"]
    ours, theirs = lrlib.fit(X, party), sm.MNLogit(party, lrlib.add_intercept(X)).fit(disp=0)
    assert not ours.coef[0].any()
    assert_allclose(np.column_stack([ours.coef, ours.intercept])[1:], theirs.params.T, atol=1e-5)
    assert_allclose(np.column_stack([ours.coef_se, ours.intercept_se])[1:], theirs.bse.T, rtol=1e-5)
    assert_allclose(ours.predict_proba(X), theirs.predict(), atol=1e-6)
    assert ours.aic == pytest.approx(theirs.aic)
    assert "6.0: x2" in ours.summary()


def test_the_shuttle_as_r_prints_it():
    flights = data.challenger()
    model = lrlib.fit(flights.X, flights.y)
    got = [model.intercept, *model.coef, model.intercept_se, *model.coef_se]
    assert np.round(got, 4).tolist() == [15.0429, -0.2322, 7.3786, 0.1082]


@pytest.mark.parametrize(
    "shape", [(80, 4, 2), (80, 4, 3), (40_000, 6, 2), (3000, 120, 10), (30, 300, 3)]
)
def test_ridge_as_scikit_learn_finds_it(shape):
    X, y = simulate(*shape)
    ours = lrlib.fit(X, y, l2=2.5)
    theirs = LogisticRegression(alpha=2.5, solver="newton-cg", tol=1e-11).fit(X, y)
    assert_allclose(np.atleast_2d(ours.coef), theirs.coef_, atol=2e-5)
    assert_allclose(ours.intercept, theirs.intercept_.squeeze(), atol=2e-5)


@given(
    st.integers(0, 9999),
    st.sampled_from([(60, 5), (25, 60), (300, 30)]),
    st.integers(2, 4),
    st.sampled_from([0.01, 0.5, 5, 500]),
    st.sampled_from([0, 1]),
    st.booleans(),
)
def test_lasso_meets_the_conditions_for_an_optimum(seed, shape, classes, l1, l2, awkward):
    X, y = simulate(*shape, classes, seed, strength=3)
    if awkward:
        X = np.column_stack(
            [X * np.geomspace(0.01, 100, shape[1]) + 7, X[:, :1], X[:, :1], X[:, :1] * 0]
        )
    model = lrlib.fit(X, y, l1=l1, l2=l2)
    coef = np.atleast_2d(model.coef)
    errors = (y[:, None] == model.classes) - model.predict_proba(X)
    pull = (errors.T @ X)[-len(coef) :] - l2 * coef
    slack = 1e-5 * (1 + np.abs(X).max(axis=0))
    assert np.abs(errors.sum(axis=0)).max() < 1e-5
    assert (np.where(coef == 0, abs(pull) - l1, abs(pull - l1 * np.sign(coef))) < slack).all()


@given(st.integers(0, 999), st.sampled_from([3, 5]))
@settings(max_examples=15)
def test_lasso_leaves_each_columns_middle_class_at_zero(seed, classes):
    """Any other shift of the classes fits equally well, and pays a larger penalty."""
    X, y = simulate(2000, 4, classes, seed)
    model = lrlib.fit(X * np.geomspace(1, 1e12, 4), y, l1=0.01)
    assert not np.median(model.coef, axis=0).any()


def test_lasso_zeros_are_scikit_learns():
    X, y = simulate(200, 12)
    theirs = LogisticRegression(alpha=8, l1_ratio=1, solver="saga", tol=1e-10, max_iter=9999).fit(
        X, y
    )
    ours = lrlib.fit(X, y, l1=8)
    assert_allclose(ours.coef, theirs.coef_[0], atol=1e-6)
    assert 0 < np.count_nonzero(ours.coef) == np.count_nonzero(theirs.coef_) < 12


@given(st.integers(0, 999), st.integers(2, 3), st.sampled_from([{}, {"l2": 1}, {"l1": 2}]))
def test_weights_count_as_repeated_rows(seed, classes, penalty):
    X, y = simulate(120, 2, classes, seed)
    counts = np.random.default_rng(seed).integers(0, 4, 120)
    weighted = lrlib.fit(X, y, sample_weight=counts, **penalty)
    repeated = lrlib.fit(X.repeat(counts, axis=0), y.repeat(counts), **penalty)
    assert_allclose(weighted.coef, repeated.coef, atol=1e-6)
    if not penalty:
        assert_allclose(weighted.coef_se, repeated.coef_se, rtol=1e-5)


@pytest.mark.parametrize("labels", [(-1, 1), (1, 2), (False, True), ("no", "yes"), (0.0, 1.0)])
def test_any_labels(labels):
    X, y = simulate(50, 2)
    plain, model = lrlib.fit(X, y), lrlib.fit(X.tolist(), [labels[k] for k in y])
    assert model.classes.tolist() == list(labels)
    assert_allclose(model.coef, plain.coef)
    assert model.predict(X).tolist() == [labels[k] for k in plain.predict(X)]


def test_a_class_seen_once_among_many_rows_is_kept():
    X, y = simulate(5000, 1)
    y[1] = -7
    assert lrlib.fit(X, y, l2=1).classes.tolist() == [-7, 0, 1]


def test_a_tie_is_negative():
    model = lrlib.fit([[-1], [-1], [1], [1]], [0, 1, 0, 1])
    assert model.predict([[3]]).tolist() == [0]
    assert model.predict([[3]], threshold=0.49).tolist() == [1]


@pytest.fixture
def birds():
    X, y = data.read_table(data.bundled_path("penguins.csv"), target="sex")
    return X[y.notna()][["species", "body_mass_g", "bill_depth_mm"]], y.dropna()


def test_text_columns_become_indicators(birds):
    X, y = birds
    model = lrlib.fit(X, y)
    assert model.feature_names[:2] == ["species=Chinstrap", "species=Gentoo"]
    assert "Reference levels: species=Adelie" in model.summary()
    by_hand = pd.get_dummies(X, drop_first=True).iloc[:, [2, 3, 0, 1]].to_numpy(float)
    assert_allclose(model.coef, lrlib.fit(by_hand, y).coef)
    ordered = X.assign(
        species=pd.Categorical(X.species, ["Gentoo", "Emperor", "Adelie", "Chinstrap"])
    )
    assert lrlib.fit(ordered, y).reference_levels == {"species": "Gentoo"}


def test_columns_are_matched_by_name(birds):
    X, y = birds
    model = lrlib.fit(X, y)
    assert_allclose(
        model.predict_proba(X.iloc[-1:, ::-1].assign(spare=1)), model.predict_proba(X)[-1:]
    )
    for rows, message in [
        (X.drop(columns="body_mass_g"), "lacks.*body_mass_g"),
        (X.assign(species="Emperor"), "'species' holds 'Emperor'"),
        (X.assign(body_mass_g="heavy"), "body_mass_g"),
        (X.to_numpy(), "Pass a DataFrame"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.predict(rows)


def test_columns_that_cannot_be_features(birds):
    X, y = birds
    for column, message in [
        ([f"bird {i}" for i in range(len(X))], "'odd' looks like an identifier"),
        ([1.5] * (len(X) - 1) + ["n.a."], "'odd' holds numbers, but row 332"),
        (pd.Timestamp("2020-01-01"), "'odd' is datetime"),
        ("same", "'odd'.*constant"),
    ]:
        with pytest.raises(ValueError, match=message):
            lrlib.fit(X.assign(odd=column), y)


def test_names_stay_text_in_the_html_summary():
    X, y = simulate(50, 1)
    table = pd.DataFrame({"<script>": X[:, 0], "<i>": ["<b>", "<u>"] * 25})
    page = lrlib.fit(table, np.where(y, "<img>", "no")).summary()._repr_html_()
    assert "&lt;script&gt;" in page
    assert not any(tag in page for tag in ("<script>", "<i>", "<b>", "<u>", "<img>"))


def test_a_penalised_fit_says_why_it_has_no_standard_errors():
    model = lrlib.fit(*simulate(50, 2), l2=1)
    assert "no standard errors" in model.summary()
    with pytest.raises(ValueError, match="penalty pulls"):
        _ = model.coef_se


@pytest.mark.parametrize("spelling", ["GENTOO", " Gen too", "Gentoo.", "Ｇｅｎｔｏｏ"])
def test_new_rows_may_spell_a_level_in_any_way_that_read_table_would_merge(birds, spelling):
    X, y = birds
    twins = X.assign(species=X.species.replace({"Adelie": "Ade", "Chinstrap": "ade."}))
    model, rows = lrlib.fit(twins, y), twins.iloc[:3]
    assert_allclose(
        model.predict_proba(rows.assign(species=spelling)),
        model.predict_proba(rows.assign(species="Gentoo")),
    )
    with pytest.raises(ValueError, match="holds 'ADE', which the model has not seen"):
        model.predict(rows.assign(species="ADE"))
