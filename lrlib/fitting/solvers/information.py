"""The information matrix H, with the ridge, and its inverse root F (N&W, appendix A.1)."""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import accumulate, combinations_with_replacement, pairwise, starmap
from operator import iadd
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ...checks import Array
from . import tolerances, tuning
from .objective import Objective


def information(
    objective: Objective,
    theta: Array,
    dtype: DTypeLike = np.float64,
    clip: float | None = None,
    free: Array | None = None,
) -> Array:
    """H, from scores clipped at `clip`; among the `free` parameters, if that mask is given."""
    cells = max(objective.shape[1], len(objective.totals) ** 2)
    # Where every row has the same scores, the first row's curvature serves for all.
    distinct = None if clip is not None or np.count_nonzero(theta[:, :-1]) else 1
    parts = (
        _gram(
            [block] * len(theta) if free is None else [block[used] for used in free],
            objective.weighted(objective.family.curvatures(scores[:, :distinct]), rows),
        )
        for rows, block, scores in scored_blocks(objective, theta, cells, dtype, clip)
    )
    return _sum_with_ridge(parts, objective, free)


def scalar_information(objective: Objective, curvatures: Array, dtype: DTypeLike = float) -> Array:
    """H for a single score, whose weighted curvature in each row is given."""
    design, width = objective.design, objective.shape[1]
    parts = (
        _gram([design.block(r, dtype)], curvatures[None, None, r]) for r in design.slices(width)
    )
    return _sum_with_ridge(parts, objective)


def scored_blocks(
    objective: Objective,
    theta: Array,
    cells: int,
    dtype: DTypeLike = np.float64,
    clip: float | None = None,
) -> Iterator[tuple[slice, Array, Array]]:
    for rows in objective.design.slices(cells):
        block = objective.design.block(rows, dtype)
        scores = theta.astype(dtype, copy=False).dot(block)
        if clip is not None:
            scores = objective.family.clipped(scores, objective.y[rows], clip)
        yield rows, block, scores


def _gram(blocks: list[Array], curvatures: Array) -> Array:
    """Xⱼ diag(curvatures[j, k]) Xₖᵀ for all pairs of scores, where each score j has its own Xⱼ."""
    curvatures = curvatures.astype(blocks[0].dtype, copy=False)
    if len(blocks) == 1:
        scaled = blocks[0] * np.sqrt(curvatures[0, 0])
        return scaled.dot(scaled.T)  # numpy sees that this is symmetric, and does half the work
    spans = list(starmap(slice, pairwise(accumulate(map(len, blocks), initial=0))))
    H = np.empty((spans[-1].stop,) * 2, blocks[0].dtype)
    for j, k in combinations_with_replacement(range(len(blocks)), 2):
        H[spans[j], spans[k]] = (blocks[j] * curvatures[j, k]) @ blocks[k].T
        H[spans[k], spans[j]] = H[spans[j], spans[k]].T
    return H


def _sum_with_ridge(
    parts: Iterable[Array], objective: Objective, free: Array | None = None
) -> Array:
    H = reduce(iadd, parts).astype(np.float64, copy=False)
    if objective.l2:
        H.flat[:: len(H) + 1] += _ridge(objective)[slice(len(H)) if free is None else free.ravel()]
    return H


def _ridge(objective: Objective) -> Array:
    """The ridge's part of H's diagonal: l2, or 0 for an intercept."""
    return objective.l2 * (np.arange(1, objective.size + 1) % objective.shape[1] > 0)


def by_cholesky(H: Array, limit: float = tolerances.MAX_INFLATION) -> Array | None:
    """F, or None if the variance inflation factors Hᵢᵢ(H⁻¹)ᵢᵢ add up to more than `limit`."""
    try:
        factor = _triangular_inverse(np.linalg.cholesky(H).T)
    except np.linalg.LinAlgError:
        return None
    return factor if np.vdot(factor.T * H.diagonal(), factor.T) < limit else None


def _triangular_inverse(upper: Array) -> Array:
    """By halves, because numpy's inverse does not know that half of the entries are 0."""
    if len(upper) < tuning.SMALL_TRIANGLE:
        return np.linalg.inv(upper)
    half, inverse = len(upper) // 2, np.zeros(upper.shape, order="F")
    first = inverse[:half, :half] = _triangular_inverse(upper[:half, :half])
    second = inverse[half:, half:] = _triangular_inverse(upper[half:, half:])
    inverse[:half, half:] = -first @ upper[:half, half:] @ second
    return inverse


def by_qr(objective: Objective, theta: Array, clip: float | None = None) -> Array:
    """F for a nearly singular H. It has no column for a direction too flat to measure."""
    roots = (
        kronecker(objective.family.roots(scores) * objective.weighted(np.ones(1), r) ** 0.5, block)
        for r, block, scores in scored_blocks(objective, theta, theta.size * len(theta), clip=clip)
    )
    R = qr_triangle([qr_triangle(roots).T, np.diag(np.sqrt(_ridge(objective)))])
    scale = np.maximum(np.abs(R).max(axis=0), tolerances.TINY)
    _, sizes, directions = np.linalg.svd(R / scale)
    seen = sizes > tolerances.RESOLUTION / 10
    return directions[seen].T / sizes[seen] / scale[:, None]


def sandwich_root(objective: Objective, theta: Array, factor: Array) -> Array:
    """A root of White's covariance H⁻¹ (Σ gᵢgᵢᵀ) H⁻¹, where gᵢ is row i's weighted gradient."""
    gradients = (
        factor.T @ kronecker(objective.residuals(scores, rows)[:, None], block)
        for rows, block, scores in scored_blocks(objective, theta, theta.size)
    )
    return factor @ qr_triangle(gradients).T


def kronecker(by_score: Array, block: Array) -> Array:
    """By the chain rule, from vectors (k, any, m) in the scores to (k(d + 1), any·m) in theta."""
    return (by_score[:, None] * block[:, None, :]).reshape(len(by_score) * len(block), -1)


def qr_triangle(roots: Iterable[Array]) -> Array:
    """R whose RᵀR is the sum of B Bᵀ. QR is slower than Cholesky, but keeps twice the digits."""
    R: Any = None
    for B in roots:
        R = np.linalg.qr(B.T if R is None else np.vstack([R, B.T]), mode="r")
    return np.vstack([R, np.zeros((R.shape[1] - len(R), R.shape[1]))])


def newton_step(factor: Array, gradient: Array) -> Array:
    return factor.dot(gradient.ravel().dot(factor)).reshape(gradient.shape)
