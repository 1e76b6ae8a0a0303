"""Checks on the tables of points and centres that a caller passes in."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array

from .common import Floats, UserError

MAGNITUDE_LIMIT = 1e140
"""Sums of squared distances stay finite below this, and above zero beyond its inverse."""


def check_finite(X: Floats) -> Floats:
    if not np.isfinite(X).all():
        raise UserError("The data has missing (NaN) or infinite values. Skip those rows or fill them in.")
    return X


def check_magnitude(X: Floats, name: str = "The data") -> Floats:
    """Refuse numbers whose squares would overflow or vanish."""
    largest = max(float(X.max()), -float(X.min()))
    if largest > MAGNITUDE_LIMIT or 0 < largest < 1 / MAGNITUDE_LIMIT:
        size = "large" if largest > 1 else "small"
        raise UserError(f"{name} has values too {size} to square ({largest:.3g}). Rescale the columns.")
    return X


def check_points(X: ArrayLike) -> Floats:
    """An (n, m) float table, or a message that needs no knowledge of Python."""
    try:
        points = check_array(X, dtype=np.float64, order="C", ensure_all_finite=False, ensure_min_samples=0)
    except (TypeError, ValueError) as error:
        raise UserError("The data must be a table of numbers, with one row for each point.") from error
    if len(points) == 0:
        raise UserError("The data has no points. Add some first.")
    return check_magnitude(check_finite(points))


def check_centers(centers: ArrayLike, n_columns: int | None = None, name: str = "centers") -> Floats:
    """A private float copy of a (k, m) table of centres."""
    try:
        table = np.array(centers, dtype=np.float64, order="C")
    except (TypeError, ValueError):
        raise UserError(f"{name} must be a table of numbers with one row for each centre.") from None
    if table.ndim != 2 or not table.size:
        raise UserError(f"{name} must be a table with one row for each centre; got shape {table.shape}.")
    if n_columns is not None and table.shape[1] != n_columns:
        raise UserError(f"{name} has {table.shape[1]} columns, but the data has {n_columns}.")
    if not np.isfinite(table).all():
        raise UserError(f"{name} contains NaN or infinity. Give every centre a finite position.")
    if np.abs(table).max() > 1e3 * MAGNITUDE_LIMIT:
        raise UserError(f"{name} has values too large to square. Move the centres nearer the data.")
    return table


def check_weights(sample_weight: ArrayLike | None, n_rows: int) -> Floats | None:
    """One weight a row, or None if every row counts once."""
    if sample_weight is None:
        return None
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.shape not in ((), (n_rows,)) or not np.all((weights >= 0) & np.isfinite(weights)):
        raise UserError(f"sample_weight must be {n_rows} finite numbers, one for each row and none negative.")
    if not weights.any():
        raise UserError("sample_weight is all zero. Give at least one row a weight.")
    return None if np.all(weights == 1) else np.broadcast_to(weights, n_rows)
