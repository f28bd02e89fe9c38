"""The playground's points and settings, and the link that holds them."""

import base64
import math
import re
import unicodedata
import zlib
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlencode

import numpy as np

from ...language import _
from .presets import EDGE, PRESETS, Point

LINK_VERSION = "1"
MAX_POINTS = 300
MAX_LINK = 4000  # characters, which is more than the fullest board needs
METHODS = {
    "ascent": _("Gradient ascent"),
    "stochastic": _("Stochastic ascent"),
    "newton": _("Newton"),
}
PENALTIES = {"0": _("None"), "0.1": "0.1", "1": "1", "10": "10", "100": "100"}
_CHOICES = {"method": METHODS, "l2": PENALTIES, "squares": ("0", "1"), "product": ("0", "1")}


class Refusal(ValueError):
    """Its message is for the reader."""


@dataclass(kw_only=True)
class Case:
    points: list[Point] = field(default_factory=lambda: list(PRESETS["overlapping"]))
    method: str = "ascent"
    rate: float = 0.01
    l2: str = "0"
    squares: bool = False
    product: bool = False


def read_rate(text: str) -> float:
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    try:  # a comma is a decimal point, unless it might group thousands
        rate = float(text if re.fullmatch(r"[1-9]\d*,\d{3}", text) else text.replace(",", "."))
    except ValueError:
        rate = math.nan
    if not 0 < rate < math.inf:
        raise Refusal(_("The learning rate must be a number above 0, such as 0.02 or 1e-3."))
    return rate


def to_link(case: Case) -> str:
    """The points come last and carry zlib's checksum, so a link that was cut short is noticed."""
    hundredths = (np.array(case.points) * 100).round().astype("<i2")
    points = base64.urlsafe_b64encode(zlib.compress(hundredths.tobytes())).decode().rstrip("=")
    settings = {"method": case.method, "rate": case.rate, "l2": case.l2}
    features = {"squares": int(case.squares), "product": int(case.product)}
    return "#" + urlencode({"board": LINK_VERSION, **settings, **features, "points": points})


def from_link(link: str) -> Case:
    """A link may name a `preset` in place of `points`, and leave any setting out."""
    text = link.strip().rpartition("#")[2]
    if len(text) > MAX_LINK:
        raise Refusal(_("This link is too long to be a playground's link, so it was not opened."))
    given = dict(parse_qsl(text, keep_blank_values=True))
    version = given.pop("board", "")
    if version.isdigit() and version != LINK_VERSION:
        raise Refusal(_("This link is from another edition of the book, so it was not opened."))
    try:
        case = _read(given) if version == LINK_VERSION else None
    except ValueError, KeyError, zlib.error:
        case = None
    if case is None:
        raise Refusal(
            _("This link is damaged, so it was not opened. Check that you have all of it.")
        )
    if len(case.points) > MAX_POINTS:
        raise Refusal(
            _("This link has more than {max_points} points, so it was not opened.").format(
                max_points=MAX_POINTS
            )
        )
    return case


def _read(given: dict[str, str]) -> Case:
    points = PRESETS[given.pop("preset")] if "preset" in given else _unpacked(given.pop("points"))
    settings: dict[str, Any] = {"points": list(points)}
    for name, text in given.items():
        if name == "rate":
            settings[name] = read_rate(text)
        elif text in _CHOICES[name]:
            settings[name] = text == "1" if name in ("squares", "product") else text
        else:
            raise ValueError(name)
    return Case(**settings)


def _unpacked(text: str) -> list[Point]:
    packed = zlib.decompress(base64.urlsafe_b64decode(f"{text}=="))
    points = np.frombuffer(packed, "<i2").reshape(-1, 3)[: MAX_POINTS + 1] / 100
    if (abs(points) > EDGE).any() or not set(points[:, 2]) <= {0, 1}:
        raise ValueError("points")
    return points.tolist()
