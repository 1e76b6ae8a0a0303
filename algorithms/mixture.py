"""A Gaussian mixture: EM from scikit-learn's start, with each half of an iteration kept as a step."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, DensityMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from sklearn.utils.validation import check_is_fitted, validate_data

from ._em import expect, maximise
from ._nearest import label_dtype
from ._starts import draw_starts
from ._tables import check_centers, check_magnitude, check_points
from .common import (
    Floats,
    Ints,
    Seed,
    UserError,
    check_choice,
    check_count,
    check_enough_points,
    check_positive,
    frozen,
    own_random,
)
from .progress import Progress, no_progress

COVARIANCE_TYPES = ("spherical", "diag", "tied", "full")
_MOST_COVARIANCES = 500_000  # Numbers that each iteration adds to the history, twice.
_MOST_RESPONSIBILITIES = 20_000_000  # An E step holds several (n, k) tables at once.


@dataclass(frozen=True, eq=False)
class MixtureStep:
    """The mixture after half an iteration. An E step changes the labels, and an M step all the rest."""

    kind: Literal["start", "E", "M"]
    iteration: int
    """0 at the start; an E step and the M step after it share a number."""
    weights: Floats
    """(k,)"""
    means: Floats
    """(k, m)"""
    covariances: Floats
    """As in scikit-learn: (k,) if spherical, (k, m) if diagonal, (m, m) if tied and (k, m, m) if full."""
    log_likelihood: float
    """Of these parameters: the mean over the rows."""
    labels: Ints
    """(n,) the most responsible component at the latest E step; -1 at the start."""
    _model: GaussianMixture = field(repr=False)
    _origin: Floats = field(repr=False)

    def responsibilities(self, X: ArrayLike) -> Floats:
        """(n, k) for any points, under these parameters: what an E step computes."""
        return self._model.predict_proba(check_points(X) - self._origin)

    def covariances_along(self, axes: Floats) -> Floats:
        """(k, d, d): each component's covariance along d orthonormal (d, m) axes."""
        if self._model.covariance_type in ("tied", "full"):
            along = axes @ self.covariances @ axes.T
        else:
            along = axes * self.covariances.reshape(len(self.means), 1, -1) @ axes.T
        return np.broadcast_to(along, (len(self.means), len(axes), len(axes)))


class SteppedGaussianMixture(DensityMixin, BaseEstimator):
    """A mixture of Gaussians fitted by EM (Dempster, Laird and Rubin, JRSS B 39(1), 1977), step by step.

    It gives the result of scikit-learn's `GaussianMixture` from the same start, and by default from the
    same seed. An iteration takes O(nkm²) time for full covariances, and O(nkm) for spherical or diagonal.

    Parameters
    ----------
    n_components : at most the number of distinct points.
    covariance_type : "spherical" (round), "diag" (along the axes), "tied" (one shape for all) or "full".
    init : "kmeans" starts from the clusters of one k-means run. "random" (k distinct data points) or a
        (k, m) array gives the means, with equal weights, and as variance the columns' mean variance / k.
    n_init : starts to try, keeping the likeliest. Given means are run once.
    max_iter : the most M steps.
    tol : it stops when an iteration gains less than this in mean log-likelihood.
    random_state : seed of the start.

    Attributes
    ----------
    weights_, means_, covariances_ : as in the last step.
    labels_ : (n,) the most responsible component. A component may win no row.
    n_iter_, converged_ : the M steps, and whether `tol` ended them.
    history_ : `MixtureStep`s: "start", then "E" and "M" in turn, ending on "E".
    """

    def __init__(
        self,
        n_components: int = 1,
        *,
        covariance_type: str = "full",
        init: str | ArrayLike = "kmeans",
        n_init: int = 1,
        max_iter: int = 100,
        tol: float = 1e-3,
        random_state: Seed = None,
    ) -> None:
        self.n_components = n_components
        self.covariance_type = covariance_type
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: Any = None, *, progress: Progress = no_progress) -> Self:
        """Fit the (n, m) rows of X; y is ignored."""
        k, max_iter = check_count("n_components", self.n_components), check_count("max_iter", self.max_iter)
        n_init = check_count("n_init", self.n_init) if isinstance(self.init, str) else 1
        tol = 0.0 if self.tol == 0 else check_positive("tol", self.tol)
        check_choice("covariance_type", self.covariance_type, COVARIANCE_TYPES)
        points = check_magnitude(validate_data(self, X, dtype=np.float64, order="C"))
        check_enough_points(points, k)
        if len(points) == 1:
            raise UserError(
                "A Gaussian needs distinct points to spread over, but the data has 1 sample. Add more."
            )
        _check_size(len(points), points.shape[1], k, self.covariance_type)
        # Diagonal covariances are differences of squares, which cancel far from the origin.
        origin = points.mean(axis=0)
        Z = points - origin
        random, best = own_random(self.random_state), -np.inf
        for number in range(n_init):

            def report(done: int, number: int = number) -> None:
                start = f", start {number + 1} of {n_init}" if n_init > 1 else ""
                progress((number + done / max_iter) / n_init, f"Iteration {done + 1}{start}")

            report(0)
            start = self._unfitted(Z, origin, k, random).set_params(max_iter=max_iter, tol=tol)
            with _naming_a_collapse():
                steps, converged = _run(start, Z, origin, report)
            # scikit-learn compares its starts before their last M step.
            if not number or steps[-3].log_likelihood > best:
                best = steps[-3].log_likelihood
                self.history_, self.n_iter_, self.converged_ = steps, steps[-2].iteration, converged
        last = self.history_[-1]
        self.weights_, self.means_ = last.weights.copy(), last.means.copy()
        self.covariances_, self.labels_ = last.covariances.copy(), last.labels.astype(np.int32)
        self._model, self._origin = last._model, origin
        return self

    def fit_predict(self, X: ArrayLike, y: Any = None, *, progress: Progress = no_progress) -> Ints:
        return self.fit(X, progress=progress).labels_

    def predict(self, X: ArrayLike) -> Ints:
        """The most responsible component of each row."""
        return self.predict_proba(X).argmax(axis=1).astype(np.int32)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """(n, k) responsibilities."""
        Z = self._centred(X)
        return self._model.predict_proba(Z)

    def score(self, X: ArrayLike, y: Any = None) -> float:
        """The mean log-likelihood of the rows."""
        Z = self._centred(X)
        return float(self._model.score(Z))

    def bic(self, X: ArrayLike) -> float:
        """The Bayesian information criterion: of several mixtures of the same rows, the lowest is best."""
        Z = self._centred(X)
        return float(self._model.bic(Z))

    def _centred(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return check_magnitude(validate_data(self, X, dtype=np.float64, reset=False)) - self._origin

    def _unfitted(self, Z: Floats, origin: Floats, k: int, random: np.random.RandomState) -> GaussianMixture:
        """scikit-learn's model, with its start."""
        m, variances = Z.shape[1], Z.var(axis=0)
        # Its floor of 10⁻⁶ under every variance would swamp a column in small units.
        floor = min(1e-6, 1e-3 * variances[np.ptp(Z, axis=0) > 0].min(initial=1))
        model = GaussianMixture(k, covariance_type=self.covariance_type, reg_covar=floor, random_state=random)
        if isinstance(self.init, str):
            check_choice("init", self.init, ("kmeans", "random"))
            if self.init == "kmeans":
                return model
            means = next(draw_starts(Z, k, "random", 1, random))
        else:
            means = check_centers(self.init, m, "init") - origin
            if len(means) != k:
                raise UserError(f"init has {len(means)} means, but n_components is {k}.")
        round_shape = np.eye(m) if self.covariance_type in ("tied", "full") else np.ones(m)
        shapes = {"spherical": np.ones(k), "tied": round_shape}.get(
            self.covariance_type, np.array([round_shape] * k)
        )
        precision = k / (variances.mean() + floor)
        model.covariances_ = shapes / precision  # scikit-learn leaves them unset until its first M step.
        return model.set_params(
            weights_init=np.full(k, 1 / k), means_init=means, precisions_init=shapes * precision
        )


def _check_size(n: int, m: int, k: int, covariance_type: str) -> None:
    if {"full": k, "tied": 1}.get(covariance_type, 0) * m * m > _MOST_COVARIANCES:
        raise UserError(
            f"{m} columns are too many for {covariance_type} covariances with {k} components. "
            "Use diagonal or spherical covariances, or fewer columns."
        )
    if n * k > _MOST_RESPONSIBILITIES:
        raise UserError(
            f"With {n:,} rows a mixture has at most {_MOST_RESPONSIBILITIES // n} components. Ask for fewer."
        )


def _run(
    model: GaussianMixture, Z: Floats, origin: Floats, report: Callable[[int], None]
) -> tuple[tuple[MixtureStep, ...], bool]:
    """The steps from a model's start, and whether they converged. As scikit-learn does, it ends on an E."""
    steps, scores, max_iter, tol = list[MixtureStep](), [-np.inf], model.max_iter, model.tol
    labels = frozen(np.full(len(Z), -1, label_dtype(model.n_components)))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.set_params(max_iter=0).fit(Z)
    for done in count():
        converged = done > 0 and abs(scores[-1] - scores[-2]) < tol
        score, shares = expect(model, Z)
        state = frozen(model.weights_), frozen(model.means_ + origin), frozen(model.covariances_), score
        steps.append(MixtureStep("M" if done else "start", done, *state, labels, model, origin))
        labels = frozen(shares.argmax(axis=0).astype(labels.dtype))
        steps.append(MixtureStep("E", done + 1, *state, labels, model, origin))
        report(done)
        if converged or done == max_iter:
            break
        scores.append(score)
        model = maximise(model, Z, shares)
    return tuple(steps), converged


@contextmanager
def _naming_a_collapse() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        if not isinstance(error, np.linalg.LinAlgError) and "ill-defined empirical" not in str(error):
            raise
        raise UserError(
            "A component collapsed onto a line or a point. Scale the columns, ask for fewer components, "
            "or use spherical covariances."
        ) from error
