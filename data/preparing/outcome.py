"""An outcome: a yes or no, or a number, that the segments should explain and that is never clustered."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from algorithms import UserError

from ..absurd import is_absurd
from ..columns.vocabulary import NO, YES
from ..columns.words import word_key, words_of
from ..notices import Notice
from ..table import is_number_column
from ..wording import counted, named, quoted
from .recipe import LARGEST, Floats, Rule


@dataclass(frozen=True, eq=False)
class Outcome:
    column: str
    event: str | None
    """The word that counts as 1, or None for a number."""
    values: Floats
    """One for each row, with NaN where it is unknown."""
    shaping: NDArray[np.bool_]
    """The rows whose outcome may shape the segments. The others are held out, to measure them."""
    notices: tuple[Notice, ...] = ()
    """About how its cells were read."""

    @property
    def guides(self) -> bool:
        return bool(self.shaping.any())

    @property
    def guide(self) -> Floats:
        """The values of the shaping rows, and NaN for the others."""
        return np.where(self.shaping, self.values, np.nan)

    def of(self, rows: NDArray[np.intp]) -> Self:
        return replace(self, values=self.values[rows], shaping=self.shaping[rows])


def read_outcome(cells: pd.Series) -> Outcome:
    """Of two words, the one that counts is the yes, or else the rarer."""
    column, event = str(cells.name), None
    if is_number_column(cells):
        values = Rule(column).read(cells)
        if np.isin(values[~np.isnan(values)], (0, 1)).all():
            event = "1"
    else:
        codes, words = words_of(cells)
        is_event = _events(column, words, np.bincount(codes + 1, minlength=len(words) + 1)[1:])
        values = np.append(is_event, np.nan)[codes]
        event = words[int(is_event.argmax())] if words else None
    known = values[~np.isnan(values)]
    if not len(known) or known.min() == known.max():
        state = "the same in every row that has it" if len(known) else "empty"
        raise UserError(
            f"The outcome {quoted(column)} is {state}, so there is nothing to explain. "
            "If a blank means no, fill it in; or choose another column."
        )
    if np.abs(known).max() > LARGEST:
        raise UserError(f"The outcome {quoted(column)} holds a number that is too large. Correct it.")
    outcome = Outcome(column, event, values, np.zeros(len(values), dtype=bool))
    return outcome if event is not None else _without_slips(outcome)


def _without_slips(outcome: Outcome) -> Outcome:
    if not (slips := is_absurd(outcome.values)).any():
        return outcome
    text = (
        f"{quoted(outcome.column)} has {counted(int(slips.sum()), 'value')} far beyond all the others, such "
        f"as {outcome.values[slips][0]:,.12g}. Such a value counts as missing, since it would decide a mean."
    )
    notice = Notice("absurd outcomes", "warning", (outcome.column,), text)
    return replace(outcome, values=np.where(slips, np.nan, outcome.values), notices=(notice,))


def can_be_outcome(cells: pd.Series) -> bool:
    """Quick enough to ask of every column."""
    if is_number_column(cells):
        return bool(cells.count()) and cells.min() < cells.max()
    words = words_of(cells.dropna().iloc[:20_000])[1]
    return len(words) == 2 or (len(words) > 2 and set(map(_key, words)) <= YES | NO)


def is_yes(word: str) -> bool:
    return _key(word) in YES


def _key(word: str) -> str:
    return word_key(word).rstrip(".")


def _events(column: str, words: tuple[str, ...], counts: NDArray[np.intp]) -> NDArray[np.bool_]:
    keys = list(map(_key, words))
    if set(keys) <= YES | NO:
        return np.array([key in YES for key in keys], dtype=bool)
    if len(words) > 2:
        raise UserError(
            f"The outcome {quoted(column)} must be a yes or no, or a number, but it holds {len(words):,} "
            f"different words: {named(words)}. Make it a column of two words, or choose another."
        )
    # A lone "F" or "N" may as well be female or north.
    said = [(key in YES) - (key in NO) if len(key) > 1 else 0 for key in keys]
    return np.arange(len(words)) == np.lexsort((counts, np.negative(said)))[0]
