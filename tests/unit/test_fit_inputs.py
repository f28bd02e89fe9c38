"""What goes into `fit` is read rightly, or refused with its cause."""

import datetime
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from oracle import simulate

import lrlib
from lrlib import data, fit, metrics
from lrlib.estimator import LogisticRegression

X, Y = simulate(120, 3)
NUMBERS = pd.DataFrame(X, columns=list("abc"))
MIXED = NUMBERS.assign(c=["red", "Green", "blue"] * 40)
LABELS = pd.Series(Y)
LIBRARIES = {
    "pandas": lambda table: table,
    "polars": lambda table: pl.from_pandas(table),
    "pyarrow": pa.Table.from_pandas,
    "records": lambda table: table.to_records(index=False),
    "dict": lambda table: table.to_dict("list"),
}


@pytest.mark.parametrize("table", [NUMBERS, MIXED], ids=["numbers", "mixed"])
@pytest.mark.parametrize("library", LIBRARIES)
def test_any_table_with_names_is_matched_by_name(library, table):
    convert, reference = LIBRARIES[library], fit(table, Y)
    model = fit(convert(table), Y)
    assert model.summary() == reference.summary()
    for fitted in (model, reference):
        for new in LIBRARIES.values():
            reordered = new(table.iloc[:, ::-1].assign(spare="x"))
            assert_allclose(fitted.predict_proba(reordered), reference.predict_proba(table))
        with pytest.raises(ValueError, match=r"lacks the columns \['b'\]"):
            fitted.predict(convert(table.rename(columns={"b": "B"})))
    with pytest.raises(ValueError, match="1 in 'c'; the first is in row 7"):
        fit(convert(table.assign(c=table.c.mask(table.index == 7))), Y)


def test_a_model_fitted_without_names_takes_a_table_by_position():
    model = fit(X, Y)
    for convert in LIBRARIES.values():
        assert_allclose(model.scores(convert(NUMBERS)), model.scores(X))
        for width in (2, 4):
            with pytest.raises(ValueError, match=f"X has {width} columns"):
                model.scores(convert(NUMBERS.assign(d=1).iloc[:, :width]))


def test_one_example_may_be_a_dict():
    model = fit(MIXED, Y)
    assert_allclose(model.scores(MIXED.iloc[0].to_dict()), model.scores(MIXED[:1]))
    with pytest.raises(ValueError, match="'b' has shape"):
        model.scores({"a": [1, 2], "b": [1], "c": ["red", "red"]})


def test_polars_categories():
    grades = pl.Series("grade", ["2", "10", "1"] * 40)
    for dtype, names in [(pl.Categorical, ["10", "2"]), (pl.Enum(["10", "2", "1"]), ["2", "1"])]:
        assert fit(grades.cast(dtype), Y).feature_names == [f"grade={name}" for name in names]


PAIRINGS = {
    "fit": lambda X, y: fit(X, y),
    "weights": lambda X, y: fit(X, y.to_numpy(), sample_weight=y + 1),
    "labels and weights": lambda X, y: fit(X.to_numpy(), y, sample_weight=X.a.abs()),
    "adapter": lambda X, y: LogisticRegression().fit(X, y),
    "score": lambda X, y: LogisticRegression().fit(NUMBERS, Y).score(X, y),
    "core": lambda X, y: lrlib.gradient(np.zeros(3), X, y),
    "auc": lambda X, y: metrics.auc(y, X.a),
    "recall": lambda X, y: metrics.recall(y, X.a > 0),
    "log loss": lambda X, y: metrics.log_loss(y, X.a.rank(pct=True)),
}


@pytest.mark.parametrize("name", PAIRINGS)
def test_indexes_that_disagree_are_refused(name):
    pair, shuffled = PAIRINGS[name], LABELS.sample(frac=1, random_state=0)
    for X, y, cause in [
        (NUMBERS.drop(3), LABELS.drop(90), "different row labels"),
        (NUMBERS.rename(str), LABELS.rename(hex), "different row labels"),
        (NUMBERS.set_index([NUMBERS.index, Y]), LABELS.rename(hex), "different row labels"),
        (NUMBERS[10:70], LABELS[11:71], "different row labels"),
        (NUMBERS, shuffled, "different orders"),
        (NUMBERS.sort_values("a"), LABELS, "different orders"),
    ]:
        with pytest.raises(ValueError, match=cause):
            pair(X, y)
    pair(NUMBERS.loc[shuffled.index], shuffled)
    pair(NUMBERS.drop(3), LABELS.drop(3).reset_index(drop=True))
    pair(NUMBERS.reset_index(drop=True), LABELS.rename(hex))


@given(st.permutations(["case", "Control", "other"]), st.integers(2, 3))
@settings(max_examples=12)
def test_an_ordered_target_keeps_its_order(order, classes):
    X, codes = simulate(120, 2, classes)
    labels = np.array(order)[codes]
    ordered = pd.Categorical(labels, ["unused", *order], ordered=True)
    for y in (
        ordered,
        pd.Series(ordered),
        pd.DataFrame({"y": ordered}),
        pl.Series(labels, dtype=pl.Enum(order)),
    ):
        model = fit(X, y)
        assert model.classes.tolist() == order[:classes]
        assert_allclose(model.coef, fit(X, codes).coef)


@pytest.mark.parametrize("labels", [("no", "Yes"), ("No", "yes"), ("false", "TRUE"), ("n", "Y")])
@pytest.mark.parametrize("dtype", [object, "str", "category"])
def test_case_does_not_choose_the_positive_class(labels, dtype):
    model = fit(X, pd.Series(np.array(labels)[Y], dtype=dtype))
    assert_allclose(model.coef, fit(X, Y).coef)


@pytest.mark.parametrize(
    "values",
    [
        [str(k) for k in range(30)],
        ["1", "2"],
        ["-1.5", " 2e3 ", ".5"],
        ["1,200", "$35", "40%", "(12)", "2,5 €"],
        [*map(str, range(29)), "?"],
        [datetime.date(2025, 3, day) for day in (1, 2, 3)],
        [datetime.time(hour) for hour in (1, 2, 3)],
        list(pd.period_range("2025-01", periods=3, freq="M")),
        list(pd.to_timedelta([1, 2, 3], "D")),
    ],
    ids=lambda values: str(values[-1]),
)
def test_amounts_that_are_not_numbers_are_refused_unless_they_are_a_category(values):
    table = NUMBERS.assign(c=values * (120 // len(values)))
    for convert in (LIBRARIES["pandas"], LIBRARIES["dict"]):
        with pytest.raises(ValueError, match=r"Column 'c' .*(as text|Turn (it|them) into)"):
            fit(convert(table), Y, l2=1)
    assert len(fit(table.astype({"c": "category"}), Y, l2=1).coef) == 1 + len(values)


@pytest.mark.parametrize(
    "levels", [["0", "1", "2", "3+"], ["18 - 24", "25-34", "<18"], ["1st", "2nd"]]
)
def test_words_with_digits_are_levels(levels):
    model = fit(NUMBERS.assign(c=levels * (120 // len(levels))), Y)
    assert model.reference_levels == {"c": levels[0]}


def test_a_column_read_as_text_is_fitted_as_text(tmp_path):
    path = tmp_path / "regions.csv"
    path.write_text("region,y\n" + "".join(f"{row % 3},{y}\n" for row, y in enumerate(Y)))
    model = fit(*data.read_table(path, target="y", text=["region"]))
    assert model.feature_names == ["region=1", "region=2"]


def test_proportions_are_told_how_to_fit_counts_and_the_advice_works():
    X, successes = pd.DataFrame({"dose": [0, 1]}), np.array([2, 6])
    failures = 10 - successes
    with pytest.raises(ValueError, match="proportions") as refusal:
        fit(X, successes / 10)
    assert "cutoff" not in str(refusal.value)
    advice = str(refusal.value).split("weights: ")[1].rstrip(".")
    model = eval(advice, globals() | {"X": X, "successes": successes, "failures": failures})
    assert model.odds_ratios == pytest.approx([(6 / 4) / (2 / 8)], rel=1e-3)
    assert model.coef_se**2 == pytest.approx([1 / 2 + 1 / 8 + 1 / 6 + 1 / 4], rel=1e-3)


def test_too_many_indicators_are_refused_before_they_are_made():
    random = np.random.default_rng(0)
    codes = random.integers(900, size=(100_000, 7))
    table, y = pd.DataFrame(codes).astype("category"), codes[:, 0] % 2
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="limit is 5,000"):
            fit(table, y)
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (MIXED[:0], [], "no rows"),
        (NUMBERS.assign(c=[[1, 2]] * 120), Y, "'c' needs one number or word"),
        (MIXED.shift(), LABELS.shift(), r"1 in 'c'.*& y.notna"),
        (X, np.ma.masked_where(np.arange(120) == 3, Y), r"first at y\[3\]"),
    ],
)
def test_bad_tables_are_named(X, y, message):
    with pytest.raises(ValueError, match=message):
        fit(X, y)


@pytest.mark.parametrize(
    "cells",
    [["₩100", "₩200", "₩300"], ["5 ₽", "7 ₽", "9 ₽"], ["1.5", "2.5", "?"], ["$3", "$4", "-"]],
)
def test_a_few_amounts_are_not_taken_for_levels(cells):
    with pytest.raises(ValueError, match="numbers stored as text"):
        lrlib.fit({"price": cells * 8}, np.arange(24) % 2)
