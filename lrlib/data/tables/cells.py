"""What a cell's text means: nothing, a number or a word, however it was typed."""

import functools
import re
from collections.abc import Iterable
from itertools import filterfalse
from typing import NamedTuple

from ...spelling import CURRENCY_SIGNS, normalised_width

# Case counts, because Na is sodium and Nan is a name.
MISSING = {"", "?", "NA", "na", "N/A", "N/a", "n/a", "#N/A", "<NA>"}
MISSING |= {"NaN", "NAN", "nan", "NULL", "Null", "null"}

_CURRENCY = (
    f"[A-Z]{{0,3}}[{CURRENCY_SIGNS}]|USD|EUR|GBP|JPY|CNY|RMB|INR|CHF|CAD|AUD|BRL"
    r"|Rs\.?|kr\.?|zł|Kč|руб\.?|[元円원]"
)


class Number(NamedTuple):
    value: float
    unit: str  # a currency, "%" or nothing


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    return re.compile(
        rf"(?P<before>[-+(]?) ?(?P<prefix>{_CURRENCY})? ?(?(prefix)(?P<inside>[-(])?)"
        rf"(?=[{decimal}]?\d)(?P<whole>{grouped}|\d+)?(?:[{decimal}](?P<fraction>\d+)|\.)?"
        rf"(?P<power>[eE][-+]?\d+)? ?(?(prefix)|(?P<suffix>{_CURRENCY}|%)?)(?P<after>[-)]?)"
    )


_NUMBERS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}


def as_number(text: str, decimal: str) -> Number | None:
    """The value of text such as "-1,234.5", "(12)", "R$ 3" or "40%", if it has one."""
    match = _NUMBERS[decimal].fullmatch(normalised_width(text))
    sign = match and match["before"] + (match["inside"] or "") + match["after"]
    if not match or sign not in ("", "+", "-", "()"):
        return None
    whole = re.sub(r"\D", "", match["whole"] or "0")
    value = float(f"{whole}.{match['fraction'] or 0}{match['power'] or ''}")
    unit = match["prefix"] or match["suffix"] or ""
    return Number((value if sign in ("", "+") else -value) / (100 if unit == "%" else 1), unit)


@functools.lru_cache(maxsize=4096)
def is_number(text: str) -> bool:
    return bool(as_number(text, ".") or as_number(text, ","))


def is_word(text: str) -> bool:
    return not (text in MISSING or is_number(text))


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The first mark that the texts give away. "2,5" does; "1,234" could go either way."""
    for text in filterfalse(str.isdecimal, texts):
        if len(readable := [mark for mark in ".," if as_number(text, mark)]) == 1:
            return readable[0]
    return None
