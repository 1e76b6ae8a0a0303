"""The explorer's columns: the table's own, and those that the answer adds. All are of the clustered rows.

A heading of a table never starts with a space, so the names of ours do. They end in a stamp of what they were
made from: a stored lasso on the components, or choice of segments, then lapses when those change.
"""

from collections.abc import Callable
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import msgspec
import numpy as np
import pandas as pd

from algorithms.progress import Progress
from data import Prepared
from data.conditions import as_numbers
from data.keys import digest
from data.preparing.recipe import Floats
from data.view import sample_rows

from ..language.headings import readable
from ..measures.analysis import Analysis
from ..outputs.plane import Axes, plainest_axes, suits_log
from .packing import ColumnType, Heading, pack
from .places import surroundings
from .table_columns import table_headings, table_values

POSITION = " row"
_SAMPLED_ROWS = 20_000
_MOST_DIRECTIONS = 64
"""With more prepared columns, rows are compared along this many principal components."""
_MOST_LEVELS = 1000
"""Text that repeats this few cells is charted and coloured by, as a category is."""

_DIRECTIONS: WeakKeyDictionary[Prepared, tuple[Floats, Floats, Floats]] = WeakKeyDictionary()
_ANSWERS: WeakKeyDictionary[Analysis, tuple[str, Axes]] = WeakKeyDictionary()


class Columns:
    """Their values are made when asked for and not kept, since that would double a visitor's memory."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis, prepared = analysis, analysis.prepared
        self.headings: dict[str, Heading] = {}
        self._makers: dict[str, Callable[[], object]] = {}
        self._slots: dict[str, list[str]] = {"table": [], "answer": [], "neighbours": []}
        if analysis not in _ANSWERS:
            _ANSWERS[analysis] = digest(analysis.clusters)[:8], plainest_axes(analysis)
        stamp, self._plainest = _ANSWERS[analysis]

        # As a year, a row's number is written with no comma.
        position = Heading(POSITION, "Row", "number", "row", is_made=True, is_year=True)
        self._add("table", position, lambda: prepared.rows)
        for heading in table_headings(prepared):
            self._add("table", heading, partial(table_values, analysis.table, prepared, heading.name))
        self.searched = tuple(n for n, each in self.headings.items() if each.type not in ("number", "date"))
        self.segment = self._add_segments(stamp)
        self.components: list[str] = []
        self.neighbours: list[str] = []
        self.stamp = _stamp_of(prepared.X)
        if prepared.X.shape[1] > 2:
            self._add_planes(self.stamp)

    def _add(self, slot: str, heading: Heading, make: Callable[[], object]) -> str:
        self.headings[heading.name], self._makers[heading.name] = heading, make
        self._slots[slot].append(heading.name)
        return heading.name

    def _add_segments(self, stamp: str) -> str:
        analysis = self._analysis
        segments = partial(pd.Categorical.from_codes, categories=list(map(str, range(analysis.k))))

        def add(role: str, title: str, make: Callable[[], object]) -> str:
            kind: ColumnType = "number" if role == "distance" else "levels"
            heading = Heading(f" {role} {stamp}", title, kind, role, is_made=True, is_ordered=True)
            return self._add("answer", heading, make)

        def borderline() -> pd.Categorical:
            return pd.Categorical.from_codes(analysis.placed().borderline.astype(np.int8), ["no", "yes"])

        def runner_up() -> pd.Categorical:
            placed = analysis.placed()
            return segments(np.where(placed.borderline, placed.runner_up, -1))

        def distance() -> Floats:
            return (analysis.from_mean() / (np.median(analysis.from_mean()) or 1)).round(2)

        name = add("segment", "Segment", lambda: segments(analysis.clusters))
        add("borderline", "Borderline", borderline)
        add("runner-up", "Nearly in", runner_up)
        add("distance", "How unusual", distance)
        return name

    def _add_planes(self, stamp: str) -> None:
        analysis = self._analysis

        def component(at: int) -> Floats:
            return _coarse(_components(analysis.prepared, slice(at, at + 1))[:, 0])

        def neighbours(at: int) -> Floats:
            return _coarse(analysis.neighbours()[:, at])

        for at in (0, 1):
            title = _component_title(analysis.prepared, at)
            heading = Heading(f" component {at} {stamp}", title, "number", "component", is_made=True)
            self.components.append(self._add("answer", heading, partial(component, at)))
            title = f"Neighbour map, {('across', 'up')[at]}"
            heading = Heading(f" neighbours {at} {stamp}", title, "number", "neighbours", is_made=True)
            self.neighbours.append(self._add("neighbours", heading, partial(neighbours, at)))

    def values(self, name: str) -> pd.Series:
        return pd.Series(self._makers[name]()).reset_index(drop=True)

    def names_of(self, axes: Axes | None) -> list[str]:
        """The two columns that draw a map: this one if it can be drawn, and otherwise the plainest."""
        made = {"pca": self.components, "neighbours": self.neighbours}
        for each in (axes, self._plainest, "pca"):
            names = made[each] if isinstance(each, str) else list(each or ())
            if names and all(self._is_axis(name) for name in names):
                return [names[0], names[1] if names[1] != names[0] else self.segment]
        return [*filter(self._is_axis, self._analysis.prepared.chosen), self.segment, POSITION][:2]

    def _is_axis(self, name: str) -> bool:
        return name in self.headings and self.headings[name].type not in ("text", "tags")

    def packed(self, slot: str, key: str, progress: Progress) -> bytes:
        if slot == "space":
            steps = enumerate(_space(self._analysis.prepared).T)
            return pack(slot, key, ((Heading(str(at), "", "number"), pd.Series(each)) for at, each in steps))
        if slot == "neighbours":
            self._analysis.neighbours(progress)
        columns = (_charted(self.headings[name], self.values(name)) for name in self._slots[slot])
        return pack(slot, key, columns, self._surroundings() if slot == "table" else {})

    def _surroundings(self) -> dict[str, Any]:
        east, north = (
            [as_numbers(self.values(name)) for name, each in self.headings.items() if each.role == role]
            for role in ("longitude", "latitude")
        )
        return surroundings(east[0], north[0]) if east and north else {}


def _charted(heading: Heading, values: pd.Series) -> tuple[Heading, pd.Series]:
    """With what only the values tell: a logarithmic axis, or text that is really levels."""
    if heading.role or heading.unit or heading.is_hour:
        return heading, values
    if heading.type == "number":
        return msgspec.structs.replace(heading, is_log=suits_log(as_numbers(values))), values
    if heading.type == "text" and 0 < values.nunique() <= min(_MOST_LEVELS, len(values) / 3):
        return msgspec.structs.replace(heading, type="levels"), values.astype("category")
    return heading, values


def _stamp_of(X: Floats) -> str:
    # The last digits differ between machines, and a link must not depend on them.
    return digest(len(X), np.arcsinh(X[:: 1 + len(X) // 50]).round(2) + 0.0)[:8]


def _directions(prepared: Prepared) -> tuple[Floats, Floats, Floats]:
    """The mean, the directions of most variance as columns, and their shares of it."""
    if prepared not in _DIRECTIONS:
        sample = prepared.X[sample_rows(len(prepared.X), _SAMPLED_ROWS)]
        centred = sample - sample.mean(axis=0)
        variances, vectors = np.linalg.eigh(centred.T @ centred)
        axes = vectors[:, ::-1][:, :_MOST_DIRECTIONS]
        # An eigenvector's sign is arbitrary. This is the sign of `principal_axes`, which the deck uses.
        axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
        shares = np.maximum(variances[::-1], 0) / (variances.sum() or 1)
        _DIRECTIONS[prepared] = sample.mean(axis=0), axes, shares
    return _DIRECTIONS[prepared]


def _component_title(prepared: Prepared, at: int) -> str:
    """With the one or two columns that run along it."""
    _, axes, shares = _directions(prepared)
    loadings = axes[:, at]
    sources = [rule.column for rule in prepared.recipe.rules for _ in rule.offsets]
    words: dict[str, str] = {}
    for each in np.argsort(-np.abs(loadings), kind="stable"):
        if len(words) == 2 or abs(loadings[each]) < np.abs(loadings).max() / 2:
            break
        name = readable(sources[each], 30)
        if prepared.columns[each] == sources[each]:  # Levels, circles and places have no more or less.
            name = f"{'more' if loadings[each] > 0 else 'less'} {name}"
        words[sources[each]] = name
    return f"Component {at + 1} ({shares[at]:.0%}): {', '.join(words.values())}"


def _components(prepared: Prepared, which: slice) -> Floats:
    middle, axes, _ = _directions(prepared)
    return prepared.X @ axes[:, which] - middle @ axes[:, which]


def _space(prepared: Prepared) -> Floats:
    """Whole numbers whose distances are in proportion to those between the prepared rows."""
    X = prepared.X
    centred = (
        X - np.median(X, axis=0) if X.shape[1] <= _MOST_DIRECTIONS else _components(prepared, slice(None))
    )
    reach = np.abs(centred).max(axis=1)
    step = (np.quantile(reach, 0.9) or reach.max() or 1) / 4000
    return np.clip(np.round(centred / step), -2e9, 2e9)


def _coarse(values: Floats) -> Floats:
    """To some thousands of steps across the usual rows, which is finer than a screen and packs well."""
    spread = float(np.ptp(np.quantile(values, [0.01, 0.99]))) or 1
    return values.round(int(np.ceil(np.log10(5000 / spread))))
