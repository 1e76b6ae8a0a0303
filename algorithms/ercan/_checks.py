"""Argument checks that the estimator and the sensitivity map share."""

from typing import Any

from .._common import Floats, UserError, check_count, check_enough_points, check_positive, count_distinct
from .._pace import Pace
from .._tables import check_finite
from ._run import MAX_MOVES
from ._units import Units


def check_neighbors(value: Any) -> int | None:
    """The number of neighbours, or None for "auto"."""
    if not isinstance(value, str):
        return check_count("n_neighbors", value)
    if value != "auto":
        raise UserError(f"n_neighbors must be 'auto' or a whole number of at least 1; got {value!r}.")
    return None


def check_eta(value: Any) -> float:
    eta = check_positive("eta", value)
    if not 1e-12 <= eta <= 1e12:
        raise UserError(f"eta must be between 1e-12 and 1e12; got {value!r}.")
    return eta


def check_moves(value: Any) -> str | None:
    if value is not None and (not isinstance(value, str) or set(value) - {"D", "H"}):
        raise UserError(f"moves must be None or a string of D (double λ) and H (halve λ); got {value!r}.")
    if value is not None and len(value) > MAX_MOVES:
        raise UserError(f"moves can hold at most {MAX_MOVES} moves; got {len(value)}.")
    return value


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
