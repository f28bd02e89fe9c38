"""The marks that boards draw, and the board for drawing a digit."""

import re
import subprocess
import sys

import numpy as np
import pytest
from boards import Driver
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import lrlib
from lrlib.teaching.boards.digit import MAX_PLACES, PAPER, ZERO, DigitPad, like_mnist, rasterised
from lrlib.teaching.boards.display import to_html
from lrlib.teaching.boards.marks import Shading, View, zero_contour

strokes = arrays(int, st.tuples(st.integers(2, 8), st.just(2)), elements=st.integers(2, 12))
WEIGHTS = np.random.default_rng(0).normal(0, 0.1, (10, 785))


def test_boards_import_with_numpy_alone():
    modules = "lrlib.teaching.boards.digit, lrlib.teaching.boards.playground"
    code = f"import sys; a = {{*sys.modules}}; import {modules}; print(*{{*sys.modules}} - a)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    standard = {*sys.stdlib_module_names, "_missing_stdlib_info"}  # which traceback imports
    assert {name.split(".")[0] for name in loaded} - standard == {"lrlib", "numpy"}


@given(arrays(int, (5, 7), elements=st.integers(-1, 5)))
def test_shading_paints_each_cell_at_its_level(levels):
    box = 0, 7, 5, 0
    svg = Shading(levels / 4, box, "ink", levels=4).svg(View(box, box))
    painted = np.zeros((5, 7))
    for opacity, outline in re.findall(r'opacity="(.*?)" d="(.*?)"', svg):
        for start, row, end in re.findall(r"M(\d+) (\d+)\.5H(\d+)", outline):
            painted[int(row), int(start) : int(end)] += float(opacity)
    assert (painted == (levels / 4).clip(0, 1)).all()


@given(st.floats(1, 3), st.floats(-1, 1), st.floats(-1, 1))
def test_a_contour_follows_a_circle_all_the_way_round(radius, a, b):
    x, y = np.meshgrid(np.linspace(-5, 5, 41), np.linspace(5, -5, 41))
    segments = zero_contour(np.hypot(x - a, y - b) - radius, (-5, 5, -5, 5))
    assert np.linalg.norm(segments - [a, b], axis=-1) == pytest.approx(radius, abs=0.01)
    length = np.linalg.norm(np.diff(segments, axis=1), axis=-1).sum()
    assert length == pytest.approx(2 * np.pi * radius, rel=0.01)


@given(strokes.filter(lambda stroke: np.ptp(stroke, axis=0).any()), st.integers(0, 4))
def test_centring_and_scaling_forget_place_and_size(stroke, shift):
    picture = like_mnist([stroke * 1.0])
    assert like_mnist([stroke * 2.0 + shift]) == pytest.approx(picture, abs=1e-9)
    mass = [(np.arange(28) + 0.5) @ picture.sum(axis=axis) / picture.sum() for axis in (0, 1)]
    assert mass == pytest.approx([14.5, 14.5], abs=0.75)
    assert max((picture > 0.3).any(axis=axis).sum() for axis in (0, 1)) in (19, 20)


def test_a_drawn_zero_has_the_ink_and_the_centre_of_mnists_zeros():
    mnist = lrlib.data.digits()
    zeros = mnist.X[mnist.y == 0].reshape(-1, 28, 28)
    assert like_mnist([ZERO]).sum() == pytest.approx(zeros.sum(axis=(1, 2)).mean(), rel=0.25)
    middles = np.arange(28) + 0.5
    assert zeros.sum(axis=(0, 1)) @ middles / zeros.sum() == pytest.approx(14.5, abs=0.1)


def test_x_runs_along_a_row_and_y_down_a_column():
    picture = rasterised([np.array([[3.5, 20.5], [9.5, 20.5]])])
    assert (picture[20, 3:10] == 1).all() and not picture[:19].any() and not picture[:, 11:].any()


@given(strokes, st.booleans())
def test_the_probabilities_shown_are_the_models(stroke, centred):
    x = np.append((like_mnist if centred else rasterised)([stroke * 1.0]), 1)
    for W, p in [
        (WEIGHTS[0], lrlib.sigmoid(WEIGHTS[0] @ x)),
        (WEIGHTS, lrlib.softmax(WEIGHTS @ x)),
    ]:
        pad = Driver(DigitPad.of(W), PAPER)
        pad.send(("centred", centred))
        shown = float(re.search(r"\d\.\d\d", pad.stroke(*stroke))[0])
        assert shown == pytest.approx(p.max(), abs=0.007)


def test_the_keyboard_draws_and_clears():
    pad = Driver(DigitPad.of(WEIGHTS), PAPER)
    pad.keys("Enter", "ArrowUp", "ArrowRight", "Enter", "ArrowUp")
    assert pad.state["strokes"] == [[[14, 14], [14, 13.12], [14.88, 13.12]]]
    assert "blank" in pad.keys("Delete")


def test_an_endless_scribble_is_cut_short():
    pad = Driver(DigitPad.of(WEIGHTS), PAPER)
    assert "Press Clear" in pad.stroke(*[(-50, 3), (90, 20)] * MAX_PLACES)
    assert len(pad.state["strokes"][0]) == MAX_PLACES
    assert np.max(pad.state["strokes"]) == 28


def test_weights_without_a_bias_are_refused():
    with pytest.raises(ValueError, match="785"):
        DigitPad.of(WEIGHTS[:, :-1])


def test_a_caption_stays_text():
    assert "<i>" not in to_html(DigitPad.of(WEIGHTS), "<i>caption", '"><i>alt')
