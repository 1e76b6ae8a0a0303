"""Who is in each segment: the rows by name, and those that are typical, borderline or outlying."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from data import describe_columns
from data.columns import DATE, ID
from data.recipe import Floats, Rule, words_of
from data.table import free_name, is_number_column
from data.words import MAX_LEVELS, can_be_category, usual_order

from .summary import Ints

if TYPE_CHECKING:
    from .found import FoundSegments

_FEW_CODES = 6
"""A column of at most this many whole numbers is shown as shares, since its mean may mean nothing."""
_CLOSE = 0.7
"""A row is borderline if its own segment is at least this part as far away as the next."""


def other_rules(found: "FoundSegments") -> list[Rule]:
    """A rule for each column that was not clustered and whose means or shares say something."""
    prepared, data, rules = found.prepared, found.table.data, []
    naming = None if prepared.row_names is None else prepared.row_names.name
    for name, info in describe_columns(found.table).items():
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


def typical(found: "FoundSegments", most: int) -> list[Ints]:
    """For each segment, the positions in X of the rows nearest to its mean."""
    return _least(found, found.from_mean(), most)


def notable(found: "FoundSegments", most: int) -> pd.DataFrame:
    covered, names_of = found.cover(), found.prepared.names_of
    with np.errstate(invalid="ignore", divide="ignore"):
        closeness = covered.own / covered.other
    rows = []
    for name, central, near, far in zip(
        found.names,
        typical(found, most),
        _least(found, -closeness, most),
        _least(found, -covered.own, most),
        strict=True,
    ):
        near = near[closeness[near] >= _CLOSE]
        borders = [
            f"{row} (near {other})"
            for row, other in zip(names_of(near), covered.neighbour[near], strict=True)
        ]
        lists = names_of(central), borders, names_of(far[~np.isin(far, central)])
        rows.append([name, *map("; ".join, lists)])
    return pd.DataFrame(rows, columns=["name", "typical", "borderline", "outlying"]).rename_axis("cluster")


def _least(found: "FoundSegments", scores: Floats, most: int) -> list[Ints]:
    picked: list[Ints] = []
    for cluster in range(found.k):
        rows = np.flatnonzero(found.clusters == cluster)
        rows = rows[np.argpartition(scores[rows], min(most, len(rows)) - 1)[:most]]
        picked.append(rows[np.lexsort((rows, scores[rows]))])
    return picked


def matching(found: "FoundSegments", search: str, cluster: int | None) -> Ints:
    """Positions in X, by segment and then from typical to unusual, with noise last."""
    prepared, frame, clusters = found.prepared, found.table.frame, found.clusters
    wanted = np.ones(len(clusters), dtype=bool) if cluster is None else clusters == cluster
    if search := search.strip():
        texts = [values for _, values in frame.items() if not is_number_column(values)]
        texts.append(frame.index.to_series() if prepared.row_names is None else prepared.row_names)
        hits = np.zeros(len(frame), dtype=bool)
        for values in texts:
            hits |= (
                values.astype("string").str.contains(search, case=False, regex=False, na=False).to_numpy(bool)
            )
        wanted &= hits[prepared.rows]
    rows = np.flatnonzero(wanted)
    return rows[np.lexsort((found.from_mean()[rows], clusters[rows] % (found.k + 1)))]


def listing(found: "FoundSegments", rows: Ints) -> pd.DataFrame:
    """Some rows of the table: the name, the segment, what was clustered, and then the other columns."""
    prepared, frame = found.prepared, found.table.frame
    naming = (
        []
        if prepared.row_names is None or prepared.row_names.name not in frame
        else [prepared.row_names.name]
    )
    columns = list(dict.fromkeys([*naming, *prepared.chosen, *frame.columns]))
    shown = frame.iloc[prepared.rows[rows]][columns].set_axis(found.index[prepared.rows[rows]])
    shown.insert(len(naming), free_name("cluster", columns), found.clusters[rows])
    names = np.array([*found.names, "Noise"], dtype=object)
    shown.insert(len(naming) + 1, free_name("segment", columns), names[found.clusters[rows]])
    return shown
