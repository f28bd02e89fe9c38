"""`lrlib.fit`, with all its checks, against peers that are each given their loosest tolerance."""

import multiprocessing
import statistics
import subprocess
import sys
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from firthmodels import FirthLogisticRegression
from glum import GeneralizedLinearRegressor
from sklearn import metrics as their_metrics
from sklearn.linear_model import LogisticRegression

import lrlib
from lrlib import estimator, metrics, multiclass
from lrlib.checks import Array

from .problems import Problem, problems, simulated
from .timing import duration, heading, row, seconds

Solver = Callable[[Problem, float], Array]  # to weights: a row per class, with the bias last


def scikit_learn(solver: str, problem: Problem, tolerance: float) -> Array:
    model = LogisticRegression(alpha=problem.l2, solver=solver, tol=tolerance, max_iter=10_000)
    model.fit(problem.X, problem.y)
    return np.column_stack([model.coef_, model.intercept_])


def statsmodels(method: str, problem: Problem, tolerance: float) -> Array:
    many = problem.y.max() > 1
    X = np.column_stack([problem.X, np.ones(len(problem.y))])
    model = (sm.MNLogit if many else sm.Logit)(problem.y, X)
    stop = {"tol": tolerance} if method == "newton" else {"pgtol": tolerance, "factr": 1}
    fitted = model.fit(method=method, disp=0, maxiter=10_000, skip_hessian=True, **stop)
    return np.vstack([np.zeros(X.shape[1]), fitted.params.T])


def glum(problem: Problem, tolerance: float) -> Array:
    alpha = problem.l2 / len(problem.y)
    model = GeneralizedLinearRegressor(
        family="binomial", alpha=alpha, l1_ratio=0, gradient_tol=tolerance
    )
    model.fit(problem.X, problem.y)
    return np.append(model.coef_, model.intercept_)[None]


def peers(problem: Problem) -> dict[str, Solver]:
    solvers: dict[str, Solver] = {
        f"scikit-learn {name}": partial(scikit_learn, name)
        for name in ("newton-cg", "lbfgs", "newton-cholesky", "newton-cd", "newton-cd-gram")
    }
    if not problem.l2:  # statsmodels has no ridge for these models
        solvers |= {
            f"statsmodels {name}": partial(statsmodels, name) for name in ("newton", "lbfgs")
        }
    return solvers | ({"glum": glum} if problem.y.max() == 1 else {})


def mean_objective(problem: Problem, W: Array) -> float:
    W = W if len(W) > 1 else np.vstack([0 * W, W])
    height = multiclass.log_probability(problem.X @ W[:, :-1].T + W[:, -1], problem.y).sum()
    return float(height - problem.l2 / 2 * (W[:, :-1] ** 2).sum()) / len(problem.y)


def peer_time(name: str, problem: Problem, optimum: float, patience: float) -> tuple[float, float]:
    """A peer's time and shortfall. It is stopped once a single fit takes longer than `patience`."""
    ours, theirs = multiprocessing.Pipe()
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    process = context.Process(target=_try_peer, args=(theirs,))
    process.start()
    theirs.close()
    ours.send((name, problem, optimum))
    result = ours.recv()
    while result is None and ours.poll(patience):  # None announces a fit
        result = ours.recv()
        if result == "fitted":
            result = ours.recv()
    process.kill()
    process.join()
    return result or (np.inf, np.inf)


def _try_peer(pipe: Connection) -> None:
    warnings.simplefilter("ignore")
    name, problem, optimum = pipe.recv()
    solve = peers(problem)[name]
    solve(simulated(200, 2), 1e-4)  # so that imports are not timed
    for tolerance in 10.0 ** -np.arange(0, 12.5, 0.5):
        pipe.send(None)
        weights = solve(problem, tolerance)
        pipe.send("fitted")
        shortfall = optimum - mean_objective(problem, weights)
        if shortfall <= 1e-7:
            pipe.send((seconds(partial(solve, problem, tolerance)), shortfall))
            return
    pipe.send((np.inf, np.inf))


def against_peers(mnist: Path | None, seed: int) -> None:
    heading("fit", ["Problem", "lrlib", "Fastest peer", "Its time", "Ratio", "Its shortfall"])
    ratios = []
    for problem in problems(mnist, seed):
        fit = partial(lrlib.fit, problem.X, problem.y, l2=problem.l2)
        model, ours = fit(), seconds(fit)
        optimum = mean_objective(
            problem, np.column_stack([np.atleast_2d(model.coef), model.intercept])
        )
        best, name, shortfall = np.inf, "none", np.inf
        for peer in peers(problem):
            taken, gap = peer_time(
                peer, problem, optimum, patience=0.2 + min(1.5 * best, 30 * ours)
            )
            if taken < best:
                best, name, shortfall = taken, peer, gap
        ratios.append(best / ours)
        row(
            problem.name,
            duration(ours),
            name,
            duration(best),
            f"{ratios[-1]:.1f}×",
            f"{shortfall:.0e}",
        )
    row("Geometric mean", "", "", "", f"{statistics.geometric_mean(ratios):.1f}×", "")


def against_firthmodels(seed: int) -> None:
    """The peer keeps its default tolerances, which are looser, but gets the steps that it needs."""
    heading("Firth's fit", ["Problem", "lrlib", "firthmodels", "Ratio", "Largest gap, in errors"])
    peer = FirthLogisticRegression(max_iter=1000)
    for rows, columns, kind in [
        (80, 3, ""),
        (300, 5, "nearly separated"),
        (500, 8, ""),
        (5_000, 20, ""),
        (100_000, 20, ""),
        (50_000, 50, "rare events"),
        (5_000, 200, "correlated"),
    ]:
        name, X, y, _ = simulated(rows, columns, kind, seed=seed)
        fit = partial(lrlib.fit, X, y, firth=True)
        model, ours, theirs = fit(), seconds(fit, 0.5), seconds(partial(peer.fit, X, y), 0.5)
        gap = np.max(abs(model.coef - peer.coef_) / model.coef_se)
        row(name, duration(ours), duration(theirs), f"{theirs / ours:.1f}×", f"{gap:.0e}")


def growth(seed: int) -> None:
    heading("fit at ten times the rows", ["Problem", "Time", "Extra memory, as a share of X"])
    for rows in (500_000, 5_000_000):
        name, X, y, _ = simulated(rows, 20, seed=seed)
        taken = seconds(partial(lrlib.fit, X, y))
        tracemalloc.start()
        lrlib.fit(X, y)
        row(name, duration(taken), f"{tracemalloc.get_traced_memory()[1] / X.nbytes:.2f}")
        tracemalloc.stop()


def around_the_fit(seed: int) -> None:
    heading("Around the fit", ["Call", "Rows", "lrlib", "scikit-learn", "Ratio"])
    for rows in (500, 1_000_000):
        _, X, y, _ = simulated(rows, 20, seed=seed)
        ours, theirs = lrlib.fit(X, y), LogisticRegression().fit(X, y)
        p = ours.predict_proba(X)[:, 1].copy()
        calls: list[tuple[str, Callable[..., object], Callable[..., object], tuple[Array, ...]]] = [
            ("predict_proba", ours.predict_proba, theirs.predict_proba, (X,)),
            ("adapter's fit", estimator.LogisticRegression().fit, LogisticRegression().fit, (X, y)),
            ("auc", metrics.auc, their_metrics.roc_auc_score, (y, p)),
            (
                "PR curve",
                metrics.precision_recall_curve,
                their_metrics.precision_recall_curve,
                (y, p),
            ),
            ("log_loss", metrics.log_loss, their_metrics.log_loss, (y, p)),
            ("precision", metrics.precision, their_metrics.precision_score, (y, p > 0.5)),
        ]
        for name, *functions, arguments in calls:
            a, b = (seconds(partial(function, *arguments), 0.5) for function in functions)
            row(name, f"{rows:,}", duration(a), duration(b), f"{b / a:.1f}×")
    a, b = (
        seconds(partial(subprocess.check_call, [sys.executable, "-c", f"import {module}"]), 2)
        for module in ("lrlib", "sklearn.linear_model")
    )
    row("start Python and import", "", duration(a), duration(b), f"{b / a:.1f}×")


def run(mnist: Path | None, seed: int) -> None:
    against_peers(mnist, seed)
    against_firthmodels(seed)
    growth(seed)
    around_the_fit(seed)
