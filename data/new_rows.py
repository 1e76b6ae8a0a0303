"""Later rows, read as the first ones were however they are spelt, and what is wrong with each."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from algorithms import UserError

from .durations import SECONDS
from .reading.grid import Reading
from .reading.numbers import type_columns
from .recipe import UNKNOWN, Floats, Recipe, Rule, has_enough, loose_key
from .table import ReadOptions, Table, as_text, is_number_column, table_from_frame
from .wording import named, quoted, shown

Mask = NDArray[np.bool_]
_EITHER_MARK = r"^[^0-9.,]*[1-9][0-9]{0,2}[.,][0-9]{3}[^0-9.,]*$"
"""2,700 is either about three or nearly three thousand."""
_BLANK = r"(?i)^\W*(n/?a|nan|nat|none|null)?\W*$"
_CONVINCING_ROWS = 5


@dataclass(frozen=True, eq=False)
class NewRows:
    values: Floats
    """A column for each rule of the recipe, with NaN for gaps."""
    odd: Mask
    """The rows with a value unlike any that was seen, or with hardly any values."""
    why: NDArray[np.object_]
    """For each row what is odd, in words, or else ""."""


def read_new_rows(recipe: Recipe, source: pd.DataFrame | Table) -> NewRows:
    table = source if isinstance(source, Table) else table_from_frame(source, "New rows")
    values = np.empty((len(table.frame), len(recipe.rules)), order="F")
    why = np.full(len(values), "", dtype=object)
    for rule, header, column in zip(recipe.rules, recipe.headers_in(table.frame), values.T, strict=True):
        cells = table.frame[header]
        if rule.levels:
            column[:] = rule.read(cells)
            known = named(rule.levels, 6)
            _tell(why, column == UNKNOWN, _typed(table, header), rule, f"which is none of {known}")
            continue
        typed = None if table.source is None and is_number_column(cells) else _typed(table, header)
        numbers = _numbers(rule, cells, typed, recipe.decimal, table)
        column[:] = rule.read(pd.Series(numbers))
        if typed is not None:
            unread = np.isnan(numbers)
            unread[unread] = ~_matches(typed.filter(unread), _BLANK)
            if table.is_data.any() and np.isnan(numbers).all() and unread.sum() > 2:
                raise UserError(
                    f"{quoted(header)} should hold numbers, but holds only text. Check the column."
                )
            # A number that the user has marked as a code for a gap is no fault.
            unread[unread] = pd.to_numeric(typed.filter(unread).to_pandas(), errors="coerce").isna()
            _tell(why, unread, typed, rule, "which is not a number")
        if rule.seen:
            _tell(
                why,
                np.isinf(numbers) | _is_beyond(rule, column),
                numbers,
                rule,
                f"far from {range_seen(rule)}",
            )
    gaps = np.isnan(values)
    why[(why == "") & gaps.all(axis=1)] = "It has no values"
    why[(why == "") & ~has_enough(gaps)] = "It has too few values"
    return NewRows(values, why != "", why)


def range_seen(rule: Rule) -> str:
    low, _, high = rule.seen
    return f"the {'usual ' * bool(rule.bounds)}range seen, {shown(low)} to {shown(high)}"


def cell_in_words(rule: Rule, value: float) -> str:
    return f"{quoted(rule.column)} is {quoted(rule.levels[int(value) - 1]) if rule.levels else shown(value)}"


def _tell(why: NDArray[np.object_], rows: Mask, cells: pa.Array | Floats, rule: Rule, fault: str) -> None:
    if rows.any():
        numbers = isinstance(cells, np.ndarray)
        which, distinct = pd.factorize(pa.array(cells).filter(rows).to_pandas())
        said = [
            f"{quoted(rule.column)} is {(shown if numbers else quoted)(cell)}, {fault}" for cell in distinct
        ]
        # A row's first faults say enough, and a wide table could have a thousand.
        room = np.array([len(text) < 300 for text in why[rows]])
        joints = np.where(why[rows] == "", "", "; ").astype(object)
        why[rows] += np.where(room, joints + np.array(said, dtype=object)[which], "")


def _is_beyond(rule: Rule, values: Floats) -> Mask:
    """Twice as far from the mean as any value seen on that side, or negative where none was."""
    low, mean, high = rule.seen
    if low == high or not rule.weight:
        return np.abs(values - mean) > 1e-6 * max(abs(mean), 1) + high - low
    return (values < max(2 * low - mean, 0 if low >= 0 else -np.inf)) | (values > 2 * high - mean)


def _typed(table: Table, header: str) -> pa.Array:
    if table.source is None:
        return table_from_frame(table.frame[[header]], table.name).text[0].combine_chunks()
    return as_text(table.source[table.frame.columns.get_loc(header)])


def _matches(cells: pa.Array, pattern: str) -> Mask:
    return pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False)


def _numbers(rule: Rule, cells: pd.Series, typed: pa.Array | None, decimal: str, table: Table) -> Floats:
    """In the unit of the first rows."""
    if is_number_column(cells):
        numbers = cells.to_numpy(np.float64, na_value=np.nan, copy=True)
    elif rule.unit in SECONDS:
        return rule.read(cells)
    else:
        numbers = _parsed(typed, decimal)
    in_percent = np.zeros(len(numbers), dtype=bool) if typed is None else _matches(typed, "[%％]")
    if not rule.seen:
        return numbers
    if typed is not None:
        numbers = _with_likelier_mark(rule, numbers, typed, decimal, table)
    # A spreadsheet shows 0.25 as 25%, and saves the one in a workbook and the other in a CSV file.
    doubtful = (in_percent != (rule.unit == "%")) & np.isfinite(numbers) & (numbers != 0)
    if doubtful.any():
        numbers[doubtful] = _as_percent_or_share(rule, numbers[doubtful])
    return numbers


def _parsed(typed: pa.Array, decimal: str) -> Floats:
    """Text as the reader of files takes it, however few of the cells are numbers. True is 1."""
    which, words = pd.factorize(typed.to_pandas())
    plain = pd.to_numeric(pd.Series([loose_key(word) for word in words], dtype=object), errors="coerce")
    numbers = plain.to_numpy(np.float64, copy=True)
    spelt = _matches(cells := pa.array(words, pa.string()), "[0-9０-９]") & ~_matches(
        cells, r"^\s*[0-9]+\s*$"
    )
    if spelt.any():
        read = type_columns({"": cells.filter(spelt)}, Reading("", ReadOptions(decimal=decimal)), ())[0][""]
        numbers[spelt] = pd.to_numeric(pd.Series(read), errors="coerce").astype(np.float64)
    return numbers[which]


def _with_likelier_mark(rule: Rule, numbers: Floats, typed: pa.Array, decimal: str, table: Table) -> Floats:
    """Cells such as 2,700, read to fit the range seen, or else with the first rows' decimal mark."""
    is_open = any("decimal" in way for ways in table.remedies.values() for way in ways.values())
    if table.source is not None and not is_open:
        return numbers
    marked = _matches(typed, "[.,]")
    if not marked.any() or not _matches(typed.filter(marked), _EITHER_MARK).all():
        return numbers
    as_read = numbers[marked]
    other = np.where(np.abs(as_read) < 1000, np.rint(as_read * 1000), as_read / 1000)
    differs = is_open and table.options.decimal != decimal
    if _fits(rule, other) and (differs or (len(other) > 2 and not _fits(rule, as_read))):
        numbers[marked] = other
    return numbers


def _fits(rule: Rule, numbers: Floats) -> bool:
    return bool(_is_beyond(rule, numbers).mean() < 0.5)


def _as_percent_or_share(rule: Rule, numbers: Floats) -> Floats:
    """The numbers have a percent sign where the first rows had none, or the other way round."""
    low, mean, high = rule.seen
    converted = numbers * 100 if rule.unit == "%" else numbers / 100
    as_is, changed = _fits(rule, numbers), _fits(rule, converted)
    if rule.unit != "%" and max(-low, high) > 10:  # No shares: the first rows only lacked the sign.
        return numbers
    if not (as_is and changed):
        return converted if changed or (rule.unit != "%" and not as_is) else numbers
    usual = max(abs(mean), (high - low) / 10)
    offs = [abs(np.log10(np.abs(each).mean() / usual)) for each in (numbers, converted)]
    if min(offs) > (0.7 if len(numbers) >= _CONVINCING_ROWS else 0.5):
        raise UserError(
            f"{quoted(rule.column)} is ambiguous: {shown(numbers[0])}{'%' * (rule.unit != '%')} could be "
            f"{shown(numbers[0])} or {shown(converted[0])} in {range_seen(rule)}. Write it "
            f"{'with' if rule.unit == '%' else 'without'} a percent sign, as in the first rows."
        )
    return converted if offs[1] < offs[0] else numbers
