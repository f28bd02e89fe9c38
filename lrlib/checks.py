"""Input checks, kept apart so that the formulas stay readable."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import combinations
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

_UNCHECKED = ContextVar("unchecked", default=False)


class SeparationError(ValueError):
    """Some columns split the classes perfectly, so no finite weights are best."""


class CollinearityError(ValueError):
    """Some columns repeat what others say, so many weights are equally good."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around an optional import, so that a missing package names the extra that brings it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"This needs {error.name}, which comes with the extra lrlib[{extra}]."
            f' In lrlib\'s source folder, run: pip install ".[{extra}]"',
            name=error.name,
        ) from None


@contextmanager
def unchecked() -> Iterator[None]:
    """For a solver that judges its own results: scores pass as they are, even NaN or float32."""
    token = _UNCHECKED.set(True)
    try:
        with np.errstate(all="ignore"):
            yield
    finally:
        _UNCHECKED.reset(token)


def refuse_where(bad: Array, values: Array, name: str, rule: str) -> None:
    """Raise, naming the first entry of `values` for which `bad` is true."""
    if np.count_nonzero(bad):
        index = tuple(np.argwhere(bad)[0].tolist())
        value = values[index]
        place = f"{name}{list(index)}" if index else name
        raise ValueError(f"{place} is {'NaN' if value != value else value}, but {rule}.")


def as_floats(values: ArrayLike, name: str) -> Array:
    """A float64 array, without a copy when `values` is one already."""
    if type(values) is np.ndarray and values.dtype == np.float64:
        return values
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM":
            raise TypeError(f"its type is {array.dtype}")
        array = array.astype(np.float64, copy=False)
        masked = isinstance(values, np.ndarray) and hasattr(values, "mask")
        return np.where(np.ma.getmask(values), np.nan, array) if masked else array
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a regular array of real numbers: {error}") from None


def as_scores(z: ArrayLike, name: str = "z") -> Array:
    """Numbers of any shape. Infinity is a valid score; NaN is not."""
    if _UNCHECKED.get():
        return np.asarray(z)
    z = as_floats(z, name)
    refuse_where(np.isnan(z), z, name, "it must be a number")
    return z


def as_finite(values: ArrayLike, name: str) -> Array:
    if _UNCHECKED.get():
        return np.asarray(values)
    values = as_floats(values, name)
    refuse_where(~np.isfinite(values), values, name, "it must be a finite number")
    return values


def as_probabilities(p: ArrayLike, name: str = "p") -> Array:
    p = as_floats(p, name)
    refuse_where(~((p >= 0) & (p <= 1)), p, name, "a probability lies between 0 and 1")
    return p


def as_vector(values: Array, name: str, length: int, one_per: str) -> Array:
    """A flat vector. A single column is flattened, because it would broadcast."""
    if values.shape not in ((length,), (length, 1)):
        raise ValueError(
            f"{name} has shape {values.shape}, but it needs {length} entries: one per {one_per}."
        )
    return values.reshape(length)


def as_matrix(X: Array) -> Array:
    if X.ndim != 2:
        raise ValueError(
            f"X has shape {X.shape}, but it needs one row per example and one column per feature."
            " For a single feature x, pass np.reshape(x, (-1, 1)); for a single example, [x]."
        )
    if len(X) == 0:
        raise ValueError("X is empty: it has no rows.")
    return X


def as_labels(y: ArrayLike, rows: int, classes: int = 2, name: str = "y") -> Array:
    y = as_vector(as_floats(y, name), name, rows, "example")
    allowed = "0 or 1" if classes == 2 else f"a whole number from 0 to {classes - 1}"
    refuse_where((y != np.floor(y)) | (y < 0) | (y >= classes), y, name, f"a label is {allowed}")
    return y


def as_examples(X: ArrayLike, y: ArrayLike, classes: int = 2) -> tuple[Array, Array]:
    require_aligned(X=X, y=y)
    X = as_matrix(as_finite(X, "X"))
    return X, as_labels(y, len(X), classes)


def as_weights(w: ArrayLike, X: Array, name: str = "w") -> Array:
    return as_vector(as_finite(w, name), name, X.shape[1], "column of X")


def checked(w: ArrayLike, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array, Array]:
    """The weights, examples and labels of a two-class problem, as arrays that fit together."""
    X, y = as_examples(X, y)
    return as_weights(w, X), X, y


def checked_multiclass(W: ArrayLike, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array, Array]:
    """The same for K classes: W has a row per class, and y counts from 0."""
    W = as_finite(W, "W")
    if W.ndim != 2:
        raise ValueError(f"W has shape {W.shape}, but it needs one row of weights per class.")
    X, y = as_examples(X, y, classes=len(W))
    as_weights(W[0], X, "Each row of W")
    return W, X, y.astype(np.intp)


def require_aligned(**arguments: Any) -> None:
    """Rows are paired by position, so pandas indexes that disagree are a mistake.

    A fresh index (0, 1, 2, ...) says nothing about its rows, unless the other one reorders it.
    """
    indexed = [name for name, value in arguments.items() if hasattr(value, "iloc")]
    for one, other in combinations(indexed, 2):
        first, second = (arguments[name].index.to_flat_index() for name in (one, other))
        if len(first) != len(second) or first.equals(second):
            continue  # lengths have their own error
        if first.isin(second).all() and second.isin(first).all():
            cause = "the same row labels in different orders"
        elif any(np.array_equal(index, np.arange(len(index))) for index in (first, second)):
            continue
        else:
            cause = "different row labels, as when a row was dropped from only one of them"
        raise ValueError(
            f"{one} and {other} have {cause}. Pair them by label, with {one}, {other} ="
            f" {one}.align({other}, join='inner', axis=0); or by position, with {other}.to_numpy()."
        )


def require_independent_columns(X: Array) -> None:
    if np.linalg.matrix_rank(X / np.maximum(abs(X).max(axis=0), 1e-300)) < X.shape[1]:
        raise CollinearityError("A column of X is a combination of the others. Drop it.")


def require_number(value: Any, name: str, *, positive: bool = False) -> None:
    if not (isinstance(value, Real) and 0 <= float(value) < np.inf) or (positive and value == 0):
        least = "above 0" if positive else "that is 0 or more"
        raise ValueError(f"{name} is {value!r}, but it must be a finite number {least}.")


def require_count(value: Any, name: str, least: int = 1) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} is {value!r}, but it must be a whole number, {least} or more.")
