"""k-means as one layer: a point flowing through it, and the layer being trained."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms import LayerStep, kmeans_layer, layer_scores, soft_membership
from data.view import View

from .fits import Fit, Run, truth_sentence
from .marks import Centres, Edges, Field, Labels, Line, Regions, Rings
from .parts import axis, beside, centres_in, pairs, plane, points, short, view_note
from .stage import Axis, Grid, Plot, Scene, Sheet
from .wire import Track

Array = NDArray[Any]
MOST_INPUTS = 4
MOST_UNITS = 10
_ROWS_BELOW = 5
_ROWS_BESIDE = 15


def _diagram(x: Array, W: Array, stages: list[list[str]], winner: int) -> Plot:
    """Inputs, units and outputs as boxes. `stages` holds each frame's text for every unit."""
    inputs = range(min(len(x), MOST_INPUTS))
    units = sorted(
        {*range(min(len(W), MOST_UNITS) - 1), winner if winner >= MOST_UNITS else min(len(W), MOST_UNITS) - 1}
    )
    left = pairs(0, -(np.arange(len(inputs)) + 0.5) / len(inputs))
    middle = pairs(0.66, -(np.arange(len(units)) + 0.5) / len(units))
    right, last = pairs(1, middle[:, 1]), len(stages) - 1
    nodes = np.concatenate([left, middle, right])
    wires = np.array([(i, len(left) + u) for i in inputs for u in range(len(units))])
    weights = W[np.ix_(units, inputs)].T.ravel()
    outputs = np.column_stack([np.arange(len(units)), np.arange(len(units)) + len(units)]) + len(left)
    cut = ", in part" if len(x) > len(left) or len(W) > len(units) else ""
    strength = (255 * abs(weights) / (abs(weights).max() or 1)).astype(np.uint8)
    # Only the winner's wires carry their weights, which would crowd otherwise. The table has them all.
    winning = wires[:, 1] == len(left) + units.index(winner)
    on_wires = nodes[wires[winning]].mean(axis=1)
    weight_texts = [short(weight, 3) if len(W) <= _ROWS_BELOW else "" for weight in weights[winning]]
    shares = Track([["?"] * len(units)] * last + [[stages[last][j] for j in units]])
    lit = Track([[-1] * len(units)] * last + [[j if j == winner else -1 for j in units]])
    return Plot(
        "network",
        f"Inputs, units and shares{cut}",
        Axis((-0.1, 1.08), hidden=True),
        Axis((-1, 0), hidden=True),
        [
            Edges(nodes, wires, strength=strength, ink="muted", width=1.5),
            Edges(nodes, wires[winning], ink=winner, width=2),
            Edges(nodes, outputs, ink="muted", dashed=True),
            Labels(on_wires, weight_texts, inks=[-1] * len(left), size=10.5),
            Labels(left, [f"x{i + 1} = {short(x[i], 3)}" for i in inputs], inks=["accent" for _ in inputs]),
            Labels(middle, Track([[stage[j] for j in units] for stage in stages[:last]]), inks=units),
            Labels(right, shares, inks=lit),
        ],
        wide=len(units) > _ROWS_BELOW,
    )


def one_layer(view: View, run: Run, selected: int) -> Scene:
    centres, x = run.centres(), view.prepared.X[selected]
    W, b = kmeans_layer(centres)
    sums, z, shares = W @ x, layer_scores([x], W, b)[0], soft_membership([x], centres, 1.0)[0]
    winner, row = int(z.argmax()), view.prepared.rows[selected]
    stages = [
        [f"b = {short(bias)}" for bias in b],
        [f"w·x = {short(value)}" for value in sums],
        [f"+ b = {short(value)}" for value in sums + b],
        [f"z = {short(value)}" for value in z],
        [f"{share:.3f}" for share in shares],
    ]
    captions = [
        f"Row {row} enters a layer with one unit for each centre ω: its weights are w = 2ω, and its bias is "
        "b = −‖ω‖². Press play or →.",
        f"Each unit weighs the inputs. Unit {winner} gets w·x = {short(sums[winner])}.",
        f"Each adds its bias, which handicaps far-out centres. Unit {winner} has b = {short(b[winner])}, "
        f"which leaves {short(sums[winner] + b[winner])}.",
        f"Subtracting ‖x‖² = {short(x @ x)}, the same for all, leaves the score z = −‖x − ω‖², "
        "minus the squared distance.",
        f"Softmax turns the scores into shares (τ = 1), and unit {winner} gets most, {shares[winner]:.3f}. "
        f"That is k-means' own label, {run.labels[selected]}.",
    ]
    columns = [[short(value) for value in values] for values in (sums, z, shares.round(4))]
    listed = MOST_INPUTS if len(W) <= _ROWS_BELOW else 2
    tables = [
        [
            [
                str(j),
                ", ".join(short(w, 3) for w in W[j, :listed]) + (", …" if len(x) > listed else ""),
                short(b[j]),
            ]
            + [column[j] if frame >= due else "" for column, due in zip(columns, (1, 3, 4), strict=True)]
            for j in range(len(W))
        ]
        for frame in range(len(stages))
    ]
    xy, place = view.project(centres), view.project(x)
    spokes = np.column_stack([np.full(len(xy), len(xy)), range(len(xy))])
    picture = plane(
        view,
        "Where each unit wins",
        Regions(xy, offsets=view.off_plane(centres)),
        points(view, run.labels[view.drawn], pick="select"),
        Edges(np.vstack([xy, place]), spokes, ink="accent", dashed=True, hidden=Track([True] * 3 + [False])),
        Rings(place),
        Centres(xy),
    )
    header = ["unit", "w", "b", "w·x", "z", "softmax"]
    table = Sheet(
        "numbers",
        f"Row {row}" + (f": scroll for all {len(W)} units" if len(W) > _ROWS_BESIDE else ""),
        header=header,
        rows=Track(tables),
        active=Track([None] * 4 + [winner]),
    )
    return Scene(
        captions,
        [picture, _diagram(x, W, stages, winner), table],
        beside("network", "numbers", rows="minmax(0, 1fr) auto", width=0.87)
        if len(W) <= _ROWS_BELOW
        else Grid(["main network numbers"], "minmax(0, 1.1fr) minmax(0, 1fr) auto", "minmax(0, 1fr)"),
        note=view_note(view, regions=True),
        invitation="Click a point to send it through.",
        pace=2200,
    )


def _regions(view: View, history: tuple[LayerStep, ...]) -> Field:
    """The layer's own decision regions on the plane, which need not be those of its centres."""
    origin = history[0].origin
    foot = view.project(origin)
    away = view.lift(foot) - origin
    return Field(
        tau=0,
        xy=np.tile(foot, (len(history[0].centers), 1)),
        curvature=Track([-step.quadratic for step in history]),
        slope=Track([-step.linear @ view.axes.T for step in history]),
        offsets=Track([-step.scores((origin + away)[None])[0] for step in history]),
    )


def training(view: View, fitted: Fit[tuple[LayerStep, ...]]) -> Scene:
    history = fitted.value
    k, epochs = len(history[0].centers), np.array([step.epoch for step in history])
    norms, losses = np.array([step.weight_norms for step in history]), [step.loss for step in history]
    captions = [
        f"Epoch {step.epoch}: {'diverging. L' if step.diverged else 'l'}oss {short(step.loss)}, longest ‖w‖ "
        f"{short(step.weight_norms.max())}, and {step.n_alive} of {k} units win a point."
        for step in history
    ]
    captions[-1] += (
        " With w and b free, the loss has no minimum."
        if history[-1].diverged
        else f" {truth_sentence(view.prepared, history[-1].labels)}"
    )
    xy, _ = centres_in(view, [step.centers for step in history])
    labels = Track([step.labels[view.drawn] for step in history])
    picture = plane(
        view,
        "Where each unit wins",
        _regions(view, history),
        points(view, labels),
        Centres(xy, trail=xy.values),
    )
    upto, epoch_axis = Track(range(1, len(history) + 1)), axis(epochs, "epoch", 0.03, whole=True)
    lines = [Line(pairs(epochs, norms[:, j]), ink=j, upto=upto) for j in range(k)]
    loss = Line(pairs(epochs, losses), upto=upto)
    panels = [
        picture,
        Plot(
            "norms",
            "‖w‖, the length of each unit's weights",
            epoch_axis,
            axis([0, 1.1 * norms.max()]),
            lines,
            seek=epochs,
        ),
        Plot("loss", "Loss, which training lowers", epoch_axis, axis([0, *losses]), [loss], seek=epochs),
    ]
    return Scene(
        captions,
        panels,
        beside("norms", "loss"),
        note=view_note(view, "An epoch is one pass of training over all the rows.", regions=True),
        pace=110,
    )
