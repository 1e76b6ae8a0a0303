"""DBSCAN: clusters growing from their core points, beside the curve on which ε is chosen."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms import SteppedDBSCAN
from data.view import Floats, View
from data.wording import counted

from .fits import Fit, truth_sentence
from .marks import Ellipses, Handle, Integers, Line, Rings, Rules
from .parts import beside, pairs, plane, points, row_numbers, short, view_note
from .stage import Axis, Plot, Scene, Sheet
from .wire import Track

MOST_FRAMES = 120
MOST_CIRCLES = 40
CURVE_POINTS = 200
_PSEUDOCODE = (
    ("1  Count", "core points have {} within ε"),
    ("2  Begin", "at a core point with no cluster"),
    ("3  Grow", "add what its core points reach"),
    ("4  Stop", "no core point is left: rest is noise"),
)
_LINES = {"start": 0, "cores": 0, "seed": 1, "grow": 2, "noise": 3}


def _frames(model: SteppedDBSCAN) -> list[int]:
    """The steps that are shown: all, or so many that each frame adds about as many points."""
    history = model.history_
    if len(history) <= MOST_FRAMES:
        return list(range(len(history)))
    joined = np.cumsum([len(step.rows) for step in history[2:-1]])
    spread = 2 + joined.searchsorted(np.linspace(0, joined[-1], MOST_FRAMES - 4))
    return sorted({0, 1, 3, *spread.tolist(), len(history) - 1})


def outcome(model: SteppedDBSCAN) -> str:
    noise, cores = len(model.history_[-1].rows), len(model.core_sample_indices_)
    border = len(model.labels_) - cores - noise
    kinds = f"{cores:,} core, {border:,} border and {counted(noise, 'noise point')}"
    return f"{counted(model.n_clusters_, 'cluster')}, with {kinds}"


def _advice(model: SteppedDBSCAN) -> str:
    sizes = np.bincount(model.labels_ + 1)[1:]
    if (tiny := int(np.count_nonzero(sizes < 0.01 * sizes.max(initial=0)))) > len(sizes) / 2:
        return f"{tiny:,} of the clusters are tiny; a higher minimum would leave them out."
    return {0: "Raise ε, or lower the minimum.", 1: "A smaller ε may split it."}.get(len(sizes), "")


def _caption(view: View, model: SteppedDBSCAN, before: int, index: int, selected: int) -> str:
    X, rows, step = view.prepared.X, view.prepared.rows, model.history_[index]
    eps, needed = short(model.eps_), model.min_samples
    if step.kind == "start":
        near = int(np.count_nonzero(np.linalg.norm(X - X[selected], axis=1) <= model.eps_))
        core = selected in model.core_sample_indices_
        # A point exactly ε away may round either way.
        near = max(near, needed) if core else min(near, needed - 1)
        return (
            f"Row {rows[selected]} has {counted(near, 'point')} within ε = {eps}, counting itself. "
            f"A core point needs {needed}, so it is {'one' if core else 'not'}. Press play or →."
        )
    if step.kind == "cores":
        return f"{step.n_core:,} of the {len(X):,} are core points, with {needed} or more within ε = {eps}."
    if step.kind == "noise":
        return f"Done: {outcome(model)}. {_advice(model)} {truth_sentence(view.prepared, model.labels_)}"
    if index - before > 1:
        joined = sum(len(each.rows) for each in model.history_[before + 1 : index + 1])
        begun = counted(step.cluster + 1, "cluster")
        return f"In {index - before:,} steps, {joined:,} more points join. That makes {begun} so far."
    if step.kind == "seed":
        return f"Cluster {step.cluster} begins at row {rows[step.rows[0]]}, the first core point left."
    size = np.count_nonzero((model.labels_ == step.cluster) & (model.settled_at_ <= index))
    ending = "" if model.history_[index + 1].kind == "grow" else " It reaches no further."
    return (
        f"Cluster {step.cluster} takes in {counted(len(step.rows), 'point')} within ε of its newest core "
        f"points: {step.n_core:,} core and {len(step.rows) - step.n_core:,} border. It has {size:,}.{ending}"
    )


def _circles(view: View, model: SteppedDBSCAN, index: int, selected: int, core: Integers) -> Floats:
    """The neighbourhoods that a step looked into."""
    step = model.history_[index]
    if step.kind == "grow":
        rows = model.history_[index - 1].rows
        rows = rows[core[rows] > 0]
    else:
        rows = step.rows if step.kind == "seed" else np.array([selected])
    xy = view.project(view.prepared.X[rows[:: len(rows) // MOST_CIRCLES + 1]])
    return np.column_stack([xy, np.tile([model.eps_, model.eps_, 0], (len(xy), 1))])


def _picture(view: View, model: SteppedDBSCAN, frames: Sequence[int], selected: int) -> Plot:
    core = np.zeros(len(model.labels_), dtype=np.uint8)
    core[model.core_sample_indices_] = 1
    final = model.labels_[view.drawn].astype(np.min_scalar_type(-model.n_clusters_ - 1))
    settled = model.settled_at_[view.drawn]
    dots = points(view, Track([np.where(settled <= index, final, -1) for index in frames]), pick="select")
    kinds = [model.history_[index].kind for index in frames]
    circles = Track([_circles(view, model, index, selected, core) for index in frames])
    return plane(
        view,
        Track(["A point's neighbourhood", "Solid: core. Hollow: border, or noise if it stays grey"]),
        replace(dots, hollow=Track([np.ones(len(final), dtype=np.uint8), 1 - core[view.drawn]])),
        Ellipses(circles, ink="muted", width=0.6, hidden=Track([kind != "grow" for kind in kinds])),
        Ellipses(circles, ink="accent", hidden=Track([kind == "grow" for kind in kinds])),
        Rings(
            view.project(view.prepared.X[[selected]]),
            radius=2,
            hidden=Track([kind in ("seed", "grow") for kind in kinds]),
        ),
        *row_numbers(view),
    )


def _curve(model: SteppedDBSCAN) -> Plot:
    curve, eps = model.k_distances_, model.eps_
    shown = np.unique(np.linspace(0, len(curve) - 1, CURVE_POINTS).round().astype(int))
    # A far outlier must not flatten the part of the curve that matters.
    top = 1.25 * max(eps, model.suggested_eps_, min(curve[-1], 3 * model.suggested_eps_))
    hint = "At ε = {value}, {share} of the points are core points. Let go to run it."
    return Plot(
        "curve",
        f"k-distance: the ε that takes in {counted(model.min_samples, 'point')}",
        Axis((0, 101), "% of the points, most crowded first"),
        Axis((0, top), "ε"),
        [
            Line(pairs(100 * (shown + 1) / len(curve), np.minimum(curve[shown], 9 * top)), dots=True),
            Rules(y=[model.suggested_eps_]),
            Handle(eps, f"ε = {short(eps)}", "eps", curve=curve, hint=hint),
        ],
    )


def play(view: View, fit: Fit[SteppedDBSCAN], selected: int = 0) -> Scene:
    model = fit.value
    frames = _frames(model)
    lines = [(name, text.format(model.min_samples)) for name, text in _PSEUDOCODE]
    code = Sheet(
        "code", "The algorithm", lines, active=Track([_LINES[model.history_[i].kind] for i in frames])
    )
    shadow = "Points inside a circle can be further than ε in the other columns." if view.note else ""
    return Scene(
        [_caption(view, model, *pair, selected) for pair in zip([0, *frames], frames, strict=False)],
        [_picture(view, model, frames, selected), _curve(model), code],
        beside("curve", "code", rows="minmax(0, 1fr) auto"),
        note=view_note(view, shadow),
        invitation="Drag the line to change ε. Click a point to see its circle.",
        pace=900 if len(frames) < 25 else 400,
    )
