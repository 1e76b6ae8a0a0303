"""New rows with their segments, as a frame and as a file."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from data import Table
from data._writing import Column
from data.export import extended_csv, filled_cells, on_lines
from data.recipe import Recipe
from data.table import text_series, unique_names

from ..measures.anchors import Anchors


def assigned_rows(
    recipe: Recipe, anchors: Anchors, names: Sequence[str], source: pd.DataFrame | Table
) -> pd.DataFrame:
    frame = source.frame if isinstance(source, Table) else source
    applied = recipe.apply(frame.set_axis(unique_names(map(str, frame.columns)), axis=1))
    clusters, unlike, gaps = np.zeros(len(frame), dtype=np.int64), applied.unknown, ~applied.complete
    clusters[applied.complete], far = anchors.assign(applied.X)
    unlike[applied.complete] |= far
    if isinstance(source, Table):  # Totals and the like.
        gaps, unlike = gaps | ~source.is_data, unlike & source.is_data
    called = text_series(pa.array(names, pa.string()).take(pa.array(clusters, mask=gaps))).array
    columns = {"cluster": pd.arrays.IntegerArray(clusters, gaps), "name": called, "unlike": unlike}
    return pd.DataFrame(columns, frame.index)


def assigned_csv(recipe: Recipe, table: Table, assigned: pd.DataFrame, lines: bool = False) -> bytes:
    added = {}
    for header, column in (("cluster", "cluster"), ("cluster_name", "name"), ("unlike", "unlike")):
        added[header] = Column(text=pa.array(assigned[column]))
    filled = filled_cells(recipe, recipe.read(table.frame))
    if any(filled.text.to_pylist()):
        added["imputed"] = filled
    return extended_csv(*on_lines(table, added)) if lines else extended_csv(table, added)
