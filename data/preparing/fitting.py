"""Fitting a recipe's scales to the first rows."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

import numpy as np
import pyarrow.compute as pc

from algorithms.classifiers import FEWEST_ROWS

from ..absurd import is_absurd
from ..columns.vocabulary import is_money
from ..reading.currencies import currencies_in, currencies_of, currency_column
from ..table import Table, as_text
from .automatic.fitting import fit_automatically
from .automatic.sampling import shuffled
from .decisions import AUTO, Decision
from .filling import with_stand_ins
from .recipe import Floats, Recipe, Rule
from .scaling import fit_numbers

_SAMPLE, _MOST_STRAYS = 2000, 20
_LEAST_VARIANCE = 0.16
"""That of a level which a fifth of the rows have. Scaling a rarer one up would set its rows far apart."""


def fitted(
    recipe: Recipe,
    values: Floats,
    scaling: str,
    missing: str,
    weights: Mapping[str, float],
    curves: Mapping[str, str],
) -> tuple[Recipe, list[Decision]]:
    """`values` has a column for each rule, with NaN for what is still missing."""
    rules, decisions = list(recipe.rules), list[Decision]()
    is_sampled = AUTO in (scaling, missing)
    sample = values[shuffled(values, [rule.name for rule in rules], _SAMPLE) if is_sampled else []]
    in_places = {at for place in recipe.places for at in place.rules}
    numbers = [at for at, rule in enumerate(rules) if rule.kind == "number" and at not in in_places]
    own, own_values = (
        [rules[at] for at in numbers],
        values if len(numbers) == len(rules) else values[:, numbers],
    )
    if scaling == AUTO:
        own, decisions = fit_automatically(
            own,
            own_values,
            sample[:, numbers],
            _axes_of_places(recipe, sample, weights),
            curves,
            weights,
        )
    else:
        own = fit_numbers(own, own_values, scaling)
    by_name = {rule.name: rule for rule in own}

    if len(numbers) < len(rules):
        has_units = scaling != AUTO or any(each.kind == "one unit" for each in decisions)
        variance = _usual_variance(own, own_values) if has_units else 1.0
        columns, start = recipe.projected(values).T, 0
        for variable, members in recipe.grouped():
            span = slice(start, start := start + len(members))
            if members[0].name not in by_name:
                least = _LEAST_VARIANCE if scaling == AUTO and variable.kind != "place" else 0.0
                by_name |= {rule.name: rule for rule in _as_one(members, columns[span], variance, least)}
    rules = [_weighted(by_name[rule.name], weights) for rule in rules]
    recipe = replace(recipe, rules=tuple(rules))
    return with_stand_ins(recipe, sample) if missing == AUTO else recipe, decisions


def _axes_of_places(recipe: Recipe, sample: Floats, weights: Mapping[str, float]) -> list[Floats]:
    """In kilometres, those that vary and count."""
    counted = (
        at for place in recipe.places for at in place.rules[:2] if weights.get(recipe.rules[at].column) != 0
    )
    projected = recipe.projected(sample)
    axes = (projected[:, at] for at in counted)
    return [axis for axis in axes if len(np.unique(axis[~np.isnan(axis)])) > 1]


def _weighted(rule: Rule, weights: Mapping[str, float]) -> Rule:
    if rule.column not in weights:
        return rule
    return replace(rule, weight=float(weights[rule.column]), given_weight=float(weights[rule.column]))


def _usual_variance(rules: Sequence[Rule], values: Floats) -> float:
    columns = zip(rules, values.T, strict=True)
    variances = [float(np.nanvar(next(rule.encode(column)))) for rule, column in columns]
    return float(np.mean([each for each in variances if each] or [1.0]))


def _as_one(rules: Sequence[Rule], columns: Floats, variance: float, least: float) -> Iterator[Rule]:
    """One scale for all of a variable's coordinates, which together get this variance."""
    means, total = [], 0.0
    bounded = []
    for rule, column in zip(rules, columns, strict=True):
        column = column[~np.isnan(column)]
        if rule.levels:  # From their counts, which is quick and exact in any order of the rows.
            shares = np.bincount(column.astype(np.intp), minlength=len(rule.levels) + 1)[1:] / len(column)
            column = np.arange(1.0, len(shares) + 1)
        else:
            column, shares = np.sort(column), np.full(len(column), 1 / len(column))
        if rule.kind == "number":
            rule = _with_far_places_drawn_in(rule, column, columns)
            column = next(rule.encode(column))
        measures = np.array(list(rule.measures(column)))
        means.append(measures @ shares)
        total += float(((measures - means[-1][:, None]) ** 2 @ shares).sum())
        bounded.append(rule)
    scale = float(np.sqrt(max(total, least) / variance)) or 1.0
    for rule, offsets in zip(bounded, means, strict=True):
        yield replace(rule, offsets=tuple(offsets.tolist()), scale=scale)


def _with_far_places_drawn_in(rule: Rule, ordered: Floats, all_axes: Floats) -> Rule:
    """One place with a wrong sign would otherwise shrink a city to a point."""
    reach = float(np.ptp(np.nanquantile(all_axes, [0.02, 0.98], axis=1), axis=0).max())
    low, high = np.quantile(ordered, [0.02, 0.98]) + np.array([-reach, reach])
    is_needed = reach > 0 and (ordered[0] < low or ordered[-1] > high)
    return replace(rule, bounds=(float(low), float(high))) if is_needed else rule


def remembering(recipe: Recipe, values: Floats, table: Table) -> Recipe:
    """With what later rows are held against: each column's range, and how its numbers were typed."""
    rules, has_currencies = [], currency_column(table.frame) is not None
    for rule, column in zip(recipe.rules, values.T, strict=True):
        if rule.kind == "number":
            usual = column[~np.isnan(column)]
            usual = usual[~is_absurd(usual)] if rule.bounds else usual
            low, high = _rounded_outwards(float(usual.min()), float(usual.max()))
            bounds = _rounded_outwards(*rule.bounds) if rule.bounds else ()
            rule = replace(rule, seen=(low, float(usual.mean()), high), bounds=bounds)
        if rule.reads_numbers and table.source is not None:
            typed = as_text(table.source[table.frame.columns.get_loc(rule.column)][:1000])
            rule = replace(rule, unit="%") if pc.any(pc.match_substring(typed, "%")).as_py() else rule
            if len(currencies_in(typed[:50]).drop_null()) or (has_currencies and is_money(rule.column)):
                currencies = currencies_of(table, rule.column)[table.is_data].dropna().unique()
                rule = replace(rule, currency=currencies[0]) if len(currencies) == 1 else rule
        if np.isnan(column).any() and not (rule.part or rule.levels):
            rule = replace(rule, strays=_usual_strays(rule, table))
        rules.append(rule)
    return replace(recipe, rules=tuple(rules), decimal=table.options.decimal or ".")


def _usual_strays(rule: Rule, table: Table) -> tuple[str, ...]:
    """A recipe is shared, so it keeps no text that only a few rows have."""
    cells = table.frame[rule.column]
    is_unread = table.is_data & np.isnan(rule.read(cells))
    if table.source is None:
        unread = cells[is_unread]
    else:  # The reader has taken them out of a column of numbers.
        unread = as_text(table.source[table.frame.columns.get_loc(rule.column)]).filter(is_unread).to_pandas()
    counts = unread.astype("string").str.strip().str.lower().value_counts().drop("", errors="ignore")
    return tuple(sorted(counts.index[counts >= FEWEST_ROWS]))[:_MOST_STRAYS]


def _rounded_outwards(low: float, high: float) -> tuple[float, float]:
    """To two digits, or more where the ends are close. A recipe is shared, and its ends are single rows'."""

    def rounded(end: float, way: str) -> float:
        size = min(abs(end), high - low)
        step = Decimal(1).scaleb(math.floor(math.log10(size)) - 1) if size else None
        return float(Decimal(repr(end)).quantize(step, way)) if step else end

    return rounded(low, ROUND_FLOOR), rounded(high, ROUND_CEILING)
