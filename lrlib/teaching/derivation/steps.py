"""A derivation: its lines, the reason for each, and the words in which a line is refused."""

import html
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import sympy as sp

from .. import building_site
from ..language import _
from .algebra import has_sign
from .definitions import Definitions, Line, Unclear, Writer
from .equations import decide_equivalent
from .proof import decide_equal, divisions_are_safe
from .search import CounterExample, counter_example
from .typeset import as_written


class FalseStep(ValueError):
    """A line is not proved to follow from the line before."""


class Derivation:
    """Lines and their reasons. Inside its `with` block, sympy leaves formulas as they are typed.

    `where` says what names stand for: {p: 1 / (1 + exp(-z))}, or {s: Lambda(z, ...)}.
    With `solve_for`, the lines are equations that have the same solutions for that symbol.
    """

    def __init__(self, where: Definitions | None = None, solve_for: Any = None) -> None:
        self._writer = Writer(where or {})
        self._unknown = solve_for
        self._rows: list[tuple[str, str, str]] = []  # relation, formula, reason
        self._proved: list[Line] = []  # an equation as its left side minus its right
        self._as_typed = sp.evaluate(False)
        self.lines: list[Any] = []

    def __enter__(self) -> Derivation:
        self._as_typed.__enter__()
        return self

    def __exit__(self, kind: Any, error: BaseException | None, trace: Any) -> None:
        self._as_typed.__exit__(kind, error, trace)
        if isinstance(error, Exception):
            frame = list(traceback.walk_tb(trace))[-1][0]
            if frame.f_globals.get("__name__", "").startswith("sympy."):
                problem = f"sympy cannot build line {len(self._rows) + 1}: {error}"
                raise FalseStep(problem).with_traceback(trace) from None

    @property
    def result(self) -> Any:
        """The last line, with every name in `where` written out."""
        return self.lines[-1]

    def start(self, formula: Any, reason: str = "") -> None:
        """The first line."""
        if self.lines:
            raise FalseStep("This derivation has already started. Go on with equals().")
        self._add("", formula, reason)

    def equals(self, formula: Any, reason: str) -> None:
        """A line that has the same value as the line before."""
        if self._unknown is not None:
            raise FalseStep("These lines are equations. Go on with equivalent().")
        self._add("=", formula, reason)

    def equivalent(self, equation: Any, reason: str) -> None:
        """An equation that has the same solutions as the equation before."""
        if self._unknown is None:
            raise FalseStep("Say which symbol to solve for: Derivation(solve_for=...).")
        self._add(r"\Leftrightarrow", equation, reason)

    def is_nonnegative(self, reason: str) -> None:
        """End with "≥ 0", which sympy must see from the factors of the last line."""
        self._conclude(r"\ge", 1, reason)

    def is_nonpositive(self, reason: str) -> None:
        """End with "≤ 0", which sympy must see from the factors of the last line."""
        self._conclude(r"\le", -1, reason)

    def _conclude(self, relation: str, sign: int, reason: str) -> None:
        with self._step(relation, reason) as step:
            if not isinstance(self.result, sp.Expr) or self.result.is_Matrix:
                raise Unclear("Only a number has a sign.")
            line = self._proved[-1]
            value = sign * line.value
            if not (divisions_are_safe(line, Line(sp.S.Zero)) and has_sign(value, "nonnegative")):
                example = counter_example(line, Line(sign * sp.Abs(value), line.domain))
                if example and example.left and example.right:
                    wrong = _("{step} has the wrong sign: {at}the line before gives {left}.")
                    raise _refusal(wrong, step, example)
                raise _refusal(_("{step} may be true, but sympy cannot confirm the sign."), step)
            self._rows.append((relation, "0", reason))

    def _add(self, relation: str, formula: Any, reason: str) -> None:
        with self._step(relation, reason) as step:
            written = line = self._writer.line(formula)
            if self._unknown is not None:
                if not isinstance(line.value, sp.Eq):
                    raise Unclear("With solve_for, each line is an equation: Eq(left, right).")
                line = Line(line.value.lhs - line.value.rhs, line.domain)
            elif not isinstance(line.value, sp.Expr):
                raise Unclear("For equations, say which symbol to solve for: solve_for=...")
            if line.value.has(sp.nan, sp.zoo):
                raise Unclear("It has no value, as when it divides by zero.")
            if relation == "=":
                _require_equal(line, self._proved[-1], step)
            elif relation:
                # Also with the first, or a y = 0 that one line ruled out could be forgotten.
                for number in sorted({len(self._proved), 1}, reverse=True):
                    _require_equivalent(line, self._proved[number - 1], self._unknown, step, number)
            self._rows.append((relation, as_written(sp.sympify(formula)), reason))
            self._proved.append(line)
            self.lines.append(written.value)

    @contextmanager
    def _step(self, relation: str, reason: str) -> Iterator[str]:
        """Gives the step's name. sympy evaluates again, and whatever it raises is a refusal."""
        if relation and not self.lines:
            raise FalseStep("The first line of a derivation is given with start().")
        if len(self._rows) > len(self.lines):
            raise FalseStep("This derivation has ended with its sign. Start another.")
        name = _("Line {number} ({reason})") if reason else _("Line {number}")
        step = name.format(number=len(self._rows) + 1, reason=repr(reason))
        try:
            with sp.evaluate(True):
                yield step
        except FalseStep:
            raise
        except Exception as error:
            why = error if isinstance(error, Unclear) else f"sympy cannot work with it: {error}"
            raise _refusal(_("{step} cannot be checked. {why}"), step, why=why) from None

    def html(self) -> str:
        """The site's layout. Reasons are text, so that they wrap on a phone."""
        spans = (
            f'<span class="{style}">{html.escape(text)}</span>'
            for relation, formula, reason in self._rows
            for style, text in (
                ("relation", rf"\({relation}\)" if relation else ""),
                ("formula", rf"\(\displaystyle {formula}\)"),
                ("reason", re.sub(r"\$(.+?)\$", r"\\(\1\\)", reason)),
            )
        )
        return f'<div class="derivation math">{"".join(spans)}</div>'

    def _repr_html_(self) -> str | None:
        return self.html() if building_site() else None

    def _repr_latex_(self) -> str:
        rows = (
            rf"{relation}{{}} & {formula} && \quad\text{{{reason}}}"
            for relation, formula, reason in self._rows
        )
        return r"$$\begin{aligned}" + r" \\[1ex] ".join(rows) + r"\end{aligned}$$"


def _require_equal(new: Line, old: Line, step: str) -> None:
    outcome = decide_equal(new, old)
    if isinstance(outcome, CounterExample):
        false = _("{step} is false: {at}it gives {left}, but the line before {right}.")
        raise _refusal(false, step, outcome)
    _require_proof(outcome, step)


def _require_equivalent(new: Line, old: Line, unknown: Any, step: str, number: int) -> None:
    outcome = decide_equivalent(new, old, unknown)
    if isinstance(outcome, CounterExample):
        gained = _("{step} is false: {at}it holds, but line {number} does not.")
        lost = _("{step} is false: {at}line {number} holds, but it does not.")
        raise _refusal(gained if outcome.left else lost, step, outcome, number=number)
    _require_proof(outcome, step)


def _require_proof(proved: bool, step: str) -> None:
    if not proved:
        raise _refusal(
            _("{step} may be true, but sympy cannot prove it. Take a smaller step."), step
        )


def _refusal(
    message: str, step: str, example: CounterExample | None = None, **holes: Any
) -> FalseStep:
    if example:
        holes["at"] = example.point and _("at {point}, ").format(point=example.point)
        holes["left"], holes["right"] = (value or _("no real number") for value in example[1:])
    return FalseStep(message.format(step=step, **holes))
