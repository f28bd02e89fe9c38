"""When an unpenalised fit has no single optimum, say which of the user's columns are to blame."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..checks import Array, CollinearityError, SeparationError
from .encoding import Encoding
from .solvers import Solution, solve
from .solvers.separation import Collinear, SeparatedByMany, SeparatedByOne
from .targets import Targets

MOST_NAMED, MOST_GROUPS = 30, 5


def solve_or_explain(
    encoding: Encoding, features: Array, targets: Targets, l2: float, l1: float, firth: bool
) -> Solution:
    penalise = "Pass firth=True or l2=1.0" if len(targets.classes) == 2 else "Pass l2=1.0"
    if not (l2 or l1):
        rows, columns = features.shape
        if columns >= rows:
            raise CollinearityError(
                f"X has {columns} columns and only {rows} rows, so the columns"
                f" ({listed(_sources(encoding))}) cannot all be told apart. Pass l2=1.0, or"
                " use fewer columns."
            )
        _check_levels(encoding, features, targets, firth, penalise)
    try:
        return solve(features, targets, float(l2), float(l1), firth)
    except Collinear as refusal:
        raise CollinearityError(_collinear(refusal.args, _sources(encoding))) from None
    except SeparatedByOne as refusal:
        column, quantifier, side, edge, code = refusal.args[0]
        name, *rest = dict.fromkeys(_sources(encoding)[rule.column] for rule in refusal.args)
        also = f" The same goes for {listed(rest)}." if rest else ""
        raise SeparationError(
            f"Column {name!r} separates the classes: {quantifier} row with {encoding.names[column]}"
            f" {side} {edge:.10g} has y = {targets.classes.tolist()[code]!r}, so its coefficient"
            f" has no finite estimate.{also} {penalise}, or drop the column."
        ) from None
    except SeparatedByMany as refusal:
        raise SeparationError(
            "A combination of columns separates the classes: some boundary has no row on its wrong"
            f" side, so the coefficients have no finite estimate. {penalise}, or drop some of them:"
            f" {listed(_sources(encoding)[j] for j in refusal.args)}."
        ) from None


def _check_levels(
    encoding: Encoding, features: Array, targets: Targets, firth: bool, penalise: str
) -> None:
    """Count each level's classes, as a solver is slow to tell and sees no reference column."""
    classes = targets.classes.tolist()
    for column, levels in encoding.levels.items():
        first = _sources(encoding).index(column)
        codes = features[:, first : first + len(levels) - 1] @ np.arange(1.0, len(levels))
        cells = codes.astype(np.intp) * len(classes) + targets.codes
        totals = np.bincount(cells, targets.weights, len(levels) * len(classes))
        seen = totals.reshape(len(levels), len(classes)) > 0
        if weightless := [levels[i] for i in np.flatnonzero(~seen.any(axis=1))]:
            raise CollinearityError(
                f"In column {column!r}, no row of {listed(weightless)} has any weight, so there"
                " is nothing to estimate it from. Leave those rows out, or pass l2=1.0."
            )
        if not (firth or seen.all()):
            place, *rest = np.flatnonzero(~seen.all(axis=1))
            every = seen[place].sum() == 1
            label = classes[(seen[place] == every).argmax()]
            also = f" The same goes for {listed(levels[i] for i in rest)}." if rest else ""
            raise SeparationError(
                f"Column {column!r} separates the classes: {'every' if every else 'no'} row with"
                f" the level {levels[place]!r} has y = {label!r}, so its effect has no finite"
                f" estimate.{also} {penalise}, merge that level with another, or drop the column."
            )


def _collinear(groups: Iterable[list[int]], sources: list[Any]) -> str:
    named = dict.fromkeys(listed(sources[j] for j in sorted(g)) for g in groups if len(g) > 1)
    findings = [f"The columns {group} are collinear." for group in list(named)[:MOST_GROUPS]]
    if len(named) > MOST_GROUPS:
        findings.append(f"So are {len(named) - MOST_GROUPS} more groups.")
    if findings:
        findings.append(
            "In such a group, one column can be made from the others and a constant, as with a"
            " duplicate or a full set of dummies, so their coefficients cannot be told apart."
        )
    if constant := listed(sources[g[0]] for g in groups if len(g) == 1):
        findings.append(f"{constant}: a constant column repeats the intercept that fit adds.")
    return f"{' '.join(findings)} Drop {listed(sources[g[-1]] for g in groups)}, or pass l2=1.0."


def _sources(encoding: Encoding) -> list[Any]:
    """For each encoded column, the column of X that it came from."""
    widths = {column: max(len(levels) - 1, 1) for column, levels in encoding.levels.items()}
    return [c for c in encoding.columns or encoding.names for _ in range(widths.get(c, 1))]


def listed(names: Iterable[Any]) -> str:
    unique = list(map(repr, dict.fromkeys(names)))
    more = len(unique) - MOST_NAMED
    return ", ".join(unique[:MOST_NAMED]) + f" and {more} more" * (more > 0)
