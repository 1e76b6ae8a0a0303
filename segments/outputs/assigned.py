"""New rows with their segments, as a frame and as a file."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from data import Table
from data._writing import Column
from data.export import extended_csv, filled_cells, on_lines
from data.new_rows import cell_in_words, range_seen, read_new_rows
from data.recipe import Floats, Recipe
from data.table import text_series
from data.wording import quoted

from ..measures.anchors import Anchors

_HEADERS = {"name": "cluster_name"}


def assigned_rows(
    recipe: Recipe, anchors: Anchors, names: Sequence[str], source: pd.DataFrame | Table
) -> pd.DataFrame:
    rows = read_new_rows(recipe, source)
    values, unlike, why = recipe.filled(rows.values), rows.odd.copy(), rows.why.copy()
    gaps = np.isnan(values).any(axis=1)
    used, X = np.flatnonzero(~gaps), recipe.encode(values[~gaps])
    clusters, borderline = np.zeros(len(values), dtype=np.int64), np.zeros(len(values), dtype=bool)
    clusters[used], far = anchors.assign(X)
    borderline[used] = anchors.borderline(X, clusters[used])
    far &= ~unlike[used]
    why[used[far]] = _unusual_mixes(recipe, values[used[far]], anchors.offsets(X[far]))
    unlike[used[far]] = True
    lacking = np.array([f"{quoted(rule.column)} is missing" for rule in recipe.rules], dtype=object)
    why[gaps & ~unlike] = lacking[np.isnan(values[gaps & ~unlike]).argmax(axis=1)]
    if isinstance(source, Table):  # Totals and the like.
        gaps, unlike = gaps | ~source.is_data, unlike & source.is_data
        why[list(source.left_out_rows)] = [reason.capitalize() for reason in source.left_out_rows.values()]
    columns = {
        "cluster": pd.arrays.IntegerArray(clusters, gaps),
        "name": text_series(pa.array(names, pa.string()).take(pa.array(clusters, mask=gaps))).array,
        "unlike": unlike,
        "why": text_series(pa.array(why, pa.string())).array,
        "borderline": borderline & ~gaps & ~unlike,
    }
    return pd.DataFrame(columns, (source.frame if isinstance(source, Table) else source).index)


def _unusual_mixes(recipe: Recipe, values: Floats, offsets: Floats) -> list[str]:
    """For rows whose every value is plausible: the column that sets each furthest from its segment."""
    shares = np.column_stack([(offsets[:, span] ** 2).sum(axis=1) for _, span in recipe.spans()])
    sentences = []
    for row, at in zip(values, shares.argmax(axis=1).tolist(), strict=True):
        rule = recipe.rules[at]
        seen = f" ({range_seen(rule)})" if rule.seen else ""
        sentences.append(f"{cell_in_words(rule, row[at])}{seen}, which is unusual beside its other values")
    return sentences


def assigned_csv(recipe: Recipe, table: Table, assigned: pd.DataFrame, lines: bool = False) -> bytes:
    added = {_HEADERS.get(name, name): Column(text=pa.array(assigned[name])) for name in assigned}
    filled = filled_cells(recipe, read_new_rows(recipe, table).values)
    if any(filled.text.to_pylist()):
        added["imputed"] = filled
    return extended_csv(*on_lines(table, added)) if lines else extended_csv(table, added)
