"""From the clustered columns' profiles to a recipe that reads their values, and does not yet scale them."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from algorithms import UserError

from ..columns.circles import PERIODS
from ..columns.profile import MAX_LEVELS, ColumnProfile
from ..columns.tags import tag_counts
from ..columns.values import NO_YES, days_in, is_on_globe, numbers_in, yes_or_no
from ..columns.words import word_key, words_of
from ..limits import MAX_CELLS, MAX_COLUMNS
from ..reading.dates import far_dates
from ..wording import counted, quoted
from .globe import Place, centre_of
from .recipe import LARGEST, Floats, Recipe, Rule

_POOLED_LEVELS = 25
_FEWEST_ROWS = 3
"""Of a tag, or of a level that is kept out of the pool."""


def unfitted_recipe(
    frame: pd.DataFrame, profiles: Sequence[ColumnProfile], automatic: bool, as_typed: Container[str] = ()
) -> Recipe:
    """In the columns `as_typed`, a suspected code such as -999 is a number."""
    room = min(MAX_COLUMNS, 2 * MAX_CELLS // len(frame))
    most_levels = MAX_LEVELS
    recipe = _recipe(frame, profiles, automatic, most_levels)
    while automatic and len(recipe.coordinates) > room and most_levels > 2:
        most_levels //= 2
        recipe = _recipe(frame, profiles, automatic, max(most_levels, 2))
    if len(recipe.coordinates) > room:
        raise UserError(
            f"With a column for each level of each category there would be {len(recipe.coordinates):,}, "
            f"which is too many for {counted(len(frame), 'row')}. Leave out the categories with the most "
            "levels."
        )
    rules = (replace(rule, codes=()) if rule.column in as_typed else rule for rule in recipe.rules)
    return replace(recipe, rules=tuple(rules))


def _recipe(frame: pd.DataFrame, profiles: Sequence[ColumnProfile], automatic: bool, most: int) -> Recipe:
    rules, places, waiting = list[Rule](), list[Place](), {each.name: each for each in profiles}
    while waiting:
        profile = waiting.pop(next(iter(waiting)))
        if profile.partner not in waiting:
            rules += rules_for(frame[profile.name], profile, most if automatic else None)
            continue
        pair = [Rule(each.name, holds=each.kind) for each in (profile, waiting.pop(profile.partner))]
        north, east = (0, 1) if profile.kind == "latitude" else (1, 0)
        degrees = np.column_stack([numbers_in(frame[pair[at].column]) for at in (north, east)])
        if not len(degrees := degrees[is_on_globe(*degrees.T)]):
            raise UserError(
                f"{quoted(pair[north].column)} and {quoted(pair[east].column)} hold no place on the globe. "
                "Give them another kind, or leave them out."
            )
        centre, is_worldwide = centre_of(degrees)
        own = (north, east, 2) if is_worldwide else (north, east)
        places.append(Place(tuple(len(rules) + at for at in own), centre))
        rules += [*pair, replace(pair[east], part="depth")][: len(own)]
    return Recipe(tuple(rules), places=tuple(places))


def rules_for(cells: pd.Series, profile: ColumnProfile, most_levels: int | None = MAX_LEVELS) -> list[Rule]:
    """Of one column alone. Beyond `most_levels` the rarer levels are pooled, or with None refused."""
    name, kind = profile.name, profile.kind
    if kind == "date":
        days = days_in(cells, profile.date_order, profile.codes)
        latest = float(days[~far_dates(days) & ~np.isnan(days)].max(initial=-LARGEST))
        return [Rule(name, holds=kind, codes=profile.codes, date_order=profile.date_order, reference=latest)]
    if kind in PERIODS:
        return [Rule(name, "circle", holds=kind, unit=profile.unit)]
    if kind == "tick":
        return [Rule(name, "category", NO_YES, holds=kind)]
    if kind == "tags":
        return list(_tag_rules(cells, profile, most_levels or MAX_LEVELS))
    if kind == "ordered":
        if not 2 <= len(profile.order) <= MAX_LEVELS:
            raise _no_category(profile, len(profile.order))
        return [Rule(name, "ordered", profile.order)]
    if kind == "yes/no" and not profile.numeric:
        words = words_of(cells)[1]
        answers = yes_or_no(pd.Series(words, dtype=object)).tolist()
        if {0, 1} <= set(answers):
            return [Rule(name, "category", (words[answers.index(0)], words[answers.index(1)]), holds=kind)]
    if kind in ("category", "text") or (kind == "yes/no" and not profile.numeric):
        return [_category_rule(cells, profile, most_levels)]
    return [Rule(name, holds="" if kind == "number" else kind, unit=profile.unit, codes=profile.codes)]


def _commonest(counts: Counter[str], most: int) -> list[str]:
    ranked = sorted(counts, key=lambda word: (-counts[word], word_key(word)))
    return sorted((word for word in ranked[:most] if counts[word] >= _FEWEST_ROWS), key=word_key)


def _tag_rules(cells: pd.Series, profile: ColumnProfile, most: int) -> Iterator[Rule]:
    if not (tags := _commonest(tag_counts(cells, profile.unit), most)):
        raise UserError(f"{quoted(profile.name)} has no tag that several rows share. Leave it out.")
    for tag in tags:
        yield Rule(profile.name, "category", NO_YES, unit=profile.unit, holds="tags", part=tag)


def _category_rule(cells: pd.Series, profile: ColumnProfile, most: int | None) -> Rule:
    codes, words = words_of(cells)
    if 2 <= len(words) <= (most or MAX_LEVELS):
        return Rule(profile.name, "category", words)
    counts = Counter(dict(zip(words, np.bincount(codes[codes >= 0]).tolist(), strict=True)))
    if most is None or len(words) < 2 or not (kept := _commonest(counts, min(most, _POOLED_LEVELS) - 1)):
        raise _no_category(profile, len(words))
    return Rule(profile.name, "category", (*kept, "(any other)"), pooled=True)


def _no_category(profile: ColumnProfile, n_levels: int) -> UserError:
    what = "is not a category" if profile.numeric else "does not hold numbers or categories"
    return UserError(
        f"{quoted(profile.name)} {what}: a category has 2 to {MAX_LEVELS} different values, and it has "
        f"{n_levels:,}. Leave it out."
    )


def first_values(frame: pd.DataFrame, recipe: Recipe) -> Floats:
    """A column for each rule, with NaN for missing values. Refuses a column that cannot be clustered."""
    values = np.empty((len(frame), len(recipe.rules)), order="F")
    for rule, column in zip(recipe.rules, values.T, strict=True):
        column[:] = rule.read(frame[rule.column])
        if np.isnan(column).all():
            wanted = "numbers or words" if not rule.holds else f"values of the kind {quoted(rule.holds)}"
            raise UserError(f"{quoted(rule.column)} does not hold {wanted}. Leave it out.")
        if len(too_large := np.flatnonzero(np.abs(column) > LARGEST)):
            raise UserError(
                f"{quoted(rule.column)} holds {column[too_large[0]]:.3g} in row "
                f"{frame.index[too_large[0]]:,}, which is too large to measure distances with. Correct the "
                "value, change the unit or leave the column out."
            )
    recipe.forget_unknown_places(values)
    return values
