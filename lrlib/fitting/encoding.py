"""Turn X into a matrix of numbers, in the same way for fitting and for predicting."""

import re
from numbers import Number
from typing import Any

import numpy as np

from ..checks import Array, as_floats, as_matrix, as_vector, refuse_where
from ..spelling import CURRENCY_SIGNS, alphabetical_key
from . import columns

MAX_LEVELS = 1000
MAX_CELLS = 1_000_000_000

# Such as -1.5e3, 1,200, $12, (12) or 40%. Not 3+, <5 or 18-24, which are levels.
NUMBER = rf"[-+−({CURRENCY_SIGNS}\s]*[.,]?\d[\d.,\s]*(e[-+]?\d+)?[%){CURRENCY_SIGNS}\s]*"


class Encoding:
    """X's column names, and the levels of its text columns. The first is the reference level.

    `X` comes from `as_table_or_matrix`. Pickles hold these three attributes.
    """

    def __init__(self, X: Any) -> None:
        self.columns: list[Any] | None = None if isinstance(X, np.ndarray) else list(X)
        self.levels: dict[Any, list[Any]] = {}
        self.names = [f"x{j}" for j in range(X.shape[1])] if self.columns is None else []
        numeric = columns.known_numeric(X)
        for name in self.columns or []:
            if name not in numeric and (levels := _levels(X[name], name)):
                self.levels[name] = levels
                # A column with one level is a constant, and is reported like any other.
                self.names += [f"{name}={level}" for level in levels[1:] or levels]
            else:
                self.names.append(str(name))
        if not (self.names and count_rows(X)):
            raise ValueError(f"X is empty: it has no {'rows' if self.names else 'columns'}.")

    def matrix(self, X: Any) -> Array:
        """New rows as numbers. Tables are matched by name, and everything else by position."""
        if self.levels and columns.as_table(X) is None:
            raise ValueError(f"Pass a DataFrame: the columns {list(self.levels)} hold text.")
        return self.encode(self.select(as_table_or_matrix(X, len(self.names) == 1)))

    def select(self, X: Any) -> Any:
        """The model's columns, with no gaps: a matrix if they are numbers, or else a dict."""
        if isinstance(X, np.ndarray):
            return X
        names = self.columns or list(X)
        in_order = list(X) == names
        if not in_order and (absent := [name for name in names if name not in X]):
            raise ValueError(f"X lacks the columns {absent}, with which the model was fitted.")
        if names and not self.levels and columns.known_numeric(X).issuperset(names):
            matrix = (X if in_order else X[names]).to_numpy(float)
            if not np.isnan(matrix).any():
                return matrix
        table = {name: X[name] for name in names}
        _refuse_missing(table, count_rows(table))
        return table

    def encode(self, selected: Any) -> Array:
        """What `select` returned, as a matrix of finite numbers."""
        X = selected if isinstance(selected, np.ndarray) else self._with_indicators(selected)
        if as_matrix(X).shape[1] != len(self.names):
            raise ValueError(f"X has {X.shape[1]} columns, but the model has {len(self.names)}.")
        flat = X.ravel("K") if X.flags.forc else np.einsum("ij,ij->j", X, X)
        if not np.vdot(flat, flat) < 1e280:  # one quick pass finds NaN, infinity and overflow alike
            bad = ~(np.abs(X) < 1e100)
            column = repr(self.names[int(bad.argmax()) % len(self.names)])
            refuse_where(bad, X, "X", f"column {column} must hold finite numbers, below 1e100")
        return X

    def _with_indicators(self, table: dict[Any, Any]) -> Array:
        rows = count_rows(table)
        if rows * len(self.names) > MAX_CELLS:
            raise ValueError(
                f"With its indicators, X would have {rows:,} × {len(self.names):,} cells,"
                f" and the limit is {MAX_CELLS:,}. Merge rare levels, or drop a text column."
            )
        transposed, place = np.empty((max(len(self.names), len(table)), rows)), 0
        for name, column in table.items():
            if levels := self.levels.get(name):
                codes = columns.match_levels(column, levels, f"Column {name!r}")
                block = codes == np.array(range(1, len(levels)) or [0])[:, None]
            else:
                block = as_floats(column, f"Column {name!r}").reshape(1, rows)
            transposed[place : place + len(block)] = block
            place += len(block)
        return transposed[:place].T


def as_table_or_matrix(X: Any, single_feature: bool = True) -> Any:
    """A table if the columns have names, and a float matrix if not."""
    if hasattr(X, "toarray"):
        raise ValueError("X is a sparse matrix. Pass X.toarray().")
    if (table := columns.as_table(X)) is not None:
        return table
    X = as_floats(X, "X")
    return as_matrix(X[:, None] if X.ndim == 1 and single_feature else X)


def count_rows(X: Any) -> int:
    return max(map(np.size, X.values()), default=0) if isinstance(X, dict) else len(X)


def _levels(column: Any, name: Any) -> list[Any]:
    """A text or categorical column's levels; none for a column of numbers."""
    categorical = columns.is_categorical(column)
    dtype = column.dtype if hasattr(column, "iloc") else np.asarray(column).dtype
    if dtype.kind in "biuf" and not categorical:
        return []
    if dtype.kind in "mMc" and not categorical:
        raise ValueError(f"Column {name!r} is {dtype}. Turn it into a number, such as days.")
    try:
        codes, distinct = columns.factorize(column)
    except TypeError as error:
        raise ValueError(f"Column {name!r} needs one number or word in a cell: {error}.") from None
    present = np.bincount(codes[~columns.is_missing(column).ravel()])
    levels = [distinct[code] for code in np.flatnonzero(present)]
    if not categorical:
        numbers = sum(isinstance(level, Number | np.bool_) for level in levels)
        if numbers == len(levels):
            return []
        if numbers:
            word = next(level for level in levels if not isinstance(level, Number | np.bool_))
            row = np.argmax(codes == distinct.index(word))
            raise ValueError(f"Column {name!r} holds numbers, but row {row} holds {word!r}.")
        _require_words(levels, name)
    if len(levels) > min(MAX_LEVELS, max(10, len(codes) // 2)) or len(levels) == len(codes) > 4:
        raise ValueError(
            f"Column {name!r} looks like an identifier: it has {len(levels):,} different values"
            f" in {len(codes):,} rows. Leave it out with X = X.drop(columns={name!r})."
        )
    order = columns.category_order(column)
    return sorted(levels, key=order.__getitem__ if order else alphabetical_key)


def _require_words(levels: list[Any], name: Any) -> None:
    """Dates, and numbers stored as text, are amounts. Indicators would lose their order."""
    otherwise = f"To give each value an indicator, use X[{name!r}].astype('category')."
    if objects := [level for level in levels if not isinstance(level, str | bytes)]:
        raise ValueError(
            f"Column {name!r} holds {type(objects[0]).__name__} objects, such as {objects[0]}."
            f" Turn them into numbers, such as days for a date. {otherwise}"
        )
    numbers = [level for level in levels if re.fullmatch(NUMBER, str(level), re.IGNORECASE)]
    # A few whole numbers beside a word, as in 0, 1, 2, 3+, are levels. Others are a measurement.
    few = 10 if all(str(number).isdecimal() for number in numbers) else 0
    if len(numbers) == len(levels) or len(numbers) > max(few, len(levels) / 2):
        raise ValueError(
            f"Column {name!r} holds numbers stored as text, such as {numbers[0]!r}. Convert them,"
            f" as with pandas.to_numeric(X[{name!r}]). {otherwise}"
        )


def _refuse_missing(table: dict[Any, Any], rows: int) -> None:
    missing = {
        name: as_vector(np.ravel(columns.is_missing(column)), f"Column {name!r}", rows, "row of X")
        for name, column in table.items()
    }
    if counts := [f"{gaps.sum()} in {name!r}" for name, gaps in missing.items() if gaps.any()]:
        first = min(gaps.argmax() for gaps in missing.values() if gaps.any())
        raise ValueError(
            f"X has missing (NaN) cells: {', '.join(counts)}; the first is in row {first}."
            " Fill them, or leave their rows out:"
            " keep = X.notna().all(axis=1) & y.notna(); X, y = X[keep], y[keep]"
        )
