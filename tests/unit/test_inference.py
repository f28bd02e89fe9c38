"""Weighted standard errors, Firth's fit, likelihood-ratio tests and probability intervals."""

import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from oracle import simulate
from scipy.stats import chi2

import lrlib
from lrlib import fit, likelihood_ratio_test
from lrlib.fitting.inference import chi_squared_tail

X, Y = simulate(300, 4)
TABLE = pd.DataFrame(X, columns=list("abcd"))
COUNTS = np.arange(300) % 4
SHARES = np.random.default_rng(0).uniform(0.1, 3, 300)
NO_MAXIMUM = [
    ({"l2": 1}, "penalised"),
    ({"l1": 1}, "penalised"),
    ({"firth": True}, "Firth"),
    ({"sample_weight": SHARES}, "fractional"),
]


def glm(X, y, **options):
    return sm.GLM(y, lrlib.add_intercept(X), sm.families.Binomial(), **options)


def saved(model):
    return pickle.loads(pickle.dumps(model))


@given(st.integers(-9, 4))
@settings(max_examples=10)
def test_fractional_weights_get_sandwich_errors_whatever_their_scale(power):
    model = fit(X, Y, sample_weight=SHARES * 10.0**power)
    theirs = glm(X, Y, var_weights=SHARES).fit(cov_type="HC0")
    assert_allclose(np.append(model.coef_se, model.intercept_se), theirs.bse, rtol=1e-3)


def test_equal_fractional_weights_on_three_classes_are_statsmodels_hc0():
    X, y = simulate(400, 2, 3)
    model = fit(X, y, sample_weight=np.full(400, 1 / 400))
    theirs = sm.MNLogit(y, lrlib.add_intercept(X)).fit(disp=0, cov_type="HC0")
    assert_allclose(model.coef_se[1:], theirs.bse.T[:, :-1], rtol=1e-3)


def test_the_summary_says_how_it_took_the_weights():
    plain, counted, weighted = (
        fit(X, Y, sample_weight=w).summary() for w in (None, COUNTS, SHARES)
    )
    assert all("on 300 rows" in summary for summary in (plain, counted, weighted))
    assert "AIC" in plain and "weights" not in plain
    assert "AIC" in counted and "counts: 450 examples" in counted
    assert "AIC" not in weighted and "sandwich" in weighted


def test_counts_worked_out_from_proportions_are_still_counts():
    trials = 49
    noisy = COUNTS / trials * trials
    assert (noisy != COUNTS).any()
    assert fit(X, Y, sample_weight=noisy).summary() == fit(X, Y, sample_weight=COUNTS).summary()


@pytest.mark.parametrize(("options", "cause"), NO_MAXIMUM)
def test_what_needs_a_maximised_likelihood_is_refused_without_one(options, cause):
    small, large = fit(X[:, :1], Y, **options), fit(X, Y, **options)
    for call in (
        lambda: large.aic,
        lambda: saved(large).aic,
        lambda: likelihood_ratio_test(small, fit(X, Y)),
        lambda: likelihood_ratio_test(fit(X[:, :1], Y), large),
    ):
        with pytest.raises(ValueError, match=cause):
            call()


def test_firths_fit_of_a_separated_two_by_two_table_adds_a_half_to_each_cell():
    x, y, counts = [0, 0, 1], ["no", "yes", "yes"], [6, 2, 5]
    model = fit(x, y, sample_weight=counts, firth=True)
    assert model.odds_ratios == pytest.approx([(5.5 / 0.5) / (2.5 / 6.5)], rel=1e-3)
    p = np.array([2.5 / 9, 5.5 / 6])
    assert model.coef_se**2 == pytest.approx([sum(1 / ([8, 5] * p * (1 - p)))], rel=1e-3)
    assert saved(model).summary().startswith("Firth's")
    low, high = model.probability_interval([0, 1]).T
    assert (low < p).all() and (p < high).all()


def test_firths_fit_refuses_fractional_weights():
    with pytest.raises(ValueError, match="whole weights"):
        fit(X, Y, sample_weight=SHARES, firth=True)


@given(st.floats(0, 3000), st.integers(1, 2000) | st.integers(1, 6))
def test_the_chi_squared_tail_is_scipys(x, df):
    assert chi_squared_tail(x, df) == pytest.approx(chi2.sf(x, df), rel=1e-9, abs=1e-300)


@pytest.mark.parametrize("weights", [None, COUNTS])
def test_likelihood_ratio_as_statsmodels_has_it(weights):
    small, large = (glm(A, Y, freq_weights=weights).fit() for A in (X[:, 2:3], X))
    test = likelihood_ratio_test(*(fit(A, Y, sample_weight=weights) for A in (X[:, 2:3], X)))
    statistic = 2 * (large.llf - small.llf)
    assert test == pytest.approx((statistic, 3, chi2.sf(statistic, 3)), rel=1e-5)


def test_each_added_column_adds_a_weight_for_each_class_but_one():
    X, y = simulate(400, 3, 4)
    small, large = (sm.MNLogit(y, lrlib.add_intercept(A)).fit(disp=0) for A in (X[:, :1], X))
    test = likelihood_ratio_test(fit(X[:, :1], y), fit(X, y))
    assert test.df == large.df_model - small.df_model == 6
    assert test.statistic == pytest.approx(2 * (large.llf - small.llf))


def test_nesting_is_by_what_the_columns_span_and_not_by_their_names():
    grade = pd.Series(COUNTS, name="grade")
    for small, large, df in [
        (grade, grade.astype("category"), 2),
        ((TABLE.a * 1e-6 + 3).rename("other units"), TABLE, 3),
        ((TABLE.a + TABLE.b).rename("total"), TABLE[["a", "b"]], 1),
    ]:
        assert likelihood_ratio_test(fit(small, Y), fit(large, Y)).df == df


def test_a_column_that_adds_nothing_has_a_p_value_of_one():
    twice, y = np.tile(X, (2, 1)), np.tile(Y, 2)
    useless = np.column_stack([twice, np.repeat([-1, 1], 300)])
    assert likelihood_ratio_test(fit(twice, y), fit(useless, y)) == pytest.approx(
        (0, 1, 1), abs=1e-3
    )


@pytest.mark.parametrize("first", [0, 1])
def test_nesting_is_judged_for_a_feature_that_few_rows_have(first):
    X, y = simulate(1200, 2)
    rare = np.isin(np.arange(1200), range(first, 40, 2))
    with pytest.raises(ValueError, match="not nested"):
        lrlib.likelihood_ratio_test(fit(rare, y), fit(X, y))
    larger = fit(np.column_stack([X[:, 0], X[:, 0] + rare]), y)
    assert lrlib.likelihood_ratio_test(fit(rare, y), larger).df == 1


def test_pairs_that_cannot_be_compared():
    weakest = int(abs(fit(X, Y).coef).argmin())
    other_X = simulate(300, 4, seed=1)[0]
    for small, large, cause in [
        (fit(X[1:, :1], Y[1:]), fit(X, Y), r"different rows \(299 and 300\)"),
        (fit(X[:, :1], Y[::-1]), fit(X, Y), "different rows"),
        (fit(X[:, :1], Y, sample_weight=COUNTS), fit(X, Y), "different rows"),
        (fit(other_X[:, :1], Y), fit(X, Y), "rows differ"),
        (fit(X, Y), fit(X[:, :1], Y), "smaller model first"),
        (fit(X, Y), fit(X, Y), "not nested"),
        (fit(X[:, weakest], Y), fit(np.delete(X, weakest, 1), Y), "not nested.*'x0'"),
        (saved(fit(TABLE.a, Y)), fit(TABLE[["b", "c"]], Y), "not nested.*'a'"),
        (saved(fit(X[:, :2], Y)), fit(other_X, Y), "fits worse"),
    ]:
        with pytest.raises(ValueError, match=cause):
            likelihood_ratio_test(small, large)


def test_saved_models_can_be_compared():
    models = fit(TABLE[["c"]], Y), fit(TABLE, Y)
    assert likelihood_ratio_test(*map(saved, models)) == likelihood_ratio_test(*models)


@pytest.mark.parametrize(
    ("weights", "kind", "errors"),
    [(None, "freq", "nonrobust"), (COUNTS, "freq", "nonrobust"), (SHARES, "var", "HC0")],
)
def test_probability_intervals_as_statsmodels_has_them(weights, kind, errors):
    new = np.vstack([X[:5], 4 * X[:5]])
    theirs = glm(X, Y, **{f"{kind}_weights": weights}).fit(cov_type=errors)
    expected = theirs.get_prediction(lrlib.add_intercept(new)).conf_int(alpha=0.1)
    model = fit(X, Y, sample_weight=weights)
    assert_allclose(model.probability_interval(new, level=0.9), expected, rtol=1e-3)


def test_probability_intervals_do_not_depend_on_a_columns_origin():
    shifted = X + 1e9
    assert_allclose(
        fit(shifted, Y).probability_interval(shifted), fit(X, Y).probability_interval(X), atol=1e-4
    )


def test_probability_intervals_that_have_no_meaning():
    for model, level, cause in [
        (fit(X, Y, l2=1), 0.95, "penalised"),
        (fit(X, COUNTS), 0.95, "two classes"),
        (fit(X, Y), 95, "level is 95"),
    ]:
        with pytest.raises(ValueError, match=cause):
            model.probability_interval(X, level)
