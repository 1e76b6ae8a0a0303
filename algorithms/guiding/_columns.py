"""Which columns matter for an outcome, and how much. A block is one column's coordinates."""

from collections.abc import Sequence

import numpy as np
from sklearn.ensemble import RandomForestRegressor

from ..common import Floats, count_distinct
from ._centres import COUNTS
from ._rows import dense_ranks, least_leaf, rank_scores

_MOST_COLUMNS, _LEAST_IMPORTANCE = 5, 0.15
"""More columns than these blur the segments. The importance is relative to the greatest."""
LEAST_SPREAD = 0.1
_FLAG = 1.4
"""A flag matters through one cut, so it needs more spread than a number to get that cut."""
_TWINS = 0.9
"""Columns that correlate this well are one, and the more important has the importance of both."""


def importances(blocks: Sequence[Floats], y: Floats) -> Floats:
    """How much a small forest relies on each block of coordinates. They may hold NaN; y may not."""
    forest = RandomForestRegressor(
        20, max_leaf_nodes=10, min_samples_leaf=least_leaf(y), max_features=0.5, random_state=0
    ).fit(dense_ranks(np.hstack(blocks)), rank_scores(y))
    owners = np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks])
    return np.bincount(owners, forest.feature_importances_).astype(float)


def column_weights(blocks: Sequence[Floats], importance: Floats) -> Floats:
    """The standard deviation that each block should have, and 0 for those to leave out."""
    merged, lines = np.zeros(len(blocks)), dict[int, Floats]()
    for at in np.argsort(-importance, kind="stable")[: 3 * _MOST_COLUMNS]:
        twin = at
        if blocks[at].shape[1] == 1:
            line = rank_scores(np.nan_to_num(dense_ranks(blocks[at])[:, 0]))
            twin = next((other for other in lines if abs(np.mean(lines[other] * line)) > _TWINS), at)
            lines.setdefault(twin, line)
        merged[twin] += importance[at] + 1e-9
    merged /= merged.max()
    order, weights = np.argsort(-merged, kind="stable"), np.zeros(len(blocks))
    for count, at in enumerate(order[: min(_MOST_COLUMNS, np.count_nonzero(merged))]):
        # A map needs two columns, and a few flags alone could not be cut into as many clusters as are asked.
        if merged[at] < _LEAST_IMPORTANCE and count >= 2:
            kept = np.nan_to_num(np.hstack([blocks[each] for each in order[:count]]))
            if count_distinct(kept, COUNTS[1]) == COUNTS[1]:
                break
        is_flag = blocks[at].shape[1] == 1 and np.nanmax(dense_ranks(blocks[at]), initial=0) == 2
        weights[at] = max(np.sqrt(merged[at]), LEAST_SPREAD) * (_FLAG if is_flag else 1)
    return weights
