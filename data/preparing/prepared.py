"""From a table to the matrix that is clustered: columns, missing values, scaling and the known grouping."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from algorithms import UserError, Variable
from algorithms.common import check_choice

from ..columns import ColumnProfile, known_groups_column, naming_column
from ..columns.profiling import Profiles, check_known
from ..columns.vocabulary import NO_HEADING
from ..notices import Notice, Remedy
from ..reading.dates import DateOrder
from ..reading.frames import table_from_frame
from ..table import Table, is_number_column
from ..wording import quoted
from .automatic.fitting import CURVES
from .choosing import as_names, clustered, settled_profiles, why_nothing_is_clustered
from .date_parts import with_date_parts
from .decisions import AUTO, DECISION_KINDS, Decision
from .fitting import fitted, remembering
from .missing import MISSING_RULES, missing_by_column, missing_notices, usable_rows, with_medians
from .outcome import Outcome
from .recipe import Floats, Mask, Recipe
from .reporting import column_notices, date_doubts, kind_decisions, role_decisions, scaling_notices
from .scaling import SCALINGS, Offer, better_scaling
from .unfitted import first_values, unfitted_recipe

MOST_WEIGHT = 1000.0


@dataclass(frozen=True, eq=False)
class Prepared:
    X: Floats
    """(n, m), finite, read-only and in C order. `original(X)` gives the values in the table's units."""
    known: Mask = field(repr=False)
    """(n, m): False where a value was filled in."""
    rows: NDArray[np.intp]
    """(n,) positions in the table's frame, ascending."""
    n_skipped: int
    """Rows of the table that are not in `X`."""
    scaling: str
    recipe: Recipe = field(repr=False)
    """Prepares new rows in the same way."""
    profiles: Mapping[str, ColumnProfile] = field(repr=False)
    """The kind and role of every column of the table."""
    notices: tuple[Notice, ...]
    imputed: Mapping[str, NDArray[np.intp]] = field(repr=False)
    """For each column that had missing values filled in, their positions in the table's frame."""
    truth_column: str | None
    truth: NDArray[np.intp] | None
    """(n,) positions in `truth_names`, or -1 where the group is unknown."""
    truth_names: tuple[str, ...]
    row_names: pd.Series | None = field(repr=False)
    """The table's whole column of names or IDs, if it has one."""
    offer: Offer | None = None
    """Another scaling, if skew or outliers would decide the clusters under this one."""
    outcome: Outcome | None = field(default=None, repr=False)
    """From `prepare_for_outcome`, with a value for each row of X."""

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of X's columns. A category has one for each level, such as "Region: North"."""
        return self.recipe.coordinates

    @property
    def chosen(self) -> tuple[str, ...]:
        """The columns of the table that are clustered."""
        return self.recipe.columns

    @property
    def variables(self) -> tuple[Variable, ...]:
        """Which columns of X belong together, and as what."""
        return self.recipe.variables

    @property
    def left_out(self) -> dict[str, str]:
        """The reason for each column that is not clustered."""
        return {name: each.reason for name, each in self.profiles.items() if each.role != "clustered"}

    @property
    def offset(self) -> Floats:
        return np.concatenate([rule.offsets for rule in self.recipe.rules])

    @property
    def scale(self) -> Floats:
        """Without logs, places and values drawn in, the original values are `X * scale + offset`."""
        return np.array([rule.scale / (rule.weight or 1) for rule in self.recipe.rules for _ in rule.offsets])

    @property
    def n_imputed(self) -> int:
        """Cells of the table that were filled in."""
        return sum(map(len, self.imputed.values()))

    @property
    def decisions(self) -> tuple[Decision, ...]:
        """What "auto" chose."""
        return tuple(Decision.of(each) for each in self.notices if each.kind in DECISION_KINDS)

    @property
    def notes(self) -> tuple[str, ...]:
        """The text of the notices that are no decisions."""
        return tuple(each.text for each in self.notices if each.kind not in DECISION_KINDS)

    @property
    def warnings(self) -> tuple[str, ...]:
        """The notes that need the user's attention."""
        return tuple(each.text for each in self.notices if each.severity != "note")

    @property
    def keeps_units(self) -> bool:
        """Whether the numbers of X are the table's own."""
        is_plane = self.scaling == AUTO and (self.scale == 1).all() and not self.offset.any()
        return (self.scaling == "none" or bool(is_plane)) and not self.recipe.places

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
            heading = "Row" if NO_HEADING.fullmatch(str(cells.name)) else cells.name
            cells = cells.map(lambda number: f"{heading} {number:.15g}", na_action="ignore")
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
    kinds: Mapping[str, str] | None = None,
    roles: Mapping[str, str] | None = None,
    date_orders: Mapping[str, DateOrder] | None = None,
) -> Prepared:
    """Make the matrix to cluster, in time and memory linear in its cells.

    Parameters
    ----------
    table
        From `read_table`, or a pandas frame.
    columns
        Exactly the columns to cluster. By default they are the measurements and, with "auto" for `scaling`
        or `missing`, also the categories, dates and places.
    scaling
        A key of `SCALINGS`. By default one or two columns keep their units and more are z-scored.
        "auto" decides for each column, and tells of it in `decisions`.
    missing
        "skip" leaves out a row that lacks a value; "impute" fills in the column's median, or a category's
        commonest level; "auto" fills in from similar rows.
    truth, row_names
        The column with the known groups and the one that names the rows: a name, None, or "auto".
    categories, orders
        Columns to read as categories even if they hold numbers; and for columns of ordered words, the words
        from least to most. Unless `columns` is given, they are added to the default ones.
    weights
        For some columns, what their scaled values are multiplied by, in place of an automatic weight.
    curves
        For some columns, a key of `CURVES` in place of the automatic choice. "line" keeps codes too.
    kinds, roles, date_orders
        As in `profile_columns`.

    Returns
    -------
    A `Prepared`, whose `X` is the matrix.

    Examples
    --------
    >>> frame = pd.DataFrame({"spend": [5, 90, 7, 80], "plan": ["A", "B", "B", "A"]})
    >>> prepare(frame, scaling="auto").columns
    ('spend', 'plan: B')
    """
    if isinstance(table, pd.DataFrame):
        table = table_from_frame(table, "Your table")
    if not isinstance(table, Table):
        raise UserError(f"table must be a pandas frame or come from read_table; got {type(table).__name__}.")
    check_choice("missing", missing, MISSING_RULES)
    if not table.is_data.any():
        raise UserError("There are no points yet. Add some, or choose other data.")
    automatic, weights, curves = AUTO in (scaling, missing), weights or {}, curves or {}
    profiles = settled_profiles(
        table,
        columns,
        automatic=automatic,
        kinds=kinds,
        roles=roles,
        categories=categories,
        orders=orders,
        date_orders=date_orders,
    )
    if not (chosen := clustered(profiles)):
        raise UserError(why_nothing_is_clustered(table, profiles, automatic))
    if columns is not None:
        chosen = [name for name in dict.fromkeys(as_names(columns)) if profiles[name].role == "clustered"]
    scaling = ("none" if len(chosen) <= 2 else "z-score") if scaling is None else scaling
    check_choice("scaling", scaling, SCALINGS)
    _check_overrides(weights, curves, table)

    data, as_typed = table.data, [name for name, curve in curves.items() if curve == "line"]
    recipe = unfitted_recipe(data, [profiles[name] for name in chosen], automatic, as_typed)
    values = first_values(data, recipe)
    if automatic:
        recipe, values = with_date_parts(recipe, values, data)
    is_missing = np.isnan(values)
    used = usable_rows(recipe, is_missing, missing)
    if not used.all():
        values = np.asfortranarray(values[used])
    if missing == "impute":
        recipe = with_medians(recipe, values)
    recipe, decisions = fitted(recipe, recipe.filled(values), scaling, missing, weights, curves)
    recipe = remembering(recipe, values, table)
    profiles |= {name: replace(profiles[name], codes=()) for name in as_typed}
    prepared = _assembled(table, recipe, profiles, values, used, scaling, truth, row_names)

    notices = [*column_notices(profiles), *date_doubts(table, profiles, date_orders or {})]
    if automatic and columns is None:
        expected = [prepared.truth_column, getattr(prepared.row_names, "name", None)]
        notices += _notices(role_decisions(profiles, expected))
    notices += _notices(kind_decisions(recipe, profiles))
    notices += [*missing_notices(recipe, is_missing, used, missing, table), *_notices(decisions)]
    notices += scaling_notices(recipe, prepared.X, scaling, curves)
    if (
        offer := better_scaling(recipe.rules, list(recipe.filled(values).T), scaling)
        if scaling != AUTO
        else None
    ):
        remedy = Remedy(f"Use {offer.scaling} scaling", {"scaling": offer.scaling})
        notices.append(Notice("offer", "note", (), offer.reason, (remedy,)))
    if truth in chosen:
        text = f"{quoted(truth)} is both clustered and the known grouping, which flatters any score."
        notices.append(Notice("truth clustered", "warning", (str(truth),), text))
    return replace(prepared, notices=tuple(notices), offer=offer)


def prepared_by(
    recipe: Recipe, table: Table, *, truth: str | None = "auto", row_names: str | None = "auto"
) -> Prepared:
    """Prepare a table by a recipe that was fitted before, with no new decision about what is clustered."""
    frame = table.frame.copy(deep=False)
    for rule, header in zip(recipe.rules, recipe.headers_in(frame), strict=True):
        frame = frame.rename(columns={header: rule.column}) if header != rule.column else frame
    table = table if frame.columns.equals(table.frame.columns) else replace(table, frame=frame)
    values = recipe.read(table.data)
    used = np.asarray(~np.isnan(recipe.filled(values)).any(axis=1))
    if not used.any():
        raise UserError("None of these rows has the values that the segments need.")
    profiles = settled_profiles(table, automatic=True, kinds={r.column: r.column_kind for r in recipe.rules})
    for name, profile in profiles.items():
        if profile.role == "clustered" and name not in recipe.columns:
            profiles[name] = replace(profile, role="describing", reason="not chosen")
    for rule in recipe.rules:
        profiles[rule.column] = replace(
            profiles[rule.column],
            role="clustered",
            doubt=None,
            order=rule.levels if rule.kind == "ordered" else (),
            unit=profiles[rule.column].unit if rule.unit == "%" else rule.unit,
            date_order=rule.date_order,
            codes=rule.codes,
        )
    prepared = _assembled(table, recipe, profiles, values[used], used, AUTO, truth, row_names)
    has_medians = any(rule.fill is not None for rule in recipe.rules)
    missing = AUTO if recipe.stand_ins else "impute" if has_medians else "skip"
    notices = [*column_notices(profiles), *_notices(kind_decisions(recipe, profiles))]
    notices += missing_notices(recipe, np.isnan(values), used, missing, table)
    return replace(prepared, notices=tuple(notices))


def prepared_afresh(table: Table, prepared: Prepared, positions: ArrayLike) -> Prepared:
    """Some rows of X, with the same columns, kinds and given weights, and scales of their own.

    Columns that are empty or constant in these rows are dropped.
    """
    rows, rules = prepared.rows[np.asarray(positions)], prepared.recipe.rules
    table = table.leaving_out(np.setdiff1d(np.arange(len(table.frame)), rows), "in another segment")
    values = prepared.recipe.read(table.data)
    varied = {
        rule.column for rule, each in zip(rules, values.T, strict=True) if pd.Series(each).nunique() > 1
    }
    if not varied:
        raise UserError("These rows are all the same, so there is nothing to tell them apart by.")
    rules = tuple(rule for rule in rules if rule.column in varied)
    return prepare(
        table,
        [name for name in prepared.chosen if name in varied],
        scaling=prepared.scaling,
        missing=AUTO,
        truth=None,
        row_names=None,
        kinds={rule.column: rule.column_kind for rule in rules},
        orders={rule.column: rule.levels for rule in rules if rule.kind == "ordered"},
        date_orders={rule.column: rule.date_order for rule in rules if rule.date_order},
        weights={rule.column: rule.weight for rule in rules if rule.given_weight is not None},
    )


def _assembled(
    table: Table,
    recipe: Recipe,
    profiles: Profiles,
    values: Floats,
    used: Mask,
    scaling: str,
    truth: str | None,
    row_names: str | None,
) -> Prepared:
    """`values` are those of the `used` rows of data, not yet filled. It has no notices yet."""
    frame, rows = table.frame, np.flatnonzero(table.is_data)[used]
    truth = known_groups_column(profiles, recipe.columns) if truth == AUTO else truth
    row_names = naming_column(frame, profiles, recipe.columns) if row_names == AUTO else row_names
    profiles = dict(profiles)
    for name, role in ((row_names, "ID"), (truth, "known groups")):
        if name is not None:
            check_known(name, table)
            if profiles[name].role in ("describing", "unused"):
                profiles[name] = replace(profiles[name], role=role)
    for rule in recipe.rules:
        if profiles[rule.column].kind == "text":
            profiles[rule.column] = replace(profiles[rule.column], kind="category")
    X, known = recipe.encode(recipe.filled(values)), recipe.known(values)
    codes, names = (None, ()) if truth is None else _groups(frame[truth].iloc[rows])
    for array in (X, known, rows, codes):
        if array is not None:
            array.setflags(write=False)
    return Prepared(
        X=X,
        known=known,
        rows=rows,
        n_skipped=len(frame) - len(rows),
        scaling=scaling,
        recipe=recipe,
        profiles=profiles,
        notices=(),
        imputed={name: rows[at] for name, at in missing_by_column(recipe, np.isnan(values)).items()},
        truth_column=truth,
        truth=codes,
        truth_names=names,
        row_names=None if row_names is None else frame[row_names],
    )


def _notices(decisions: Iterable[Decision]) -> list[Notice]:
    return [each.notice for each in decisions]


def _check_overrides(weights: Mapping[str, float], curves: Mapping[str, str], table: Table) -> None:
    if not isinstance(weights, Mapping) or not isinstance(curves, Mapping):
        raise UserError("weights and curves must each map the names of columns to values.")
    for name in (*weights, *curves):
        check_known(name, table)
    for name, weight in weights.items():
        if not (isinstance(weight, Real) and 0 <= float(weight) <= MOST_WEIGHT):
            raise UserError(f"The weight of {quoted(name)} must be a number from 0 to {MOST_WEIGHT:,.0f}.")
    for name, curve in curves.items():
        check_choice(f"The curve of {quoted(name)}", curve, CURVES)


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
