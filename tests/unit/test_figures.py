"""Figures store every position, and redraw in a kernel."""

import json
import re
import subprocess
import sys

import ipywidgets as widgets
import matplotlib
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import font_manager
from noto_cjk_sans_otc import FONT_PATH
from scenes import dot_scene, wave_scene

from lrlib.teaching.figures import Play, panels
from lrlib.teaching.figures.controls import make_controls
from lrlib.teaching.figures.live import live_widget
from lrlib.teaching.figures.prerender import to_html
from lrlib.teaching.figures.scene import Scene
from lrlib.teaching.style import SETTINGS, stacked


def test_every_combination_is_stored_and_text_stays_text():
    page = to_html(wave_scene(size=(0.5, 2, 0.5), kind=["plain", "<b>&", "huge"], dots=False))
    stored = json.loads(re.search(r"(?s)<script[^>]*>(.*?)</script>", page)[1])
    assert len({str(frame) for frame in stored["frames"]}) == 4 * 3 * 2
    assert not re.search(r"<[bi]>|\bnan\b|\binf\b", page)


def test_a_live_figure_redraws_and_leaves_nothing_behind():
    scene = wave_scene(size=widgets.FloatLogSlider(1, min=-1, max=1, step=0.5))
    slider, box, *_ = live_widget(scene).children
    image = box.children[0].children[0]
    first = image.value
    slider.value = 10
    assert image.value != first
    slider.value = 1
    assert image.value == first


def test_controls_show_their_real_values():
    made = make_controls(
        {
            "rate": widgets.FloatLogSlider(0.1, min=-2, max=0, step=1),
            "fine": (0, 0.002, 0.001),
            "named": widgets.SelectionSlider(options=[("low", 1), ("high", 9)], value=1),
        }
    )
    assert [c.readouts for c in made.values()] == [
        ["0.01", "0.1", "1"],
        ["0.000", "0.001", "0.002"],
        ["low", "high"],
    ]
    assert made["named"].values == [1, 9]


def test_too_many_positions_are_refused_at_once():
    with pytest.raises(ValueError, match="limit is 1,000"):
        make_controls({"a": (0, 10**9), "b": (0, 10**9)})


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda panel, a: panel.set_xlim(0, 1 + a), "hold still"),
        (lambda panel, a: panel.lines[0].set_ydata([a]), "add artists"),
        (lambda panel, a: panel.set_title("long " * 50 * a), "runs off"),
    ],
)
def test_a_figure_that_would_show_wrongly_is_refused(mistake, message):
    panel = panels(1)
    panel.plot([0], [0])
    with pytest.raises(ValueError, match=message):
        to_html(Scene([panel], lambda a: mistake(panel, a), make_controls({"a": (0, 1)}), "", ""))


def read(readout):
    return float(readout.replace("−", "-"))


@given(
    kind=st.sampled_from([widgets.FloatSlider, widgets.FloatLogSlider]),
    low=st.integers(-400, 400).map(lambda n: n / 200),
    step=st.sampled_from([0.025, 0.125, 0.04, 0.5, 1, 1 / 3, 1e-4]),
    style=st.sampled_from([".2f", ".0e", ".3g", ".0f"]),
    typed=st.floats(0, 1),
)
def test_a_readout_is_the_value_used(kind, low, step, style, typed):
    slider = kind(min=low, max=low + 8 * step, step=step, readout_format=style)
    (control,) = make_controls({"a": slider}).values()
    assert [*map(read, control.readouts)] == control.values
    assert len(set(control.values)) == 9
    slider.value = control.values[0] + typed * (control.values[-1] - control.values[0])
    control.snap()
    assert read(format(slider.value, slider.readout_format)) == control.value


def test_a_threshold_shows_its_third_decimal():
    (control,) = make_controls({"a": widgets.FloatSlider(0.525, max=1, step=0.025)}).values()
    assert control.readouts[control.position] == "0.525"


def test_a_live_figure_shows_its_error_in_place_of_the_old_picture():
    panel = panels(1)
    panel.set(xlim=(0, 1), ylim=(0, 1))
    heights = {1: 0.2, 2: 0.5}

    def draw(a):
        panel.axhline(heights.get(a) or float("<b>"))

    scene = Scene([panel], draw, make_controls({"a": (1, 3)}), "", "")
    slider, box, failure, _ = live_widget(scene).children
    image = box.children[0].children[0]
    first = image.value
    slider.value = 3
    assert re.search("<summary>.*ValueError.*&lt;b&gt;", failure.value)
    assert image.value != first
    slider.value = 2
    assert (failure.value, image.value) == ("", first)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"x": (0, 9, 1)}, r"leaves its panel at \(6, 0\)"),
        ({"x": (0, 4, 1e-9)}, "limit is 1,000"),
        ({"x": 1, "y": 1}, "room to move"),
        ({"value": 1}, "must be a pair"),
        ({"on": Play(True)}, "Play needs a slider"),
    ],
)
def test_a_handle_or_button_that_cannot_work_is_refused(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        to_html(dot_scene(**arguments))


@given(st.lists(st.tuples(st.integers(0, 3), st.booleans()), min_size=1))
def test_stacked_examples_never_hide_each_other(examples):
    x, y = zip(*examples, strict=True)
    heights = stacked(x, y)
    assert len(set(zip(x, heights, strict=True))) == len(examples)
    assert all(h >= 1 if label else h <= 0 for h, label in zip(heights, y, strict=True))
    assert heights[0] == y[0]


@pytest.mark.parametrize("weight", ["normal", "bold"])
def test_a_title_needs_no_font_from_the_system(caplog, weight):
    manager = font_manager.FontManager()
    bundled = (matplotlib.get_data_path(), str(FONT_PATH))
    manager.ttflist = [f for f in font_manager.fontManager.ttflist if f.fname.startswith(bundled)]
    for family in SETTINGS["font.family"]:
        manager.findfont(font_manager.FontProperties(family=[family], weight=weight))
    assert not caplog.text


def test_a_missing_package_names_the_extra():
    code = "import sys; sys.modules['matplotlib'] = None; import lrlib.teaching.figures"
    failed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "lrlib[book]" in failed.stderr


def test_a_power_is_never_rounded_to_zero():
    slider = widgets.FloatLogSlider(1, min=-1, max=1, step=1, readout_format=".0f")
    assert make_controls({"a": slider})["a"].values == [0.1, 1, 10]
