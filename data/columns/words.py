"""Cells as words: which spellings are the same word, and the words that a column holds."""

import re
import unicodedata

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..table import is_number_column


def word_key(text: str) -> str:
    """Equal for words that differ only in case, spacing or the way an accent was typed."""
    return " ".join(unicodedata.normalize("NFC", text).split()).casefold()


def loose_key(text: str) -> str:
    """Equal too for what programs change in passing: True and 1, 01 and 1.0, '=x and =x."""
    key = word_key(text).removeprefix("'")
    key = {"true": "1", "yes": "1", "false": "0", "no": "0"}.get(key, key)
    return f"{float(key):.15g}" if re.fullmatch(r"[-+]?[0-9]{1,15}(\.[0-9]+)?", key) else key


def words_of(values: pd.Series) -> tuple[NDArray[np.intp], tuple[str, ...]]:
    """Each cell's position among the column's sorted words, or -1 if it is blank, and the words as typed."""
    if is_number_column(values):
        codes, numbers = pd.factorize(values, sort=True)
        return codes, tuple(f"{number:.15g}" for number in numbers)
    codes, found = pd.factorize(values.astype("string"))
    texts = found.tolist()
    keys = [word_key(text) for text in texts]
    spellings = {key: text.strip() for key, text in reversed(list(zip(keys, texts, strict=True))) if key}
    places = {key: place for place, key in enumerate(sorted(spellings))}
    positions = np.array([*(places.get(key, -1) for key in keys), -1], dtype=np.intp)
    return positions[codes], tuple(spellings[key] for key in places)
