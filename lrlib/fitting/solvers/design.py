"""The design matrix, centred on each column's median so that a large offset costs no digits."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import DTypeLike

from ...checks import Array
from . import tolerances, tuning


@dataclass(frozen=True, eq=False)
class Design:
    X: Array  # as given: a large one is never copied in float64
    centre: Array
    spread: Array  # the range of each column's middle three quarters, or 0 if it is mostly constant
    offset: float  # the most spreads by which a centre is away from 0
    cached: Array | None = None  # all rows as one block
    rarity: Array | None = None  # 1/m for a row with an indicator that only m rows have

    def slices(self, cells: int) -> list[slice]:
        """All rows, in blocks sized for work that needs `cells` temporary numbers for each row."""
        rows, columns = self.X.shape
        size = max(tuning.BLOCK_CELLS // cells, min(4 * columns, tuning.DEEP_BLOCK))
        return [slice(first, first + size) for first in range(0, rows, size)]

    def block(self, rows: slice = slice(None), dtype: DTypeLike = np.float64) -> Array:
        if self.cached is not None:
            return self.cached[:, rows].astype(dtype, copy=False)
        X, columns = self.X[rows], len(self.centre)
        order: Literal["C", "F"] = "C" if columns < tuning.NARROW_COLUMNS else "F"
        block = np.empty((columns + 1, len(X)), dtype, order)
        np.subtract(X.T, self.centre[:, None], out=block[:-1])
        block[-1] = 1
        return block

    def with_cache(self) -> Design:
        return Design(self.X, self.centre, self.spread, self.offset, self.block())

    def as_float32(self) -> Design:
        if self.offset < tuning.FLOAT32_OFFSET:  # a plain copy is quicker
            return replace(self, X=self.X.astype(np.float32), centre=self.centre.astype(np.float32))
        X = np.subtract(self.X, self.centre, out=np.empty_like(self.X, np.float32))
        return replace(self, X=X, centre=np.zeros_like(X[0]), offset=0)


def centred(X: Array, weights: Array | None, classes: int) -> Design:
    """X, with its columns' statistics taken from a few of the rows that have weight."""
    counted = range(len(X)) if weights is None else np.flatnonzero(weights)
    every = slice(
        None, None, len(counted) // tolerances.CENTRING_ROWS | 1
    )  # odd, as data alternate
    few = np.sort(X[every if weights is None else counted[every]], axis=0)
    centre, trim = few[len(few) // 2], len(few) // 8
    spread = few[-1 - trim] - few[trim]
    design = Design(X, centre, spread, max(abs(centre / np.where(spread, spread, 1)).tolist()))
    if len(X) * (X.shape[1] + classes) <= tuning.SMALL_CELLS:
        return design.with_cache()
    # Rarities take memory, which a narrow X cannot spare and does not need.
    wanted = X.shape[1] >= tuning.RARITY_COLUMNS * classes and not spread.all()
    return replace(design, rarity=_rarity(X, centre)) if wanted else design


def _rarity(X: Array, centre: Array) -> Array | None:
    rare = (X[:: len(X) // tuning.RARITY_ROWS | 1] != centre).mean(axis=0) < tuning.RARE_SHARE
    if not rare.any():
        return None
    totals = np.ones(len(X)) @ X - len(X) * centre  # for an indicator, the rows that have it
    shares = np.where(rare & (totals**2 > tolerances.TINY), 1 / totals, 0)
    return np.minimum(abs(X @ shares - centre @ shares), 1).astype(np.float32)
