"""Two ranges of values that sympy has no assumption for."""

from typing import Any

import sympy as sp


class ProbabilitySymbol(sp.Symbol):
    """A symbol for a number strictly between 0 and 1."""

    def __new__(cls, name: str, **assumptions: bool) -> ProbabilitySymbol:
        return super().__new__(cls, name, **{**assumptions, "positive": True})


class LabelSymbol(sp.Symbol):
    """A symbol that is either 0 or 1. A proof tries both."""

    def __new__(cls, name: str, **assumptions: bool) -> LabelSymbol:
        return super().__new__(cls, name, **{**assumptions, "real": True})


def declaration(variable: Any) -> Any:
    """The symbol that says which values a variable, such as x or x[i], can take."""
    return variable.base.label if isinstance(variable, sp.Indexed) else variable


def variables_in(formula: Any) -> set[Any]:
    """The symbols and the indexed entries, without the symbols that only name or index those."""
    if isinstance(formula, sp.Symbol | sp.Indexed):
        return {formula}
    return set().union(*map(variables_in, formula.args))
