"""The numbers and claims in chapter 10 that no visible cell prints."""

import numpy as np
import pytest
from chapters import computed
from sentences import says
from sklearn.linear_model import LogisticRegression

import lrlib

PAGE = "10-separation"


@pytest.fixture(scope="module")
def c():
    return computed(PAGE)


def test_the_easy_pair(c):
    says(PAGE, "Here are {} iris", len(c.petal))
    assert ((c.petal > 2.5) == c.versicolor).all()
    assert not np.isin([2.4, 2.6], c.petal).any()
    assert (np.diff(c.climb.weights[:, 0]) > 0).all()


def test_the_weight_runs_away_as_the_stray_flower_leaves_the_overlap(c):
    shortest = c.petal[c.versicolor == 1].min()
    says(PAGE, "shortest versicolor's {} cm", shortest)
    weights = [c.fit_with_stray(at).coef[0] for at in (3.1, 3.01, 3.001)]
    says(PAGE, "is {} at 3.1 cm, {} at 3.01 cm, and {} at 3.001 cm", *weights)
    says(PAGE, "exactly 3 cm {} flowers", 1 + np.sum(c.petal == shortest))
    assert c.versicolor[0] == 0
    assert c.fit_with_stray(3) is None
    assert c.fit_with_stray(2.9) is None


@pytest.mark.parametrize("penalty", [{"l2": 1}, {"firth": True}])
def test_a_penalised_weight_hardly_changes(c, penalty):
    weights = [c.fit_with_stray(at, **penalty).coef[0] for at in (2.2, 3, 3.001, 4.5)]
    assert max(weights) < 1.5 * min(weights)


def test_a_repeated_column_ties_and_either_remedy_breaks_the_tie(c):
    says(PAGE, "whose best weight is {},", c.model.coef[0])
    twice = np.hstack([c.column, c.column])
    one, other = (
        lrlib.log_likelihood([*pair, c.model.intercept], lrlib.add_intercept(twice), c.virginica)
        for pair in ([9, 0], [4, 5])
    )
    assert one == pytest.approx(other, rel=1e-12)
    with pytest.raises(lrlib.CollinearityError, match="'x0', 'x1'"):
        lrlib.fit(twice, c.virginica)
    assert lrlib.fit(twice, c.virginica, l2=1e-8).coef == pytest.approx(
        [c.model.coef[0] / 2] * 2, rel=1e-4
    )


def test_the_tumours_are_separated(c):
    says(PAGE, "has {} measurements of the cells in each of {}", *c.cells.T.shape)
    with pytest.raises(lrlib.SeparationError):
        lrlib.fit(c.cells, c.tumours.y)


def test_zeros_along_the_paths(c):
    assert all(c.weights_with(l2=strength).all() for strength in c.strengths)
    zeros = np.sum(c.weights_with(l1=100) == 0)
    says(PAGE, "At 100, ridge has set none to 0, and the lasso has set {}", zeros)
    last = max(at for at, strength in enumerate(c.strengths) if c.weights_with(l1=strength).any())
    in_use = np.count_nonzero(c.weights_with(l1=c.strengths[last]))
    says(PAGE, "{} features are in use at {}, and none at {}", in_use, *c.strengths[last:][:2])


def test_radius_takes_over_from_area(c):
    names = ("worst_radius", "worst_perimeter", "worst_area")
    assert np.corrcoef(c.tumours[names].T).min() > 0.97
    radius, _, area = map(c.tumours.columns.index, names)
    weak, strong = c.weights_with(l1=0.56), c.weights_with(l1=1.78)
    assert strong[area] == 0 < weak[area]
    assert strong[radius] > weak[radius]


def test_the_last_weight_goes_at_the_largest_slope(c):
    largest = abs(c.cells.T @ (c.tumours.y - c.tumours.y.mean())).max()
    says(PAGE, "in size, which is {}", largest)
    assert c.weights_with(l1=largest - 0.1).any()
    assert not c.weights_with(l1=largest + 0.1).any()


@pytest.mark.parametrize("kind", ["l2", "l1"])
def test_only_the_validation_loss_has_a_valley(c, kind):
    losses = [[c.mean_losses(k, **{kind: s}) for k in range(5)] for s in (0.01, 0.2, 1, 5, 100)]
    training, validation = np.mean(losses, axis=1).T
    assert (np.diff(training) > 0).all()
    assert validation.argmin() == 2


def test_a_weak_penalty_overfits(c):
    strong, weak = (c.mean_losses(0, l2=strength) for strength in (1, 0.001))
    assert weak[0] < strong[0] < strong[1] < weak[1]


def test_firth_adds_half_an_example_to_each_class():
    tries = np.arange(10)
    for successes in (3, 10):
        # A second group, marked by a dummy variable, leaves the first with a bias of its own.
        X, y = np.repeat([0, 1], 10)[:, None], np.r_[tries < successes, tries < 5]
        p = lrlib.fit(X, y, firth=True).predict_proba([[0]])[0, 1]
        assert p == pytest.approx((successes + 0.5) / 11, abs=1e-5)
    says(PAGE, "10 successes in 10 tries give p = {}/11", 11 * p)


def test_firth_does_not_depend_on_the_units_and_has_intervals(c):
    in_mm = lrlib.fit(10 * c.petal[:, None], c.versicolor, firth=True)
    assert 10 * in_mm.coef == pytest.approx(c.finite.coef)
    assert "Wald intervals" in str(c.finite.summary())


def test_scikit_learn_has_our_ridge_penalty(c):
    assert LogisticRegression().alpha == 1
    theirs = LogisticRegression(alpha=4, tol=1e-10).fit(c.column, c.virginica)
    assert theirs.coef_[0] == pytest.approx(lrlib.fit(c.column, c.virginica, l2=4).coef, rel=1e-5)


@pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")
def test_scikit_learn_with_no_penalty(c):
    theirs = LogisticRegression(alpha=0)
    assert theirs.fit(c.column, c.virginica).coef_[0] == pytest.approx(c.model.coef, rel=0.01)
    weight = theirs.fit(c.petal[:, None], c.versicolor).coef_[0, 0]
    says(PAGE, "default tolerance, 10^{{}}, it reports {}", np.log10(theirs.tol), weight)


def test_a_stricter_rule_gives_larger_weights_on_separated_data(c):
    loose, strict = (lrlib.newton(c.features, c.versicolor, tolerance=t) for t in (1e-5, 1e-10))
    assert loose.converged
    assert strict.converged
    assert strict.w[0] > 1.5 * loose.w[0]
