"""Where the rows lie on a map, and what a reader must be told of it, for the figure and the slide."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from algorithms import UserError
from algorithms._common import Progress, no_progress
from data.recipe import Floats
from data.view import principal_axes
from data.wording import counted, named

from ..arrays import Ints
from ..language.text import cut, spoken
from ..measures.analysis import Analysis
from ..measures.splits import sample_of

DRAWN_ROWS = 3000
"""Each is a shape of its own, so that the exported map is a vector drawing."""
_ARROWS = 6
_NEARLY_FLAT = 0.85
"""Two columns with this share of the variance show as much as PCA would, and in units that can be read."""


@dataclass(frozen=True)
class Axis:
    title: str = ""
    """Empty for an axis that means nothing, and is hidden."""
    is_log: bool = False
    words: dict[int, str] = field(default_factory=dict)
    """What stands at its ticks, if not numbers."""


@dataclass(frozen=True, eq=False)
class Arrow:
    """From the origin to where a column is high."""

    column: str
    tip: Floats
    label: Floats


@dataclass(frozen=True, eq=False)
class Plane:
    rows: Ints
    """Positions in X."""
    xy: Floats
    axes: Sequence[Axis]
    note: str
    arrows: Sequence[Arrow] = ()

    @property
    def as_drawn(self) -> Floats:
        """With the logarithm on a log axis."""
        return np.column_stack(
            [
                np.log10(values) if axis.is_log else values
                for axis, values in zip(self.axes, self.xy.T, strict=True)
            ]
        )

    def middle(self, own: NDArray[np.bool_]) -> int:
        """The point of these that is nearest to their middle, which a ring's mean is not."""
        xy = self.as_drawn[own]
        distances = (((xy - np.median(xy, axis=0)) / (xy.std(axis=0) + 1e-300)) ** 2).sum(axis=1)
        return int(np.flatnonzero(own)[distances.argmin()])


def plane_of(
    analysis: Analysis,
    kind: str = "map",
    columns: Sequence[str] | None = None,
    progress: Progress = no_progress,
) -> Plane:
    """Two columns in their own units. Of more, "pca", "neighbours", or for "map" the one that shows more."""
    available = analysis.prepared.columns
    if columns and (len(set(columns)) != 2 or set(columns) - set(available)):
        raise UserError(f"A map shows two of the clustered columns: {named(available, most=12)}.")
    rows = sample_of(analysis.clusters, DRAWN_ROWS)
    if kind == "map" and not columns:
        variances = analysis.prepared.X[rows].var(axis=0)
        main = np.sort(np.argsort(-variances, kind="stable")[:2])
        if variances[main].sum() >= _NEARLY_FLAT * variances.sum():
            columns = [available[at] for at in main]
    if columns or len(available) <= 2:
        plane = _two_columns(analysis, rows, [available.index(name) for name in columns or available])
    elif kind == "neighbours" or (kind == "map" and analysis.pca_hides()):
        note = (
            "A neighbour map (t-SNE): rows that are alike lie together. It distorts sizes and the gaps "
            "between clouds, so it is no evidence of real groups."
        )
        plane = Plane(analysis.mapped_rows(), analysis.neighbours(progress), (Axis(), Axis()), note)
    else:
        plane = _components(analysis, rows)
    sample = f" A sample of {len(plane.rows):,} rows is drawn." * (len(plane.rows) < len(analysis.clusters))
    return replace(plane, note=(plane.note + sample).strip())


def _two_columns(analysis: Analysis, rows: Ints, positions: list[int]) -> Plane:
    prepared, axes = analysis.prepared, []
    xy = prepared.original(prepared.X[rows])[:, positions]
    for position, values in zip(positions, xy.T, strict=True):
        measure = analysis.summary.measures[position]
        rule = measure.rule
        is_log = rule.curve == "log" and values.max() > 20 * values.min() > 1e-9 * values.max()
        words = enumerate(("no", "yes")) if rule.marked else enumerate(rule.levels, 1)
        axes.append(Axis(spoken(measure.name), bool(is_log), {place: cut(word, 24) for place, word in words}))
    if len(positions) == 1:
        xy = np.column_stack([xy, np.random.RandomState(0).uniform(size=len(xy))])
        return Plane(rows, xy, (axes[0], Axis()), "The rows are spread upwards only to tell them apart.")
    note = f"All {len(prepared.chosen)} columns are clustered, and two are shown."
    return Plane(rows, xy, axes, note * (len(prepared.chosen) > 2))


def _components(analysis: Analysis, rows: Ints) -> Plane:
    points = analysis.prepared.X[rows]
    axes, shares = principal_axes(points)
    xy = (points - points.mean(axis=0)) @ axes.T
    # A column's covariances with the two components, each of those scaled to a variance of 1.
    loadings = axes.T * np.sqrt(shares)
    room = np.quantile(np.abs(xy), 0.99, axis=0)
    room = np.where(room > 0, room, 1)
    tips = loadings / ((np.abs(loadings) / room).max() or 1)
    arrows: list[Arrow] = []
    lengths = np.hypot(*loadings.T)
    # A short arrow says little, and its label would hide the middle of the map.
    for position in np.argsort(-lengths, kind="stable")[: min(_ARROWS, (lengths > lengths.max() / 3).sum())]:
        label = _free_place(tips[position], [arrow.label for arrow in arrows], room)
        arrows.append(Arrow(spoken(analysis.prepared.columns[position], 26), tips[position], label))
    titles = [Axis(f"PCA {n} ({share:.0%} of the variance)") for n, share in enumerate(shares, 1)]
    note = f"{counted(len(analysis.prepared.chosen), 'column')} seen along the two directions of most spread."
    return Plane(rows, xy, titles, f"{note} Arrows point to where a column is high.", arrows)


def _free_place(tip: Floats, taken: list[Floats], room: Floats) -> Floats:
    """The arrow's tip, or above or below it if another label is there."""
    line = 0.13 * room[1]
    for step in (0, 1, -1, 2, -2, 3, -3):
        place = tip + np.array([0, step * line * (1 if tip[1] > 0 else -1)])
        if not any(
            place[0] * x > 0 and abs(place[0] - x) < 0.7 * room[0] and abs(place[1] - y) < 0.99 * line
            for x, y in taken
        ):
            break
    return place
