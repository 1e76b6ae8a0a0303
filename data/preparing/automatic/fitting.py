"""scaling="auto": a curve, bounds and a weight for each column."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from ...columns.evidence import hardly_varies
from ...wording import listed, named, quoted, shown
from ..decisions import MOST_NAMED, Decision
from ..recipe import LARGEST, Floats, Rule
from .products import products
from .shapes import deviation, log_knee, peakedness, usual_ends, usual_step
from .units import is_plane, on_one_scale
from .weights import Weights, weigh

CURVES = {
    "line": "As typed",
    "plain": "No log, nothing drawn in",
    "bounded": "Far values drawn in",
    "log": "Log scale",
}
_FENCE, _WIDE_FENCE = 4.0, 12.0
"""In deviations of the bulk. The sparse edge of a drawing is part of its shape, so it gets the wider."""
_JUDGED_VALUES = 20_000
_SPARSE = 0.8
"""The share of zeros."""
_NOTICED = 0.8
"""A weight is told of below this."""
_PRODUCT_WEIGHT = 0.01
"""Too little to count. At 0 a centre would have no value for the column."""


@dataclass(frozen=True, eq=False)
class _Column:
    rule: Rule
    """Z-scores it."""
    ordered: Floats
    """Its sorted values, without missing ones."""
    bulk: Floats
    """Those that are not drawn in."""
    has_far_group: bool

    def peaks(self) -> float:
        return np.inf if self.has_far_group else peakedness(self.scaled())

    def scaled(self) -> Floats:
        return next(self.rule.encode(self.bulk[:: 1 + len(self.bulk) // _JUDGED_VALUES]))


def fit_automatically(
    rules: Sequence[Rule],
    values: Floats,
    sample: Floats,
    axes: Sequence[Floats],
    curves: Mapping[str, str],
    given: Container[str],
) -> tuple[list[Rule], list[Decision]]:
    """The fitted rules, and what was decided. `values` and its `sample` have NaN where missing.

    `axes` are those of the sample's places. They get no weight here, but may be what shows the groups.
    Nothing is said of the weights of the columns in `given`, which the caller replaces.
    """
    fitted, numbers, places = {}, {}, {rule.column: at for at, rule in enumerate(rules)}
    for rule, column in zip(rules, values.T, strict=True):
        column = column[~np.isnan(column)]
        if hardly_varies(column):
            fitted[rule.column] = replace(rule, offsets=(float(column.min()),), weight=0.0)
        else:
            numbers[rule] = np.sort(column)

    columns, in_one_unit = _shaped(numbers, curves)
    decisions = list(_curve_decisions(columns, curves))
    if in_one_unit:
        shared = tuple(each.rule.column for each in in_one_unit)
        which = named(shared) if len(shared) <= 3 else f"{len(shared):,} columns"
        sentence = f"{which} seem to be in one unit, so they are not stretched one by one."
        decisions.append(Decision("one unit", shared, sentence, "Scale each alone", {"scaling": "z-score"}))
        fitted |= {rule.column: rule for rule in _scaled_together(in_one_unit)}
    elif columns:
        weights, told = _weighed(
            columns, sample[:, [places[each.rule.column] for each in columns]], axes, given
        )
        decisions += told
        # Rounded, so that a script can spell them out, and not even their last digits depend on the order.
        for each, weight in zip(columns, weights, strict=True):
            fitted[each.rule.column] = replace(each.rule, weight=round(float(weight), 2))
    fitted = {each.rule.column: each.rule for each in columns} | fitted
    return [fitted[rule.column] for rule in rules], decisions


def _weighed(
    columns: Sequence[_Column], sample: Floats, axes: Sequence[Floats], given: Container[str]
) -> tuple[Floats, list[Decision]]:
    names, total = [each.rule.column for each in columns], np.full(len(columns), _PRODUCT_WEIGHT)
    factors = {names[product]: (names[count], names[other]) for product, count, other in products(sample)}
    places = [at for at, name in enumerate(names) if name not in factors]
    samples = [next(columns[at].rule.encode(sample[:, at])) for at in places]
    peaks, steps = [columns[at].peaks() for at in places], [usual_step(columns[at].scaled()) for at in places]
    for axis in axes:
        samples.append(scores := (axis - np.nanmean(axis)) / np.nanstd(axis))
        peaks.append(peakedness(ordered := np.sort(scores[~np.isnan(scores)])))
        steps.append(usual_step(ordered))
    weights = weigh(np.column_stack(samples), np.array(peaks), np.array(steps)).of_first(len(places))
    total[places] = weights.total
    decisions = [_product_decision(name, *of) for name, of in factors.items() if name not in given]
    return total, [*decisions, *_weight_decisions([names[at] for at in places], weights, given)]


def _shaped(numbers: Mapping[Rule, Floats], curves: Mapping[str, str]) -> tuple[list[_Column], list[_Column]]:
    """Every number column, and those of them that share a unit."""

    def shape(rule: Rule, curve: str | None = None, fence: float = _FENCE) -> _Column:
        return _shape(rule, numbers[rule], curves.get(rule.column, curve), fence)

    if "log" not in curves.values():
        if members := set(on_one_scale(list(numbers.values()))):
            columns = [shape(rule, "line" if at in members else None) for at, rule in enumerate(numbers)]
            return columns, [columns[at] for at in sorted(members)]
        if len(numbers) <= 3:
            axes = [shape(rule, "bounded", _WIDE_FENCE) for rule in numbers]
            any_skewed = any(shape(rule).rule.curve == "log" for rule in numbers)
            if is_plane([rule.column for rule in numbers], [each.bulk for each in axes], any_skewed):
                return axes, axes
    return [shape(rule) for rule in numbers], []


def _shape(rule: Rule, ordered: Floats, curve: str | None, fence: float) -> _Column:
    if curve in (None, "log") and (knee := log_knee(ordered, forced=curve == "log")):
        rule = replace(rule, curve="log", knee=max(knee, float(np.abs(ordered).max()) / LARGEST))
    curved = next(rule.encode(ordered))
    first, last, has_far_group = usual_ends(curved, fence)
    bulk = (
        ordered
        if curve in ("line", "plain") or ordered[first] == ordered[last]
        else ordered[first : last + 1]
    )
    if len(bulk) < len(ordered):
        rule = replace(rule, bounds=(float(bulk[0]), float(bulk[-1])))
        curved = next(rule.encode(ordered))
    rule = replace(rule, offsets=(float(curved.mean()),), scale=deviation(curved))
    return _Column(rule, ordered, bulk, has_far_group)


def _scaled_together(columns: Sequence[_Column]) -> list[Rule]:
    rules = [each.rule for each in columns]
    if len(rules) <= 3:
        return [replace(rule, offsets=(0.0,), scale=1.0) for rule in rules]
    usual = fmean(rule.scale for rule in rules)
    # Among counts of words or purchases the commonest would decide alone, so these go halfway to z-scores.
    own = 0.5 * (fmean(np.mean(each.ordered == 0) for each in columns) > _SPARSE)
    return [replace(rule, scale=rule.scale**own * usual ** (1 - own)) for rule in rules]


def _curve_decisions(columns: Sequence[_Column], given: Container[str]) -> Iterator[Decision]:
    automatic = [each.rule for each in columns if each.rule.column not in given]
    if logs := tuple(rule.column for rule in automatic if rule.curve == "log"):
        sentence = f"Skewed, so put on a log scale, where ratios count: {named(logs, MOST_NAMED)}."
        yield Decision("log", logs, sentence, "Use no log", {"curves": dict.fromkeys(logs, "plain")})
    if bounded := [each for each in columns if each.rule.bounds]:
        names = tuple(each.rule.column for each in bounded)
        where = listed(list(map(_strays, bounded))) if len(names) <= 3 else f"in {named(names, MOST_NAMED)}"
        sentence = f"Far values were drawn in, so that they do not become segments: {where}."
        yield Decision(
            "bounded", names, sentence, "Use them as typed", {"curves": dict.fromkeys(names, "line")}
        )


def _strays(column: _Column) -> str:
    ordered, bulk = column.ordered, column.bulk
    furthest = ordered[0] if bulk[0] - ordered[0] > ordered[-1] - bulk[-1] else ordered[-1]
    count = len(ordered) - len(bulk)
    value = f"{furthest:g}" if column.rule.holds == "year" else shown(furthest)
    reach = f"as far as {value}" if count > 1 else value
    return f"{count:,} in {quoted(column.rule.column)} ({reach})"


def _product_decision(name: str, count: str, other: str) -> Decision:
    sentence = f"{quoted(name)} is {quoted(count)} times {quoted(other)}, so it is not counted again."
    return Decision("product", (name,), sentence, "Count it too", {"weights": {name: 1.0}})


def _weight_decisions(names: Sequence[str], weights: Weights, given: Container[str]) -> Iterator[Decision]:
    def in_full(columns: Sequence[str]) -> dict[str, dict[str, float]]:
        return {"weights": dict.fromkeys(columns, 1.0)}

    sets = [[names[at] for at in same] for same in weights.repeats]
    if sets := [same for same in sets if not all(name in given for name in same)]:
        repeated = tuple(name for same in sets for name in same)
        sentence = "These repeat each other, so they count once: "
        sentence += "; ".join(named(same, MOST_NAMED) for same in sets[:MOST_NAMED])
        if len(sets) > MOST_NAMED:
            sentence += f"; and {len(sets) - MOST_NAMED:,} more sets"
        yield Decision("repeats", repeated, f"{sentence}.", "Count each in full", in_full(repeated))
    is_plain = weights.evidence < _NOTICED
    for damped, reason in (
        (is_plain, "Showing little sign of groups"),
        (~is_plain & (weights.steps < _NOTICED), "Flags, counts or mostly one value, where a step is no gap"),
    ):
        if columns := tuple(names[at] for at in np.flatnonzero(damped).tolist() if names[at] not in given):
            sentence = f"{reason}, so given less weight: {named(columns, MOST_NAMED)}."
            yield Decision("damped", columns, sentence, "Count in full", in_full(columns))
