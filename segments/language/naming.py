"""Each segment's proposed name, from the claims that were found to be true of it."""

from collections.abc import Iterable, Mapping, Sequence

from data.table import free_name

from ..measures.attributes import PLACES, Condition
from ..measures.series import series_of
from ..measures.summary import Summary
from ..measures.traits import Trait
from .headings import brief, is_question
from .phrases import adjective, claim
from .series import series_names
from .text import cut, opening
from .values import place

LONGEST_NAME = 80


def proposed_names(summary: Summary) -> list[str]:
    """A segment of which no short name is true is called by its number."""
    if len(summary.sizes) == 1 and not summary.n_noise:
        return ["All rows"]
    if series := series_of(summary):
        return distinct(series_names(series))
    headings = brief(list(dict.fromkeys(each.attribute.column for each in summary.columns)))
    names = [name_from(traits, headings) for traits in summary.traits]
    # Of two that read the same, the name fits the smaller only as part of the larger.
    for cluster in sorted(range(len(names)), key=lambda at: summary.sizes[at]):
        if names.count(names[cluster]) > 1:
            names[cluster] = ""
    if names.count("") == 1 and not summary.n_noise and len(names) > 2:
        return [name or "The rest" for name in names]
    return [name or f"Segment {number}" for number, name in enumerate(names, 1)]


def name_from(traits: Sequence[Trait], headings: Mapping[str, str]) -> str:
    """Empty if none of the traits is part of a name. `headings` are what it calls the columns."""
    conditions = [trait.condition for trait in traits if trait.in_name]
    # A level may need its capital, and so goes first. Latitude comes before longitude.
    conditions.sort(key=lambda each: (not each.levels, each.attribute.kind != "latitude"))
    parts = [claim(each, headings.get(each.column, each.column)) for each in conditions]
    if len(parts) > 1 and (joined := _joined(conditions[:2], headings)):
        parts[:2] = [joined]
    return cut(opening(", ".join(dict.fromkeys(parts))), LONGEST_NAME) if parts else ""


def _joined(conditions: Sequence[Condition], headings: Mapping[str, str]) -> str:
    """Two claims as one, where they share words: "north-west", or "high day and night minutes"."""
    if not all(each.word for each in conditions) or any(is_question(each.column) for each in conditions):
        return ""
    if all(each.attribute.kind in PLACES for each in conditions):
        is_plain = all(each.word in ("low", "high") for each in conditions)
        return "-".join(map(place, conditions)) if is_plain else ""
    called = [headings.get(each.column, each.column) for each in conditions]
    first, second = (heading.split() for heading in called)
    adjectives = set(map(adjective, conditions, called))
    if len(first) == len(second) == 2 and first[1] == second[1] and len(adjectives) == 1:
        return f"{adjectives.pop()} {first[0]} and {called[1]}"
    return ""


def distinct(names: Iterable[str]) -> list[str]:
    """Each on one line, of a length that a legend can hold, and unlike the others."""
    found: list[str] = []
    for name in names:
        found.append(free_name(cut(" ".join(name.split()), LONGEST_NAME), found))
    return found
