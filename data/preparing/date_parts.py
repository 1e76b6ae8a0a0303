"""A date's weekday, season and time of day, each of which is clustered only if other columns go with it."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.stats import f, rankdata

from ..reading.dates import YEAR
from .automatic.sampling import shuffled
from .recipe import Floats, Recipe, Rule

_SAMPLE, _FEWEST_ROWS, _MOST_DATES, _MOST_OTHERS = 2000, 40, 4, 100
_LEAST_SHARE, _CHANCE = 0.1, 0.001
"""Of another column's variance that a part must explain, and the chance allowed that it only seems to."""


def with_date_parts(recipe: Recipe, values: Floats, frame: pd.DataFrame) -> tuple[Recipe, Floats]:
    """The recipe and its values, with the parts that matter after the other rules."""
    dates = sorted((rule for rule in recipe.rules if rule.holds == "date"), key=lambda rule: rule.column)
    if not dates or len(values) < _FEWEST_ROWS:
        return recipe, values
    rows = shuffled(values, [rule.name for rule in recipe.rules], _SAMPLE)
    own = dict(zip(recipe.rules, values[rows].T, strict=True))
    others = _other_columns(own)
    parts: list[Rule] = []
    for date in dates[:_MOST_DATES] if others.shape[1] else ():
        for part in ("weekday", "month", "hour"):
            is_taken = any(part in (rule.holds, rule.part) for rule in (*recipe.rules, *parts))
            if is_taken or (part == "month" and not _has_seasons(own[date])):
                continue
            rule = replace(date, kind="circle", part=part)
            turns = rule.read(frame[date.column].iloc[rows]) / rule.period
            if _matters(turns, own[date], others):
                parts.append(rule)
    if not parts:
        return recipe, values
    values = np.asfortranarray(np.column_stack([values, *(rule.read(frame[rule.column]) for rule in parts)]))
    return replace(recipe, rules=(*recipe.rules, *parts)), values


def _has_seasons(ages: Floats) -> bool:
    """Within one year the season is the age over again, and within a few months it is next to constant."""
    ages = ages[~np.isnan(ages)]
    n_months = len(np.unique(ages % YEAR // (YEAR / 12)))
    return n_months >= 8 and bool(np.ptp(np.quantile(ages, [0.02, 0.98])) >= 1.5 * YEAR)


def _other_columns(values: dict[Rule, Floats]) -> Floats:
    """As ranks, with missing values in the middle."""
    rules = sorted((rule for rule in values if rule.holds != "date"), key=lambda rule: rule.name)
    measures = [each for rule in rules for each in rule.measures(values[rule])][:_MOST_OTHERS]
    if not measures:
        return np.empty((0, 0))
    ranks = rankdata(np.column_stack(measures), axis=0, nan_policy="omit")
    return np.where(np.isnan(ranks), (np.count_nonzero(~np.isnan(ranks), axis=0) + 1) / 2, ranks)


def _matters(turns: Floats, ages: Floats, others: Floats) -> bool:
    """An F test of two harmonics, beyond what a trend over time explains."""
    is_known = ~np.isnan(turns + ages)
    if is_known.sum() < max(_FEWEST_ROWS, 0.8 * len(turns)):
        return False
    angles, others = 2 * np.pi * turns[is_known, None] * [1, 2], others[is_known]
    trend = np.vander(rankdata(ages[is_known]) / len(angles), 4)
    unexplained = []
    for design in (trend, np.column_stack([trend, np.cos(angles), np.sin(angles)])):
        unexplained.append(((others - design @ np.linalg.lstsq(design, others)[0]) ** 2).sum(axis=0))
    gain = unexplained[0] - unexplained[1]
    chance = f.sf(gain / 4 / (unexplained[1] / (len(angles) - 8) + 1e-9), 4, len(angles) - 8)
    is_large = gain >= _LEAST_SHARE * len(others) * others.var(axis=0)
    return bool((is_large & (chance < _CHANCE / others.shape[1])).any())
