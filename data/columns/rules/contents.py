"""Rules that go by what a column's cells hold: nothing, one value, numbers, lists, text or levels."""

import numpy as np

from .. import vocabulary as words
from ..evidence import Column
from ..profile import CODED, CONSTANT, EMPTY, ID, LABEL, MAX_LEVELS
from ..tags import are_tags, likely_separator
from .verdict import Verdict


def empty(column: Column) -> Verdict | None:
    if column.count:
        return None
    if column.n_rows or not column.numeric:
        return Verdict("text", "unused", EMPTY)
    # A drawing that has no points yet.
    return Verdict("number", "known groups", LABEL) if words.label_rank(column.name) else Verdict("number")


def earlier_result(column: Column) -> Verdict | None:
    if words.EXPORTED.fullmatch(column.name) and (not column.numeric or 0 <= column.low <= column.high <= 1):
        return Verdict(column.plain_kind, "unused", "an earlier result")
    return None


def tick_box(column: Column) -> Verdict | None:
    return Verdict("tick") if column.is_ticked else None


def partly_text(column: Column) -> Verdict | None:
    if column.n_strays > max(2, column.n_rows / 5):
        return Verdict("number", "unused", "partly text", is_sure=False)
    return None


def constant(column: Column) -> Verdict | None:
    if column.is_constant:
        return Verdict("number" if column.numeric else "text", "unused", CONSTANT, is_sure=False)
    return None


def sampling_weight(column: Column) -> Verdict | None:
    if not column.low >= 0:
        return None
    averages_one = words.WEIGHT_WORDS.intersection(column.heading) and abs(column.numbers.mean() - 1) < 0.05
    if averages_one or words.SAMPLING_WEIGHT.fullmatch(" ".join(column.heading)):
        return Verdict("number", "unused", "sampling weight", is_sure=False)
    return None


def number(column: Column) -> Verdict | None:
    if not column.numeric:
        return None
    rises = column.is_unique and column.count >= 8 and column.low >= 0 and np.all(np.diff(column.numbers) > 0)
    may_count_rows = rises and column.unevenness < 0.15 and not column.is_axis and not column.is_amount()
    return Verdict(column.plain_kind, doubt=ID if may_count_rows else None)


def tags(column: Column) -> Verdict | None:
    if column.words and are_tags(column.words, likely_separator(column.words)):
        return Verdict("tags")
    return None


def text(column: Column) -> Verdict | None:
    is_remark = column.heading[-1] in words.REMARK_WORDS and column.mean_length > 15
    mostly_differ = column.n_levels >= (0.5 if words.is_called_name(column.name) else 0.8) * column.n_rows
    if mostly_differ and column.mean_length <= 60 and not (is_remark or column.repeats_levels):
        return Verdict("text", "ID", "names the rows")
    is_varied = column.n_levels > MAX_LEVELS and column.mean_length > 40
    if is_remark or is_varied or column.plain_kind == "text":
        return Verdict("text", "unused", "free text")
    return None


def levels(column: Column) -> Verdict:
    """Levels that each have a row or two would only pair rows up."""
    counts = np.sort(column.whole_numbers[1] if column.numeric else list(column.words.values()))[::-1]
    commonest = counts[: MAX_LEVELS // 2]
    has_few = column.n_levels <= max(5, min(MAX_LEVELS, column.count / 4))
    if has_few or commonest[commonest >= 5].sum() >= 0.8 * column.count:
        return Verdict(column.kind_as_levels, reason=CODED if column.numeric else "")
    return Verdict(column.kind_as_levels, "describing", "too many levels")
