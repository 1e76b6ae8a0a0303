"""From a table to the matrix that is clustered: columns, missing values, scaling and the known grouping."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

from algorithms import UserError
from algorithms._common import check_choice

from .automatic.columns import column_decisions, measurements
from .automatic.fitting import CURVES, fit_automatically
from .automatic.gaps import code_decisions, gap_decisions, with_codes, with_stand_ins
from .automatic.sampling import shuffled
from .categories import likely_row_names, unfitted_rule
from .columns import ColumnInfo, column_doubts, describe_columns, likely_truth
from .decisions import AUTO, Decision
from .durations import duration_unit
from .gaps import MISSING_RULES, middle_of, usable
from .limits import MAX_CELLS, MAX_COLUMNS
from .outcome import Outcome
from .rating_scales import usual_order
from .recipe import LARGEST, Floats, Recipe, Rule
from .scaling import EXPLAINED, SCALINGS, Offer, better_scaling, dominance, fit_rules
from .table import Table, as_text, is_number_column, table_from_frame
from .wording import Notes, counted, listed, named, quoted

_SAMPLE = 2000
MOST_WEIGHT = 1000.0


@dataclass(frozen=True, eq=False)
class Prepared:
    X: Floats
    """(n, m), finite, read-only and in C order. `original(X)` gives the values in the table's units."""
    columns: tuple[str, ...]
    """The names of X's columns. A category has one for each level, such as "Region: North"."""
    rows: NDArray[np.intp]
    """(n,) positions in the table's frame, ascending."""
    scaling: str
    offset: Floats
    scale: Floats
    """Without logs and values drawn in, the original values are `X * scale + offset`."""
    truth_column: str | None
    truth: NDArray[np.intp] | None
    """(n,) positions in `truth_names`, or -1 where the group is unknown."""
    truth_names: tuple[str, ...]
    left_out: Mapping[str, str]
    """The reason for each column that is not used."""
    n_skipped: int
    """Rows of the table that are not in `X`."""
    n_imputed: int
    """Cells of the table that were filled in."""
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    """The notes that need the user's attention."""
    recipe: Recipe = field(default=Recipe(()), repr=False)
    """Prepares new rows in the same way."""
    imputed: Mapping[str, NDArray[np.intp]] = field(default_factory=dict, repr=False)
    """For each column that had gaps filled in, their positions in the table's frame."""
    offer: Offer | None = None
    """Another scaling, if skew or outliers would decide the clusters under this one."""
    row_names: pd.Series | None = field(default=None, repr=False)
    """The table's whole column of names or IDs, if it has one."""
    decisions: tuple[Decision, ...] = ()
    """What "auto" chose. They are not among the notes."""
    outcome: Outcome | None = field(default=None, repr=False)
    """From `prepare_for_outcome`, with a value for each row of X."""

    @property
    def chosen(self) -> tuple[str, ...]:
        """The columns of the table that are clustered."""
        return tuple(rule.column for rule in self.recipe.rules)

    @property
    def keeps_units(self) -> bool:
        """Whether the numbers of X are the table's own."""
        is_plane = self.scaling == AUTO and (self.scale == 1).all() and not self.offset.any()
        return self.scaling == "none" or bool(is_plane)

    def original(self, points: ArrayLike) -> Floats:
        """Points of X's space, such as centres, in the table's units."""
        return self.recipe.original(points)

    def named_by(self, index: pd.Index) -> "Prepared":
        """With a frame's index as the row names, unless it only counts and a column names them."""
        if index.dtype.kind not in "iu":
            return replace(self, row_names=pd.Series(list(map(str, index))))
        if self.row_names is None and not index.equals(pd.RangeIndex(len(index))):
            return replace(self, row_names=pd.Series(index, name="Row"))
        return self

    def names_of(self, positions: ArrayLike) -> list[str]:
        """What to call some rows of X: their names, or else their numbers in the table."""
        rows = self.rows[np.asarray(positions, dtype=np.intp)]
        if self.row_names is None:
            return [f"Row {row}" for row in rows]
        cells = self.row_names.iloc[rows]
        if is_number_column(cells):
            cells = cells.map(lambda number: f"{cells.name} {number:.15g}", na_action="ignore")
        return [f"Row {row}" if pd.isna(cell) else str(cell) for row, cell in zip(rows, cells, strict=True)]


def prepare(
    table: Table | pd.DataFrame,
    columns: Sequence[str] | None = None,
    *,
    scaling: str | None = None,
    missing: str = "skip",
    truth: str | None = "auto",
    categories: Sequence[str] = (),
    orders: Mapping[str, Sequence[str]] | None = None,
    row_names: str | None = "auto",
    weights: Mapping[str, float] | None = None,
    curves: Mapping[str, str] | None = None,
) -> Prepared:
    """Make the matrix to cluster, in time and memory linear in its cells.

    columns: by default, those that `describe_columns` does not leave out. A column of words that is named
        here is a category, weighted so that all its levels together count as one column.
    scaling: a key of `SCALINGS`. By default one or two columns keep their units and more are z-scored.
        "auto" decides for each column, and tells of it in `decisions`.
    missing: "skip" leaves out a row with a gap in a chosen column; "impute" fills in the column's median,
        or a category's commonest level; "auto" fills in from similar rows. With "auto" for either, codes
        such as -999 are gaps, and the default columns are chosen more strictly.
    truth: the column with the known grouping, None, or "auto" to look for one.
    categories: columns to read as categories even if they hold numbers, such as region codes.
    orders: for columns of ordered words, the words from least to most. They count as 1, 2, 3 and so on.
        Unless `columns` is given, the columns in `categories` and `orders` are added to the default ones.
    row_names: the column that names the rows, None, or "auto" to look for one.
    weights: for some columns, what their scaled values are multiplied by, in place of an automatic weight.
    curves: for some columns, a key of `CURVES` in place of the automatic choice. "line" keeps codes too.
    """
    if isinstance(table, pd.DataFrame):
        table = table_from_frame(table, "Your table")
    if not isinstance(table, Table):
        raise UserError(f"table must be a pandas frame or come from read_table; got {type(table).__name__}.")
    check_choice("missing", missing, MISSING_RULES)
    frame, infos, orders = table.frame, describe_columns(table), orders or {}
    if not table.is_data.any():
        raise UserError("There are no points yet. Add some, or choose other data.")
    if is_automatic := AUTO in (scaling, missing):
        infos = measurements(table, infos)
    categories, weights, curves = _names(categories), weights or {}, curves or {}
    chosen = _choose_columns(infos, columns, [*categories, *orders])
    scaling = ("none" if len(chosen) <= 2 else "z-score") if scaling is None else scaling
    check_choice("scaling", scaling, SCALINGS)
    _check_overrides(weights, curves, infos)

    notes = Notes()
    left_out = {name: info.left_out or "not chosen" for name, info in infos.items() if name not in chosen}
    if left_out:
        reasons = [f"{quoted(name)} ({reason})" for name, reason in left_out.items()]
        notes.add(f"Columns left out: {listed(reasons, most=12)}.")
    if scaling != AUTO and (ignored := [name for name, curve in curves.items() if curve != "line"]):
        notes.warn(f"The scale chosen for {named(ignored)} applies only under automatic scaling.")
    unsettled = {name: info for name, info in infos.items() if name not in (*categories, *orders)}
    if columns is None:
        for doubt in column_doubts(unsettled, chosen):
            notes.warn(doubt)
    data, kept = table.data, np.flatnonzero(table.is_data)
    rules = [
        rule_for(name, data[name], infos[name], name in categories, orders.get(name), is_automatic)
        for name in chosen
    ]
    if is_automatic:
        rules = with_codes(rules, data, [name for name, curve in curves.items() if curve == "line"])
    values = _read(data, rules)
    if missing == "impute":
        rules = [
            replace(rule, fill=middle_of(rule, column)) for rule, column in zip(rules, values.T, strict=True)
        ]
    values, rows, imputed = usable(values, rules, missing, notes)
    decisions = code_decisions(rules)
    if missing == AUTO:
        decisions += gap_decisions(imputed, len(rows), np.delete(kept, rows), table)
    rows, imputed = kept[rows], {name: kept[rows[at]] for name, at in imputed.items()}
    recipe, fitted = _fit(rules, values, scaling, missing, weights, curves)
    decisions += fitted
    recipe = _remembering(recipe, values, table)
    values = recipe.filled(values)
    X = recipe.encode(values)
    _explain(recipe, X, scaling, notes)
    if offer := better_scaling(rules, list(values.T), scaling):
        notes.add(offer.reason)

    if truth == "auto":
        truth = likely_truth(
            {name: info for name, info in infos.items() if name not in chosen or not info.left_out}
        )
    elif truth is not None:
        check_known(truth, infos)
        if truth in chosen:
            notes.warn(f"{quoted(truth)} is both clustered and the known grouping, which flatters any score.")
    codes, names = (None, ()) if truth is None else _groups(frame[truth].iloc[rows])
    if row_names == "auto":
        row_names = likely_row_names(frame, infos, chosen)
    elif row_names is not None:
        check_known(row_names, infos)
    if is_automatic and columns is None:
        decisions[:0] = column_decisions(unsettled, chosen, truth, row_names)
    offset = np.concatenate([rule.offsets for rule in recipe.rules])
    scale = np.array([rule.scale / (rule.weight or 1) for rule in recipe.rules for _ in rule.offsets])
    for array in (X, rows, offset, scale, codes):
        if array is not None:
            array.setflags(write=False)
    return Prepared(
        X=X,
        columns=recipe.coordinates,
        rows=rows,
        scaling=scaling,
        offset=offset,
        scale=scale,
        truth_column=truth,
        truth=codes,
        truth_names=names,
        left_out=left_out,
        n_skipped=len(frame) - len(rows),
        n_imputed=sum(map(len, imputed.values())),
        notes=tuple(notes.all),
        warnings=tuple(notes.warnings),
        recipe=recipe,
        imputed=imputed,
        offer=offer,
        row_names=None if row_names is None else frame[row_names],
        decisions=tuple(decisions),
    )


def check_known(name: object, infos: dict[str, ColumnInfo]) -> None:
    if not isinstance(name, str) or name not in infos:
        raise UserError(f"The table has no column {quoted(name)}. It has {named(list(infos))}.")


def _check_overrides(
    weights: Mapping[str, float], curves: Mapping[str, str], infos: dict[str, ColumnInfo]
) -> None:
    if not isinstance(weights, Mapping) or not isinstance(curves, Mapping):
        raise UserError("weights and curves must each map the names of columns to values.")
    for name in (*weights, *curves):
        check_known(name, infos)
    for name, weight in weights.items():
        if not (isinstance(weight, Real) and 0 <= float(weight) <= MOST_WEIGHT):
            raise UserError(f"The weight of {quoted(name)} must be a number from 0 to {MOST_WEIGHT:,.0f}.")
    for name, curve in curves.items():
        check_choice(f"The curve of {quoted(name)}", curve, CURVES)


def _names(columns: Sequence[str]) -> list[str]:
    return [columns] if isinstance(columns, str) else list(columns)


def _choose_columns(
    infos: dict[str, ColumnInfo], columns: Sequence[str] | None, of_words: list[str]
) -> tuple[str, ...]:
    if columns is None:
        defaults = [name for name, info in infos.items() if info.left_out is None]
        columns = [
            *(defaults or of_words or (name for name, info in infos.items() if info.numeric)),
            *of_words,
        ]
        if not columns:
            raise UserError(
                "The table has no column of numbers to cluster. If it should, check the separator and the "
                "header. To cluster categories, choose their columns."
            )
    if not (columns := _names(columns)):
        raise UserError("Choose at least one column to cluster.")
    for name in (*columns, *of_words):
        check_known(name, infos)
    return tuple(dict.fromkeys(columns))


def rule_for(
    name: str,
    cells: pd.Series,
    info: ColumnInfo,
    is_category: bool,
    order: Sequence[str] | None,
    is_automatic: bool,
) -> Rule:
    if is_automatic and not (is_category or order or is_number_column(cells)):
        if info.numeric:
            return Rule(name, unit=duration_unit(name, cells))
        rule = unfitted_rule(name, cells, is_category, order)
        return (
            Rule(name, "ordered", scale)
            if len(rule.levels) > 2 and (scale := usual_order(rule.levels))
            else rule
        )
    return unfitted_rule(name, cells, is_category, order)


def _fit(
    rules: Sequence[Rule],
    values: Floats,
    scaling: str,
    missing: str,
    weights: Mapping[str, float],
    curves: Mapping[str, str],
) -> tuple[Recipe, list[Decision]]:
    sample = values[
        shuffled(values, [rule.column for rule in rules], _SAMPLE) if AUTO in (scaling, missing) else []
    ]
    decisions: list[Decision] = []
    if scaling == AUTO:
        rules, decisions = fit_automatically(rules, values, sample, curves, weights)
    else:
        rules = fit_rules(rules, list(values.T), scaling)
    recipe = Recipe(
        tuple(replace(rule, weight=float(weights.get(rule.column, rule.weight))) for rule in rules)
    )
    return with_stand_ins(recipe, sample) if missing == AUTO else recipe, decisions


def _remembering(recipe: Recipe, values: Floats, table: Table) -> Recipe:
    """With what later rows are held against: each column's range, and how its numbers were typed."""
    rules = []
    for rule, column in zip(recipe.rules, values.T, strict=True):
        if not rule.levels:
            column = np.clip(column[~np.isnan(column)], *rule.bounds or (None, None))
            rule = replace(rule, seen=(float(column.min()), float(column.mean()), float(column.max())))
        if not rule.levels and table.source is not None:
            typed = as_text(table.source[table.frame.columns.get_loc(rule.column)][:1000])
            rule = replace(rule, unit="%") if pc.any(pc.match_substring(typed, "%")).as_py() else rule
        rules.append(rule)
    return replace(recipe, rules=tuple(rules), decimal=table.options.decimal or ".")


def _read(frame: pd.DataFrame, rules: Sequence[Rule]) -> Floats:
    """A column for each rule, with NaN for gaps."""
    width = sum(len(rule.coordinates) for rule in rules)
    if width > MAX_COLUMNS or width * len(frame) > 2 * MAX_CELLS:
        raise UserError(
            f"With a column for each level of each category there would be {width:,}, which is too many for "
            f"{counted(len(frame), 'row')}. Leave out the categories with the most levels."
        )
    values = np.empty((len(frame), len(rules)), order="F")
    for rule, column in zip(rules, values.T, strict=True):
        column[:] = rule.read(frame[rule.column])
        if np.isnan(column).all():
            raise UserError(f"{quoted(rule.column)} does not hold numbers or words. Leave it out.")
        if len(too_large := np.flatnonzero(np.abs(column) > LARGEST)):
            raise UserError(
                f"{quoted(rule.column)} holds {column[too_large[0]]:.3g} in row "
                f"{frame.index[too_large[0]]:,}, which is too large to measure distances with. Correct the "
                "value, change the unit or leave the column out."
            )
    return values


def _explain(recipe: Recipe, X: Floats, scaling: str, notes: Notes) -> None:
    varies = (X[0] != X).any(axis=0)
    if len(X) > 1 and (same := [rule.column for rule, span in recipe.spans() if not varies[span].any()]):
        notes.add(f"The same in every row used: {named(same)}.")
    words = [rule.column for rule in recipe.rules if rule.levels]
    if scaling not in ("none", AUTO) and len(words) < len(recipe.rules):
        notes.add(EXPLAINED[scaling])
    if words:
        notes.add(f"Weighted to count as one column{' each' * (len(words) > 1)}: {named(words)}.")
    if warning := dominance(X, recipe.coordinates, scaling):
        notes.warn(warning)


def _groups(values: pd.Series) -> tuple[NDArray[np.intp], tuple[str, ...]]:
    if is_number_column(values):
        codes, numbers = pd.factorize(values, sort=True)
        return codes.astype(np.intp), tuple(f"{number:.15g}" for number in numbers)
    codes, found = pd.factorize(values.astype("string"))
    # An accent can be typed as one character or two; both name the same group.
    tidy = [unicodedata.normalize("NFC", text).strip() for text in found]
    names = sorted(set(tidy) - {""})
    positions = {name: position for position, name in enumerate(names)}
    return np.array([*(positions.get(text, -1) for text in tidy), -1], dtype=np.intp)[codes], tuple(names)
