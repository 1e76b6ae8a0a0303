"""New rows with their segments, as a frame and as a file."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from data import Table
from data.preparing.later_numbers import range_seen
from data.preparing.new_rows import NewRows, cell_in_words, read_new_rows
from data.preparing.recipe import Floats, Recipe
from data.summarising import Summarised
from data.table import text_series
from data.wording import named, quoted
from data.writing.cells import Column
from data.writing.export import extended_csv, filled_cells, on_lines

from .model.extent import Extent
from .model.membership import typed_frame
from .model.model import Model
from .model.placing import Points

_HEADERS = {"name": "cluster_name"}
_BLANK_COLUMN_ROWS = 10
"""So many rows that all lack a column are unlike the first ones, and not merely unlucky."""


def assigned_rows(
    model: Model, extent: Extent, names: Sequence[str], source: pd.DataFrame | Table, keep_noise: bool = False
) -> pd.DataFrame:
    """With `keep_noise`, the rows of the model's own table that were noise have the cluster -1."""
    recipe, rows = model.recipe, read_new_rows(model.recipe, source, model.drawn_on)
    values, why = recipe.filled(rows.values), rows.why.copy()
    unplaced = np.isnan(values).any(axis=1)
    used = np.flatnonzero(~unplaced)
    X, known = recipe.encode(values[used]), recipe.known(rows.values[used])
    placed = model.place(Points(rows.table, recipe, used, X, known), keep_noise)
    clusters, borderline = np.zeros(len(values), dtype=np.int64), np.zeros(len(values), dtype=bool)
    clusters[used], borderline[used] = placed.labels, placed.borderline

    far = extent.is_beyond(X) & (why[used] == "")
    why[used[far]] = _unusual_mixes(recipe, rows.values[used[far]], extent.offsets(X[far]))
    unlike, missing = why != "", _missing_values(model, rows)
    lacking = np.array([f"{quoted(rule.column)} is missing" for rule in recipe.rules], dtype=object)
    why[unplaced & ~unlike] = lacking[np.isnan(values[unplaced & ~unlike]).argmax(axis=1)]
    filled = missing.to_numpy(bool).any(axis=1) & ~unplaced
    why[filled & ~unlike] = _guesses(missing[filled & ~unlike])
    if len(values) >= _BLANK_COLUMN_ROWS and missing.all().any():
        unlike |= filled

    if isinstance(source, Summarised):
        filled |= source.row_reasons != ""
        why = _joined(source.row_reasons, why)
    unplaced |= clusters < 0
    if model.scope and model.scope.membership:
        is_outside = ~model.scope.membership.meets(rows.table.frame)
        unplaced, unlike = unplaced | is_outside, unlike & ~is_outside
        why[is_outside] = f"It is outside the part that was segmented: {model.scope.label}"
    if isinstance(source, Table):  # Totals and the like.
        unplaced, unlike = unplaced | ~source.is_data, unlike & source.is_data
        why[list(source.left_out_rows)] = [reason.capitalize() for reason in source.left_out_rows.values()]
    columns = {
        "cluster": pd.arrays.IntegerArray(clusters, unplaced),
        "name": text_series(pa.array(names, pa.string()).take(pa.array(clusters, mask=unplaced))).array,
        "unlike": unlike,
        "why": text_series(pa.array(why, pa.string())).array,
        "borderline": borderline & ~unplaced & ~unlike,
        "filled": filled & ~unplaced,
    }
    return pd.DataFrame(columns, (source.frame if isinstance(source, Table) else source).index)


def assigned_lines(periods: Sequence[tuple[Summarised, pd.DataFrame]]) -> pd.DataFrame:
    """From the IDs' segments in one or more periods of a log, those of its lines, each in its own period."""
    (first, assigned), *later = periods
    lines, reasons, is_placed = first.spread(assigned), first.line_reasons, first.row_of_line >= 0
    for period, assigned in later:
        is_own = ~is_placed & (period.row_of_line >= 0)
        lines.loc[is_own] = period.spread(assigned)[is_own]
        reasons, is_placed = np.where(is_own, period.line_reasons, reasons), is_placed | is_own
    # A line that counts although something is wrong with it has shaped its ID's segment.
    lines["unlike"] |= is_placed & (reasons != "")
    lines["borderline"] &= ~lines["unlike"]
    why = _joined(reasons, lines["why"].to_numpy(object, na_value=""))
    return lines.assign(why=text_series(pa.array(why, pa.string())).array)


def _joined(first: NDArray[np.object_], second: NDArray[np.object_]) -> NDArray[np.object_]:
    return first + np.where((first != "") & (second != ""), "; ", "").astype(object) + second


def _missing_values(model: Model, rows: NewRows) -> pd.DataFrame:
    """For each column that has a say in the segment, whether each row lacks its value."""
    weighed = {rule.column for each in model.clusterings for rule in each.recipe.rules if rule.weight}
    missing = dict.fromkeys(rows.unmarked, np.ones(len(rows.values), dtype=bool))
    for rule, values in zip(model.recipe.rules, rows.values.T, strict=True):
        if rule.column in weighed:
            missing[rule.column] = np.isnan(values) | missing.get(rule.column, False)
    for name, cells in typed_frame(rows.table.frame, model.drawn_on).items():
        missing.setdefault(str(name), cells.isna().to_numpy())
    return pd.DataFrame(missing, range(len(rows.values)))


def _guesses(missing: pd.DataFrame) -> NDArray[np.object_]:
    """For rows that got a segment although they lack these columns."""
    patterns, which = np.unique(np.packbits(missing.to_numpy(bool), axis=1), axis=0, return_inverse=True)
    sentences = []
    for pattern in patterns:
        columns = list(missing.columns[np.flatnonzero(np.unpackbits(pattern))])
        verb = "is" if len(columns) == 1 else "are"
        sentences.append(f"{named(columns)} {verb} missing, so the segment is a guess from the other columns")
    return np.array(sentences, dtype=object)[which.ravel()]


def _unusual_mixes(recipe: Recipe, values: Floats, offsets: Floats) -> list[str]:
    """For rows whose every value is plausible: the column that sets each furthest from its segment."""
    shares = np.column_stack([(offsets[:, span] ** 2).sum(axis=1) for _, span in recipe.spans()])
    shares[np.isnan(values)] = -1  # A filled value is not the row's own.
    sentences = []
    for row, at in zip(values, shares.argmax(axis=1).tolist(), strict=True):
        rule = recipe.rules[at]
        seen = f" ({range_seen(rule)})" if rule.seen else ""
        sentences.append(f"{cell_in_words(rule, row[at])}{seen}, which is unusual beside its other values")
    return sentences


def assigned_csv(recipe: Recipe, source: Table, assigned: pd.DataFrame, of_log: bool = False) -> bytes:
    """With `of_log`, `assigned` is of the lines that `source` summarises."""
    added = {_HEADERS.get(name, name): Column(text=pa.array(assigned[name])) for name in assigned}
    filled = filled_cells(recipe, read_new_rows(recipe, source).values)
    imputed = {"imputed": filled} if any(filled.text.to_pylist()) else {}
    table, by_line = on_lines(source, imputed) if of_log else (source, imputed)
    return extended_csv(table, {**added, **by_line})
