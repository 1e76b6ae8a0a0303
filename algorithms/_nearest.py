"""Finding each point's nearest centre: quickly, yet with the same answer at any offset or scale."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from .common import Floats, Ints

EPSILON = float(np.finfo(np.float64).eps)
WIDEST_TIE = 1e-5
"""Two distances further apart than this fraction never tie, however coarsely the data is stored."""
_BLOCK_CELLS = 2**16


def squared_norms(rows: Floats) -> Floats:
    return np.einsum("ij,ij->i", rows, rows)


def label_dtype(n_clusters: int) -> np.dtype[np.signedinteger]:
    """The smallest signed type that holds every label, and the number of clusters too."""
    return np.min_scalar_type(-n_clusters - 1)


def blocks(n_rows: int, width: int) -> Iterator[slice]:
    """Slices of rows whose `width`-column temporaries stay in the processor's cache."""
    size = max(256, _BLOCK_CELLS // width)
    return (slice(start, start + size) for start in range(0, n_rows, size))


def nearest_exactly(X: Floats, centers: Floats) -> Ints:
    """The lowest j among the nearest centres.

    Distances that differ only by the rounding of the coordinates are a tie. Otherwise a change of unit
    or origin would decide which way a point midway between two centres goes.
    """
    distances = cdist(X, centers)
    least = distances.min(axis=1)
    rounding = 2 * EPSILON * (np.sqrt(squared_norms(X)) + 2 * least)
    return (distances <= (least + np.minimum(rounding, WIDEST_TIE * least))[:, None]).argmax(axis=1)


def nearest_with_margin(X: Floats, centers: Floats) -> tuple[Ints, Floats]:
    """`nearest_exactly`, and a lower bound on how much further each point's second centre is.

    One matrix product settles nearly every point. Those within its rounding error of a boundary
    are measured directly, and their margin is not positive.
    """
    (n, m), k = X.shape, len(centers)
    labels, margins = np.empty(n, label_dtype(k)), np.empty(n)
    origin = centers.mean(axis=0)
    offsets = centers - origin
    center_norms = squared_norms(offsets)
    weights = np.column_stack([-2 * offsets, center_norms])
    numbers = np.arange(k, dtype=labels.dtype)[:, None]
    for block in blocks(n, max(k, m)):
        rows = X[block]
        # Points run along the last axis, where NumPy vectorises; the row of ones picks up the bias.
        points = np.ones((m + 1, len(rows)))
        np.subtract(rows.T, origin[:, None], out=points[:m])
        norms = np.einsum("ij,ij->j", points[:m], points[:m])
        scores = weights @ points
        first = scores.min(axis=0)
        winners = ((scores == first) * numbers).max(axis=0)
        scores.ravel()[winners.astype(np.intp) * len(rows) + np.arange(len(rows))] = np.inf
        error = 4 * (m + 4) * EPSILON * (norms + center_norms.max())
        margin = np.sqrt(np.maximum(scores.min(axis=0) + norms - error, 0))
        margin -= (1 + WIDEST_TIE) * np.sqrt(first + norms + error)
        doubtful = np.flatnonzero(margin <= 0)
        if len(doubtful):
            winners[doubtful] = nearest_exactly(rows[doubtful], centers)
        labels[block], margins[block] = winners, margin
    return labels, margins


def nearest(X: Floats, centers: Floats) -> Ints:
    return nearest_with_margin(X, centers)[0]
