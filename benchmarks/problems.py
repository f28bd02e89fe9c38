"""The data on which `fit` and its peers are timed."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lrlib.checks import Array
from lrlib.data import read_mnist_idx


class Problem(NamedTuple):
    name: str
    X: Array
    y: Array
    l2: float = 0.0


def simulated(rows: int, columns: int, kind: str = "", classes: int = 2, seed: int = 0) -> Problem:
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, columns))
    if "correlated" in kind:  # each column has correlation 0.9 with the one before
        for j in range(1, columns):
            X[:, j] = 0.9 * X[:, j - 1] + np.sqrt(1 - 0.81) * X[:, j]
    if "rare levels" in kind:  # after five columns, the k-th is an indicator as rare as 1/k²
        shares = 1 / np.arange(1, columns - 3) ** 2
        levels = random.choice(len(shares), rows, p=shares / shares.sum())
        X[:, 5:] = levels[:, None] == np.arange(1, len(shares))
    scores = X @ random.normal(size=(columns, classes))
    scores *= 1.5 / (scores[:, 1] - scores[:, 0]).std()
    scores[:, 0] += 7 * ("rare events" in kind)
    scores *= 30 if "nearly separated" in kind else 1
    y = np.asarray((scores + random.gumbel(size=scores.shape)).argmax(axis=1))
    if "unscaled" in kind:
        X = (X + 3) * np.geomspace(0.01, 1000, columns)
    if "sorted" in kind:
        X, y = X[np.argsort(y)], np.sort(y)
    parts = [f"{rows:,} × {columns}", kind, f"{classes} classes" * (classes > 2)]
    return Problem(", ".join(filter(None, parts)), X, y)


def problems(mnist: Path | None, seed: int) -> Iterator[Problem]:
    for rows, columns, kind, classes in [
        (500, 8, "", 2),
        (5_000, 20, "", 2),
        (100_000, 50, "", 2),
        (1_000_000, 20, "", 2),
        (30_000, 500, "", 2),
        (30_000, 500, "correlated", 2),
        (100_000, 50, "correlated", 2),
        (100_000, 50, "unscaled", 2),
        (200_000, 20, "sorted", 2),
        (500_000, 20, "rare events", 2),
        (200_000, 50, "rare levels", 2),
        (2_000, 10, "", 3),
        (100_000, 20, "", 5),
        (50_000, 100, "correlated", 10),
    ]:
        yield simulated(rows, columns, kind, classes, seed)
    if mnist:
        X, digits = read_mnist_idx(*(next(mnist.glob(f"train-{k}*")) for k in ("images", "labels")))
        assert digits is not None
        yield Problem("MNIST, zero against the rest, l2=1", X, (digits == 0).astype(int), 1.0)
        yield Problem("MNIST, ten classes, l2=1", X, digits, 1.0)
