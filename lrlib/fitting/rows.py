"""The rows of X, measured from each column's median so that a large offset costs no digits."""

import numpy as np
from numpy.typing import DTypeLike

from ..checks import Array

BLOCK_CELLS = 2**20

Centre = tuple[Array, float]  # the medians, and the most spreads by which one is offset from 0


def find_centre(X: Array, weights: Array | None) -> Centre:
    if weights is None:
        few = X[:: len(X) // 32 | 1].copy()
    else:
        counted = np.flatnonzero(weights)
        few = X[counted[:: len(counted) // 32 | 1]]
    few.sort(axis=0)
    centre, trim = few[len(few) // 2], len(few) // 8
    spread = few[-1 - trim] - few[trim]
    spread[spread == 0] = 1  # a column that is nearly always the same has shown no spread
    return centre, max(np.abs(centre / spread).tolist())


class CentredRows:
    """A small X is centred once, and `held`. A large one is read a cache-sized block at a time."""

    def __init__(self, X: Array, centre: Centre, classes: int) -> None:
        self.X, (self.centre, self.offset) = X, centre
        self.rows, self.columns = X.shape
        # On narrow float32 blocks BLAS's threads cost more than they save, so those stay smaller.
        self._block = max(
            256, min(7500 * X.itemsize // classes, BLOCK_CELLS * 8 // X.itemsize // self.columns)
        )
        self.held: Array | None = None
        if self.rows <= self._block and X.size <= BLOCK_CELLS / 4:
            self.held = self.design(slice(None))

    def blocks(self, most: int | None = None) -> list[slice]:
        size = min(self._block, most or self._block)
        if size >= self.rows:
            return [slice(0, size)]
        return [slice(first, first + size) for first in range(0, self.rows, size)]

    def design(self, rows: slice, dtype: DTypeLike = np.float64) -> Array:
        """These examples as columns: centred features, and then a 1."""
        if self.held is not None:
            return self.held[:, rows].astype(dtype, copy=False)
        X = self.X[rows]
        design = np.empty((self.columns + 1, len(X)), dtype, "C" if self.columns < 32 else "F")
        np.subtract(X.T, self.centre[:, None], out=design[:-1], casting="same_kind")
        design[-1] = 1
        return design

    def in_float32(self) -> tuple[Array, Centre]:
        """X at half the size. It is centred only if it must be, because that is slower."""
        if self.offset < 10:
            return self.X.astype(np.float32), (self.centre.astype(np.float32), self.offset)
        X = np.empty_like(self.X, np.float32)
        np.subtract(self.X, self.centre, out=X, casting="same_kind")
        return X, (np.zeros(self.columns, np.float32), 0)
