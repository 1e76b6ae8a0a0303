"""Fitted latent classes as a record that gives any row its class."""

from dataclasses import dataclass

import numpy as np

from ..classifiers import Classifier
from ..classifiers._classifier import Known
from ..common import Floats


@dataclass(frozen=True, eq=False)
class ClassScores(Classifier):
    """A class scores the log of its weight, plus a + b·v + c·v² for each known value v of the row."""

    kind = "latent classes"
    origins: Floats
    """(m,) v is (x − origin) / unit."""
    units: Floats
    """(m,) 0 for a level or a flag, whose v is 1 above the origin and 0 below."""
    log_weights: Floats
    """(components,)"""
    coefficients: Floats
    """(3, components, m): a, b and c."""

    def component_scores(self, X: Floats, known: Known) -> Floats:
        values, (constant, linear, square) = coded(X, self.origins, self.units), self.coefficients
        # One memory layout, so that the sums round alike however the rows arrive.
        present = np.ones(X.shape) if known is None else known.astype(np.float64, order="C")
        values = np.where(present, values, 0)
        return self.log_weights + present @ constant.T + values @ linear.T + values**2 @ square.T


def coded(X: Floats, origins: Floats, units: Floats) -> Floats:
    """Numbers in deviations from their mean, and levels and flags as 0 or 1."""
    return np.where(units > 0, (X - origins) / np.where(units > 0, units, 1), origins < X)
