"""Which rows an outcome is learnt from, and in what form."""

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

from ..common import Floats, Ints

_EXAMPLES = 2000
"""The most outcomes that are learnt from. Of a yes or no, each answer gets half."""


def shaping_half(X: Floats, y: Floats) -> NDArray[np.bool_]:
    """A random half of the rows with an outcome, spread over it like all of them."""
    rows = shuffled(X)
    rows = rows[~np.isnan(y[rows])]
    half = np.zeros(len(y), dtype=bool)
    half[rows[np.argsort(y[rows], kind="stable")[::2]]] = True
    return half


def examples(X: Floats, y: Floats) -> Ints:
    """The rows to learn from, among which a rare answer keeps all that it can."""
    rows = shuffled(X)
    rows = rows[~np.isnan(y[rows])]
    if len(answers := np.unique(y[rows])) != 2:
        return rows[:_EXAMPLES]
    return np.concatenate([rows[y[rows] == answer][: _EXAMPLES // 2] for answer in answers])


def shuffled(X: Floats) -> Ints:
    """The rows in a random order that depends on their values, and not on how the table is sorted."""
    key = np.zeros(len(X))
    for column in X.T:
        column = np.nan_to_num(column)
        key += (column - column.mean()) / (column.std() or 1)
    return np.argsort(key.round(9), kind="stable")[np.random.RandomState(0).permutation(len(X))]


def dense_ranks(X: Floats) -> Floats:
    """Trees work in single precision, which would lose small differences between large numbers."""
    return rankdata(X, "dense", axis=0, nan_policy="omit").astype(np.float32)


def rank_scores(y: Floats) -> Floats:
    """Standardised ranks, so that a few huge outcomes do not decide."""
    ranks = rankdata(y)
    return (ranks - ranks.mean()) / (ranks.std() or 1)


def least_leaf(y: Floats) -> int:
    return max(5, len(y) // 50)
