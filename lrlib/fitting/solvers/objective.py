"""The penalised log-likelihood and its gradient, summed over the rows."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, cast

import numpy as np

from ...checks import Array
from . import tolerances, tuning
from .design import Design
from .families import Multinomial

Optimum = tuple[Array, float]  # theta, and the value there, with any L1 and L2 penalties
ALL = slice(None)


@dataclass(frozen=True, eq=False)
class Objective:
    design: Design
    family: Multinomial
    y: Array
    weights: Array | None
    totals: Array  # each class's summed weight
    l2: float
    l1: float
    precise: bool = False  # centre X before a product. Correcting after it is quicker, but rounds.

    @cached_property
    def shape(self) -> tuple[int, int]:
        """The shape of theta."""
        return self.family.contrasts.shape[1], len(self.design.centre) + 1

    @cached_property
    def size(self) -> int:
        return self.shape[0] * self.shape[1]

    @cached_property
    def total(self) -> float:
        return sum(self.totals.tolist())

    @cached_property
    def stride(self) -> int:
        """Every stride-th row is in the pool."""
        pool = max(tuning.POOL_ROWS, tuning.POOL_PER_COLUMN * self.shape[1])
        whole = self.design.cached is not None or self.design.rarity is not None
        return 1 if whole else min(tuning.MAX_STRIDE, len(self.y) // pool) | 1

    def start(self) -> Array:
        """The best model that ignores X."""
        theta = np.zeros(self.shape)
        theta[:, -1] = self.family.to_free.dot(np.log(self.totals))
        return theta

    def evaluate(self, theta: Array, with_value: bool = False) -> Iterate:
        if (block := self.design.cached) is None:
            iterate = self._evaluate_in_blocks(theta, with_value)
        else:
            scores = theta.dot(block)
            iterate = Iterate(self, theta, self.residuals(scores).dot(block.T), scores)
        if self.l2:
            iterate.gradient[:, :-1] -= self.l2 * theta[:, :-1]
        return iterate

    def _evaluate_in_blocks(self, theta: Array, with_value: bool) -> Iterate:
        """Each block is read for its scores, and then again while it is still in the cache."""
        design, stride, dtype = self.design, self.stride, self.design.X.dtype
        precise = self.precise or design.offset > tolerances.CENTRING_OFFSET
        shift = 0 * design.centre if precise else design.centre
        coef = theta[:, :-1].astype(dtype, order="F")
        intercept = (theta[:, -1:] - coef.astype(float) @ shift[:, None]).astype(dtype)
        value, gradient, pool = -self.penalty(theta), np.zeros(self.shape), []
        cells = 3 * len(self.totals) + self.shape[1] // tuning.COLUMNS_PER_CELL
        for rows in design.slices(cells):
            X = design.block(rows, dtype)[:-1].T if precise else design.X[rows]
            products = X @ coef.T if coef.any() else np.zeros((len(X), 1), dtype)
            scores = np.add(products.T, intercept, order="C")
            residuals = self.residuals(scores, rows).astype(dtype, copy=False)
            gradient[:, :-1] += residuals @ X
            gradient[:, -1] += residuals.sum(axis=1)
            value += self.log_likelihood(scores, rows) if with_value else 0
            pool.append(scores[:, -rows.start % stride :: stride].copy())
        gradient[:, :-1] -= gradient[:, -1:] * shift
        return Iterate(self, theta, gradient, np.hstack(pool), value if with_value else None)

    def residuals(self, scores: Array, rows: slice = ALL) -> Array:
        return self.weighted(self.family.residuals(scores, self.y[rows]), rows)

    def log_likelihood(self, scores: Array, rows: slice = ALL) -> float:
        terms = self.family.log_probabilities(scores.astype(float, copy=False), self.y[rows])
        return float(self.weighted(terms, rows).sum())

    def weighted(self, terms: Array, rows: slice | Array = ALL) -> Array:
        return terms if self.weights is None else terms * self.weights[rows]

    def penalty(self, theta: Array) -> float:
        if not (self.l2 or self.l1):
            return 0.0
        return float((self.l2 / 2 * theta[:, :-1] ** 2 + self.l1 * abs(theta[:, :-1])).sum())

    def subset(self, rows: Array, sampling_weights: Array) -> Objective:
        X = self.design.X
        X = X.take(rows, axis=0) if X.flags.c_contiguous else X[rows]  # whichever is quicker
        design = replace(self.design, X=X, cached=None, rarity=None)
        weights = self.weighted(sampling_weights, rows)
        return replace(self, design=design, y=self.y[rows], weights=weights)


@dataclass(eq=False)
class Iterate:
    objective: Objective
    theta: Array
    gradient: Array  # of all but the L1 penalty. After an overflow it is NaN, and fails every test.
    scores: Array  # of the pool
    known_value: float | None = None

    @property
    def value(self) -> float:
        """The objective's value, which costs logarithms and is seldom needed."""
        objective, theta = self.objective, self.theta
        if self.known_value is None and objective.stride > 1:
            self.known_value = objective.evaluate(theta, with_value=True).value
        if self.known_value is None:
            blocks = objective.design.slices(len(objective.totals))
            parts = (objective.log_likelihood(self.scores[:, rows], rows) for rows in blocks)
            self.known_value = sum(parts) - objective.penalty(theta)
        return self.known_value

    def moved(self, step: Array) -> Self:
        return cast(Self, self.objective.evaluate(self.theta + step))

    def slope(self, step: Array) -> float:
        """The rate of rise along `step`, if no sign changes. Along Newton's, the decrement."""
        slope, l1 = float(np.vdot(step, self.gradient)), self.objective.l1
        return slope - l1 * np.vdot(np.sign(self.theta[:, :-1]), step[:, :-1]) if l1 else slope
