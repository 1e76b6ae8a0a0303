"""What most scenes are made with: the usual layout, axes that fit their values, and the view's plane."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from data.view import Floats, View
from lab.names import name_in, placed
from segments.language.text import cut

from .marks import Integers, Labels, Mark, Numbers, Points
from .stage import Axis, Grid, Legend, Plot, Scene
from .wire import Track, Varying

MAX_LEGEND = 12
MOST_NUMBERED = 25
MOST_NAMED = 20_000
"""Beyond this many points, their names would be a long download for the sake of a tip."""
THINNEST = 6
"""Data that is more times as long as it is wide would draw as a line, so its axes get scales of their own."""


def beside(*areas: str, rows: str = "", width: float = 1.65) -> Grid:
    """The usual layout: a column of small panels beside the main plot, which is `width` times as wide."""
    rows = rows or f"repeat({len(areas)}, minmax(0, 1fr))"
    return Grid([f"main {area}" for area in areas], f"minmax(0, {width}fr) minmax(0, 1fr)", rows)


def with_table(chart: str, table: str, lines: int) -> Grid:
    """A chart beside the main plot, and a table under it or, if that is long, in a column of its own."""
    if lines <= 5:
        return beside(chart, table, rows="minmax(0, 1fr) auto")
    # The least width keeps the plots still while the table's numbers change length.
    return Grid(
        [f"main {chart} {table}"], "minmax(0, 1.6fr) minmax(0, 1fr) minmax(16em, auto)", "minmax(0, 1fr)"
    )


def axis(
    values: ArrayLike,
    label: str = "",
    margin: float = 0.06,
    *,
    log: bool = False,
    whole: bool = False,
    hidden: bool = False,
) -> Axis:
    """An axis that holds the values with some room to spare."""
    scaled = np.log10(values) if log else np.asarray(values, dtype=float)
    low, high = float(scaled.min()), float(scaled.max())
    room = (high - low) * margin if high - low > 1e-14 * abs(high) else max(1.0, 1e-6 * abs(high))
    ends = np.array([low - room, high + room])
    return Axis(tuple(10**ends if log else ends), label, log=log, whole=whole, hidden=hidden)


def cells_axis(
    count: int,
    label: str = "",
    *,
    downwards: bool = False,
    hidden: bool = False,
    names: Sequence[str] | None = None,
) -> Axis:
    """An axis over cells 0 to count − 1."""
    ends = (-0.5, count - 0.5)
    return Axis(ends[::-1] if downwards else ends, label, whole=True, hidden=hidden, cells=True, names=names)


def pairs(x: ArrayLike, y: ArrayLike) -> Floats:
    return np.column_stack(np.broadcast_arrays(x, y)).astype(float)


def is_stretched(view: View) -> bool:
    # A width that is mere rounding, as of points on a line, must not be blown up.
    narrow, wide = sorted(float(np.ptp(column)) for column in view.xy.T)
    rounding = 1e-7 * wide if view.axes.shape[1] > 2 and np.abs(view.axes).max() < 1 else 0
    return rounding < narrow < wide / THINNEST


def plane(
    view: View,
    title: Varying[str],
    *layers: Mark,
    area: str = "main",
    bare: bool = False,
    legend: Varying[Legend | None] = None,
) -> Plot:
    """A plot of the view's plane, with equal scales unless it `is_stretched`. A `bare` one shows no axes."""
    x, y = (axis(view.xy[:, i], "" if bare else view.names[i], hidden=bare) for i in (0, 1))
    return Plot(area, title, x, y, layers, legend=legend, equal=not is_stretched(view), zoom=True, wide=True)


def row_names(view: View, positions: Integers) -> list[str] | None:
    """For `Points` that stand for these rows of X."""
    if view.prepared.row_names is None or len(positions) > MOST_NAMED:
        return None
    return [cut(name, 40) for name in view.prepared.names_of(positions)]


def points(
    view: View,
    labels: Varying[Integers | None] = None,
    among: Integers | None = None,
    *,
    soft: bool = False,
    names: Sequence[str] | None = None,
    pick: str | None = None,
    hidden: Varying[bool] = False,
) -> Points:
    """The view's drawn rows, or some `among` them. `labels` are for just those."""
    xy, positions = (view.xy, view.drawn) if among is None else (view.xy[among], view.drawn[among])
    rows, called = view.prepared.rows[positions], row_names(view, positions)
    numbered = None if rows[-1] == len(rows) - 1 else rows
    return Points(xy, labels, soft, rows=numbered, row_names=called, names=names, pick=pick, hidden=hidden)


def row_numbers(view: View) -> list[Labels]:
    """Above each point, if they are few enough to follow by hand. Copies share a label."""
    if len(view.drawn) > MOST_NUMBERED:
        return []
    xy, place = np.unique(view.xy, axis=0, return_inverse=True)
    texts = [",".join(map(str, view.prepared.rows[place.ravel() == i])) for i in range(len(xy))]
    return [Labels(xy, texts, rise=13, size=10)]


def centres_in(view: View, centres: Sequence[Numbers]) -> tuple[Track[Floats], Track[Floats]]:
    """Each frame's centres on the plane, and their squared distances from it."""
    return (
        Track([view.project(each) for each in centres], glides=True),
        Track([view.off_plane(each) for each in centres], glides=True),
    )


def ellipses(xy: Floats, centres: Floats, weights: Floats, deviations: float = 1) -> Floats:
    """The spread of (n, 2) points around (k, 2) centres under (n, k) weights: x, y, half-axes, angle."""
    shares = weights / np.maximum(weights.sum(axis=0), 1e-300)
    covariances = [
        (share * (xy - centre).T) @ (xy - centre) for centre, share in zip(centres, shares.T, strict=True)
    ]
    return outlines(centres, covariances, deviations)


def outlines(centres: Floats, covariances: ArrayLike, deviations: float = 1) -> Floats:
    """Shapes for `Ellipses`, from (k, 2, 2) covariances."""
    variances, directions = np.linalg.eigh(np.asarray(covariances))
    angles = np.arctan2(directions[:, 1, 1], directions[:, 0, 1]) % np.pi
    return np.column_stack([centres, deviations * np.sqrt(np.maximum(variances[:, ::-1], 0)), angles])


def legend(count: int, names: Sequence[str] | None = None) -> Legend:
    return [(j, cut(names[j], 32) if names else str(j)) for j in range(count)] if count <= MAX_LEGEND else []


def with_names(scene: Scene, names: Sequence[str]) -> Scene:
    """The scene with its clusters called by these names, in the tips and legend of the main plot."""

    def named(plot: Plot) -> Plot:
        marks = [replace(mark, names=names) if isinstance(mark, Points) else mark for mark in plot.layers]
        return replace(plot, layers=marks, legend=legend(len(names), names))

    panels = [named(it) if isinstance(it, Plot) and it.area == "main" else it for it in scene.panels]
    return replace(scene, panels=panels)


def with_typed_names(scene: Scene, entries: Sequence[str]) -> Scene:
    """Where each frame is another partition, its legend has the names that fit its clusters."""

    def frame_legend(rows: Integers, labels: Integers) -> Legend:
        names = {cluster: name_in(entry) for cluster, entry in placed(entries, rows, labels).items()}
        count = int(labels.max()) + 1
        return legend(count, [names.get(cluster, str(cluster)) for cluster in range(count)])

    def named(plot: Plot) -> Plot:
        dots = next((mark for mark in plot.layers if isinstance(mark, Points)), None)
        if dots is None or not isinstance(dots.labels, Track):
            return plot
        frames: Sequence[Any] = dots.labels.values
        rows = np.arange(len(frames[0])) if dots.rows is None else dots.rows
        return replace(
            plot,
            legend=Track([frame_legend(rows, each) if each.max() < MAX_LEGEND else [] for each in frames]),
        )

    panels = [named(it) if isinstance(it, Plot) and it.area == "main" else it for it in scene.panels]
    return replace(scene, panels=panels)


def labels_at(scene: Scene, frame: int) -> Integers | None:
    """The clusters of the main plot's points at a frame, where they change as the scene plays."""
    marks = (mark for it in scene.panels if isinstance(it, Plot) and it.area == "main" for mark in it.layers)
    for mark in marks:
        if isinstance(mark, Points) and isinstance(mark.labels, Track):
            return mark.labels.values[min(frame, len(mark.labels.values) - 1)]
    return None


def view_note(view: View, *more: str, regions: bool = False, drawn: int | None = None) -> str:
    """What the reader must know to trust the picture."""
    total, drawn = len(view.prepared.X), drawn or len(view.drawn)
    sample = (
        f"A sample of {drawn:,} of the {total:,} rows is drawn; all get a label." if drawn < total else ""
    )
    sliced = "Shading is a slice through the mean, so a point off it can lie on another colour."
    scales = (
        "The axes have unlike scales: the wider one decides most distances." if is_stretched(view) else ""
    )
    return " ".join(filter(None, (*more, view.note, scales, sliced if regions and view.note else "", sample)))


def short(value: float, digits: int = 4) -> str:
    """A number for a sentence, written as the browser writes it."""
    plain = value == 0 or 1e-4 <= abs(value) < 1e7
    text = (
        np.format_float_positional(value + 0.0, digits, fractional=False, trim="-")
        if plain
        else np.format_float_scientific(value, digits - 1, trim="-", exp_digits=1).replace("e+", "e")
    )
    return text.replace("-", "−", 1) if value < 0 else text
