"""The usual English scales of answers, and bands of numbers, whose order is known unasked."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

from .words import word_key

_OPPOSITES = (
    ("disagree", "agree"),
    ("dissatisfied", "satisfied"),
    ("unsatisfied", "satisfied"),
    ("unhappy", "happy"),
    ("unlikely", "likely"),
    ("unimportant", "important"),
    ("negative", "positive"),
    ("difficult", "easy"),
)
_DEGREES = (
    "slightly ",
    "somewhat ",
    "tend to ",
    "fairly ",
    "mostly ",
    "",
    "very ",
    "strongly ",
    "extremely ",
    "completely ",
    "totally ",
)
_MIDDLES = ("neutral", "undecided", "neither")
_LADDERS = (
    "no,never,almost never,hardly ever,very rarely,rarely,seldom,occasionally,sometimes,regularly,often,"
    "frequently,very often,very frequently,usually,most of the time,almost always,always,all the time",
    "never,rarely,yearly,annually,once a year,quarterly,less than once a month,monthly,once a month,"
    "a few times a month,several times a month,fortnightly,weekly,once a week,twice a week,"
    "a few times a week,several times a week,daily,every day,once a day,several times a day,hourly",
    "none,very low,low,below average,medium,mid,moderate,normal,average,above average,high,very high",
    "terrible,very poor,very bad,poor,bad,below average,fair,ok,okay,neutral,average,above average,good,"
    "very good,excellent,outstanding",
    "micro,tiny,extra small,x small,very small,small,medium,large,big,very large,extra large,x large,huge",
    "intern,trainee,entry,entry level,junior,associate,mid,mid level,intermediate,senior,lead,"
    "principal,executive",
    "beginner,novice,basic,intermediate,advanced,expert",
    "basic,bronze,silver,gold,platinum,diamond",
    "xxs,xs,s,m,l,xl,xxl,2xl,xxxl,3xl",
    "not at all,a little,slightly,somewhat,moderately,quite a bit,very,a lot,very much,extremely",
    "not at all important,not important,slightly important,somewhat important,moderately important,important,"
    "very important,extremely important",
)


_SIZES = {"k": 1e3, "m": 1e6, "week": 7, "month": 365 / 12, "year": 365}
_END = r"[$€£]?(?P<{0}>\d{{1,12}}(?:\.\d+)?) ?(?:(?P<{0}_unit>k|m|week|month|year)s?\b)?[$€£%]?"
_BAND = re.compile(
    r"(?:(?P<under><=?|under|below|less than|up to)|(?P<over>>=?|over|above|more than))? ?"
    rf"{_END.format('low')}(?: ?(?:-|–|to) ?{_END.format('high')})?"
    r" ?(?P<plus>\+|(?:or|and) (?:more|over|older|above))?(?: ?[a-z]+)?"
)


def _between(against: str, for_: str) -> list[str]:
    """Such as from "strongly disagree" through "neutral" to "strongly agree"."""
    middles = [*_MIDDLES, f"neither {for_} nor {against}", f"neither {against} nor {for_}"]
    return [
        *(degree + against for degree in reversed(_DEGREES)),
        *middles,
        *(degree + for_ for degree in _DEGREES),
    ]


_SCALES = (*(_between(*pair) for pair in _OPPOSITES), *(ladder.split(",") for ladder in _LADDERS))


def usual_order(words: Sequence[str]) -> tuple[str, ...] | None:
    """The words from least to most, if they all belong to one scale. They may be numbered: "1 - Never"."""
    keys = {word: word_key(re.sub(r"^\d+\W+|[-_]", " ", word)) for word in words}
    for scale in _SCALES:
        if set(keys.values()) <= set(scale):
            return tuple(sorted(words, key=lambda word: scale.index(keys[word])))
    return _order_of_bands(words)


def _order_of_bands(words: Sequence[str]) -> tuple[str, ...] | None:
    """Such as "Under $30k", "$30k-$50k" and "$50k+". Scores such as 2-1 and 2-0 overlap, and are none."""
    bands = [_band(word) for word in words]
    ordered = sorted((band, word) for band, word in zip(bands, words, strict=True) if band)
    follow = all(one[1] <= other[0] for (one, _), (other, _) in pairwise(ordered))
    are_ranges = sum(low < high for (low, high), _ in ordered) >= 2
    if len(ordered) == len(words) > 2 and follow and are_ranges:
        return tuple(word for _, word in ordered)
    return None


def _band(word: str) -> tuple[float, float] | None:
    if not (parts := _BAND.fullmatch(word.lower().replace(",", "").strip())):
        return None
    last_size = _SIZES.get(parts["high_unit"] or "", 1)
    low = float(parts["low"]) * _SIZES.get(parts["low_unit"] or "", last_size)
    if parts["under"]:
        return -math.inf, low
    high = math.inf if parts["over"] or parts["plus"] else float(parts["high"] or 0) * last_size or low
    return (low, high) if low <= high else None
