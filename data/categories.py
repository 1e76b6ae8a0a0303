"""Columns of words: which can be clustered, and which one names the rows."""

import re
from collections.abc import Collection, Mapping, Sequence

import pandas as pd

from algorithms import UserError

from .columns import DATE, ID, ColumnInfo
from .recipe import Rule, word_key, words_of
from .table import is_number_column
from .wording import named, quoted

MAX_LEVELS = 50
_SAMPLE = 2000


def can_be_category(values: pd.Series) -> bool:
    """Judged by the first rows, so that it is quick enough to ask of every column."""
    first = values.dropna().iloc[:_SAMPLE]
    return 2 <= len(words_of(first)[1]) <= min(MAX_LEVELS, max(len(first) // 2, 5))


def unplaced(values: pd.Series, order: Sequence[str]) -> list[str]:
    """The column's words that an order lacks."""
    keys = set(map(word_key, order))
    return [word for word in words_of(values)[1] if word_key(word) not in keys]


def unfitted_rule(name: str, values: pd.Series, is_category: bool, order: Sequence[str] | None) -> Rule:
    """What kind of column this is, with its levels if it holds words."""
    if is_number_column(values) and not is_category and order is None:
        return Rule(name)
    if order is not None:
        levels = tuple(map(str, order))
        keys = set(map(word_key, levels))
        if isinstance(order, str) or not 2 <= len(keys) == len(levels) <= MAX_LEVELS:
            raise UserError(f"The order of {quoted(name)} must list 2 to {MAX_LEVELS} words, each once.")
        if lacking := unplaced(values, levels):
            raise UserError(f"The order of {quoted(name)} lacks {named(lacking)}. Give every word a place.")
        return Rule(name, "ordered", levels)
    words = words_of(values)[1]
    if not 2 <= len(words) <= MAX_LEVELS:
        what = "is not a category" if is_number_column(values) else "does not hold numbers or categories"
        raise UserError(
            f"{quoted(name)} {what}: a category has 2 to {MAX_LEVELS} different values, and it has "
            f"{len(words):,}. Leave it out."
        )
    return Rule(name, "category", words)


def likely_row_names(
    frame: pd.DataFrame, infos: Mapping[str, ColumnInfo], clustered: Collection[str]
) -> str | None:
    """The column that best tells rows apart for a reader: short text before an ID, and "name" before both."""
    ranks = {}
    for name, info in infos.items():
        if name in clustered or info.left_out == DATE or (info.numeric and info.left_out != ID):
            continue
        first = frame[name].iloc[:_SAMPLE]
        cells = first.dropna().astype(str)
        called_name = bool(re.search(r"name|title|姓名|名称", name, re.IGNORECASE))
        if cells.nunique() >= (0.5 if called_name else 0.8) * len(first) and cells.str.len().mean() <= 60:
            is_unheaded = bool(re.fullmatch(r"column \d+|Unnamed: \d+", name))
            ranks[name] = (info.left_out == ID, not called_name, is_unheaded)
    return min(ranks, key=ranks.__getitem__, default=None)
