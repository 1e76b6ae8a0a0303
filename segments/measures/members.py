"""Who is in each segment: the rows by name, and those that are typical, borderline or outlying."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from algorithms.classifiers import fit_means
from data import Prepared
from data.preparing.recipe import Floats
from data.table import is_number_column

from ..arrays import Ints
from ..model.placing import Placed


def least(labels: Ints, scores: Floats, most: int) -> list[Ints]:
    """For each segment, the positions of its rows with the lowest scores."""
    picked: list[Ints] = []
    for cluster in range(int(labels.max()) + 1):
        rows = np.flatnonzero(labels == cluster)
        rows = rows[np.argpartition(scores[rows], min(most, len(rows)) - 1)[:most]]
        picked.append(rows[np.lexsort((rows, scores[rows]))])
    return picked


def from_means(X: Floats, labels: Ints) -> Floats:
    """Each row's distance from its segment's mean. Noise is measured from its own."""
    groups = labels + 1 if labels.min() < 0 else labels
    squares = np.zeros(len(X))
    for column, means in zip(X.T, fit_means(X, groups).points.T, strict=True):
        squares += (column - means[groups]) ** 2
    return np.sqrt(squares)


def borderline(placed: Placed) -> list[Ints]:
    """For each segment, all its borderline rows, the closest call first."""
    rows = np.flatnonzero(placed.borderline)
    rows = rows[np.argsort(placed.depth[rows], kind="stable")]
    return [rows[placed.labels[rows] == cluster] for cluster in range(int(placed.labels.max()) + 1)]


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
