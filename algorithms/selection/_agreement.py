"""Comparing two partitions of the same rows. Labels run from 0."""

import numpy as np

from ..common import Floats, Ints

SAME = 0.8
"""The adjusted Rand index from which two partitions count as one answer."""
_NESTED = 0.9


def shared_rows(a: Ints, b: Ints) -> Floats:
    width = int(b.max()) + 1
    cells = a.astype(np.intp) * width + b
    return np.bincount(cells, minlength=(int(a.max()) + 1) * width).reshape(-1, width).astype(float)


def lies_within(finer: Ints, coarser: Ints) -> bool:
    """Whether each of the finer groups lies in one of the coarser, but for a few rows."""
    return bool(shared_rows(finer, coarser).max(axis=1).sum() >= _NESTED * len(finer))


def adjusted_rand(a: Ints, b: Ints) -> float:
    """scikit-learn's `adjusted_rand_score`, whose checks cost twenty times as much as the sum."""
    cells = shared_rows(a, b)

    def pairs(counts: Floats) -> float:
        return float((counts * (counts - 1)).sum())

    in_a, in_b = pairs(cells.sum(axis=1)), pairs(cells.sum(axis=0))
    by_chance = in_a * in_b / max(pairs(cells.sum()), 1)
    return (pairs(cells) - by_chance) / max((in_a + in_b) / 2 - by_chance, 1e-9)
