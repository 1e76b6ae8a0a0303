"""Respondents who gave every question of a survey the same answer."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..table import Table
from ..wording import counted, named
from .grid import Reading

LEAST_QUESTIONS = 5
_HEAD = 200
"""Rows enough to see that a column is no question."""
_RATINGS = set(range(-3, 11))


def tell_of_uniform_answers(table: Table, reading: Reading) -> None:
    frame = table.data
    questions = max(_batteries(frame), key=len, default=[])
    if len(questions) < LEAST_QUESTIONS or not len(rows := _uniform_rows(frame[questions])):
        return
    lines = table.lines[table.is_data][rows].tolist() if len(table.lines) else []
    reading.tell(
        "uniform answers",
        "doubt" if len(rows) > len(frame) / 50 else "warning",
        f"{counted(len(rows), 'respondent')} gave the same answer to all {len(questions)} questions, such as "
        f"{named(questions[:2])}. They may not have read them, and can form a segment of their own.",
        questions,
        reading.leaving_out(lines) if lines else None,
    )


def _uniform_rows(answers: pd.DataFrame) -> NDArray[np.intp]:
    """Those who gave one answer throughout, where the other rows do not lead one to expect them."""
    n_given = answers.count(axis=1).to_numpy()
    is_whole = n_given >= max(LEAST_QUESTIONS, 0.8 * answers.shape[1])
    found, n_levels = np.zeros(len(answers), dtype=bool), 0
    for level in {level for _, values in answers.items() for level in values.dropna().unique()}:
        n_others = n_given - answers.isin([level]).sum(axis=1).to_numpy()
        # A value that never stands beside another means "does not apply", like "No internet".
        if not np.any((n_others > 0) & (n_others < n_given)):
            continue
        n_levels += 1
        is_uniform = is_whole & (n_others == 0)
        # Like-minded people differ in one answer more often than in none. Zeros are more often counts.
        if level != 0 and is_uniform.sum() > np.sum(is_whole & (n_others == 1)):
            found |= is_uniform
    return np.flatnonzero(found & (n_levels >= 3))


def _batteries(frame: pd.DataFrame) -> Iterable[list[str]]:
    """Columns that share a scale: whole numbers up to 10, or a few words."""
    scales = defaultdict[frozenset[object], list[str]](list)
    for name, column in frame.items():
        head = column.iloc[:_HEAD]
        if not (head.dtype.kind in "iuf" or _is_text(head)) or head.nunique() > 11:
            continue
        levels = set(column.dropna().unique())
        if 3 <= len(levels) <= 11 and _is_text(column):
            shared = next((scale for scale in scales if len(scale & levels) >= 3), frozenset(levels))
            scales[shared].append(str(name))
        elif len(levels) >= 3 and levels <= _RATINGS:
            scales[frozenset()].append(str(name))
    return scales.values()


def _is_text(column: pd.Series) -> bool:
    return pd.api.types.infer_dtype(column) == "string"
