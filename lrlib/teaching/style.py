"""How every figure looks. A class keeps its colour and its marker throughout the book."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from cycler import cycler
from matplotlib import font_manager
from matplotlib.axes import Axes
from noto_cjk_sans_otc import FONT_PATH
from numpy.typing import ArrayLike, NDArray

# Hues after Okabe and Ito, which readers with any kind of colour blindness can tell apart.
BLUE, ORANGE, GREEN, PURPLE = "#0072b2", "#d55e00", "#00906a", "#a1489a"
INK, GREY, FAINT, PAPER = "#22262b", "#6b7480", "#d9dde2", "#ffffff"

# The site's stylesheet gives each of these a second value, for dark mode.
THEMED = {
    "blue": BLUE,
    "orange": ORANGE,
    "green": GREEN,
    "purple": PURPLE,
    "ink": INK,
    "grey": GREY,
    "faint": FAINT,
    "paper": PAPER,
}

CLASS_COLORS = (BLUE, ORANGE, GREEN)
CLASS_MARKERS = ("o", "^", "s")

# For labels in Chinese, Japanese or Korean. matplotlib warns of a family with no bold face, so the
# regular one stands in: its characters are as wide, and the browser draws the text.
_fonts = font_manager.fontManager
_fonts.addfont(str(FONT_PATH))
_fonts.ttflist += [replace(f, weight="bold") for f in _fonts.ttflist if f.fname == str(FONT_PATH)]

SETTINGS: dict[Any, Any] = {
    "font.family": ["DejaVu Sans", "Noto Sans CJK SC"],
    "font.size": 10,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "legend.fontsize": 9,
    "legend.frameon": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=[INK, PURPLE, GREEN, GREY]),
    "lines.linewidth": 1.8,
    "lines.markersize": 4.5,
    "figure.facecolor": PAPER,
    "axes.facecolor": "none",
    "grid.color": FAINT,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": GREY,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "svg.fonttype": "none",
    "svg.hashsalt": "lrlib",
}


def stacked(x: ArrayLike, y: ArrayLike, gap: float = 0.04) -> NDArray[np.float64]:
    """Heights for 0/1 labels y. Equal examples pile up outwards, so that each one shows."""
    x, y = np.broadcast_arrays(x, y)
    same = (x[:, None] == x) & (y[:, None] == y)
    return np.asarray(y + np.where(y, gap, -gap) * np.tril(same, -1).sum(axis=1), dtype=float)


def plot_classes(
    axes: Axes,
    x: ArrayLike,
    height: ArrayLike,
    y: ArrayLike,
    names: Sequence[str] = (),
    **style: Any,
) -> None:
    """Mark each example at (x, height), in the colour and marker of its class y."""
    x, height, y = np.broadcast_arrays(x, height, y)
    style = {"linestyle": "none", "alpha": 0.75, "markeredgewidth": 0, "markersize": 5.5, **style}
    for label in np.unique(y).astype(int):
        axes.plot(
            x[y == label],
            height[y == label],
            color=CLASS_COLORS[label],
            marker=CLASS_MARKERS[label],
            label=names[label] if names else None,
            **style,
        )
