"""Where the rows lie on a map, and what a reader must be told of it, for the figure and the slide."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Literal

import numpy as np
from scipy.spatial import KDTree

from algorithms import UserError
from algorithms.progress import Progress, no_progress
from data.preparing.recipe import Floats
from data.view import principal_axes
from data.wording import counted, listed, named

from ..arrays import Ints
from ..language.headings import readable
from ..language.text import cut, opening
from ..language.values import number, short_levels
from ..measures.analysis import Analysis
from ..measures.attributes import NAMING, PLACES, Values
from ..measures.splits import sample_of

Axes = tuple[str, str] | Literal["pca", "neighbours"]
DRAWN_ROWS = 3000
"""Each is a shape of its own, so that the exported map is a vector drawing."""
_JUDGED_ROWS, _NUMBERS_TRIED, _CATEGORIES_TRIED, _NEIGHBOURS = 800, 6, 3, 5
_PLAINNESS = 0.1
"""How much less of the segments two columns may show than PCA, and still be preferred for being readable."""
_CLEAR = 0.45
"""As `_company`: a picture that shows this much needs no neighbour map."""
_MOST_TICKS, _LONGEST_TITLE = 12, 38


@dataclass(frozen=True)
class Axis:
    title: str = ""
    """Empty for an axis that means nothing, and is hidden."""
    is_log: bool = False
    words: dict[float, str] = field(default_factory=dict)
    """What stands at its ticks, if not numbers."""
    kind: str = "number"
    """As in `Attribute`."""
    heading: str = ""
    """The column's, as in a sentence."""


@dataclass(frozen=True, eq=False)
class Plane:
    rows: Ints
    """Positions in X."""
    xy: Floats
    axes: Sequence[Axis]
    note: str

    @property
    def is_geographic(self) -> bool:
        return [axis.kind for axis in self.axes] == ["longitude", "latitude"]

    @property
    def as_drawn(self) -> Floats:
        """With the logarithm on a log axis."""
        return np.column_stack(
            [
                np.log10(values) if axis.is_log else values
                for axis, values in zip(self.axes, self.xy.T, strict=True)
            ]
        )

    def middles(self, clusters: Ints) -> dict[int, int]:
        """For each cluster that is drawn, where its number goes: its most central point that is free."""
        xy, found = self.as_drawn, dict[int, int]()
        room = np.ptp(xy, axis=0) / 20
        for cluster in np.unique(clusters[clusters >= 0]).tolist():
            own = np.flatnonzero(clusters == cluster)
            distances = (((xy[own] - np.median(xy[own], axis=0)) / (xy[own].std(axis=0) + 1e-300)) ** 2).sum(
                1
            )
            is_taken = (np.abs(xy[own, None] - xy[list(found.values())]) < room).all(axis=2).any(axis=1)
            found[cluster] = int(own[np.lexsort((distances, is_taken))[0]])
        return found


def plainest_axes(analysis: Analysis) -> Axes:
    """Two columns, if they show the segments nearly as well as PCA. Else PCA, unless it hides them."""
    clustered = [each for each in analysis.values() if each.attribute.role == "clustered"]
    if len(columns := list(dict.fromkeys(each.attribute.column for each in clustered))) <= 2:
        kinds = [each.attribute.kind for each in clustered]
        columns = columns[::-1] if kinds == ["latitude", "longitude"] else columns
        return (columns[0], columns[-1]) if columns else "pca"
    rows = sample_of(analysis.clusters, _JUDGED_ROWS)
    labels, X = analysis.clusters[rows], analysis.prepared.X[rows]
    scores = _pair_scores(analysis, rows)
    best = max(scores, key=scores.__getitem__, default=None)
    by_pca = _company((X - X.mean(axis=0)) @ principal_axes(X)[0].T, labels)
    if best and scores[best] >= max(by_pca - 2 * _PLAINNESS, _CLEAR):
        return best
    if by_pca < _CLEAR + _PLAINNESS and analysis.pca_hides():
        return "neighbours"
    return best if best and scores[best] >= by_pca - _PLAINNESS else "pca"


def _pair_scores(analysis: Analysis, rows: Ints) -> dict[tuple[str, str], float]:
    """For pairs of the most telling columns, how well they show the segments."""
    drawn, labels, scores = _candidates(analysis, analysis.prepared.rows[rows]), analysis.clusters[rows], {}
    for first, second in combinations([each for each in analysis.values() if each in drawn], 2):
        if first.attribute.kind == "latitude" or first.attribute.levels:
            first, second = second, first
        kinds = {first.attribute.kind, second.attribute.kind}
        if kinds & set(PLACES) and kinds != set(PLACES):
            continue
        xy = np.column_stack([drawn[first], drawn[second]])
        is_known = ~np.isnan(xy).any(axis=1)
        score = _company(xy[is_known], labels[is_known]) * is_known.mean()
        if kinds == set(PLACES):
            score += _PLAINNESS
        elif _are_one(xy[is_known]):  # They would draw only a line.
            score -= _PLAINNESS
        score -= _PLAINNESS * sum(bool(each.attribute.levels) for each in (first, second))
        scores[first.attribute.column, second.attribute.column] = round(score, 6)
    return scores


def _candidates(analysis: Analysis, rows: Ints) -> dict[Values, Floats]:
    """The most telling columns of numbers and of a few levels, as drawn for these `rows` of the table."""
    by_attribute = {each.attribute: each for each in analysis.values()}
    drawn: dict[Values, Floats] = {}
    for column in analysis.summary.telling():
        values, n_levels = by_attribute[column.attribute], len(column.attribute.levels)
        if values.attribute.part:
            continue
        n_alike = sum(bool(each.attribute.levels) == bool(n_levels) for each in drawn)
        if (
            n_alike == (_CATEGORIES_TRIED if n_levels else _NUMBERS_TRIED)
            or values.attribute.role not in NAMING
        ):
            continue
        numbers = values.numbers[rows]
        known = numbers[~np.isnan(numbers)]
        is_varied = len(np.unique(known)) >= min(_MOST_TICKS, len(rows) / 2)
        if len(known) >= 0.8 * len(rows) and (n_levels <= _MOST_TICKS if n_levels else is_varied):
            drawn[values] = np.log10(numbers) if _has_log_axis(values) else _spread_out(values, numbers)
    return drawn


def _spread_out(values: Values, numbers: Floats) -> Floats:
    """The rows of a level fill a band, so that they can be seen."""
    if not values.attribute.levels:
        return numbers
    random = np.random.RandomState(zlib.crc32(values.attribute.name.encode(errors="replace")))
    return numbers + random.uniform(-0.3, 0.3, len(numbers))


def _are_one(xy: Floats) -> bool:
    centred = xy - xy.mean(axis=0)
    return bool((centred[:, 0] @ centred[:, 1]) ** 2 > 0.95 * (centred**2).sum(axis=0).prod())


def _company(xy: Floats, labels: Ints) -> float:
    """Beyond chance, how many of a row's neighbours in the picture are of its own segment."""
    if len(xy) <= _NEIGHBOURS:
        return 0.0
    spans = np.ptp(np.quantile(xy, [0.01, 0.99], axis=0), axis=0)
    # Rows that are drawn on one spot cannot be told apart, however their last digits differ.
    blurred = xy / np.where(spans, spans, 1) + np.random.RandomState(0).normal(0, 0.005, xy.shape)
    near = KDTree(blurred).query(blurred, _NEIGHBOURS + 1)[1][:, 1:]
    by_chance = ((np.bincount(labels + 1) / len(labels)) ** 2).sum()
    return float(((labels[near] == labels[:, None]).mean() - by_chance) / max(1 - by_chance, 1e-9))


def plane_of(analysis: Analysis, axes: Axes | None = None, progress: Progress = no_progress) -> Plane:
    """By default on the plainest axes."""
    axes, rows = axes or plainest_axes(analysis), sample_of(analysis.clusters, DRAWN_ROWS)
    if isinstance(axes, str) and axes not in ("pca", "neighbours"):
        raise UserError(f"The axes must be two columns, 'pca' or 'neighbours'; got {axes!r}.")
    if isinstance(axes, str) and analysis.prepared.X.shape[1] <= 2:
        axes = plainest_axes(analysis)
    if axes == "neighbours":
        note = (
            "A neighbour map (t-SNE): rows that are alike lie together. It distorts sizes and the gaps "
            "between clouds, so it is no evidence of real groups."
        )
        plane = Plane(rows, analysis.neighbours(progress)[rows], (Axis(), Axis()), note)
    elif axes == "pca":
        plane = _components(analysis, rows)
    else:
        plane = _two_columns(analysis, rows, axes)
    sample = f"A sample of {len(rows):,} rows is drawn." if len(rows) < len(analysis.clusters) else ""
    near = _without_far_rows(plane, analysis.clusters[plane.rows])
    if n_hidden := len(rows) - len(near.rows):
        sample += f" Not shown: {counted(n_hidden, 'row')} far outside, or without these values."
    return replace(near, note=" ".join(f"{plane.note} {sample}".split()))


def _without_far_rows(plane: Plane, clusters: Ints) -> Plane:
    """A few would squeeze all the others into a line. A segment that lies far out is still drawn."""
    xy = plane.as_drawn
    low, high = np.quantile(xy, [0.02, 0.98], axis=0)
    reach = np.where(high > low, 1.5 * (high - low), np.inf)
    is_far = ((xy < low - reach) | (xy > high + reach)).any(axis=1)
    is_far &= (2 * np.bincount(clusters + 1, is_far) < np.bincount(clusters + 1))[clusters + 1]
    return replace(plane, rows=plane.rows[~is_far], xy=plane.xy[~is_far])


def _two_columns(analysis: Analysis, rows: Ints, names: Sequence[str]) -> Plane:
    if len(names) != 2:
        raise UserError("A map shows two columns.")
    chosen = [_named(analysis, name) for name in dict.fromkeys(names)]
    numbers = np.column_stack([each.numbers[analysis.prepared.rows[rows]] for each in chosen]).astype(
        np.float64
    )
    is_known = ~np.isnan(numbers).any(axis=1)
    if not is_known.any():
        raise UserError(f"No row has values in both {named(names)}, so there is no map of them.")
    rows, numbers = rows[is_known], numbers[is_known]
    axes = [_axis(values, column) for values, column in zip(chosen, numbers.T, strict=True)]
    numbers = np.column_stack(list(map(_spread_out, chosen, numbers.T)))
    if len(chosen) == 1:
        xy = np.column_stack([numbers, np.random.RandomState(0).uniform(size=len(rows))])
        return Plane(rows, xy, (axes[0], Axis()), "The rows are spread upwards only to tell them apart.")
    n_columns = len(analysis.prepared.chosen)
    note = (
        ""
        if set(analysis.prepared.chosen) <= set(names)
        else f"The segments rest on {counted(n_columns, 'column')}, so they may overlap here."
    )
    return Plane(rows, numbers, axes, note)


def _named(analysis: Analysis, name: str) -> Values:
    """A column, or one level of it, as in "Region: North"."""
    for values in analysis.values():
        attribute = values.attribute
        if name in (attribute.column, attribute.name):
            return values
        for position, level in enumerate(attribute.levels):
            if name == f"{attribute.column}: {level}":
                has = np.where(np.isnan(values.numbers), np.nan, values.numbers == position)
                return Values(replace(attribute, column=name, kind="flag", levels=("no", "yes")), has)
    choices = list(dict.fromkeys(each.attribute.column for each in analysis.values()))
    raise UserError(f"A map shows two of the columns {named(choices, most=12)}.")


def can_show(analysis: Analysis, axes: Axes) -> bool:
    return isinstance(axes, str) or {each.attribute.column for each in analysis.values()}.issuperset(axes)


def suits_log(numbers: Floats) -> bool:
    """Whether they span over a factor of 20, and their logarithms are less lopsided than they are."""
    known = numbers[~np.isnan(numbers)]
    if not len(known) or known.min() <= 0:
        return False
    ends = np.quantile(known, [0.01, 0.5, 0.99])
    if ends[2] <= 20 * ends[0]:
        return False
    plain, logged = (abs(np.diff(each, 2)[0]) / np.ptp(each) for each in (ends, np.log(ends)))
    return bool(logged < plain)


def _has_log_axis(values: Values) -> bool:
    """By all its rows and not those drawn, so that the explorer and the deck agree."""
    return values.attribute.kind == "number" and suits_log(values.numbers)


def _axis(values: Values, numbers: Floats) -> Axis:
    attribute = values.attribute
    title, words = opening(readable(attribute.name)), {}
    if attribute.levels:
        step = -(-len(attribute.levels) // (2 * _MOST_TICKS))
        levels = [cut(each, 24) for each in short_levels(attribute, attribute.levels)]
        words = {float(at): word for at, word in list(enumerate(levels))[::step]}
    elif attribute.kind == "date":
        words = {
            day: number(attribute, day) for day in np.linspace(numbers.min(), numbers.max(), 9)[1::2].tolist()
        }
    is_log = not attribute.levels and _has_log_axis(values)
    return Axis(
        f"{title} (log scale)" if is_log else title, is_log, words, attribute.kind, readable(attribute.name)
    )


def _components(analysis: Analysis, rows: Ints) -> Plane:
    """Each axis is titled by the columns that run along it. Arrows would hide the rows and each other."""
    prepared, points = analysis.prepared, analysis.prepared.X[rows]
    directions, shares = principal_axes(points)
    axes = []
    for place, (loadings, share) in enumerate(zip(directions, shares, strict=True), 1):
        strongest = np.argsort(-np.abs(loadings), kind="stable")[:2]
        strongest = strongest[np.abs(loadings[strongest]) >= np.abs(loadings).max() / 2]
        words = [
            f"{'more' if loadings[at] > 0 else 'less'} {readable(prepared.columns[at], 30)}"
            for at in strongest
        ]
        along = listed(words) if len(listed(words)) <= _LONGEST_TITLE else words[0]
        axes.append(Axis(f"PCA {place} ({share:.0%}): {along} →"))
    note = f"{counted(len(prepared.chosen), 'column')} seen along the two directions of most spread."
    return Plane(rows, (points - points.mean(axis=0)) @ directions.T, axes, note)
