"""Classifiers that take X as it stands, filled values included."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from ..common import Floats
from ._classifier import Classifier, Known


def projected(X: Floats, axes: Floats | None) -> Floats:
    """`axes` is None, a weight for each column, or an (m, d) matrix."""
    if axes is None:
        return X
    return X * axes if axes.ndim == 1 else X @ axes


@dataclass(frozen=True, eq=False)
class Prototypes(Classifier):
    """The nearest point wins: one centre for each cluster, or several for a curved one."""

    kind = "prototypes"
    points: Floats
    """(components, d), where the rows lie once they are `projected`."""
    axes: Floats | None = None

    @classmethod
    def of_centres(cls, centres: Floats, axes: Floats | None = None) -> "Prototypes":
        return cls(np.arange(len(centres)), np.asarray(centres, dtype=np.float64), axes)

    def component_scores(self, X: Floats, known: Known) -> Floats:
        return -cdist(projected(X, self.axes), self.points, "sqeuclidean")


@dataclass(frozen=True, eq=False)
class Linear(Classifier):
    """Flat borders anywhere, as between slices of one axis."""

    kind = "linear"
    origin: Floats
    """(m,)"""
    weights: Floats
    """(m, components)"""
    offsets: Floats
    """(components,)"""

    def component_scores(self, X: Floats, known: Known) -> Floats:
        return (X - self.origin) @ self.weights + self.offsets


@dataclass(frozen=True, eq=False)
class Gaussians(Classifier):
    """The score is the log of a component's weight times its density."""

    kind = "gaussians"
    means: Floats
    """(components, d), where the rows lie once they are `projected`."""
    whiteners: Floats
    """(components, d, d): each W has W·Wᵀ as the inverse covariance. Or (components, d) if diagonal."""
    offsets: Floats
    """(components,) the log weight, plus the log determinant of W."""
    axes: Floats | None = None

    @classmethod
    def of_covariances(
        cls, weights: Floats, means: Floats, covariances: Floats, axes: Floats | None = None
    ) -> "Gaussians":
        """From (k,) weights, (k, d) means and (k, d, d) covariances or (k, d) variances."""
        if covariances.ndim == 2:
            whiteners = diagonals = 1 / np.sqrt(covariances)
        else:
            whiteners = np.triu(np.linalg.inv(np.linalg.cholesky(covariances)).transpose(0, 2, 1))
            diagonals = whiteners.diagonal(axis1=1, axis2=2)
        return cls(np.arange(len(means)), means, whiteners, np.log(weights) + np.log(diagonals).sum(1), axes)

    def component_scores(self, X: Floats, known: Known) -> Floats:
        Z, squares = projected(X, self.axes), np.empty((len(X), len(self.means)))
        for component, (mean, whitener) in enumerate(zip(self.means, self.whiteners, strict=True)):
            white = projected(Z - mean, whitener)
            squares[:, component] = np.einsum("ij,ij->i", white, white)
        return self.offsets - squares / 2
