"""Working coordinates that do not depend on where the data lies or on its unit."""

from dataclasses import dataclass

import numpy as np

from .._common import Floats

_QUANTUM = 2.0**-32
_SMALLEST, _LARGEST = 1e-100, 1e100


@dataclass(frozen=True)
class Units:
    """A centre and a scale.

    On gridded data many distances tie, and the last digit decides who is a neighbour. So the working
    coordinates are rounded, which makes them the same, bit for bit, after a shift or a change of unit.
    """

    center: Floats
    scale: float
    precision: Floats
    """The gap between floating-point numbers at each column's magnitude."""

    @classmethod
    def of(cls, X: Floats) -> "Units":
        if np.abs(X).max() > _LARGEST or np.ptp(X, axis=0).max() < _SMALLEST:
            raise ValueError(
                "The values are too large, or too close together, for their squared distances to be "
                "computed. Scale the data first."
            )
        # Medians that are values of the data: no outlier moves them, and they stay on its grid.
        center = np.quantile(X, 0.5, axis=0, method="lower")
        precision = np.spacing(np.abs(X).max(axis=0))
        reach = np.abs(_restore_decimals(X - center, precision)).max(axis=1)
        typical = np.quantile(reach[reach > 0], 0.5, method="lower")
        return cls(center, float(max(typical, 1e-30 * reach.max())), precision)

    def to_working(self, X: Floats) -> Floats:
        offsets = _restore_decimals(X - self.center, self.precision)
        return np.round(offsets / (self.scale * _QUANTUM)) * _QUANTUM

    def to_data(self, points: Floats) -> Floats:
        return points * self.scale + self.center


def _restore_decimals(offsets: Floats, precision: Floats) -> Floats:
    """Give back the decimals that a large shift blurred: (1e9 + 0.3) - 1e9 is 0.3 again.

    A column changes only if none of its values moves by more than the input's own precision.
    """
    per_unit = 10.0 ** np.floor(-np.log10(4 * np.maximum(precision, _SMALLEST**2)))
    rounded = np.round(offsets * per_unit) / per_unit
    return np.where((np.abs(rounded - offsets) <= precision).all(axis=0), rounded, offsets)
