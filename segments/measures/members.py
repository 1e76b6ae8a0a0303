"""Who is in each segment: the rows by name, and those that are typical, borderline or outlying."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from data import Prepared, Table, describe_columns
from data.categories import MAX_LEVELS, can_be_category
from data.columns import DATE, ID
from data.rating_scales import usual_order
from data.recipe import Floats, Rule, words_of
from data.table import is_number_column

from ..arrays import Ints
from .anchors import Cover

_FEW_CODES = 6
"""A column of at most this many whole numbers is shown as shares, since its mean may mean nothing."""


def other_rules(table: Table, prepared: Prepared) -> list[Rule]:
    """A rule for each column that was not clustered and whose means or shares say something."""
    data, rules = table.data, []
    naming = None if prepared.row_names is None else prepared.row_names.name
    for name, info in describe_columns(table).items():
        values = data[name]
        if name in (*prepared.chosen, naming) or info.left_out in (ID, DATE) or values.nunique() < 2:
            continue
        if values.count() < len(values) / 2:  # Such as remarks, whose few words would seem very telling.
            continue
        is_coded = info.can_be_truth and (info.left_out is not None or values.nunique() <= _FEW_CODES)
        if (is_coded or not is_number_column(values)) and can_be_category(values):
            if len(words := words_of(values)[1]) <= MAX_LEVELS:
                rule = Rule(name, "category", usual_order(words) or words)
                rules.append(replace(rule, offsets=(0.0,) * len(rule.marked)))
        elif is_number_column(values):
            rules.append(Rule(name))
    return rules


def least(labels: Ints, scores: Floats, most: int) -> list[Ints]:
    """For each segment, the positions of its rows with the lowest scores."""
    picked: list[Ints] = []
    for cluster in range(int(labels.max()) + 1):
        rows = np.flatnonzero(labels == cluster)
        rows = rows[np.argpartition(scores[rows], min(most, len(rows)) - 1)[:most]]
        picked.append(rows[np.lexsort((rows, scores[rows]))])
    return picked


def borderline(labels: Ints, covered: Cover) -> list[Ints]:
    """For each segment, all its borderline rows, the closest call first."""
    rows = np.flatnonzero(covered.borderline)
    rows = rows[np.argsort(covered.depth[rows], kind="stable")]
    return [rows[labels[rows] == cluster] for cluster in range(int(labels.max()) + 1)]


def holding(frame: pd.DataFrame, prepared: Prepared, search: str) -> NDArray[np.bool_]:
    """Which clustered rows have this text in their name or in a cell of words."""
    if not (search := search.strip()):
        return np.ones(len(prepared.rows), dtype=bool)
    texts = [values for _, values in frame.items() if not is_number_column(values)]
    texts.append(frame.index.to_series() if prepared.row_names is None else prepared.row_names)
    hits = np.zeros(len(frame), dtype=bool)
    for values in texts:
        hits |= values.astype("string").str.contains(search, case=False, regex=False, na=False).to_numpy(bool)
    return hits[prepared.rows]
