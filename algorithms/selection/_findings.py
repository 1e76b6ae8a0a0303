"""Telling a finding from a cut that only repeats one column."""

import numpy as np
from scipy.special import entr

from ..common import Floats, Ints
from ._agreement import shared_rows
from ._table import Table, Weighting

_REPEATED = 0.85
"""The share of a cut's entropy that one category gives away, from which the cut repeats it."""
_TELLING = 2.0
"""A cut is a finding all the same if the other variables tell this many times its entropy."""
_ALONE, _SEVERAL = 0.1, 3
"""Several other variables that together tell under this share of what one does have no part in a cut."""


def given_away(table: Table, labels: Ints) -> Floats:
    """For each category or rating, the share of the labels' entropy that its level gives away."""
    shares, entropy = np.zeros(len(table.variables)), _entropy(np.bincount(labels))
    for at, each in enumerate(table.variables):
        if (each.kind == "category" or table.is_rating[at]) and entropy:
            cells = shared_rows(table.levels(each), labels)
            shares[at] = 1 - (_entropy(cells) - _entropy(cells.sum(axis=1))) / entropy
    return shares


def repeated_category(table: Table, labels: Ints) -> int | None:
    """The category whose levels, alone or joined, are all but these groups. Of several, the simplest."""
    repeated = np.flatnonzero(given_away(table, labels) >= _REPEATED).tolist()
    return min(
        repeated, key=lambda at: _entropy(np.bincount(table.levels(table.variables[at]))), default=None
    )


def restated_category(table: Table, labels: Ints, weighting: Weighting) -> int | None:
    """`repeated_category`, if the cut rests on that category and tells little about the other variables."""
    counts, is_repeated = weighting.counts, given_away(table, labels) >= _REPEATED
    if not (is_repeated & counts & table.is_discrete).any():
        return None
    if table.told_by(labels) @ (counts & ~is_repeated) >= _TELLING * _entropy(np.bincount(labels)):
        return None
    return repeated_category(table, labels)


def sole_variable(table: Table, labels: Ints, weighting: Weighting) -> int | None:
    """The one variable that these groups differ in, if they tell next to nothing about several others."""
    told = table.told_by(labels)
    most = int((told * weighting.counts).argmax())
    is_alone = len(told) > _SEVERAL and told.sum() - told[most] < _ALONE * told[most]
    return most if is_alone else None


def _entropy(counts: Floats | Ints) -> float:
    return float(entr(counts / counts.sum()).sum())
