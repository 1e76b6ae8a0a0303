"""Clusters that are the leaves of a small decision tree."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeRegressor

from ..classifiers import Classifier
from ..common import Floats
from ._rows import least_leaf


@dataclass(frozen=True, eq=False)
class Boxes(Classifier):
    """A row scores its distance from the nearest wall of a box: positive inside it, and negative outside."""

    kind = "boxes"
    lows: Floats
    highs: Floats
    """(components, m) the walls. An open side has NaN."""

    def component_scores(self, X: Floats, known: NDArray[np.bool_] | None) -> Floats:
        inside = np.fmin(X[:, None] - self.lows, self.highs - X[:, None])
        return np.fmin.reduce(inside, axis=2)


def tree_leaves(X: Floats, scores: Floats, k: int) -> Boxes | None:
    """None if the rows allow no tree with k leaves."""
    if k < 2:
        return None
    origin = np.median(X, axis=0)  # Trees work in single precision.
    model = DecisionTreeRegressor(max_leaf_nodes=k, min_samples_leaf=least_leaf(scores), random_state=0)
    tree = model.fit(X - origin, scores).tree_
    if tree.n_leaves < k:
        return None
    lows, highs = np.full((2, tree.node_count, X.shape[1]), np.nan)
    for node in np.flatnonzero(tree.children_left >= 0):  # A parent comes before its children.
        left, right, column = tree.children_left[node], tree.children_right[node], tree.feature[node]
        lows[[left, right]], highs[[left, right]] = lows[node], highs[node]
        highs[left, column] = lows[right, column] = origin[column] + tree.threshold[node]
    leaves = tree.children_left < 0
    return Boxes(np.arange(k), lows[leaves], highs[leaves])
