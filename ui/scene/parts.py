"""The vocabulary of scenes: panels of layers, whose properties may be `Track`s over the frames.

A layer's properties are those of the function of the same name in web/plane_layers.js or web/chart_layers.js.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from data.view import Floats, View

from .wire import Track

Part = dict[str, Any]
MAX_LEGEND = 12


@dataclass(frozen=True)
class Scene:
    captions: Sequence[str]
    """One sentence for each frame."""
    panels: Sequence[Part]
    areas: Sequence[str] = ("main",)
    """Rows of a CSS grid, naming the panels' areas; `columns` and `rows` give its sizes."""
    columns: str = "1fr"
    rows: str = "none"
    note: str = ""
    counter: Sequence[str] | None = None
    """What the play bar calls each frame, if not its number."""
    pace: int = 900
    """Milliseconds a frame."""
    actions: Sequence[Part] = field(default_factory=tuple)
    """Buttons, each with the `name` of its event and a `label`."""
    temperature: Part | None = None
    """Makes τ the timeline: its `low` and `high`, `k`, and the drawn points' squared `distances`."""


def beside(*areas: str, rows: str = "", width: float = 1.65) -> Part:
    """The usual layout: a column of small panels beside the main plot, which is `width` times as wide."""
    return {
        "areas": [f"main {area}" for area in areas],
        "columns": f"minmax(0, {width}fr) minmax(0, 1fr)",
        "rows": rows or f"repeat({len(areas)}, minmax(0, 1fr))",
    }


def layer(kind: str, **properties: Any) -> Part:
    return {"type": kind, **properties}


def plot(
    area: str, title: str | Track, x: Part | Track, y: Part | Track, *layers: Part, **options: Any
) -> Part:
    return {"area": area, "title": title, "x": x, "y": y, "layers": layers, **options}


def sheet(area: str, title: str | Track, **content: Any) -> Part:
    """Rows of text: `rows`, and optionally a `header`, the `active` row and a `foot`."""
    return {"area": area, "title": title, **content}


def axis(values: ArrayLike, label: str = "", margin: float = 0.06, **options: Any) -> Part:
    """An axis that holds the values with some room to spare. Options: `log`, `whole`, `hidden`, `names`."""
    scaled = np.log10(values) if options.get("log") else np.asarray(values, dtype=float)
    low, high = float(scaled.min()), float(scaled.max())
    room = (high - low) * margin if high - low > 1e-14 * abs(high) else max(1.0, 1e-6 * abs(high))
    ends = np.array([low - room, high + room])
    return {"range": (10**ends if options.get("log") else ends).tolist(), "label": label, **options}


def cells_axis(count: int, label: str = "", downwards: bool = False, **options: Any) -> Part:
    """An axis over cells 0 to count − 1."""
    ends = [-0.5, count - 0.5]
    return {"range": ends[::-1] if downwards else ends, "label": label, "whole": True, **options}


def pairs(x: ArrayLike, y: ArrayLike) -> Floats:
    return np.column_stack(np.broadcast_arrays(x, y)).astype(float)


def plane(view: View, title: str | Track, *layers: Part, area: str = "main", **options: Any) -> Part:
    """A plot of the view's plane, with equal scales."""
    if options.pop("bare", False):
        x, y = (axis(values, hidden=True) for values in view.xy.T)
    else:
        x, y = (axis(values, name) for values, name in zip(view.xy.T, view.names, strict=True))
    return plot(area, title, x, y, *layers, **{"equal": True, "zoom": True, "wide": True, **options})


def points(view: View, labels: Any = None, among: NDArray[Any] | None = None, **properties: Any) -> Part:
    """The view's drawn rows, or some `among` them. `labels` are for just those."""
    xy, rows = view.xy, view.prepared.rows[view.drawn]
    if among is not None:
        xy, rows = xy[among], rows[among]
    numbered = {} if rows[-1] == len(rows) - 1 else {"rows": rows}
    return layer("points", xy=xy, labels=labels, **{**numbered, **properties})


def centres_in(view: View, centres: Sequence[NDArray[Any] | None]) -> tuple[Track, Track]:
    """Each frame's centres on the plane, and their squared distances from it."""
    return (
        Track([None if each is None else view.project(each) for each in centres], glides=True),
        Track([None if each is None else view.off_plane(each) for each in centres], glides=True),
    )


def ellipses(xy: Floats, centres: Floats, weights: Floats, deviations: float = 1) -> Floats:
    """The spread of (n, 2) points around (k, 2) centres under (n, k) weights: x, y, half-axes, angle."""
    shares = weights / np.maximum(weights.sum(axis=0), 1e-300)
    covariances = [
        (share * (xy - centre).T) @ (xy - centre) for centre, share in zip(centres, shares.T, strict=True)
    ]
    variances, directions = np.linalg.eigh(covariances)
    angles = np.arctan2(directions[:, 1, 1], directions[:, 0, 1]) % np.pi
    return np.column_stack([centres, deviations * np.sqrt(np.maximum(variances[:, ::-1], 0)), angles])


def _clipped(name: str) -> str:
    return name if len(name) <= 24 else f"{name[:23]}…"


def legend(count: int, names: Sequence[str] | None = None) -> list[tuple[int, str]]:
    return [(j, _clipped(names[j]) if names else str(j)) for j in range(count)] if count <= MAX_LEGEND else []


def view_note(view: View, *more: str, regions: bool = False, drawn: int | None = None) -> str:
    """What the reader must know to trust the picture."""
    total, drawn = len(view.prepared.X), drawn or len(view.drawn)
    sample = (
        f"A sample of {drawn:,} of the {total:,} rows is drawn; all get a label." if drawn < total else ""
    )
    sliced = "Shading is a slice through the mean, so a point off it can lie on another colour."
    return " ".join(filter(None, (*more, view.note, sliced if regions and view.note else "", sample)))


def short(value: float, digits: int = 4) -> str:
    """A number for a sentence, written as the browser writes it."""
    plain = value == 0 or 1e-4 <= abs(value) < 1e7
    text = (
        np.format_float_positional(value + 0.0, digits, fractional=False, trim="-")
        if plain
        else np.format_float_scientific(value, digits - 1, trim="-", exp_digits=1).replace("e+", "e")
    )
    return text.replace("-", "−", 1) if value < 0 else text
