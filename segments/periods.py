"""The rows of one period, placed in the segments, and the IDs that tie them to another period."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from algorithms import UserError
from data import Table, describe_columns, table_from_frame
from data.categories import likely_row_names
from data.columns import ID
from data.new_rows import read_new_rows
from data.recipe import Floats, Recipe, Rule
from data.summarising import Plan, Summarised
from data.summarising.periods import days_covered
from data.table import unique_names
from data.wording import counted, quoted

from .arrays import Ints
from .measures.change import ABSENT, Moves, match_ids

_GROWING = ("recency", "frequency", "tenure", "value", "total")
_COUNTER = re.compile(
    r"column \d+|unnamed: \d+|(row|index|idx|line|no|nr|#)\W*(id|no|number|names?)?\W*", re.I
)
"""Headings of numbers that only count a file's rows, and so tie no row to another file's."""


@dataclass(frozen=True, eq=False)
class Period:
    source: pd.DataFrame | Table
    clusters: Ints
    """One for each row, with `ABSENT` for a row that has no segment."""
    index: pd.Index
    unlike: NDArray[np.bool_] | None = None
    """None for the rows that the segments were found in."""

    @property
    def rows(self) -> Ints:
        return np.flatnonzero(self.clusters != ABSENT)

    def sizes(self, k: int) -> Ints:
        return np.bincount(self.clusters[self.rows], minlength=k)

    def read(self, recipe: Recipe) -> tuple[Floats, Floats]:
        """The rows that have a segment: in the table's units, and as they are clustered."""
        values = recipe.read(self.frame) if self.unlike is None else read_new_rows(recipe, self.source).values
        values = recipe.filled(values)[self.rows]
        columns = zip(recipe.rules, values.T, strict=True)
        measures = [each for rule, column in columns for each in rule.measures(column)]
        return np.column_stack(measures), recipe.encode(values)

    @property
    def frame(self) -> pd.DataFrame:
        frame = self.source.frame if isinstance(self.source, Table) else self.source
        return frame.set_axis(unique_names(map(str, frame.columns)), axis=1)

    def by_id(self, column: str | None) -> pd.Series:
        """The segments on the IDs in this column, or for None on the index."""
        frame = self.frame
        if column is None or (column not in frame and column == self.index.name):
            ids = self.index
        else:
            ids = pd.Index(frame[Recipe((Rule(column),)).headers_in(frame)[0]])
        segments = pd.Series(self.clusters, ids)[ids.notna() & (self.clusters != ABSENT)]
        if segments.index.has_duplicates:
            repeated = segments.index[segments.index.duplicated()][0]
            raise UserError(
                f"{quoted(repeated)} is in {quoted(ids.name or 'the index')} more than once. "
                "Give one row for each, or find the segments by this column."
            )
        return segments


def assigned_period(source: pd.DataFrame | Table, assigned: pd.DataFrame) -> Period:
    clusters = assigned["cluster"].to_numpy(np.intp, na_value=ABSENT)
    if (clusters == ABSENT).all():
        raise UserError(
            "There is nothing to compare: none of these rows has the values that a segment needs."
        )
    return Period(source, clusters, assigned.index, assigned["unlike"].to_numpy(bool))


def doubts(now: Period, then: Period | None, plan: Plan | None) -> list[str]:
    """What makes the comparison less than fair."""
    source, found = now.source, []
    n_rows = int(source.is_data.sum()) if isinstance(source, Table) else len(source)
    if n_lost := n_rows - len(now.rows):
        found.append(
            f"{n_lost:,} of the {n_rows:,} later rows have no segment, for their gaps, and are left out."
        )
    if isinstance(source, Summarised) and plan and any(each.statistic in _GROWING for each in plan.measures):
        earlier = then.source.plan if then and isinstance(then.source, Summarised) else plan
        days = [int(each[1] - each[0]) + 1 for each in map(days_covered, (earlier, source.plan)) if each]
        if days and max(days) > 1.25 * min(days):
            found.append(
                f"The earlier log covers {counted(days[0], 'day')} and the later {counted(days[1], 'day')}. "
                "Counts and totals grow with time, so compare periods of the same length."
            )
    return [*found, *(source.warnings if isinstance(source, Table) else ())]


def moves_between(then: Period, now: Period, column: str | None) -> tuple[Moves | None, str]:
    """Who was where in each period, or else why that is unknown. A given column must serve."""
    if column is not None:
        moves = match_ids(then.by_id(column), now.by_id(column))
    else:
        try:
            column = _id_column(then)
            moves = match_ids(then.by_id(column), now.by_id(column))
        except UserError as error:
            return None, f"Who moved is unknown. {error}"
    if not np.any((moves.then != ABSENT) & (moves.now != ABSENT)):
        return None, f"Who moved is unknown. No {quoted(column or 'name')} is in both periods."
    return moves, ""


def _is_anonymous(index: pd.Index) -> bool:
    return index.name is None and index.dtype.kind in "iu"


def _id_column(period: Period) -> str | None:
    """An ID before a name, which two rows may share. None stands for a frame's own index."""
    source = period.source
    if isinstance(source, Summarised):
        return source.plan.by.column
    if not _is_anonymous(period.index):
        return None if period.index.name is None else str(period.index.name)
    table = source if isinstance(source, Table) else table_from_frame(source, "Earlier rows")
    infos = {name: info for name, info in describe_columns(table).items() if not _COUNTER.fullmatch(name)}
    ids = (
        name for name, info in infos.items() if info.left_out == ID and table.data[name].dropna().is_unique
    )
    if column := next(ids, None) or likely_row_names(table.frame, infos, ()):
        return column
    raise UserError("The rows have no column of IDs or names.")
