"""Decide whether two lines are equal: prove it, find numbers at which they differ, or neither."""

from typing import Any

import sympy as sp

from .algebra import cases, factored, has_sign, is_zero, simplifies_to_zero
from .definitions import Line
from .intervals import NoValue, Undecided, enclose, require_sign
from .search import FRIENDLY, CounterExample, counter_example, entries, points, shape
from .symbols import declaration, variables_in

_ANALYTIC = (sp.Add, sp.Mul, sp.exp, sp.sin, sp.cos, sp.sinh, sp.cosh, sp.tanh, sp.erf)


def decide_equal(left: Line, right: Line) -> CounterExample | bool:
    """True if proved, a counter-example if refuted, and False if neither."""
    glance = counter_example(left, right, FRIENDLY[:3])  # far quicker than a proof that fails
    if glance and glance.left and glance.right:
        return glance
    if shape(left.value) != shape(right.value) or not divisions_are_safe(left, right):
        return counter_example(left, right) or False
    pairs = zip(entries(left.value), entries(right.value), strict=True)
    if not (open_gaps := [a - b for a, b in pairs if a != b and not is_zero(a - b)]):
        return True
    example = counter_example(left, right)
    if example and example.left and example.right:
        return example
    return all(map(simplifies_to_zero, open_gaps)) or example or False


def divisions_are_safe(left: Line, right: Line) -> bool:
    """No divisor is always zero, and one that only one line has is zero at isolated values only."""
    return not any(line.value.has(sp.nan, sp.zoo) for line in (left, right)) and all(
        has_sign(part, "nonzero")
        or ((part, sign) in left.domain & right.domain and _is_sometimes_nonzero(part))
        or all(map(_is_seldom_zero, cases(part)))
        for part, sign in left.domain | right.domain
        if sign == "nonzero"
    )


def _is_seldom_zero(formula: Any) -> bool:
    """An analytic function of continuous variables that is not always 0, or a product of such."""
    if formula.is_Add:
        formula = factored(formula)
    if has_sign(formula, "nonzero"):
        return True
    if formula.is_Mul:
        return all(map(_is_seldom_zero, formula.args))
    if isinstance(formula, sp.Pow | sp.Abs):
        return _is_seldom_zero(formula.args[0])
    if isinstance(formula, sp.Sum):
        filled = all((last - first).is_nonnegative for _, first, last in formula.limits)
        # Terms that depend on the bare index, as (-1)^i does, can cancel.
        counted = any(variable.is_integer for variable in variables_in(formula.function))
        return filled and not counted and _is_seldom_zero(formula.function)
    variables = variables_in(formula)
    unsettled = [v for v in variables if not all(i.is_Integer for i in getattr(v, "indices", ()))]
    # x[i] - x[j] is zero whenever i = j, and n - 1 whenever n = 1.
    discrete = any(v.is_integer for v in variables) or any(
        declaration(v) == declaration(other) for v in unsettled for other in variables - {v}
    )
    return not discrete and _is_analytic(formula) and _is_sometimes_nonzero(formula)


def _is_analytic(formula: Any) -> bool:
    if isinstance(formula, sp.Indexed) or not formula.args:
        return True
    smooth = isinstance(formula, _ANALYTIC) or (formula.is_Pow and formula.exp.is_Integer)
    if isinstance(formula, sp.Pow | sp.log):
        smooth = smooth or has_sign(formula.args[0], "positive")
    return smooth and all(map(_is_analytic, formula.args))


def _is_sometimes_nonzero(formula: Any) -> bool:
    for point in points(formula, FRIENDLY):
        try:
            require_sign(enclose(formula, point), "nonzero")
        except NoValue, Undecided:
            continue
        return True
    return False
