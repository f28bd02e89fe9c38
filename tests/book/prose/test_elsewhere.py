"""The other libraries' numbers and traps. R and PyTorch are held to the outputs on the page."""

import re
import warnings
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from chapters import cells_of, text_of
from numpy.testing import assert_allclose
from sentences import says
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import OneHotEncoder

import lrlib

PAGE = "elsewhere"
FORMULA = "y ~ walk + dose"


@pytest.fixture(scope="module")
def page():
    variables = {}
    for cell in cells_of(PAGE):
        if cell.cell_type == "code":
            exec(cell.source, variables)
    return SimpleNamespace(**variables)


def estimates(model):
    return np.append(model.intercept, model.coef)


def binomial_glm(formula, table, **options):
    return smf.glm(formula, table, family=sm.families.Binomial(), **options).fit()


def test_scikit_learn_and_statsmodels_match_lrlib(page):
    ours = page.ours
    assert_allclose(np.append(page.plain.intercept_, page.plain.coef_), estimates(ours), atol=1e-6)
    assert_allclose(page.result.params, estimates(ours), atol=1e-6)
    assert_allclose(page.result.conf_int()[1:], ours.coef_interval(), atol=1e-6)


def test_the_output_of_r_matches_lrlib(page):
    errors = np.append(page.ours.intercept_se, page.ours.coef_se)
    rows = np.column_stack([estimates(page.ours), errors])
    says(PAGE, "Std. Error (Intercept) {} {} walk {} {} dose {} {}", *rows.ravel())


def test_the_output_of_pytorch_matches_lrlib_and_its_loop_gets_there(page):
    rate, steps = re.search(r"lr=([\d.]+)\)\s+for step in range\((\d+)\)", text_of(PAGE)).groups()
    design, y = lrlib.add_intercept(page.X.to_numpy()), page.y.to_numpy()
    climbed = lrlib.gradient_ascent(design, y, float(rate) / len(y), steps=int(steps))
    for values in (estimates(page.ours), np.roll(climbed.w, 1)):
        says(PAGE, "prints: ```text {} [{} {}]", *values)


def test_the_penalty_of_scikit_learn(page):
    def weights(**options):
        return LogisticRegression(tol=1e-10, **options).fit(page.X, page.y).coef_[0]

    assert_allclose(page.default.coef_[0], lrlib.fit(page.X, page.y, l2=1).coef, atol=5e-4)
    assert_allclose(weights(alpha=10), lrlib.fit(page.X, page.y, l2=10).coef, atol=1e-5)
    with pytest.warns(FutureWarning, match="deprecated in version 1.10"):
        assert_allclose(weights(C=0.1), weights(alpha=10))
    doubled = LogisticRegression(tol=1e-10).fit(page.X, page.y, np.full(len(page.y), 2))
    assert_allclose(doubled.coef_[0], weights(alpha=0.5), atol=1e-5)
    assert abs(weights(solver="liblinear") - weights()).max() > 1e-3


def test_the_other_traps_of_scikit_learn(page):
    X, y = page.X, page.y
    early = LogisticRegression(alpha=0).fit(X, y).coef_[0, 0]
    says(PAGE, "the weight of `walk` is {}, and not {}", early, page.ours.coef[0])
    flipped = LogisticRegression().fit(X, np.where(y, "Yes", "no"))
    assert_allclose(flipped.coef_, -page.default.coef_, atol=1e-6)
    balanced = LogisticRegression(class_weight="balanced").fit(X, y).predict_proba(X)[:, 1]
    says(PAGE, "they average {} here, although {} of", balanced.mean(), y.mean())


def test_the_traps_of_statsmodels(page):
    homes, X, y = page.homes, page.X, page.y
    says(PAGE, "the weight of `walk` becomes {}", sm.Logit(y, X).fit(disp=False).params["walk"])
    for labels in (homes["switch"], y == 1):
        table = homes.assign(y=labels)
        assert_allclose(binomial_glm(FORMULA, table).params, -estimates(page.ours))
        with pytest.raises(ValueError, match="multiple columns"):
            smf.logit(FORMULA, table)
    assert_allclose(smf.glm(FORMULA, homes).fit().params, smf.ols(FORMULA, homes).fit().params)
    with_gap = homes.assign(walk=homes["walk"].shift())
    assert smf.logit(FORMULA, with_gap).fit(disp=False).nobs == len(homes) - 1


def test_only_the_glm_of_statsmodels_takes_counts(page):
    counts = 1 + 2 * page.y
    with pytest.warns(UserWarning, match="freq_weights"):
        ignored = sm.Logit(page.y, sm.add_constant(page.X), freq_weights=counts).fit(disp=False)
    assert_allclose(ignored.params, page.result.params)
    weighted = binomial_glm(FORMULA, page.homes, freq_weights=counts)
    assert_allclose(weighted.params, estimates(lrlib.fit(page.X, page.y, sample_weight=counts)))


def test_each_library_can_be_given_the_same_reference_level(page):
    levels = pd.cut(page.homes["education"], [-1, 0, 5, 99], labels=["none", "low", "more"])
    table = pd.DataFrame({"school": levels.astype(str), "y": page.y})
    chosen = pd.DataFrame({"school": pd.Categorical(table["school"], ["none", "low", "more"])})
    ours = lrlib.fit(chosen, page.y)
    formula = smf.logit("y ~ C(school, Treatment('none'))", table).fit(disp=False)
    assert_allclose(formula.params, estimates(ours), atol=1e-6)
    dummies = OneHotEncoder(drop=["none"]).fit_transform(table[["school"]])
    encoded = LogisticRegression(alpha=0, tol=1e-8).fit(dummies, page.y)
    assert_allclose(encoded.coef_[0], ours.coef, atol=1e-5)


def test_who_notices_separation(page):
    rare = page.y * (page.y.cumsum() <= 5)
    says(PAGE, "is 1 for just {} households", rare.sum())
    X, table = page.X.assign(rare=rare), page.homes.assign(rare=rare)
    with pytest.raises(lrlib.SeparationError, match="rare"):
        lrlib.fit(X, page.y)
    with pytest.warns(UserWarning, match="failed to converge"):
        smf.logit(f"{FORMULA} + rare", table).fit(disp=False)
    with warnings.catch_warnings(action="error"):
        glm = binomial_glm(f"{FORMULA} + rare", table)
        loose, tight = (LogisticRegression(alpha=0, tol=t).fit(X, page.y) for t in (1e-4, 1e-8))
    assert glm.bse["rare"] > glm.params["rare"] > 10
    assert tight.coef_[0, -1] > loose.coef_[0, -1] + 1


def test_the_formulas_and_clustered_errors_of_statsmodels(page):
    homes = page.homes.assign(village=page.homes.index // 50)
    assert "walk:dose" in smf.logit("y ~ walk * dose", homes).exog_names
    assert smf.logit("y ~ bs(walk, df=4)", homes).fit(disp=False).df_model == 4
    clustered = smf.logit(FORMULA, homes).fit(
        disp=False, cov_type="cluster", cov_kwds={"groups": homes["village"]}
    )
    assert_allclose(clustered.params, page.result.params)
    assert not np.allclose(clustered.bse, page.result.bse, rtol=0.05)
