"""Rows at the foot of a table that sum up the examples above, whatever they are called."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from ...checks import Array

STATISTICS: dict[str, Callable[[Array], Any]] = {
    "totals": np.sum,
    "averages": np.mean,
    "medians": np.median,
    "minima": np.min,
    "maxima": np.max,
    "counts": len,
}
FEWEST_EXAMPLES, LAST_LABELS = 3, 200
ROUNDING = 0.05  # how far a typed statistic may be from the true one, in standard deviations


def find_summary(table: pd.DataFrame) -> tuple[int, str] | None:
    """The place of the first such row, and what it holds."""
    columns = [column for _, column in table.items() if len(table) > FEWEST_EXAMPLES]
    numbers = [column.to_numpy() for column in columns if column.dtype.kind in "iuf"]
    sums = all(np.isclose(x, above.sum(), rtol=1e-3) for x, above in _cells(numbers, -1))
    if sums and sum(x > above.max() for x, above in _cells(numbers, -1)) > 1:
        return len(table) - 1, "totals"
    # An example can be average by chance or design, so it must also stand out by its label.
    for rows in {_rows_set_apart(column) for column in columns if column.dtype.kind == "O"} - {0}:
        cells = list(_cells(numbers, -rows))
        if any(len(np.unique(above)) > 2 for _, above in cells):
            for name, statistic in STATISTICS.items():
                if all(abs(x - statistic(above)) <= ROUNDING * above.std() for x, above in cells):
                    return len(table) - rows, name
    return None


def _cells(numbers: list[Array], row: int) -> Iterator[tuple[float, Array]]:
    """Each number in the row, with those above it."""
    for column in numbers:
        if np.isfinite(column[row]) and len(above := column[:row][np.isfinite(column[:row])]):
            yield column[row], above


def _rows_set_apart(column: pd.Series) -> int:
    """How many last rows each have a label of their own, if all the labels above them repeat."""
    labels = column.iloc[-LAST_LABELS:].tolist()
    lone = [label for label, count in Counter(labels).items() if count == 1]
    return len(lone) if len(lone) < len(labels) / 2 and labels[-len(lone) :] == lone else 0
