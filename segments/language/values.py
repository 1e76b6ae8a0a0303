"""An attribute's values as a reader would write them: numbers, dates, levels, circles and places."""

import math
import re
from collections.abc import Sequence

import pandas as pd

from data.wording import listed

from ..measures.attributes import USUAL_ARCS, Attribute, Condition
from .text import cut

_SIDES = {"latitude": ("south", "north"), "longitude": ("west", "east")}
_COMMON_WORDS = re.compile(
    "first|second|third|low|medium|high|small|large|good|poor|fair|excellent|average|"
    "male|female|married|single|divorced|cash|card|yes|no"
)
"""Levels that are no proper names, and so lose their capital."""
_ASIDE = re.compile(r"^\d[.)] (?=..)|(?<=\w{3}) \([^()]{12,}\)$")


def number(attribute: Attribute, value: float) -> str:
    """A measured value, with the digits that are worth showing."""
    if math.isnan(value):
        return "–"
    if attribute.kind in ("date", "year"):
        return bound(attribute, round(value))
    if attribute.kind in _SIDES:
        return _degrees(attribute, round(value, attribute.decimals(value)))
    if value and not 1e-4 <= abs(value) < 1e15:
        return f"{value:z.3g}"
    return with_unit(attribute, bound(attribute, round(value, attribute.decimals(value))))


def with_unit(attribute: Attribute, text: str) -> str:
    return f"{text} {attribute.unit}" if attribute.unit else text


def bound(attribute: Attribute, value: float) -> str:
    """With all its digits."""
    if attribute.kind == "date":
        return _day(_date(value))
    return f"{value:z.12g}" if attribute.kind == "year" else f"{value:z,.15g}"


def span(condition: Condition) -> str:
    """Such as "over 70", "40 to 70" or "since March 2024"."""
    attribute, low, high = condition.attribute, condition.low, condition.high
    if attribute.kind == "date":
        return _period(condition)
    if low is None:
        words = f"{'before' if attribute.kind == 'year' else 'under'} {bound(attribute, high or 0)}"
    elif high is None:
        words = f"{'after' if attribute.kind == 'year' else 'over'} {bound(attribute, low)}"
    elif low == high:
        words = bound(attribute, low)
    else:
        joint = "or" if attribute.is_whole and high - low == 1 and low % 1 == 0 else "to"
        words = f"{bound(attribute, low)} {joint} {bound(attribute, high)}"
    return with_unit(attribute, words)


def _date(day: float) -> pd.Timestamp:
    return pd.Timestamp(int(day) * 86_400, unit="s")


def _day(date: pd.Timestamp) -> str:
    return f"{date.day} {date:%b %Y}"


def _period(condition: Condition) -> str:
    """In whole years or months, where it begins and ends with those."""
    low, high = condition.low, condition.high
    first = None if low is None else math.floor(low) + 1 if high is None else math.ceil(low)
    stop = None if high is None else math.ceil(high) if low is None else math.floor(high) + 1
    ends = [_date(day) for day in (first, stop) if day is not None]

    def called(day: int) -> str:
        if all(end.is_year_start for end in ends):
            return str(_date(day).year)
        return f"{_date(day):%B %Y}" if all(end.is_month_start for end in ends) else _day(_date(day))

    if first is None:
        return f"before {called(stop or 0)}"
    if stop is None:
        return f"since {called(first)}"
    start, end = called(first), called(stop - 1)
    return start if start == end else f"{start.removesuffix(f' {_date(stop - 1).year}')} to {end}"


def level(word: str, longest: int = 40) -> str:
    """As it stands inside a sentence. A single word may be a proper name, and keeps its capital."""
    words = word.replace("_", " ").split()
    word = " ".join(words)
    if word.isupper() and len(word) > 4:
        word = " ".join(each.lower() if each.isalpha() else each for each in words)
    elif (re.search("[ -]", word) and word[1:].islower()) or _COMMON_WORDS.fullmatch(word.lower()):
        word = word.lower()
    return cut(word, longest)


def short_levels(attribute: Attribute, levels: Sequence[str]) -> list[str]:
    """Without a numbering or a long aside in brackets, unless that is what tells two apart."""
    bare = {each: _ASIDE.sub("", each) for each in attribute.levels}
    is_clear = len(set(bare.values())) == len(bare)
    return [level(bare[each] if is_clear else each) for each in levels]


def levels_listed(condition: Condition, as_typed: bool = False) -> str:
    """Whether they are negated is not said."""
    scale, levels = condition.attribute.levels, condition.levels
    words = list(levels) if as_typed else short_levels(condition.attribute, levels)
    if condition.attribute.kind != "ordered" or len(levels) <= 2:
        return listed(words, 50, "or")
    if levels[0] == scale[0]:
        return f"{words[-1]} or below"
    return f"{words[0]} or above" if levels[-1] == scale[-1] else f"{words[0]} to {words[-1]}"


def arc(condition: Condition) -> str:
    """By its name, such as "weekends", or else by its ends."""
    attribute, levels = condition.attribute, condition.levels
    if name := USUAL_ARCS.get(attribute.kind, {}).get((attribute.levels.index(levels[0]), len(levels))):
        return name
    if attribute.kind == "weekday" and len(levels) == 1:
        return f"{levels[0]}s"
    return " and ".join(levels) if attribute.kind != "hour" and len(levels) == 2 else arc_ends(condition)


def arc_ends(condition: Condition) -> str:
    attribute, levels = condition.attribute, condition.levels
    last = f"{attribute.levels.index(levels[-1])}:59" if attribute.kind == "hour" else levels[-1]
    return " to ".join(dict.fromkeys((levels[0], last)))


def place(condition: Condition) -> str:
    attribute, word = condition.attribute, condition.word
    lower, upper = _SIDES[attribute.kind]
    if word == "mid":
        return f"between {upper} and {lower}"
    if word:
        side = upper if condition.is_high else lower
        return f"far {side}" if condition.is_extreme else side
    low, high = ("" if end is None else _degrees(attribute, end) for end in (condition.low, condition.high))
    if low and high:
        return f"at {low}" if condition.is_exact else f"{low} to {high}"
    return f"{upper} of {low}" if low else f"{lower} of {high}"


def _degrees(attribute: Attribute, value: float) -> str:
    return f"{abs(value):.12g}°{_SIDES[attribute.kind][bool(value >= 0)][0].upper()}"
