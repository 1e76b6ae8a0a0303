"""Rules for columns that sort rows into groups but are not clustered: outcomes, sensitive ones and labels."""

import re

from .. import vocabulary as words
from ..evidence import MOST_GROUPS, Column
from ..profile import LABEL, MAX_LEVELS
from . import contents
from .verdict import Verdict


def outcome(column: Column) -> Verdict | None:
    is_answer = column.is_ticked or column.plain_kind == "yes/no"
    if column.n_levels != 2 and not is_answer:
        return None
    heading = set(column.heading) - words.FLAG_WORDS - words.PEOPLE
    is_possible = bool(heading) and heading <= words.POSSIBLE_OUTCOME_WORDS
    is_answer = is_answer or not words.POSSIBLE_OUTCOME_WORDS.isdisjoint(column.words)  # "Outcome: dead".
    if not words.OUTCOME_WORDS.isdisjoint([*heading, *column.words]) or (is_possible and is_answer):
        return Verdict(column.kind_as_levels, "outcome", "an outcome")
    return None


def sensitive(column: Column) -> Verdict | None:
    if not (column.is_ticked or (column.can_be_groups and column.n_levels <= MAX_LEVELS)):
        return None
    said = {word for level in column.words for word in re.findall(r"\w+", level)}
    levels = set(column.words)
    if (
        _is_headed_as_sensitive(column, said)
        or (levels & words.MALE and levels & words.FEMALE)
        or {"m", "f"} <= levels <= words.SEX_CODES
        or len(said & words.ETHNICITIES) + len(said & words.SKIN_COLOURS) / 2 >= 2
        or len(said & words.RELIGIONS) >= 2
    ):
        return Verdict(column.kind_as_levels, "sensitive", "sensitive")
    return None


def _is_headed_as_sensitive(column: Column, said: set[str]) -> bool:
    heading = [word.rstrip("0123456789") for word in column.heading]
    heading = [word for word in heading if word and word not in words.SENSITIVE_QUALIFIERS | words.FLAG_WORDS]
    if "of" in heading:
        heading = heading[: heading.index("of")]
    if column.kind_as_levels in ("yes/no", "tick"):  # Such as "is_female" or "race_white".
        groups = words.MALE | words.FEMALE | words.ETHNICITIES | words.RELIGIONS | words.SENSITIVE_WORDS
        is_colour = len(heading) == 1 and heading[0] in words.SKIN_COLOURS
        first = [word for word in heading[:1] if word != "man"]  # Short for "manual".
        return is_colour or not groups.isdisjoint(first + heading[-1:])
    if heading[-1:] == ["race"] and not column.numeric:  # Not a marathon.
        return bool(said & (words.ETHNICITIES | words.SKIN_COLOURS | {"other"})) or column.mean_length < 3
    return column.kind_as_levels != "ordered" and not words.SENSITIVE_WORDS.isdisjoint(heading[-1:])


def label_that_is_a_category(column: Column) -> Verdict | None:
    """A room type or a travel class is something about a row, and not the answer."""
    if not (rank := words.label_rank(column.name)) or not column.can_be_groups:
        return None
    word = words.LABEL_WORDS[rank - 1]
    is_qualified = len(column.heading) > 1 and column.heading[0] not in {word, *words.TRUTH_WORDS}
    is_travel = sum(level.split()[0] in words.TRAVEL_CLASSES for level in column.words) >= 2
    is_attribute = is_qualified or is_travel if word in ("class", "group") else word in words.CATEGORY_WORDS
    return (contents.tags(column) or contents.levels(column)) if is_attribute else None


def label(column: Column) -> Verdict | None:
    if not words.label_rank(column.name):
        return None
    if column.numeric:
        is_amount = column.heading[-1] == "target" and column.high > MOST_GROUPS  # As in "sales target".
        fits = column.is_whole and column.n_levels <= MOST_GROUPS and not is_amount
    else:
        fits = column.can_be_groups or column.is_ticked
    return Verdict(column.kind_as_levels, "known groups", LABEL) if fits else None
