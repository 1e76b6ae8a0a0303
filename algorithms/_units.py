"""Working coordinates that do not depend on where the data lies or on its unit."""

from dataclasses import dataclass

import numpy as np

from ._pace import UNWATCHED, Pace
from ._tables import MAGNITUDE_LIMIT, check_finite
from .common import Floats, UserError, check_enough_points, count_distinct

_CELL_WORK = 2000  # What rounding one value costs, in the multiplications of a matrix product.
_QUANTUM = 2.0**-32
_SMALLEST = 1 / MAGNITUDE_LIMIT
_WIDEST = 1e60
_OUT_OF_RANGE = (
    "The values are too large, too close together or too far apart for their squared distances to be "
    "computed. Remove extreme outliers, or scale the data first."
)


@dataclass(frozen=True)
class Units:
    """A centre and a scale.

    On gridded data many distances tie, and the last digit decides who is a neighbour. So the working
    coordinates are rounded, which makes them the same, bit for bit, after a shift or a change of unit.
    """

    center: Floats
    scale: float

    @classmethod
    def of(cls, X: Floats, pace: Pace) -> "Units":
        if np.abs(X).max() > MAGNITUDE_LIMIT:
            raise UserError(_OUT_OF_RANGE)
        center, reach = np.empty(X.shape[1]), np.zeros(len(X))
        for part in pace.blocks(X.shape[1], _CELL_WORK * len(X)):
            # Medians that are values of the data: no outlier moves them, and they stay on its grid.
            center[part] = np.quantile(X[:, part], 0.5, axis=0, method="lower")
            offsets = _restore_decimals(X[:, part] - center[part], center[part])
            reach = np.maximum(reach, np.abs(offsets).max(axis=1))
        typical = float(np.quantile(reach[reach > 0], 0.5, method="lower")) if reach.any() else 0.0
        if typical < _SMALLEST or reach.max() > _WIDEST * typical:
            raise UserError(_OUT_OF_RANGE)
        return cls(center, typical)

    def to_working(self, X: Floats, pace: Pace = UNWATCHED) -> Floats:
        bound, points = _WIDEST * self.scale, np.empty(X.shape)
        for part in pace.blocks(X.shape[1], _CELL_WORK * len(X)):
            offsets = _restore_decimals(
                np.clip(X[:, part] - self.center[part], -bound, bound), self.center[part]
            )
            points[:, part] = np.round(offsets / (self.scale * _QUANTUM)) * _QUANTUM
        return points

    def to_data(self, points: Floats) -> Floats:
        return points * self.scale + self.center


def working_points(X: Floats, n_clusters: int, pace: Pace) -> tuple[Units, Floats]:
    """Check that X can give the clusters, and put it in working coordinates."""
    pace.report(0.0, "Preparing the points")
    check_finite(X)
    check_enough_points(X, n_clusters)
    if count_distinct(X, 2) < 2:
        raise UserError(
            f"A graph needs 2 distinct points, but the data has only one (n_samples={len(X)}). Add points."
        )
    units = Units.of(X, pace)
    points = units.to_working(X, pace)
    check_enough_points(points, n_clusters)
    return units, points


def _restore_decimals(offsets: Floats, center: Floats) -> Floats:
    """Give back the decimals that a large shift blurred: (1e9 + 0.3) - 1e9 is 0.3 again.

    A column changes only if none of its values moves by more than its own rounding error.
    """
    precision = np.spacing(np.abs(center))
    per_unit = 10.0 ** np.floor(-np.log10(4 * np.maximum(precision, _SMALLEST * _QUANTUM)))
    with np.errstate(over="ignore"):  # A far point to predict can overflow, and is then left as it is.
        rounded = np.round(offsets * per_unit) / per_unit
    harmless = np.abs(rounded - offsets) <= 1.5 * precision + np.spacing(np.abs(offsets))
    return np.where(harmless.all(axis=0), rounded, offsets)
