"""A condition in English: as part of a name, as a trait with its numbers, and as part of a rule."""

import re
from collections.abc import Sequence
from dataclasses import replace

from data.columns.vocabulary import DURATION_WORDS, MONEY_WORDS, PEOPLE, heading_words
from data.columns.vocabulary import PLACES as PLACE_NOUNS
from data.wording import listed

from ..measures.attributes import CIRCLES, PLACES, Attribute, Condition, is_denial
from ..measures.traits import Trait
from .headings import brief, has_plural_noun, in_sentence, is_negated, is_question, is_rate, noun_of, readable
from .text import percent
from .values import arc, arc_ends, bound, level, levels_listed, number, place, short_levels, span, with_unit

_GRADED = {
    "age": ("youngest", "younger", "older", "oldest"),
    "weight": ("lightest", "light", "heavy", "heaviest"),
    "height": ("shortest", "short", "tall", "tallest"),
    "recency": ("very recent", "recent", "lapsed", "long lapsed"),
    "frequency": ("rare", "occasional", "frequent", "very frequent"),
}
"""From very low to very high, words that stand for a whole heading. "Low recency" could be read both ways."""
_AMOUNTS = MONEY_WORDS | {"earnings", "expenses", "savings", "wages", "assets", "revenues", "profits"}
_AMOUNTS |= {"taxes", "exports", "imports", "emissions", "tip", "bonus", "debt", "gain", "loss"}
"""What a row can be with or without, and is high or low rather than many or few."""
ADJECTIVE = re.compile(
    r"\w{3,}(ed|ive|able|ible|ful|ous)( (by|in|to|for|with|at) .*)?|"
    r"left|paid|sold|alone|alive|private|public|remote|(fe)?male"
)
_PERSONS = PEOPLE | {"citizen", "male", "female", "smoker", "owner", "resident", "veteran", "adult"}
_SELF_EVIDENT = {"species", "sex", "gender", "who", "category", "type", "variety", "status", "marital status"}
"""Headings whose levels say what they are."""
_SETTINGS = {"urban", "suburban", "semi-urban", "rural", "coastal", "inland", "offshore", "overseas"}
"""Levels that do so under any heading."""
_AREAS = PLACE_NOUNS - {"team", "company", "firm", "region"} | {"borough", "town", "province", "continent"}
_TAKES_ADJECTIVES = {"service", "contract", "plan", "class", "level", "size", "card", "payment", "region"}
_TRAVEL_CLASS = re.compile(r"(p|(passenger|cabin|ticket|travel|seat) )class")
_ORDINALS = {1.0: "first", 2.0: "second", 3.0: "third"}


def claim(condition: Condition, heading: str) -> str:
    """As part of a name. `heading` is what the name calls the column."""
    attribute = condition.attribute
    if attribute.kind in PLACES:
        return place(condition)
    if attribute.kind in CIRCLES:
        return f"{heading} {arc(condition)}" if attribute.kind == "direction" else arc(condition)
    if attribute.kind == "tag" and condition.levels:
        return level(attribute.part) if condition.levels == ("yes",) else f"no {level(attribute.part)}"
    if is_question(attribute.column):
        return f"{heading}: {condition.word or _answer(condition)}"
    if condition.word:
        heading = heading.removeprefix("total ") if _counts_things(attribute, heading) else heading
        return _graded(condition) or f"{adjective(condition, heading)} {heading}"
    return _of_levels(condition, heading) if condition.levels else _of_bounds(condition, heading)


def _answer(condition: Condition) -> str:
    if not condition.levels:
        return span(condition)
    words = levels_listed(condition, as_typed=True)
    return f"not {words}" if condition.negated else words


def _graded(condition: Condition) -> str:
    words = _GRADED.get(brief([condition.column])[condition.column])
    if not words or condition.word == "mid":
        return ""
    return words[("very low", "low", "high", "very high").index(condition.word)]


def adjective(condition: Condition, heading: str) -> str:
    """A condition's word as it suits the heading: high, many or long."""
    is_count = _counts_things(condition.attribute, heading) or (is_rate(heading) and _is_countable(heading))
    if condition.word == "mid":
        return "mid-range" if is_count else "mid"
    last = heading_words(re.sub(r" \(.*\)$", "", heading))[-1]
    if condition.attribute.unit or last == "distance" or DURATION_WORDS.fullmatch(last):
        sides = ("low", "high") if last == "spent" else ("short", "long")
    else:
        sides = ("few", "many") if is_count else ("low", "high")
    side = sides[condition.is_high]
    return f"very {side}" if condition.is_extreme else side


def _counts_things(attribute: Attribute, heading: str) -> bool:
    is_count = attribute.is_whole and attribute.kind == "number" and not attribute.unit
    return is_count and _is_countable(heading)


def _is_countable(heading: str) -> bool:
    return has_plural_noun(heading) and _AMOUNTS.isdisjoint([noun_of(heading), heading_words(heading)[-1]])


def _of_levels(condition: Condition, heading: str) -> str:
    attribute, levels = condition.attribute, condition.levels
    first, words, last = levels[0].casefold(), levels_listed(condition), heading_words(heading)[-1]
    if _SETTINGS.issuperset(map(str.casefold, levels)):
        return f"not {words.lower()}" if condition.negated else words.lower()
    if condition.negated:
        if is_denial(first):
            return f"with {level(levels[0][3:]) or heading}"
        if last in _AREAS:
            return f"{heading.rpartition(' ')[0]} outside {_as_places(condition)}".strip()
        return f"not {words}" if heading in _SELF_EVIDENT else f"{heading} other than {words}"
    if first == "no" and attribute.kind != "ordered":
        return _absent(heading, attribute.column)
    if len(levels) == 1 and first != "no" and (first == "yes" or is_denial(first)):
        return heading if first == "yes" else words
    if min(map(len, levels)) < 3 or not all(each[0].isalpha() for each in levels):
        return f"{heading} {words}" if max(map(len, levels)) < 5 else f"{heading}: {words}"
    if heading in _SELF_EVIDENT or last == "name" or heading.lower() in heading_words(levels[0]):
        return words
    if last in _AREAS:
        return f"{heading.rpartition(' ')[0]} in {_as_places(condition)}".strip()
    if heading == "origin":
        return f"from {_as_places(condition)}"
    is_open = attribute.kind == "ordered" and len(levels) > 2
    is_noun = attribute.kind == "ordered" or last in _TAKES_ADJECTIVES
    return f"{words} {heading}" if is_noun and not is_open and first != "no" else f"{heading}: {words}"


def _as_places(condition: Condition) -> str:
    """With capitals, which a table may lack."""
    names = short_levels(condition.attribute, condition.levels)
    capitals = [
        each.upper() if len(each) <= 3 else each.title() if each.islower() else each for each in names
    ]
    return listed(capitals, 50, "or")


def _absent(heading: str, column: str) -> str:
    if heading.startswith("not "):
        return heading.removeprefix("not ")
    if is_negated(heading):
        return f"{heading}: no"
    if heading_words(heading)[-1] in _PERSONS and not ADJECTIVE.fullmatch(heading):
        return f"not {'an' if heading[0] in 'aeio' else 'a'} {heading}"
    is_adjective = ADJECTIVE.fullmatch(heading) or heading_words(readable(column))[0] == "is"
    return f"not {heading}" if is_adjective else f"no {heading}"


def _of_bounds(condition: Condition, heading: str) -> str:
    attribute, low, high = condition.attribute, condition.low, condition.high
    if attribute.kind == "number":
        if low == high == 0:
            return f"no {heading}"
        if low == 0 and high is None:
            can_be_had = has_plural_noun(heading) or heading_words(heading)[-1] in _AMOUNTS
            return f"with {heading}" if can_be_had else f"{heading} over 0"
        if low == high == 1 and heading == "frequency":
            return "one-time"
        if _TRAVEL_CLASS.fullmatch(heading) and {low, high} <= _ORDINALS.keys():
            return f"{' or '.join(dict.fromkeys(_ORDINALS[end] for end in (low, high) if end))} class"
    if heading == "date" and attribute.kind == "date":
        return span(condition)
    if not _counts_things(attribute, heading):
        return f"{heading} {span(condition)}"
    if low == high == 1:
        heading = heading.replace(noun_of(heading), _singular(noun_of(heading)), 1)
    if high is None and low is not None and low % 1 == 0 and 0 < low < 10:
        return f"{low + 1:.0f} or more {heading}"
    return f"{span(condition)} {heading}"


def _singular(noun: str) -> str:
    return re.sub(r"(?<=ss|sh|ch)es$|(?<=x)es$|s$", "", re.sub(r"(?<!mov)(?<!calor)ies$", "y", noun))


def _subject(attribute: Attribute, longest: int = 70) -> str:
    heading = in_sentence(attribute.column, longest)
    if attribute.column.isdigit() and len(attribute.column) == 4:
        return f"value in {heading}"
    if not attribute.part or attribute.kind == "tag":
        return heading
    return attribute.part if heading == "date" else f"{heading} {attribute.part}"


def trait_text(trait: Trait, baseline: str, comparative: bool = False) -> str:
    """Such as "high income (median 90, against 23 overall)". `baseline` is that last word, or nothing."""
    condition, attribute = trait.condition, trait.condition.attribute
    subject = _subject(attribute)
    if condition.word == "missing":
        said = f"{subject} missing"
    elif attribute.kind in CIRCLES and attribute.kind != "direction":
        said = f"{in_sentence(attribute.column)}: {arc(condition)}"
    elif condition.is_exact and condition.low and not attribute.is_whole:
        said = f"{subject} exactly {span(condition)}"
    else:
        said = claim(condition, subject)
    if trait.middle is not None and trait.baseline_middle is not None:
        own, usual = (number(attribute, each) for each in (trait.middle, trait.baseline_middle))
        middle = "mean" if trait.is_mean else "median"
        if comparative and attribute.kind not in PLACES and own != usual:
            said = f"{'higher' if trait.middle > trait.baseline_middle else 'lower'} {subject}"
        elif attribute.kind in PLACES or _graded(condition):
            middle = f"{middle} {subject}"
        # Where a segment holds most rows, its middle is hardly another than theirs, and shares say more.
        if own != usual and (
            trait.is_mean or abs(trait.middle - trait.baseline_middle) > attribute.spread / 5
        ):
            return f"{said} ({middle} {own}, against {f'{usual} {baseline}'.strip()})"
        # A share means little unless the word's bounds are known.
        low, high = (end and _rounded(attribute, end) for end in (condition.low, condition.high))
        bounded = replace(condition, low=low, high=high, word="")
        said = place(bounded) if attribute.kind in PLACES else f"{subject} {span(bounded)}"
    whose = " of those known" if trait.known < 0.8 else ""
    usual = f"{percent(trait.baseline_share)} {baseline}".strip()
    return f"{said} ({percent(trait.share)}{whose}, against {usual})"


def _rounded(attribute: Attribute, value: float) -> float:
    return float(f"{value:.3g}") if abs(value) >= 1e4 else round(value, attribute.decimals(value))


def rule_text(conditions: Sequence[Condition]) -> str:
    """Such as "income over 70 and spending under 40"."""
    return " and ".join(map(_requirement, conditions))


def _requirement(condition: Condition) -> str:
    attribute, low, high = condition.attribute, condition.low, condition.high
    subject = _subject(attribute, 200)
    if attribute.kind == "tag":
        return f"{subject} {'with' if condition.levels == ('yes',) else 'without'} {attribute.part}"
    if attribute.kind in CIRCLES:
        is_one = len(condition.levels) == 1 and attribute.kind != "hour"
        return f"{subject} {'is' if is_one else 'from'} {arc_ends(condition)}"
    if attribute.kind == "date" or not (condition.levels or condition.is_exact):
        if low is None or high is None or attribute.kind == "date":
            return f"{subject} {span(condition)}"
        return with_unit(attribute, f"{subject} from {bound(attribute, low)} to {bound(attribute, high)}")
    if low == high == 0 and has_plural_noun(subject):
        return f"no {subject}"
    if condition.is_exact and _counts_things(attribute, subject):
        return f"exactly {_of_bounds(condition, subject)}"
    value = levels_listed(condition, as_typed=True) if condition.levels else span(condition)
    is_answer = {each.casefold() for each in condition.levels} & {"yes", "no"} and attribute.kind != "ordered"
    if is_answer or has_plural_noun(subject) or ADJECTIVE.fullmatch(subject):
        return f"{subject} {'≠' if condition.negated else '='} {value}"
    return f"{subject} {'is not' if condition.negated else 'is'} {value}"
