"""Which rows a segment made by hand takes."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import msgspec
import numpy as np
import pandas as pd

from data.columns import ColumnProfile, typed_values
from data.columns.words import loose_key
from data.conditions import AnyOf, Condition, Levels, columns_of, matching

from ..arrays import Ints, Mask
from .placing import Points
from .storage import Tagged


class Membership(msgspec.Struct, frozen=True, omit_defaults=True):
    any_of: AnyOf = ()
    profiles: tuple[ColumnProfile, ...] = ()
    """How the columns of those conditions are read."""
    tagged: Tagged | None = None
    """Or else the rows to which this classifier gives 1."""
    within: tuple[int, ...] = ()
    """If any are named, only the rows of these segments."""

    @classmethod
    def by_conditions(
        cls, any_of: AnyOf, profiles: Mapping[str, ColumnProfile], within: tuple[int, ...] = ()
    ) -> "Membership":
        names = columns_of(condition for conditions in any_of for condition in conditions)
        # New rows need not have the other half of a place.
        own = (profiles[name] for name in names)
        own = (each if each.partner in names else replace(each, partner="") for each in own)
        return cls(any_of, tuple(own), within=within)

    def rows(self, points: Points, labels: Ints) -> Mask:
        if self.tagged:
            taken = self.tagged.classifier.predict(points.X, points.known) == 1
        else:
            taken = self.meets(points.table.frame)[points.rows]
        return taken & np.isin(labels, self.within) if self.within else taken

    def meets(self, frame: pd.DataFrame) -> Mask:
        """Which rows meet the conditions."""
        values = typed_frame(frame, self.profiles)
        respelt = ([_in_any_spelling(each, values) for each in conditions] for conditions in self.any_of)
        return np.asarray(np.any([matching(conditions, values) for conditions in respelt], axis=0))


def typed_frame(frame: pd.DataFrame, profiles: Iterable[ColumnProfile]) -> pd.DataFrame:
    return pd.DataFrame({each.name: typed_values(frame, each) for each in profiles}, frame.index)


def levels_in(column: pd.Series) -> set[str]:
    """The words or tags of a typed column."""
    cells = column.dropna().unique()
    return {str(word) for cell in cells for word in (cell if isinstance(cell, tuple) else [cell])}


def _in_any_spelling(condition: Condition, values: pd.DataFrame) -> Condition:
    """Later rows may have NORTH for North, or 1 for 01."""
    if not isinstance(condition, Levels) or values[condition.column].dtype.kind != "O":
        return condition
    present = levels_in(values[condition.column])
    sought = {loose_key(level) for level in condition.levels if level and level not in present}
    alike = [level for level in present if loose_key(level) in sought] if sought else []
    return msgspec.structs.replace(condition, levels=(*condition.levels, *alike))
