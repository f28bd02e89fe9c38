"""Decide whether two equations have the same solutions, whatever the other symbols are.

Each is a line whose value is its left side minus its right. They are the same equation if,
after undoing a logarithm, a power of e or a root, one is the other times a factor that is not 0.
"""

import itertools
from collections.abc import Iterator
from typing import Any

import sympy as sp

from . import sums
from .algebra import cases, factored, has_sign, is_zero
from .definitions import Line, Unclear, write_out
from .intervals import Undecided
from .proof import divisions_are_safe
from .search import FRIENDLY, CounterExample, allows, points, value_at
from .symbols import declaration

_GUESSES = [*map(sp.Integer, (0, 1, -1, 2, -2)), sp.S.Half, sp.pi]


def decide_equivalent(left: Line, right: Line, unknown: Any) -> CounterExample | bool:
    """True if proved, a point that solves just one of them if refuted, and False if neither."""
    left, right = (
        Line(sums.in_normal_form(value), frozenset((sums.in_normal_form(p), s) for p, s in domain))
        for value, domain in (left, right)
    )
    return _proves(left, right, unknown) or _lone_solution(left, right, unknown) or False


def _proves(left: Line, right: Line, unknown: Any) -> bool:
    divisors = [part for part, sign in left.domain | right.domain if sign == "nonzero"]
    # A line that divides by a says that a is not 0, but it cannot say so of the unknown.
    given = [divisor for divisor in divisors if not divisor.has(unknown)]
    return (
        divisions_are_safe(left, right)
        and _solutions_are_in_domain(left, right, unknown, given)
        and _solutions_are_in_domain(right, left, unknown, given)
        and any(
            (is_zero(a) and is_zero(b)) or (not is_zero(b) and _is_nonzero(a / b, divisors))
            for a, b in itertools.product(_forms(left.value), list(_forms(right.value)))
        )
    )


def _forms(gap: Any) -> Iterator[Any]:
    """Formulas that are zero exactly when this one is."""
    yield gap
    for term in sp.Add.make_args(gap):
        for call in sp.Mul.make_args(term):
            if not isinstance(call, sp.log | sp.exp | sp.Pow) or not _is_nonzero(term / call, []):
                continue
            inside, target = call.args[0], (term - gap) / (term / call)
            if isinstance(call, sp.log) and has_sign(target, "real"):
                yield inside - sp.exp(target)
            elif isinstance(call, sp.exp) and has_sign(inside, "real"):
                if has_sign(target, "positive"):
                    yield inside - sp.expand_log(sp.log(target))
            elif call.is_Pow and call.exp == sp.S.Half and has_sign(target, "nonnegative"):
                yield inside - target**2


def _is_nonzero(formula: Any, divisors: list[Any]) -> bool:
    """Whether it is finite and not 0 wherever the divisors are not."""
    for case, *known in cases(sp.Tuple(formula, *divisors)):
        allowed = {base for divisor in known for base in _factors(divisor)}
        if not all({b, -b} & allowed or has_sign(b, "nonzero") for b in _factors(case)):
            return False
    return True


def _factors(formula: Any) -> list[Any]:
    factors = sp.Mul.make_args(factored(formula))
    return [f.base if f.is_Pow and f.exp.is_Integer else f for f in factors]


def _solutions_are_in_domain(solved: Line, other: Line, unknown: Any, given: list[Any]) -> bool:
    """So that x = 1 is not taken for the solution of x / (x - 1) = 1 / (x - 1)."""
    doubts = [
        (part, sign)
        for part, sign in other.domain - solved.domain
        if part.has(unknown) and not has_sign(part, sign)
    ]
    return not doubts or any(
        all(
            _is_nonzero(value, [*given, terms[0]]) if sign == "nonzero" else has_sign(value, sign)
            for part, sign in doubts
            for value in [factored(part.subs(unknown, -terms[1] / terms[0]))]
        )
        for terms in _polynomials(solved.value, unknown)
        if len(terms) == 2 and any(_is_nonzero(term, given) for term in terms)
    )


def _polynomials(gap: Any, unknown: Any) -> Iterator[list[Any]]:
    """The coefficients of each form whose numerator is a polynomial in the unknown."""
    for form in _forms(gap):
        if polynomial := sp.together(form).as_numer_denom()[0].as_poly(unknown):
            yield polynomial.all_coeffs()


def _lone_solution(left: Line, right: Line, unknown: Any) -> CounterExample | None:
    roots = [
        root
        for line in (left, right)
        for terms in _polynomials(line.value, unknown)
        if len(terms) in (2, 3)
        for root in sp.roots(terms)
    ]
    for point in points(sp.Tuple(left.value, right.value), FRIENDLY * 2, zero=True):
        for guess in [*roots, *_GUESSES]:
            try:
                value_at(Line(guess), point)  # draws the other variables
                point[unknown] = write_out(guess, point)
                if not allows(declaration(unknown), point[unknown]):
                    continue
                gaps = value_at(left, point), value_at(right, point)
                holds = [gap is not None and 0 in gap[0] for gap in gaps]
                if holds[0] != holds[1] and is_zero(
                    write_out((left, right)[holds[1]].value, point)
                ):
                    return CounterExample(str(point), *("0" if h else None for h in holds))
            except Undecided, Unclear:
                continue
    return None
