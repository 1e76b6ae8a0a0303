"""Groups that a gap parts from every example."""

import numpy as np
from numpy.random import RandomState
from scipy.sparse.csgraph import connected_components

from .._batch_lloyd import lloyd
from .._points import leading_axes
from .._starts import plus_plus
from ..common import Floats, Ints, count_distinct

_SPARE_CELLS, _CELL_ROWS, _AXES = 8, 20, 10
_LEAST_SHARE, _FEWEST_ROWS = 0.05, 10
_THIN = 0.15
"""Two cells touch if the middle between them holds this share of what lies around their centres."""


def pieces_between_gaps(Z: Floats, k: int, random: RandomState) -> Ints:
    """k-means cuts the points into many more than k cells, and those that touch are joined."""
    Z = Z @ leading_axes(Z, _AXES)
    count = count_distinct(Z, max(min(2 * k + _SPARE_CELLS, len(Z) // _CELL_ROWS), 2))
    starts = np.array([Z[plus_plus(Z, count, random)] for _ in range(3)])
    cells = np.unique(lloyd(Z, starts, None, 1e-3).labels, return_inverse=True)[1]
    members = [Z[cells == cell] for cell in range(cells.max() + 1)]
    touching = [
        [at < place and _touch(one, other) for at, one in enumerate(members)]
        for place, other in enumerate(members)
    ]
    pieces: Ints = connected_components(np.array(touching), directed=False)[1][cells]
    return pieces


def further_groups(pieces: Ints, examples: Ints) -> Ints:
    """Each point's group from 0, or -1 if its piece is small or holds one of the `examples`."""
    is_further = np.bincount(pieces) >= fewest_further(len(pieces))
    is_further[pieces[examples]] = False
    return np.where(is_further, is_further.cumsum() - 1, -1)[pieces]


def fewest_further(n_points: int) -> float:
    """The least size of a group that has no example."""
    return max(_LEAST_SHARE * n_points, _FEWEST_ROWS)


def _touch(one: Floats, other: Floats) -> bool:
    start = one.mean(axis=0)
    line = other.mean(axis=0) - start
    along = (np.vstack([one, other]) - start) @ line / (line @ line)
    first, middle, second = (np.count_nonzero(np.abs(along - place) < 0.15) for place in (0, 0.5, 1))
    return bool(middle > _THIN * np.sqrt(first * second))
