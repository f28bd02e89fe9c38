"""Get close to the top in few passes over the data. Whether it is the top is for arrival.py."""

import numpy as np

from ..checks import Array
from . import guides
from .guides import Guide
from .objective import Objective, Point
from .search import line_search

Turn = tuple[Array, Array, float]  # a step, the fall in the gradient, and their product


class Approach:
    """L-BFGS on top of a guide. It reads `source` for as long as it can, and ends on `exact`."""

    def __init__(self, exact: Objective, source: Objective) -> None:
        self.exact, self.source = exact, source
        self.point = _warm_start(source)
        if source is not exact and not np.isfinite(self.point.gradient).all():
            self.source, self.point = exact, _warm_start(exact)  # X overflowed in float32
        self._last_step: Array | None = None  # set on arrival, and not taken
        self._gains = [np.inf] * 3
        self._lost = not np.isfinite(self.point.gradient).all()

    def climb(self, enough: float, steps: int) -> Array | None:
        """Move `point` until the next step gains no more than `enough`, and give that step."""
        classes, width = self.exact.shape
        size = max(16 * width, min(self.exact.rows // 5 // classes, 1000 * width), 500)
        by_column = classes == 1 and width > 200
        while self._last_step is None and not self._lost and len(self._gains) < steps + 3:
            guide = guides.by_column(self.source, self.point) if by_column else None
            by_column = guide is not None
            if (guide := guide or self._by_hessian(size)) is None:
                break
            if not self._follow(guide, enough, patience=12 if by_column else 30):
                size, by_column = size if by_column else 4 * size, False  # get a better guide
        return self._last_step

    def _follow(self, guide: Guide, enough: float, patience: int) -> bool:
        """Step until the guide is stale, or the climb is over. False if patience runs out first."""
        # A guide is stale once the curved rows' scores have moved by about 0.6.
        variance = self.exact.family.variances(self.point.scores[:, ::7]).mean()
        stale = 0.4 * self.exact.shape[0] * self.exact.total * variance
        theta, gradient, history = self.point.theta, self.point.gradient, list[Turn]()
        for _ in range(patience):
            before, step = self.point, _corrected_step(self.point.gradient, guide, history)
            gain = float(np.vdot(step, before.gradient))
            if self.source is self.exact and gain <= enough:
                self._last_step = step
                return True
            risk = stale / 10 * 0.5 ** len(self._gains)  # it dwindles, so that no cycle can last
            self._lost = not self._take(step, gain, enough, risk)
            if (
                self._lost
                or np.vdot(self.point.theta - theta, gradient - self.point.gradient) > stale
            ):
                return True
            change, fall = self.point.theta - before.theta, before.gradient - self.point.gradient
            overlap = float(np.vdot(change, fall))
            history = [*history, (change, fall, overlap)] if overlap > 0 else []
        return False

    def _take(self, step: Array, gain: float, enough: float, risk: float) -> bool:
        """Move along `step`, if that leads anywhere higher."""
        last = gain * gain <= enough * self._gains[-1] < np.inf  # if the gains keep falling so
        unit = self.exact.total / self.exact.rows
        stalled = gain < 1e-8 * unit or self._gains[-3] <= gain < unit  # on float32's rounding
        self._gains.append(gain)
        if last:
            after = self.exact.at(self.point.theta + step, valued=True)
            if np.vdot(step, after.gradient) > -gain:
                self.source, self.point = self.exact, after
                return True
        if (last or stalled) and self._read_exactly():
            return True
        found = line_search(self.source, self.point, step, risk)
        self.point = found or self.point
        return found is not None or self._read_exactly()

    def _read_exactly(self) -> bool:
        """Give up float32, unless that has been done."""
        if self.source is self.exact:
            return False
        self.source, self.point = self.exact, self.exact.at(self.point.theta)
        return True

    def _by_hessian(self, size: int) -> Guide | None:
        if not self.point.theta[:, :-1].any():  # this guide will soon be out of date
            size = max(8 * self.exact.shape[1], 500)
        if guide := guides.by_hessian(self.source, self.point, size, np.float32):
            return guide
        # The curvature may need all of its digits, or the sample may have missed a rare column.
        self._read_exactly()
        return guides.by_hessian(self.exact, self.point, size, np.float64) or guides.by_hessian(
            self.exact, self.point, self.exact.rows, np.float64
        )


def _warm_start(objective: Objective) -> Point:
    """Start from the rough top of a few rows, where a few are enough to learn from."""
    start, size = objective.start(), objective.rows // 16
    if size > max(20 * objective.size, 1000) and objective.leverage is None:
        few = objective.thinned(size)
        near = Approach(few, few)
        noise = objective.size * objective.total / few.rows  # the gain that sampling leaves
        step = near.climb(noise, steps=10)
        point = objective.at(near.point.theta + (0 if step is None else step))
        # By concavity, this bounds how far below the start the few rows can have led.
        if np.vdot(point.gradient, start - point.theta) < objective.targets.totals.min():
            return point
    return objective.at(start)


def _corrected_step(gradient: Array, guide: Guide, history: list[Turn]) -> Array:
    """The guide's step, corrected by how each earlier step turned the gradient."""
    if not history:
        return guide(gradient)
    change, fall, overlap = history[-1]
    share = np.vdot(change, gradient) / overlap
    step = _corrected_step(gradient - share * fall, guide, history[:-1])
    return step + (share - np.vdot(fall, step) / overlap) * change
