"""Read a typed answer as a person means it, into a formula that sympy has not yet touched."""

import math
import re
from collections.abc import Callable, Sequence
from typing import Any

import sympy as sp

from ..derivation.definitions import Unclear, Writer
from ..derivation.intervals import Undecided, midpoint
from ..derivation.search import Point, value_at
from ..derivation.typeset import as_written
from ..language import _
from .tokens import Token, spelled_out, tokens
from .verdict import Unreadable

_t, _sigmoid, _logit = sp.Dummy(), sp.Function("s"), sp.Function("logit")
DEFINITIONS = {
    _sigmoid: sp.Lambda(_t, 1 / (1 + sp.exp(-_t))),
    _logit: sp.Lambda(_t, sp.log(_t / (1 - _t))),
}
_CONSTANTS = {"e": sp.E, "pi": sp.pi}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(sp, name) for name in "exp log sqrt sin cos tan sinh cosh tanh".split()},  # noqa: SIM905
    **dict.fromkeys(["s", "sigma", "sigmoid", "expit"], _sigmoid),
    "ln": sp.log,
    "logit": _logit,
    "abs": sp.Abs,
    "max": sp.Max,
    "min": sp.Min,
}
_WITH_TWO_BRACKETS = {"frac": lambda a, b: a / b, "logbase": lambda b, x: sp.log(x) / sp.log(b)}
_END = Token("", True)


def read_formula(text: str, symbols: Sequence[Any]) -> Any:
    """The formula, in `symbols`, the usual functions and the names in DEFINITIONS."""
    with sp.evaluate(False):
        return _Parser(text, {spelled_out(str(symbol)): symbol for symbol in symbols}).read()


def read_number(text: str) -> tuple[float, str]:
    """The value of a typed number or sum, and how it was read, in LaTeX."""
    formula = read_formula(text, [])
    try:
        value = value_at(Writer(DEFINITIONS).line(formula), Point(0, 0, set(), False))
    except Unclear, Undecided:
        value = None
    number = float(midpoint(value[0])) if value else math.nan
    if not math.isfinite(number):
        raise Unreadable(_("This has no value, or one too large to work with."))
    reading, plain = as_written(formula), as_written(sp.Float(number, 6)).removesuffix(".0")
    return number, reading if re.fullmatch(r"-?[\d.]+", reading) else f"{reading} = {plain}"


class _Parser:
    """Recursive descent. Factors side by side multiply, from left to right as * and / do."""

    def __init__(self, text: str, symbols: dict[str, Any]) -> None:
        self._names = list(symbols)
        self._tokens = [*tokens(text, {*symbols, *_CONSTANTS, *_FUNCTIONS, *_WITH_TWO_BRACKETS})]
        self._tokens.append(_END)
        pairs = zip(self._tokens, self._tokens[1:], strict=False)
        # A declared s is a number in s(1 - s), and still the sigmoid in s(z).
        bare = {token.text for token, after in pairs if after.text != "("}
        self._values = _CONSTANTS | {
            name: symbol for name, symbol in symbols.items() if name != "s" or name in bare
        }
        self._open_bars = 0

    def read(self) -> Any:
        formula = self._sum()
        self._expect("")
        return formula

    def _take(self, *texts: str) -> str:
        return self._tokens.pop(0).text if self._tokens[0].text in texts else ""

    def _expect(self, text: str) -> None:
        if self._tokens[0].text != text:
            raise self._surprise(self._tokens[0].text, text)
        self._tokens.pop(0)

    def _surprise(self, found: str, wanted: str = "") -> Unreadable:
        if found[:1].isalpha():
            if not self._names:
                return Unreadable(
                    _("“{word}” is not a number. Type one such as 0.25 or 3/5.").format(word=found)
                )
            names = ", ".join(self._names)
            return Unreadable(
                _("Your formula uses {word}. Write it with these names only: {names}.").format(
                    word=found, names=names
                )
            )
        if (found, wanted) in [("", ")"), (")", "")]:
            return Unreadable(_("The brackets do not match."))
        if not found:
            return Unreadable(_("Something is missing at the end."))
        return Unreadable(_("The “{sign}” cannot be read here.").format(sign=found))

    def _sum(self) -> Any:
        terms = [self._product()]
        while sign := self._take("+", "-"):
            terms.append(self._product() if sign == "+" else sp.Mul(-1, self._product()))
        return sp.Add(*terms)

    def _product(self) -> Any:
        if sign := self._take("+", "-"):
            return self._product() if sign == "+" else sp.Mul(-1, self._product())
        value = self._power()
        while (sign := self._take("*", "/")) or self._factor_follows():
            factor = self._signed_power()
            value = sp.Mul(value, sp.Pow(factor, -1) if sign == "/" else factor)
        return value

    def _factor_follows(self) -> bool:
        text = self._tokens[0].text
        return text[:1].isalnum() or text[:1] in ("(", ".") or (text == "|" and not self._open_bars)

    def _signed_power(self) -> Any:
        if sign := self._take("+", "-"):
            return self._signed_power() if sign == "+" else sp.Mul(-1, self._signed_power())
        return self._power()

    def _power(self) -> Any:
        value = self._atom()
        while sign := self._take("%", "!"):
            value = sp.Mul(value, sp.Pow(100, -1)) if sign == "%" else sp.factorial(value)
        if not self._take("^"):
            return value
        return (
            sp.exp(self._signed_power()) if value is sp.E else sp.Pow(value, self._signed_power())
        )

    def _atom(self) -> Any:
        text = self._tokens[0].text
        if text == "(":
            return self._bracketed()[0]
        self._take(*filter(None, [text]))
        if text == "|":
            self._open_bars += 1
            inside = self._sum()
            self._open_bars -= 1
            self._expect("|")
            return sp.Abs(inside)
        if re.match(r"\.?\d", text):
            if re.match(r"\.?\d", self._tokens[0].text):
                raise Unreadable(_("Two numbers stand side by side. Put a sign between them."))
            return sp.Integer(int(text)) if text.isdecimal() else sp.Float(text)
        if text in self._values:
            return self._values[text]
        if text in _WITH_TWO_BRACKETS:
            return _WITH_TWO_BRACKETS[text](*self._bracketed(), *self._bracketed())
        if text in _FUNCTIONS:
            return self._call(text)
        raise self._surprise(text)

    def _bracketed(self, several: bool = False) -> list[Any]:
        self._expect("(")
        parts = [self._sum()]
        while several and self._take(","):
            parts.append(self._sum())
        self._expect(")")
        return parts

    def _call(self, name: str) -> Any:
        function = _FUNCTIONS[name]
        if self._take("^"):  # cosh^2(z)
            power = self._atom()
            return sp.Pow(self._call(name), power)
        if self._tokens[0].text == "(":
            return function(*self._bracketed(several=name in ("max", "min")))
        if function is _sigmoid:
            raise self._surprise(name)
        # With no brackets, it takes what is written without a space: ln 2n, but ln 2 * n.
        factors = [self._signed_power()]
        while self._factor_follows() and not self._tokens[0].spaced:
            if self._tokens[0].text in _FUNCTIONS.keys() - self._values.keys():
                break
            factors.append(self._power())
        return function(sp.Mul(*factors))
