"""An outcome: a yes or no, or a number, that the segments should explain and that is never clustered."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from algorithms import UserError

from .recipe import LARGEST, Floats, Rule, word_key, words_of
from .table import is_number_column
from .wording import named, quoted

_YES = {"1", "yes", "y", "true", "t", "ja", "oui", "si", "sí", "sim", "wahr", "vrai", "是"}
_NO = {"0", "no", "n", "false", "f", "nein", "non", "não", "falsch", "faux", "否"}


@dataclass(frozen=True, eq=False)
class Outcome:
    column: str
    event: str | None
    """The word that counts as 1, or None for a number."""
    values: Floats
    """One for each row, with NaN where it is unknown."""
    shaping: NDArray[np.bool_]
    """The rows whose outcome may shape the segments. The others are held out, to measure them."""
    giveaways: tuple[str, ...] = ()
    """Clustered columns that tell nearly all of it alone."""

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
    return Outcome(column, event, values, np.zeros(len(values), dtype=bool))


def can_be_outcome(cells: pd.Series) -> bool:
    """Quick enough to ask of every column."""
    if is_number_column(cells):
        return bool(cells.count()) and cells.min() < cells.max()
    words = words_of(cells.dropna().iloc[:20_000])[1]
    return len(words) == 2 or (len(words) > 2 and set(map(_key, words)) <= _YES | _NO)


def is_yes(word: str) -> bool:
    return _key(word) in _YES


def _key(word: str) -> str:
    return word_key(word).rstrip(".")


def _events(column: str, words: tuple[str, ...], counts: NDArray[np.intp]) -> NDArray[np.bool_]:
    keys = list(map(_key, words))
    if set(keys) <= _YES | _NO:
        return np.array([key in _YES for key in keys], dtype=bool)
    if len(words) > 2:
        raise UserError(
            f"The outcome {quoted(column)} must be a yes or no, or a number, but it holds {len(words):,} "
            f"different words: {named(words)}. Make it a column of two words, or choose another."
        )
    # A lone "F" or "N" may as well be female or north.
    said = [(key in _YES) - (key in _NO) if len(key) > 1 else 0 for key in keys]
    return np.arange(len(words)) == np.lexsort((counts, np.negative(said)))[0]
