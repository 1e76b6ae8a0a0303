"""The rows of one period, placed in the segments."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from algorithms import UserError
from data import Table
from data.absurd import is_absurd
from data.preparing.new_rows import read_new_rows
from data.preparing.recipe import Floats, Recipe
from data.table import unique_names

from ..arrays import Ints, Mask
from .measures import ABSENT


@dataclass(frozen=True, eq=False)
class Values:
    """Of the rows that have a segment."""

    measured: Floats
    """In the table's units, with a column for each coordinate, and NaN where a value is missing."""
    X: Floats
    """As they are clustered, with NaN where a value is missing."""
    missing: dict[str, float]
    """For each column that counts, the share of the rows that lack it."""
    only_unread: Mask
    """The rows that are unlike the first ones only in cells that could not be read."""


@dataclass(frozen=True, eq=False)
class Period:
    source: pd.DataFrame | Table
    clusters: Ints
    """One for each row, with `ABSENT` for a row that has no segment."""
    index: pd.Index
    unlike: Mask | None = None
    """None for the rows that the segments were found in."""
    unwanted: Mask | None = None
    """The rows that are left out because their IDs were in the earlier period."""

    @property
    def rows(self) -> Ints:
        return np.flatnonzero(self.clusters != ABSENT)

    @property
    def n_data(self) -> int:
        """How many rows are meant to have a segment."""
        is_data = self.source.is_data if isinstance(self.source, Table) else np.ones(len(self.source), bool)
        return int(is_data.sum() if self.unwanted is None else np.sum(is_data & ~self.unwanted))

    def sizes(self, k: int) -> Ints:
        return np.bincount(self.clusters[self.rows], minlength=k)

    def read(self, recipe: Recipe) -> Values:
        if self.unlike is None:
            values, only_unread = recipe.read(self.frame)[self.rows], np.zeros(len(self.rows), dtype=bool)
        else:
            later = read_new_rows(recipe, self.source)
            values, only_unread = later.values[self.rows], later.only_unread[self.rows]
            values[:, [rule.column in later.unmarked for rule in recipe.rules]] = np.nan
        X = np.where(recipe.known(values), recipe.encode(recipe.filled(values)), np.nan)
        measured, missing = [], dict[str, float]()
        for rule, column in zip(recipe.rules, values.T, strict=True):
            is_left_out = np.isnan(column) | is_absurd(column)
            measured += [np.where(is_left_out, np.nan, each) for each in rule.measures(column)]
            if rule.weight:  # A date that lacks only its time of day is not missing.
                missing[rule.column] = min(float(np.isnan(column).mean()), missing.get(rule.column, 1))
        return Values(np.column_stack(measured), X, missing, only_unread)

    @property
    def frame(self) -> pd.DataFrame:
        frame = self.source.frame if isinstance(self.source, Table) else self.source
        return frame.set_axis(unique_names(map(str, frame.columns)), axis=1)


def assigned_period(source: pd.DataFrame | Table, assigned: pd.DataFrame) -> Period:
    clusters = assigned["cluster"].to_numpy(np.intp, na_value=ABSENT)
    if (clusters == ABSENT).all():
        raise UserError(
            "There is nothing to compare: none of these rows has the values that a segment needs."
        )
    return Period(source, clusters, assigned.index, assigned["unlike"].to_numpy(bool))
