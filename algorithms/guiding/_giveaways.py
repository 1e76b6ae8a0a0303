"""Columns that give an outcome away, such as a fee that only those who left have paid."""

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata
from sklearn.tree import DecisionTreeRegressor

from ..common import Floats
from ._rows import dense_ranks

_FEWEST_ROWS = 20
_OF_AN_ANSWER, _OF_A_NUMBER = 0.8, 0.95
"""One column alone is not expected to explain this share of a yes or no, or of a number's ranks."""
_CERTAIN, _LEAST_PART, _FEWEST_MARKED = 0.99, 0.25, 10


def gives_away(block: Floats, y: Floats) -> bool:
    """`block` is one column's coordinates, with NaN where it is blank."""
    if len(y) < _FEWEST_ROWS:
        return False
    ranks, answers = dense_ranks(block), np.unique(y)
    if len(answers) > 2:
        return _explained(ranks, rankdata(y)) >= _OF_A_NUMBER
    rarer = [y == answer for answer in answers if np.mean(y == answer) <= 0.5]
    is_marked = any(_marks_only(ranks, rows) or _has_own_value(ranks, rows) for rows in rarer)
    return is_marked or _explained(ranks, y) >= _OF_AN_ANSWER


def _explained(ranks: Floats, y: Floats) -> float:
    tree = DecisionTreeRegressor(max_leaf_nodes=7 + ranks.shape[1], min_samples_leaf=5, random_state=0)
    return float(tree.fit(ranks, y).score(ranks, y))


def _marks_only(ranks: Floats, rows: NDArray[np.bool_]) -> bool:
    """Whether it leaves its usual value, or its blank, only in these rows, and in many of them."""
    values = np.nan_to_num(ranks)
    is_marked = (values != np.median(values[~rows], axis=0)).any(axis=1)
    marked = np.sum(is_marked & rows)
    return bool(marked >= max(_FEWEST_MARKED, _LEAST_PART * rows.sum(), _CERTAIN * is_marked.sum()))


def _has_own_value(ranks: Floats, rows: NDArray[np.bool_]) -> bool:
    """Whether most of these rows share a value that no other has, such as a status of "closed"."""
    values = np.nan_to_num(ranks)
    is_own = values == np.median(values[rows], axis=0)
    shared = is_own[rows].sum(axis=0)
    is_common = shared >= max(_FEWEST_MARKED, rows.sum() / 2)
    return bool(np.any(is_common & (shared >= _CERTAIN * is_own.sum(axis=0))))
