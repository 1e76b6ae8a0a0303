"""What is read without trouble, and yet misleads: inattentive respondents and mixed money."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .wording import counted, listed, named, quoted

LEAST_QUESTIONS = 5
_HEAD = 200
"""Rows enough to see that a column is no question, and no currency."""
_RATINGS = set(range(-3, 11))
_SPELLINGS = {
    "$": "USD US$",
    "€": "EUR",
    "£": "GBP ￡",
    "¥": "JPY CNY RMB ￥ 元 円",
    "kr": "SEK NOK DKK kr.",
    "zł": "PLN",
    "₹": "INR Rs Rs.",
    "R$": "BRL",
    "C$": "CAD CA$",
    "A$": "AUD AU$",
    "CHF": "",
}
_SIGN_OF = {
    spelling: sign for sign, spellings in _SPELLINGS.items() for spelling in (sign, *spellings.split())
}
_CONVERT = "Amounts are not converted: bring them to one currency first, or leave them out."


def one_answer_throughout(frame: pd.DataFrame) -> tuple[str, NDArray[np.intp]] | None:
    """A warning, and the positions of the respondents who gave every question of a survey the same answer."""
    questions = max(_batteries(frame), key=len, default=[])
    if len(questions) < LEAST_QUESTIONS:
        return None
    first, given, same = frame[questions[0]], 0, np.ones(len(frame), bool)
    for name in questions:
        column = frame[name]
        first, given = first.fillna(column), given + column.notna().to_numpy()
        same &= (column.isna() | (column == first)).to_numpy(bool, na_value=False)
    # A row of zeros is more often a row of counts.
    rows = np.flatnonzero(same & (given >= max(LEAST_QUESTIONS, 0.8 * len(questions))) & ~first.isin([0]))
    if not len(rows):
        return None
    return (
        f"{counted(len(rows), 'respondent')} gave the same answer to all {len(questions)} questions, such as "
        f"{named(questions[:2])}. They may not have read them, and can form a segment of their own.",
        rows,
    )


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


def mixed_currencies(name: str, spellings: Iterable[str]) -> str | None:
    """A warning, if these are the signs or codes of several currencies."""
    spellings = sorted(spellings)
    codes = {each for each in spellings if re.fullmatch("[A-Z]{3}", each)} - {"RMB"}
    if len(codes) > 1 or len({_SIGN_OF.get(each, each) for each in spellings}) > 1:
        return f"{quoted(name)} mixes the currencies {listed(spellings)}. {_CONVERT}"
    return None


def columns_of_currencies(frame: pd.DataFrame) -> Iterator[str]:
    """A warning for each column that gives the currency of the amounts beside it, and has several."""
    for name, column in frame.items():
        head = column.iloc[:_HEAD].dropna()
        if _is_text(head) and head.isin(_SIGN_OF).mean() > 0.5:
            yield from filter(None, [mixed_currencies(str(name), map(str, column.dropna().unique()))])
