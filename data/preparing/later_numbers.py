"""Numbers of later rows in the unit of the first ones, whatever their marks and signs."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from algorithms import UserError

from ..columns.values import yes_or_no
from ..reading.grid import Reading
from ..reading.numbers import type_columns, without_labels
from ..table import ReadOptions, Table, is_number_column
from ..wording import quoted, shown
from .recipe import Floats, Mask, Rule

_EITHER_MARK = r"^[^0-9.,]*[1-9][0-9]{0,2}[.,][0-9]{3}[^0-9.,]*$"
"""2,700 is either about three or nearly three thousand."""
_CONVINCING_ROWS = 5


def is_beyond(rule: Rule, values: Floats) -> Mask:
    """Twice as far from the mean as any value seen on that side, or a negative amount where none was."""
    low, mean, high = rule.seen
    if rule.holds == "longitude":
        values = mean + (values - mean + 180) % 360 - 180
    if low == high or not rule.weight:
        return np.abs(values - mean) > 1e-6 * max(abs(mean), 1) + high - low
    is_amount = low >= 0 and rule.holds not in ("date", "latitude", "longitude")
    return (values < max(2 * low - mean, 0 if is_amount else -np.inf)) | (values > 2 * high - mean)


def range_seen(rule: Rule) -> str:
    low, _, high = rule.seen
    first, last = (high, low) if rule.holds == "date" else (low, high)  # A date's value is its age.
    which = "usual range" if rule.bounds else "range"
    return f"the {which} seen, {rule.in_words(first)} to {rule.in_words(last)}"


def matches(cells: pa.Array, pattern: str) -> Mask:
    return pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False)


def later_numbers(rule: Rule, cells: pd.Series, typed: pa.Array | None, decimal: str, table: Table) -> Floats:
    """`typed` is the cells' text, unless they were numbers from the start."""
    if is_number_column(cells):
        numbers = cells.to_numpy(np.float64, na_value=np.nan, copy=True)
    else:
        numbers = _parsed(typed, decimal, is_flag=rule.holds == "yes/no" or rule.seen[::2] == (0, 1))
    in_percent = np.zeros(len(numbers), dtype=bool) if typed is None else matches(typed, "[%％]")
    if not rule.seen:
        return numbers
    if typed is not None:
        numbers = _with_likelier_mark(rule, numbers, typed, decimal, table)
    # A spreadsheet shows 0.25 as 25%, and saves the one in a workbook and the other in a CSV file.
    doubtful = (in_percent != (rule.unit == "%")) & np.isfinite(numbers) & (numbers != 0)
    if doubtful.any():
        numbers[doubtful] = _as_percent_or_share(rule, numbers[doubtful])
    return numbers


def _parsed(typed: pa.Array, decimal: str, is_flag: bool) -> Floats:
    """Text as the reader of files takes it, however few of the cells are numbers. A flag's yes is 1."""
    which, words = pd.factorize(without_labels(typed).to_pandas())
    cells, texts = pa.array(words, pa.string()), pd.Series(words, dtype=object)
    numbers = pd.to_numeric(texts, errors="coerce").to_numpy(np.float64, copy=True)
    has_digits = matches(cells, "[0-9０-９]")
    if is_flag:
        numbers[~has_digits] = yes_or_no(texts[~has_digits])
    spelt = has_digits & ~matches(cells, r"^\s*[0-9]+\s*$")
    if spelt.any():
        read = type_columns({"": cells.filter(spelt)}, Reading("", ReadOptions(decimal=decimal)), ())[0][""]
        numbers[spelt] = pd.to_numeric(pd.Series(read), errors="coerce").astype(np.float64)
    return numbers[which]


def _with_likelier_mark(rule: Rule, numbers: Floats, typed: pa.Array, decimal: str, table: Table) -> Floats:
    """Cells such as 2,700, read to fit the range seen, or else with the first rows' decimal mark."""
    is_open = any("decimal" in way for ways in table.remedies.values() for way in ways.values())
    if table.source is not None and not is_open:
        return numbers
    marked = matches(typed, "[.,]")
    if not marked.any() or not matches(typed.filter(marked), _EITHER_MARK).all():
        return numbers
    as_read = numbers[marked]
    other = np.where(np.abs(as_read) < 1000, np.rint(as_read * 1000), as_read / 1000)
    differs = is_open and table.options.decimal != decimal
    if _fits(rule, other) and (differs or (len(other) > 2 and not _fits(rule, as_read))):
        numbers[marked] = other
    return numbers


def _fits(rule: Rule, numbers: Floats) -> bool:
    return bool(is_beyond(rule, numbers).mean() < 0.5)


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
        sign, way = ("", "with") if rule.unit == "%" else ("%", "without")
        raise UserError(
            f"{quoted(rule.column)} is ambiguous: {shown(numbers[0])}{sign} could be {shown(numbers[0])} or "
            f"{shown(converted[0])} in {range_seen(rule)}. Write it {way} a percent sign, "
            "as in the first rows."
        )
    return converted if offs[1] < offs[0] else numbers
