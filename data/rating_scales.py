"""The usual English scales of answers, so that a column of such words can be put in order unasked."""

import re
from collections.abc import Sequence

from .recipe import word_key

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
    "xxs,xs,s,m,l,xl,xxl,2xl,xxxl,3xl",
    "not at all,a little,slightly,somewhat,moderately,quite a bit,very,a lot,very much,extremely",
    "not at all important,not important,slightly important,somewhat important,moderately important,important,"
    "very important,extremely important",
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
    return None
