"""Tests that one finite optimum exists: full rank, and overlap (Albert and Anderson, 1984)."""

from typing import NamedTuple

import numpy as np

from ...checks import Array, CollinearityError, SeparationError
from . import tolerances, tuning
from .information import kronecker, qr_triangle
from .objective import Objective


class Threshold(NamedTuple):
    """`quantifier` ("every" or "no") row with `column` `side` (">" or "<") `edge` is of `code`."""

    column: int
    quantifier: str
    side: str
    edge: float
    code: int


class Collinear(CollinearityError):
    """Its arguments are lists of columns. The last of each is made of the rest and a constant."""


class SeparatedByOne(SeparationError):
    """Its arguments are Thresholds, in order of column, each of which separates on its own."""


class SeparatedByMany(SeparationError):
    """Its arguments are the columns that make up a separating boundary."""


class Equilibrated:
    """Some columns, with all rows scaled to one size: outliers shrink; rank and separation stay."""

    def __init__(self, objective: Objective, columns: Array) -> None:
        self.objective, self.columns = objective, np.append(columns, -1)
        self.slices = objective.design.slices(objective.size * objective.shape[0])
        logs = counts = np.zeros(len(self.columns))
        for sizes in map(abs, map(self._counted, self.slices)):
            logs = logs + np.log(np.where(sizes > 0, sizes, 1)).sum(axis=1)
            counts = counts + (sizes > 0).sum(axis=1)
        self.scale = np.exp(logs / np.maximum(counts, 1))  # each column's geometric mean size

    def block(self, rows: slice) -> Array:
        block = self._counted(rows) / self.scale[:, None]
        return block / np.maximum(np.abs(block).max(axis=0), 1)

    def margins(self, rows: slice) -> Array:
        """A, where a direction d puts each row's class ahead of each other class by d @ A."""
        return kronecker(self.objective.family.margins(self.objective.y[rows]), self.block(rows))

    def _counted(self, rows: slice) -> Array:
        counted = self.objective.weighted(np.ones(1), rows) > 0
        return self.objective.design.block(rows)[self.columns] * counted


def require_full_rank(objective: Objective) -> None:
    design = Equilibrated(objective, np.arange(objective.shape[1] - 1))
    R = qr_triangle(map(design.block, design.slices))
    sizes = np.linalg.norm(R, axis=0)
    # A column with a large offset was rounded more coarsely than its spread suggests.
    offsets = np.append(abs(objective.design.centre), 0) / design.scale
    noise = tolerances.RESOLUTION * sizes + 2 * tolerances.CELL_ROUNDING * sizes[-1] * offsets
    constant = sizes <= noise
    _, singular, directions = np.linalg.svd((R / noise)[:, ~constant])
    null = np.zeros((np.count_nonzero(singular < 1), len(sizes)))
    null[:, ~constant] = directions[singular < 1] * (sizes / noise)[~constant]
    groups = [[j] for j in np.flatnonzero(constant).tolist()] + _dependent_groups(null[:, :-1])
    if groups:
        raise Collinear(*groups)


def _dependent_groups(null: Array) -> list[list[int]]:
    """Gauss-Jordan elimination leaves each null vector a late column that no other one uses."""
    pivots = []
    for i, vector in enumerate(null):
        pivots.append(int(np.flatnonzero(abs(vector) >= tolerances.PIVOT * abs(vector).max())[-1]))
        vector /= vector[pivots[-1]]
        null -= np.outer(null[:, pivots[-1]] * (np.arange(len(null)) != i), vector)
    used = abs(null) > tolerances.INVOLVED * abs(null).max(axis=1, keepdims=True)
    others = ([j for j in np.flatnonzero(u).tolist() if j not in pivots] for u in used)
    return sorted([*rest, pivot] for rest, pivot in zip(others, pivots, strict=True))


def require_overlap(objective: Objective, theta: Array) -> None:
    """Refuse separated classes. `theta` is where a solver has got to, and may show it already."""
    if thresholds := _thresholds(objective):
        raise SeparatedByOne(*thresholds)
    design = Equilibrated(objective, np.arange(objective.shape[1] - 1))
    d, rounding = (theta * design.scale).ravel(), 10 * tolerances.RESOLUTION
    margins = map(design.margins, design.slices)
    complete = all((d @ A > rounding * abs(d) @ abs(A))[A.any(axis=0)].all() for A in margins)
    if (direction := d if complete else _separating_direction(design)) is None:
        return
    shares = np.abs(direction).reshape(theta.shape).max(axis=0)[:-1]
    blamed = [j for j in np.argsort(shares) if shares[j] > tolerances.INVOLVED * shares.max()]
    for column in blamed if len(objective.y) * objective.size**3 < tuning.PRUNING_FLOPS else []:
        fewer = [j for j in blamed if j != column]
        if fewer and _separating_direction(Equilibrated(objective, np.array(fewer))) is not None:
            blamed = fewer
    raise SeparatedByMany(*blamed[::-1])


def _thresholds(objective: Objective) -> list[Threshold]:
    X, counted = objective.design.X, objective.weighted(np.ones(1)) > 0
    classes = [((objective.y == k) & counted)[:, None] for k in range(len(objective.totals))]
    low = np.array([X.min(axis=0, where=own, initial=np.inf) for own in classes])
    high = np.array([X.max(axis=0, where=own, initial=-np.inf) for own in classes])
    found = []
    for k in range(len(classes)):
        rest_low, rest_high = np.delete(low, k, 0).min(axis=0), np.delete(high, k, 0).max(axis=0)
        above, below = low[k] >= rest_high, high[k] <= rest_low
        for quantifier, side, edge, holds in [
            ("every", ">", rest_high, above & (high[k] > rest_high)),
            ("every", "<", rest_low, below & (low[k] < rest_low)),
            ("no", ">", high[k], below & (rest_high > high[k])),
            ("no", "<", low[k], above & (rest_low < low[k])),
        ]:
            found += [Threshold(int(j), quantifier, side, edge[j], k) for j in holds.nonzero()[0]]
    return sorted(found, key=lambda rule: (rule.column, rule.quantifier, rule.side == "<"))


def _separating_direction(design: Equilibrated) -> Array | None:
    """A direction that gives no row a negative margin, and some a positive one, if there is one.

    Q = R⁻ᵀA has orthonormal rows. Minimise ‖Q(1 + u)‖ over u ≥ 0: non-negative least squares
    (Lawson and Hanson, Solving Least Squares Problems, chapter 23). The minimum is 0 if the classes
    overlap. Otherwise it is at least 1, and the residual is a separating direction.
    """
    R = qr_triangle(map(design.margins, design.slices))
    to_theta, condition = np.linalg.inv(R), np.linalg.cond(R / np.abs(R).max(axis=0))
    noise = tolerances.CELL_ROUNDING * condition / np.sqrt(len(design.objective.y))
    target = np.sum([design.margins(rows).sum(axis=1) for rows in design.slices], 0) @ to_theta
    active = candidates = np.zeros((0, len(R)))
    u, residual = np.zeros(0), target
    for _ in range(tolerances.MAX_PIVOTS * (len(R) + 5)):
        if residual @ residual < 0.25:  # well below 1, so the minimum must be 0
            break
        least_margin = -noise * (np.linalg.norm(target) + u.sum())
        if (candidates @ residual).min(initial=0) >= least_margin:  # look through all rows for more
            direction = to_theta @ residual
            each = tuning.CANDIDATES_PER_PARAMETER * len(R) // len(design.slices) + 1
            margins = map(design.margins, design.slices)
            candidates = np.hstack([A[:, np.argsort(direction @ A)[:each]] for A in margins])
            candidates = candidates.T @ to_theta
            if (candidates @ residual).min() >= least_margin:
                return direction
        active = np.vstack([active, candidates[(candidates @ residual).argmin()]])
        active, u = _nonnegative(active, np.append(u, 0), target)
        residual = target + u @ active
    return None


def _nonnegative(rows: Array, u: Array, target: Array) -> tuple[Array, Array]:
    """Move u towards the least ‖target + u @ rows‖, dropping each row whose share reaches 0."""
    while True:
        R = qr_triangle([np.vstack([rows, -target])])
        best = np.linalg.solve(R[:-1, :-1], R[:-1, -1])
        if (best > 0).all():
            return rows, best
        lengths = np.where(best <= 0, u / np.maximum(u - best, tolerances.TINY), np.inf)
        keep = np.arange(len(u)) != lengths.argmin()
        rows, u = rows[keep], (u + lengths.min() * (best - u))[keep]
