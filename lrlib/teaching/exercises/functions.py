"""Exercises whose answer is a Python function."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from typing import Any

import numpy as np

from ..language import _
from .verdict import Exercise, Verdict


class WriteIt(Exercise):
    """The answer is a function, which must match `reference` on each of `cases`.

    A case maps parameter names to values, in order. `slips` maps functions to explanations.
    """

    kind = "write"

    def __init__(
        self,
        reference: Callable[..., Any],
        cases: Sequence[Mapping[str, Any]],
        slips: Mapping[Callable[..., Any], str],
        rtol: float = 1e-7,
        atol: float = 1e-12,
    ) -> None:
        self._reference, self._cases, self.slips = reference, cases, slips
        self._rtol, self._atol = rtol, atol

    def _judge(self, answer: Any) -> Verdict:
        if not callable(answer):
            return Verdict("wrong", _("Pass the function itself, with no brackets after its name."))
        results = self._results(answer)
        if all(result is None or result is ... for result in results):
            return Verdict("blank", _("Your function does not return anything yet."))
        for case, got, expected in zip(
            self._cases, results, self._results(self._reference), strict=True
        ):
            if not self._same(got, expected):
                given = ", ".join(f"{name} = {_brief(value)}" for name, value in case.items())
                report = (
                    _("For {given}, your function raised {got}; it should give {expected}.")
                    if isinstance(got, BaseException)
                    else _("For {given}, your function gave {got}; it should give {expected}.")
                ).format(given=given, got=_brief(got), expected=_brief(expected))
                return Verdict("wrong", f"{report} {self._known_slip(results)}")
        return Verdict(
            "right", _("Your function passes all {count} cases.").format(count=len(self._cases))
        )

    def _known_slip(self, results: list[Any]) -> str:
        for slip, explanation in self.slips.items():
            if all(map(self._same, results, self._results(slip), strict=True)):
                return explanation
        return ""

    def _results(self, function: Callable[..., Any]) -> list[Any]:
        results = []
        for case in self._cases:
            try:
                with np.errstate(all="ignore"):
                    results.append(function(*deepcopy(list(case.values()))))
            except (Exception, SystemExit) as error:  # the reader's own code may raise anything
                results.append(error)
        return results

    def _same(self, got: Any, expected: Any) -> bool:
        try:
            got, expected = np.asarray(got, dtype=float), np.asarray(expected, dtype=float)
        except TypeError, ValueError:
            return isinstance(got, BaseException) and type(got) is type(expected)
        return got.shape == expected.shape and np.allclose(
            got, expected, self._rtol, self._atol, equal_nan=True
        )


def _brief(value: Any) -> str:
    with np.printoptions(precision=6, threshold=16):
        return " ".join((repr if isinstance(value, BaseException) else str)(value).split())
