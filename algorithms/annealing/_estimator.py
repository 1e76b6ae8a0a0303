"""The annealing estimator: its schedule of β, its splits and its record of them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from .._nearest import blocks
from .._pace import UNWATCHED, Pace
from .._points import normalised
from .._sampling import sample_rows
from .._tables import check_magnitude
from ..common import (
    Floats,
    Ints,
    Seed,
    UserError,
    check_count,
    check_enough_points,
    check_positive,
    frozen,
    own_random,
)
from ..progress import Progress, no_progress
from ._mixture import Mixture

_LEAD_IN = 4.5  # Steps before the first critical β; the half keeps a step from landing exactly on it.
_NUDGE = 1e-3  # The twins' distance from their centre, in standard deviations along its axis.
_SOFTNESS = 2e-3  # The mean membership outside a point's own cluster at which the run is hard enough.
_MAX_BETA = 1e100
_MAX_HISTORY = 300


@dataclass(frozen=True)
class Split:
    parent: int
    child: int
    predicted_beta: float
    """Where β overtakes the parent's 1/(2λ_max), which itself moves with β: interpolated between steps.

    If another split leaves the parent already unstable, it is that split's prediction.
    """
    observed_beta: float
    """The first step at which the parent's twins moved apart, and neither drifted into another centre."""
    critical_beta: float
    """The parent's 1/(2λ_max) in that step, just before it split."""


@dataclass(frozen=True, eq=False)
class AnnealingStep:
    """The settled state at one β, after any splits. A centre keeps its index, and a child comes last."""

    beta: float
    centers: Floats
    """(j, m)"""
    masses: Floats
    """(j,), summing to 1."""
    critical_betas: Floats
    """(j,) each centre's 1/(2λ_max); infinite for a centre whose points are all the same."""
    free_energy: float
    split: tuple[Split, ...]
    _points: Floats = field(repr=False)

    @property
    def covariances(self) -> Floats:
        """(j, m, m) weighted by p(i|j). Computed on each call, since wide data could not store them all."""
        return frozen(Mixture(self.centers, self.masses).covariances(self._points, self.beta))


class DeterministicAnnealing(ClusterMixin, BaseEstimator):
    """Clustering without a random start: follow the minimum of the free energy as β = 1/τ rises.

    All points start in one cluster. At each β the centres settle, and each is then replaced, on trial, by
    two twins a hair apart along its widest axis. If an update moves the twins further apart, the centre
    splits. Theory puts that at β = 1/(2λ_max) of the centre's covariance. After the last split, β rises
    until the memberships are nearly hard.

    Parameters
    ----------
    n_clusters
        The number of centres at which splitting stops.
    growth
        β's factor for each step, from 1.001 to 10. Between 1.02 and 1.2 is useful.
    max_samples
        Larger data is fitted on a random sample of this size. Every row gets a label.
    random_state
        Chooses that sample; nothing else is random.

    Attributes
    ----------
    cluster_centers_, masses_, beta_ : the last step's (k, m) centres, (k,) masses and β.
    labels_ : (n,) each row's most probable centre.
    splits_ : the k − 1 `Split`s in order, and `critical_betas_`, their predicted β.
    history_ : `AnnealingStep`s. A long run is thinned to about 300, keeping the steps around each split.
    sample_size_ : the number of rows fitted.

    Notes
    -----
    A step costs O(skm) an update and O(skm²) for the covariances, on s sampled rows. Centres carry masses,
    p(j|i) ∝ mass_j·exp(−β‖x_i − y_j‖²), as in Rose, "Deterministic annealing for clustering, compression,
    classification, regression, and related optimization problems", Proc. IEEE 86(11), 1998. Twins barely
    move just past a critical β, so once seen to separate they are set well apart and settle from there.
    """

    def __init__(
        self, n_clusters: int = 8, *, growth: float = 1.08, max_samples: int = 3000, random_state: Seed = None
    ) -> None:
        self.n_clusters = n_clusters
        self.growth = growth
        self.max_samples = max_samples
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: Any = None, *, progress: Progress = no_progress) -> Self:
        n_clusters = check_count("n_clusters", self.n_clusters)
        max_samples = check_count("max_samples", self.max_samples)
        if not 1.001 <= check_positive("growth", self.growth) <= 10:
            raise UserError(f"growth must be between 1.001 and 10; got {self.growth!r}.")
        pace = Pace(progress)
        pace.report(0.0, "Preparing the points")
        points = check_magnitude(validate_data(self, X, dtype=np.float64))
        check_enough_points(points, n_clusters)
        sample = points[sample_rows(points, max_samples, own_random(self.random_state), n_clusters)]

        steps = []
        for step in _anneal(frozen(sample), n_clusters, float(self.growth), pace):
            steps.append(step)
            pace.report(len(step.centers) / (n_clusters + 1), f"β = {step.beta:.3g}, k = {len(step.centers)}")

        self.history_ = _thinned(steps)
        self.splits_ = tuple(split for step in steps for split in step.split)
        self.critical_betas_ = np.array([split.predicted_beta for split in self.splits_])
        last = steps[-1]
        self.cluster_centers_, self.masses_, self.beta_ = last.centers.copy(), last.masses.copy(), last.beta
        self.sample_size_ = len(sample)
        self.labels_ = self._labels(points, pace)
        pace.report(1.0, "Done")
        return self

    def predict(self, X: ArrayLike) -> Ints:
        """(n,) most probable centres."""
        return self._labels(self._checked(X))

    def predict_proba(self, X: ArrayLike) -> Floats:
        """(n, k) memberships at the last β."""
        return np.hstack(list(self._memberships(self._checked(X)))).T

    def _checked(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return check_magnitude(validate_data(self, X, dtype=np.float64, reset=False))

    def _memberships(self, X: Floats, pace: Pace = UNWATCHED) -> Iterator[Floats]:
        mixture = Mixture(self.cluster_centers_, self.masses_, pace)
        return (
            mixture.memberships(X[rows], self.beta_)[0]
            for rows in blocks(len(X), max(self.cluster_centers_.shape))
        )

    def _labels(self, X: Floats, pace: Pace = UNWATCHED) -> Ints:
        return np.concatenate([block.argmax(axis=0) for block in self._memberships(X, pace)])


def _anneal(X: Floats, n_clusters: int, growth: float, pace: Pace) -> Iterator[AnnealingStep]:
    Z, origin, unit = normalised(X)
    area = unit**2
    mixture = Mixture(Z.mean(axis=0, keepdims=True), np.ones(1), pace)
    variances = mixture.principal_axes(Z, 1.0)[0]
    last_split = 1 / (2 * variances[0] or 1.0)
    beta = last_split / growth**_LEAD_IN

    while beta < _MAX_BETA and beta / _MAX_BETA**3 < area:
        earlier = variances
        mixture = mixture.settled(Z, beta, 40)
        variances, axes = mixture.principal_axes(Z, beta)
        predicted = _crossings(earlier, variances, beta, growth)
        splits: list[Split] = []
        rejoined = np.zeros(n_clusters, dtype=bool)
        while (count := len(variances)) < n_clusters:
            reach = axes * np.sqrt(variances)[:, None]
            separating = (mixture.twin_growth(Z, beta, _NUDGE * reach) > 1) & ~rejoined[:count]
            if not separating.any():
                break
            # The earliest, then the widest. Rounding lets symmetric clusters split in index order.
            ranks = np.round(np.log([variances[separating], predicted[separating]]), 5)
            parent = int(np.flatnonzero(separating)[np.lexsort((-ranks[0], ranks[1]))[0]])
            due, critical = max(predicted[parent], last_split), 1 / (2 * variances[parent])
            mixture = mixture.divided(Z, beta, parent, reach[parent])
            variances, axes = mixture.principal_axes(Z, beta)
            separating[parent] = False
            predicted = np.where(separating, predicted, due)
            if len(variances) == count:
                rejoined[parent] = True
            else:
                splits.append(Split(parent, count, *(float(b / area) for b in (due, beta, critical))))
                predicted, last_split = np.append(predicted, due), due

        memberships, free_energy = mixture.memberships(Z, beta)
        with np.errstate(divide="ignore", over="ignore"):
            critical_betas = 1 / (2 * variances) / area
        yield AnnealingStep(
            float(beta / area),
            frozen(origin + unit * mixture.centers),
            frozen(mixture.masses.copy()),
            frozen(critical_betas),
            free_energy * area,
            tuple(splits),
            X,
        )
        # A point exactly between two centres never hardens, hence the upper limit.
        hard = 1 - memberships.max(axis=0).mean() < _SOFTNESS or beta > 1e4 * last_split
        if len(variances) == n_clusters and hard and beta > 4 * last_split:
            return
        beta *= growth
    raise UserError(
        f"Only {len(variances)} clusters can be told apart: the other points differ by no more than "
        "rounding. Ask for fewer clusters."
    )


def _crossings(earlier: Floats, variances: Floats, beta: float, growth: float) -> Floats:
    """Each centre's 1/(2λ_max); for one that β has just overtaken, at the moment when it did."""
    before, now = 2 * beta / growth * earlier, 2 * beta * variances
    critical = beta / now.clip(1 / _MAX_BETA)
    crossed = (before > 0) & (before < 1) & (now > 1)
    critical[crossed] = beta / growth ** (np.log(now[crossed]) / np.log(now[crossed] / before[crossed]))
    return critical


def _thinned(steps: list[AnnealingStep]) -> tuple[AnnealingStep, ...]:
    if len(steps) <= _MAX_HISTORY:
        return tuple(steps)
    kept = {i - back for i, step in enumerate(steps) if step.split for back in (0, 1)}
    kept.update(np.linspace(0, len(steps) - 1, max(50, _MAX_HISTORY - len(kept))).round().astype(int))
    return tuple(steps[i] for i in sorted(kept))
