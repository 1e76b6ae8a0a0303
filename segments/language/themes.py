"""What an answer goes by, in a few words: "place", "wealth", or the headings of its main columns."""

from collections import Counter
from collections.abc import Sequence

from data.columns.vocabulary import heading_words
from data.wording import listed

from ..measures.attributes import PLACES, Attribute
from ..measures.series import series_of
from ..measures.summary import Summary
from .headings import brief
from .phrases import ADJECTIVE

_THEMES = {
    "wealth": (
        {"income", "wealth", "salary", "wage", "earnings", "gdp", "assets", "savings"},
        {"value", "price"},
    ),
    "size": (
        {"population", "households", "employees", "staff", "area", "size"},
        {"rooms", "bedrooms", "beds"},
    ),
}
"""For each, the words of which one heading must hold one, and more words that the other headings may hold."""


def main_attributes(summary: Summary) -> list[Attribute]:
    """Up to three clustered ones that tell the segments apart nearly as well as the best."""
    telling = summary.telling(clustered=True)[:3]
    enough = 0.6 * summary.separation(telling[0]) if telling else 0
    return [each.attribute for at, each in enumerate(telling) if not at or summary.separation(each) >= enough]


def theme(summary: Summary) -> str:
    if series_of(summary):
        return "level and trend"
    attributes = main_attributes(summary)
    if shared := _shared_theme(attributes):
        return shared
    headings = brief(list(dict.fromkeys(each.attribute.column for each in summary.columns)))
    named = Counter[Attribute]()
    for size, traits in zip(summary.sizes, summary.traits, strict=True):
        named.update({each.condition.attribute: int(size) for each in traits if each.in_name})
    # The names and the theme should tell one story.
    attributes = [each for each, _ in named.most_common() if each.role == "clustered"] or attributes
    words = [_called(each, headings[each.column]) for each in attributes]
    return listed(list(dict.fromkeys(words))[:2]) if words else "all columns"


def _called(attribute: Attribute, heading: str) -> str:
    if attribute.kind in PLACES:
        return "place"
    if attribute.kind == "flag" and ADJECTIVE.fullmatch(heading):
        return f"whether {heading}"
    return {"hour": "time of day", "weekday": "day of the week", "month": "season"}.get(
        attribute.kind, heading
    )


def _shared_theme(attributes: Sequence[Attribute]) -> str:
    headings = [set(heading_words(each.column)) for each in attributes if not each.levels]
    if len(headings) < max(2, len(attributes)):
        return ""
    for name, (core, further) in _THEMES.items():
        if any(words & core for words in headings) and all(words & (core | further) for words in headings):
            return name
    return ""
