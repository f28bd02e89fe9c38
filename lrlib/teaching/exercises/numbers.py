"""Exercises whose answer is a number. Their verdicts are a table, which a page can look up."""

import math
import re
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..language import _
from .verdict import Exercise, Unreadable, Verdict

Ranges = list[tuple[float | None, float | None, Verdict]]


class _ByNumber(Exercise):
    @abstractmethod
    def lookup(self) -> Ranges:
        """(low, high, verdict) rows. The first that holds the answer wins; None is no bound."""

    def _judge(self, answer: Any) -> Verdict:
        number, reading = _as_number(answer)
        return next(
            replace(verdict, reading=reading)
            for low, high, verdict in self.lookup()
            if (low is None or low <= number) and (high is None or number <= high)
        )


class FindTheSlip(_ByNumber):
    """The answer is the number of the first wrong line. `slips` says why each other line is not."""

    kind = "slip"

    def __init__(self, line: int, because: str, slips: Mapping[int, str]) -> None:
        self._line, self._because, self.slips = line, because, slips

    def lookup(self) -> Ranges:
        verdicts = {line: Verdict("wrong", why) for line, why in self.slips.items()}
        verdicts[self._line] = Verdict("right", self._because)
        other = Verdict(
            "wrong", _("Answer with a line number, from 1 to {last}.").format(last=max(verdicts))
        )
        return [*((line, line, verdicts[line]) for line in sorted(verdicts)), (None, None, other)]

    def _judge(self, answer: Any) -> Verdict:
        named = isinstance(answer, str) and re.fullmatch(r"[^\d−-]*(\d{1,3})\D*", answer)
        return super()._judge(int(named[1]) if named else answer)  # as in "line 3"


class PredictIt(_ByNumber):
    """The answer is a number, right if it is `within` that distance of `expected`."""

    kind = "predict"

    def __init__(self, expected: float, within: float, slips: Mapping[float, str]) -> None:
        self._expected, self._within, self.slips = float(expected), within, slips

    def lookup(self) -> Ranges:
        expected, reach = self._expected, self._within * (1 + 1e-9)  # so that the ends count
        verdicts = [(float(slip), Verdict("wrong", why)) for slip, why in self.slips.items()]
        right = Verdict("right", _("The value is {value:.4g}.").format(value=expected))
        return [
            *((at - reach, at + reach, verdict) for at, verdict in [(expected, right), *verdicts]),
            (None, expected, Verdict("wrong", _("That is too low."))),
            (expected, None, Verdict("wrong", _("That is too high."))),
        ]


def _as_number(answer: Any) -> tuple[float, str]:
    """The number and, if it was typed as text, how it was read."""
    if isinstance(answer, str):
        from .reading import read_number  # which needs sympy

        return read_number(answer)
    try:
        number = float(answer.item() if hasattr(answer, "item") else answer)
    except TypeError, ValueError, OverflowError:
        number = math.nan
    if not math.isfinite(number):
        raise Unreadable(_("The answer is one number, such as 0.25."))
    return number, ""
