"""Rules for numbers that name things and measure nothing: IDs of rows, and codes for categories."""

from dataclasses import replace

import numpy as np

from .. import vocabulary as words
from ..evidence import FEW_VALUES, Column
from ..profile import CODED, ID, PERIOD
from . import contents
from .verdict import Verdict

_EVEN = 0.35
"""The `unevenness` up to which numbers may have been handed out in turn."""


def id_by_heading(column: Column) -> Verdict | None:
    *before, last = column.heading
    if not column.numeric:
        is_named = last in words.NAMING_WORDS - {"name"} or words.thing_named(words.PERSON_WORDS, column.name)
        has_many = column.n_levels > FEW_VALUES or (column.n_levels > 1 and not column.repeats_levels)
        is_digits = all(map(str.isdigit, column.words))
        return Verdict("text", "ID", ID) if (is_named or is_digits) and has_many else None
    if not column.is_whole:
        return None
    # "Lines of code" and "votes no" count something.
    counts = bool(before) and (before[-1] in words.PREPOSITIONS or words.is_plural(before[-1]))
    is_spread = column.is_one_length or column.unevenness < _EVEN or column.n_levels <= FEW_VALUES
    numbers_a_thing = words.NUMBERED_THINGS.intersection(before[-1:])
    if (
        last in words.ID_WORDS
        or column.heading[0] == "id"
        or (last in words.CODE_WORDS and is_spread and not counts)
        or (last in words.COUNTER_WORDS | words.CODE_WORDS and numbers_a_thing)
        or (last in words.COUNTER_WORDS and column.is_unique and (not before or column.is_run))
        or (last.endswith("id") and column.is_run)
    ):
        return Verdict("number", "ID", ID)
    return None


def code_of_a_few_things(column: Column) -> Verdict | None:
    """A few values under "plan_id" or "area code" name a plan or an area, and not a row."""
    if len(column.heading) > 1 and column.numeric and column.n_levels <= FEW_VALUES:
        is_thing = words.thing_named(words.NUMBERED_THINGS, column.name)
        if not is_thing and column.count >= 10 * column.n_levels >= 20 and id_by_heading(column):
            return Verdict("category", reason=CODED)
    return None


def row_numbers(column: Column) -> Verdict | None:
    if not column.numeric or not column.is_unique or column.is_axis:
        return None
    steps = np.diff(column.numbers)
    is_run = column.is_run and column.count >= (5 if np.all(steps == 1) else 20)
    is_long = column.low >= 1e8 and column.is_one_length and column.count >= 20
    is_unnamed = words.NO_HEADING.fullmatch(column.name) and column.low >= 0 and column.count >= 8
    is_index = column.name == "Unnamed: 0" or (is_unnamed and (column.has_header or np.all(steps > 0)))
    return Verdict("number", "ID", ID, is_sure=False) if is_run or is_long or is_index else None


def id_by_values(column: Column) -> Verdict | None:
    if not column.is_whole or column.low < 0 or column.n_levels < 5:
        return None
    names_a_thing = words.thing_named(words.PERSON_WORDS | words.REFERENCE_WORDS, column.name)
    if column.n_levels <= FEW_VALUES:
        return Verdict("number", "ID", ID) if names_a_thing and _fills_rows_evenly(column) else None
    if names_a_thing or (words.GLUED_ID.fullmatch(column.heading[-1]) and column.unevenness < _EVEN):
        return Verdict("number", "ID", ID)
    is_dealt_out = _fills_rows_evenly(column) and column.high - column.low < 1.3 * column.n_levels
    if is_dealt_out and not any(map(words.RANK_WORDS.fullmatch, column.heading)):
        if words.mentions(words.TIME_WORDS, column.name):
            return Verdict("number", "describing", PERIOD, is_sure=False)
        return Verdict("number", "ID", ID, is_sure=False)
    if column.is_unique and (_lacks_ties(column) or _is_drawn_at_random(column)):
        return Verdict("number", "ID", ID, is_sure=False)
    return None


def _fills_rows_evenly(column: Column) -> bool:
    """Whether each number has about as many rows. Chance would leave a measurement's further apart."""
    copies = column.whole_numbers[1]
    return bool(copies.min() >= 2 and copies.var() < 0.1 * copies.mean())


def _lacks_ties(column: Column) -> bool:
    """Among so many measurements this close together, over ten pairs would be equal."""
    distinct, count = column.whole_numbers[0], column.n_levels
    middle_half = (distinct[3 * count // 4] - distinct[count // 4]) / column.step
    return bool((count / 2) ** 2 / (2 * middle_half) > 10)


def _is_drawn_at_random(column: Column) -> bool:
    is_long = column.is_one_length and column.low >= 1e6
    return is_long and column.n_levels >= 30 and column.unevenness < 1.6 / column.n_levels**0.5


def code_by_heading(column: Column) -> Verdict | None:
    last, first = column.heading[-1].rstrip("0123456789"), column.heading[0]
    is_measured = not {"to", "from", "per"}.isdisjoint(column.heading[1:])  # As in "distance to store".
    is_one_level = len(column.heading) > 1 and column.plain_kind == "yes/no"  # As in "Region_East".
    is_led = first in words.LEADING_CATEGORY_WORDS and not is_one_level
    is_named = is_led or (last in words.CATEGORY_WORDS and not is_measured)
    if not is_named or not column.numeric or not column.can_be_groups or column.low < 0:
        return None
    if column.n_levels > 5 * FEW_VALUES or not words.COUNT_WORDS.isdisjoint(column.heading):
        return None
    repeats_much = column.high < 100 and column.count >= 10 * column.n_levels
    if column.high <= 2 * FEW_VALUES or column.has_few_values or repeats_much:
        return replace(contents.levels(column), kind="category", doubt=CODED)
    return Verdict("number", doubt=CODED)


def code_by_values(column: Column) -> Verdict | None:
    if not column.is_whole or column.low < 0 or column.n_levels < 2:
        return None
    if column.heading[-1] in words.POSTAL_WORDS:
        return Verdict("category", "describing", CODED)
    if not column.is_one_length or not 2 < column.n_levels <= column.count / 8 or column.is_amount():
        return None
    # A measurement repeats only where its values crowd together or are rounded. Codes repeat far apart.
    is_rounded = column.step > 1 or (column.n_levels > FEW_VALUES and np.mean(column.numbers % 5 == 0) > 0.6)
    if not is_rounded and np.median(np.diff(column.whole_numbers[0])) > 4:
        return Verdict("category", "describing", CODED, is_sure=False)
    return None
