"""Later rows, read as the first ones were however they are spelt, and what is wrong with each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from algorithms import UserError

from ..columns import KINDS, ColumnProfile
from ..columns.durations import SECONDS
from ..columns.tags import SEPARATORS, split_tags, tag_counts
from ..columns.words import word_key, words_of
from ..reading.codes import missing_codes
from ..reading.currencies import currencies_of, currency_names
from ..reading.dates import placeholder_dates, read_dates
from ..reading.frames import table_from_frame
from ..table import Table, as_text, is_number_column
from ..wording import listed, named, quoted
from .later_numbers import is_beyond, later_numbers, matches, range_seen
from .recipe import UNKNOWN, Floats, Mask, Recipe, Rule, has_enough

_BLANK = r"(?i)^\W*(n/?a|nan|nat|none|null)?\W*$"
_LONGEST_REASON = 300
"""A row's first faults say enough, and a wide table could have a thousand."""
_EXPECTED_MARKS = 7
"""Where so many ticks or tags are expected, chance gives none at all less than once in a thousand times."""


@dataclass(frozen=True, eq=False)
class NewRows:
    table: Table
    """With the first rows' headings, numbers in their units, and their marks between tags."""
    values: Floats
    """A column for each rule of the recipe, with NaN for a missing value."""
    why: NDArray[np.object_]
    """For each row what is unlike the first rows, in words, or else ""."""
    only_unread: Mask
    """The rows whose only faults are cells that could not be read, such as text, a code or a currency."""
    unmarked: tuple[str, ...]
    """Columns of ticks or tags that are wholly blank, though by the first rows they should not be."""


def read_new_rows(
    recipe: Recipe, source: pd.DataFrame | Table, further: Sequence[ColumnProfile] = ()
) -> NewRows:
    """The rows must have the recipe's columns, and the `further` ones."""
    table = source if isinstance(source, Table) else table_from_frame(source, "New rows")
    by_column: dict[str, list[Rule]] = {}
    for rule in recipe.rules:
        by_column.setdefault(rule.column, []).append(rule)
    others = [each for each in further if each.name not in by_column]
    wanted = [*by_column, *(each.name for each in others)]
    headers = Recipe(tuple(map(Rule, wanted))).headers_in(table.frame)
    reader = _Reader(table, dict(zip(wanted, headers, strict=True)), recipe.decimal)

    frame = table.frame.copy(deep=False)
    for name, rules in by_column.items():
        frame[name] = reader.cells(rules)
    for each in others:
        is_number = each.numeric and each.kind in ("number", "year", "latitude", "longitude")
        frame[each.name] = reader.numbers(Rule(each.name)) if is_number else reader.as_given(each.name)
    values, is_unread = recipe.read(frame), reader.take_told()
    for rule, column in zip(recipe.rules, values.T, strict=True):
        reader.check(rule, column, frame[rule.column])
    why, missing = reader.why, np.isnan(values)
    only_unread = is_unread & ~reader.take_told()
    why[(why == "") & missing.all(axis=1)] = "It has no values"
    why[(why == "") & ~has_enough(missing)] = "It has too few values"
    unmarked = tuple(name for name, rules in by_column.items() if _lacks_all_marks(rules, frame[name]))
    return NewRows(replace(table, frame=frame), values, why, only_unread, unmarked)


def cell_in_words(rule: Rule, value: float) -> str:
    said = rule.in_words(value)
    # The depth of a place on the globe reads the same cells as its longitude.
    name = rule.column if rule.part in ("", "depth") else rule.name
    return f"{quoted(name)} is {quoted(said) if rule.levels else said}"


class _Reader:
    """Reads a table's columns by the first rows' names, and gathers in `why` what is wrong with each row."""

    def __init__(self, table: Table, headers: dict[str, str], decimal: str) -> None:
        self._table, self._headers, self._decimal = table, headers, decimal
        self.why = np.full(len(table.frame), "", dtype=object)
        self._told = np.zeros(len(table.frame), dtype=bool)

    def take_told(self) -> Mask:
        """The rows that got a fault since this was last asked."""
        told, self._told = self._told, np.zeros_like(self._told)
        return told

    def as_given(self, name: str) -> pd.Series:
        return self._table.frame[self._headers[name]]

    def cells(self, rules: Sequence[Rule]) -> pd.Series:
        """One column, in a form that its rules read as they read the first rows."""
        rule, cells = rules[0], self.as_given(rules[0].column)
        if rule.holds == "tags":
            return _with_separator(cells, rule.unit, {word_key(each.part) for each in rules})
        if rule.holds == "date":
            return self._dates(rule, cells)
        if rule.kind == "circle" or rule.unit in SECONDS:
            self._check_read(rule, rule.read(cells), KINDS[rule.holds or "duration"].lower())
        elif rule.reads_numbers:
            return self.numbers(rule)
        return cells

    def numbers(self, rule: Rule) -> pd.Series:
        cells = self.as_given(rule.column)
        typed = None if self._table.source is None and is_number_column(cells) else self._typed(rule)
        numbers = later_numbers(rule, cells, typed, self._decimal, self._table)
        if typed is not None:
            self._check_read(rule, numbers, "number")
        if rule.currency:
            numbers[self._in_other_currencies(rule)] = np.nan
        if rule.seen and not rule.holds and (numbers < 0).any():
            # A positive 999 may as well be a new price.
            codes = [float(code) for _, code in missing_codes(pd.DataFrame({"": numbers}))]
            is_code = np.isin(numbers, codes) & (numbers < 0) & ~np.isin(numbers, rule.codes)
            numbers[self._new_codes(rule, is_code, numbers)] = np.nan
        return pd.Series(numbers, cells.index)

    def _new_codes(self, rule: Rule, is_code: Mask, values: Floats) -> Mask:
        """The cells that only these rows write for a missing value. One or two may as well be slips."""
        is_new = is_code & is_beyond(rule, values) & (is_code.sum() > 2)
        self._tell_typed(is_new, rule, "which was taken as a code for “missing”")
        return is_new

    def _in_other_currencies(self, rule: Rule) -> Mask:
        currencies = currencies_of(self._table, self._headers[rule.column])
        names = currency_names([*currencies.cat.categories, rule.currency])
        others = [each for each in currencies.cat.categories if names[each] != names[rule.currency]]
        rows, column = currencies.isin(others).to_numpy(), quoted(rule.column)
        if rows.sum() > 2 and rows[self._table.is_data].all():
            raise UserError(
                f"{column} is in {listed(others)}, but the segments were found in {rule.currency}. "
                "Convert the amounts first."
            )
        self._tell(rows, currencies[rows], lambda each: f"{column} is in {each}, and not in {rule.currency}")
        return rows

    def check(self, rule: Rule, values: Floats, cells: pd.Series) -> None:
        """Tell of the values that are unlike any of the first rows."""
        if rule.levels and (unknown := values == UNKNOWN).any():
            self._tell_typed(unknown, rule, f"which is none of {named(rule.levels, 6)}")
        elif rule.seen and rule.part != "depth":
            if rule.reads_numbers and is_number_column(cells):
                # A value that is infinite or off the globe is read as missing, and is a fault all the same.
                numbers = cells.to_numpy(np.float64, na_value=np.nan)
                is_unknown = np.isin(numbers, (0, *rule.codes))
                values = np.where(np.isnan(values) & ~is_unknown, numbers, values)
            with np.errstate(invalid="ignore"):
                far = np.isinf(values) | is_beyond(rule, values)
            self._tell(
                far, values[far], lambda each: f"{cell_in_words(rule, each)}, far from {range_seen(rule)}"
            )

    def _dates(self, rule: Rule, cells: pd.Series) -> pd.Series:
        dates = read_dates(cells, rule.date_order)
        self._check_read(rule, dates.days.astype(np.float64), "date")
        if dates.rivals and dates.order != rule.date_order:
            differs = np.abs(read_dates(cells, dates.rivals[0]).days - dates.days) > 0
            self._tell_typed(differs, rule, "which could be read in two ways; write dates as in 2024-12-31")
        if not rule.seen:
            return cells
        is_code = placeholder_dates(dates.days) & ~np.isin(dates.days, rule.codes)
        return cells.mask(self._new_codes(rule, is_code, np.subtract(rule.reference, dates.days)))

    def _check_read(self, rule: Rule, values: Floats, noun: str) -> None:
        """Tell of the cells that are not blank, and yet gave no value."""
        if not (unread := np.isnan(values)).any():
            return
        typed = self._typed(rule)
        unread[unread] = ~matches(typed.filter(unread), _BLANK)
        unread[unread] = ~typed.filter(unread).to_pandas().str.strip().str.lower().isin(rule.strays)
        if self._table.is_data.any() and np.isnan(values).all() and unread.sum() > 2:
            first = quoted(typed.filter(unread)[0].as_py())
            raise UserError(
                f"{quoted(self._headers[rule.column])} should hold a {noun} in each row, but holds only "
                f"text such as {first}. Check the column."
            )
        if rule.reads_numbers:  # A number that the user has marked as a code for a missing value is no fault.
            unread[unread] = pd.to_numeric(typed.filter(unread).to_pandas(), errors="coerce").isna()
        self._tell_typed(unread, rule, f"which is not a {noun}")

    def _typed(self, rule: Rule) -> pa.Array:
        table, header = self._table, self._headers[rule.column]
        if table.source is None:
            return table_from_frame(table.frame[[header]], table.name).text[0].combine_chunks()
        return as_text(table.source[table.frame.columns.get_loc(header)])

    def _tell_typed(self, rows: Mask, rule: Rule, fault: str) -> None:
        if rows.any():
            cells = self._typed(rule).filter(rows).to_pandas()
            self._tell(rows, cells, lambda cell: f"{quoted(rule.column)} is {quoted(cell)}, {fault}")

    def _tell(self, rows: Mask, cells: pd.Series | Floats, sentence: Callable[[Any], str]) -> None:
        self._told |= rows
        which, distinct = pd.factorize(cells)
        said, earlier = np.array([sentence(cell) for cell in distinct], dtype=object)[which], self.why[rows]
        has_room = np.array([len(text) < _LONGEST_REASON for text in earlier], dtype=bool)
        self.why[rows] += np.where(has_room, np.where(earlier == "", "", "; ").astype(object) + said, "")


def _with_separator(cells: pd.Series, separator: str, known: set[str]) -> pd.Series:
    """Lists that have another mark between their tags than the first rows had."""
    texts = cells.astype("string")
    if texts.str.contains(separator, regex=False).any():
        return cells

    def n_known(mark: str) -> int:
        return sum(count for tag, count in tag_counts(texts, mark).items() if word_key(tag) in known)

    mark = max((separator, *SEPARATORS), key=n_known)
    return texts.map(lambda cell: separator.join(split_tags(cell, mark)), na_action="ignore")


def _lacks_all_marks(rules: Sequence[Rule], cells: pd.Series) -> bool:
    """A blank is a no in such a column, so only all of its rows together can show that it was lost."""
    if rules[0].holds not in ("tick", "tags") or not rules[0].weight:
        return False
    expected = len(cells) * max(rule.offsets[0] for rule in rules)
    return expected >= _EXPECTED_MARKS and not words_of(cells)[1]
