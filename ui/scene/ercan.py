"""ERCAN's views: the run, why it works, and where its answer is stable."""

from itertools import pairwise

import numpy as np

from algorithms import ERCAN, CutSearch, Sensitivity
from data.view import View, principal_axes

from .ercan_doubt import doubt, search_picture
from .ercan_graph import Array, Graph, graph_picture, graphs_of
from .fits import Fit
from .marks import Bars, Image, Labels, Line, Points, Rings, Rules
from .parts import axis, beside, cells_axis, pairs, plane, points, short, view_note
from .stage import Action, Grid, Plot, Scene
from .wire import Track

MATRIX_SIDE = 120
_MOST_MARKED = 14
_DEEPEST = 120  # Of 255. On a deeper green, the dark theme's figures lack contrast.
_WITH_SEARCH = Grid(["main search", "lam count"], "1fr 1fr", "minmax(0, 2fr) minmax(0, 1fr)")
_EDGES = (
    "λ is the penalty on edges between loosely linked groups. Dashed red edges were just cut, and thin plain "
    "ones added."
)
_SYMBOLS = (
    "S holds the edges' weights. L, the Laplacian made from S, has a zero eigenvalue for each component. "
    "F, its eigenvectors, puts well-linked points together, and λ penalises edges that are long in F."
)


def _progress_charts(model: ERCAN, frames: int) -> list[Plot]:
    history, c = model.history_, model.n_clusters
    steps = np.arange(1, len(history) + 1)
    lams, counts = (
        pairs(steps, [step.lam for step in history]),
        pairs(steps, [step.n_components for step in history]),
    )
    marks = ["", *np.where(np.diff(lams[:, 1]) > 0, "×2", "÷2").tolist()]
    if len(marks) > _MOST_MARKED:  # They would overlap, so only the turns keep theirs.
        marks = [mark * (mark != before) for before, mark in pairwise(["", *marks])]
    so_far = Track([[mark * (step < frame) for step, mark in enumerate(marks)] for frame in range(frames)])
    upto, step_axis = (
        Track(np.minimum(range(frames), len(history)).tolist()),
        axis([0, len(history) + 0.3], "step", whole=True),
    )
    return [
        Plot(
            "lam",
            "The penalty λ (log scale)",
            step_axis,
            axis([lams[:, 1].min() / 1.5, 2 * lams[:, 1].max()], log=True),
            [
                Line(lams, dots=True, upto=upto),
                Labels(lams, so_far, rise=13),
            ],
            seek=np.arange(frames),
        ),
        Plot(
            "count",
            f"Components, and the goal of {c} (dashed)",
            step_axis,
            axis([0, c + 1, *counts[:, 1]], whole=True),
            [Rules(y=[c], ink="accent"), Line(counts, dots=True, upto=upto)],
            seek=np.arange(frames),
        ),
    ]


def _manual(model: ERCAN) -> list[Action]:
    return [] if model.moves is None else [Action("D", "Double λ"), Action("H", "Halve λ")]


def play(view: View, fitted: Fit[ERCAN], searched: Fit[CutSearch] | None = None) -> Scene:
    """Where the cut search disagrees with the run, its clusters stand beside it."""
    model = fitted.value
    reason = doubt(model, searched.value) if searched else ""
    picture, captions, note = graph_picture(view, model, graphs_of(model), reason or _EDGES)
    panels, grid = [picture, *_progress_charts(model, len(captions))], beside("lam", "count")
    if searched and reason:
        panels, grid = [*panels, search_picture(view, model, searched.value)], _WITH_SEARCH
    return Scene(captions, panels, grid, note=note, actions=_manual(model))


def _block_matrix(graphs: list[Graph]) -> Plot:
    g = len(graphs[0].labels)
    side, cells, colours = min(g, MATRIX_SIDE), [], []
    for graph in graphs:
        order = np.argsort(graph.labels, kind="stable")
        place = np.argsort(order) * side // g
        sums = np.bincount(
            (place[:, None] * side + place[graph.neighbors]).ravel(), graph.weights.ravel(), side**2
        )
        cells.append((255 * (sums / (sums.max() or 1)) ** 0.3).astype(np.uint8))
        colours.append(graph.labels[order][(np.arange(side) * g + side - 1) // side])
    across, down = cells_axis(side, hidden=True), cells_axis(side, downwards=True, hidden=True)
    image = Image(Track(cells), width=side, labels=Track(colours))
    return Plot("matrix", "Weights S, by component", across, down, [image], equal=True)


def _embedding(model: ERCAN, graphs: list[Graph], rows: Array) -> Plot:
    """F's columns are fixed only up to a rotation, so each step is turned to face the last, at one size."""
    places = list[Array]()
    for step in model.history_:
        F = np.column_stack([step.embedding, np.zeros(len(step.embedding))])
        xy = (F - F.mean(axis=0)) @ principal_axes(F)[0].T
        if places:
            left, _, right = np.linalg.svd(xy.T @ places[-1])
            xy = xy @ left @ right
        places.append(xy / (np.linalg.norm(xy, axis=1).max() or 1))
    flat = model.n_clusters <= 2
    if flat:  # One column of F is constant, which leaves a line: spread its points out by row.
        places = [pairs(xy[:, 0], range(len(xy))) for xy in places]
    x, y = (axis(values, margin=0.1, hidden=True) for values in np.concatenate(places).T)
    labels = Track([graph.labels for graph in graphs])
    dots = Points(Track([places[0], *places], glides=True), labels=labels, radius=3, rows=rows)
    title = "F, set by the cut search" if model.started_from_cut_ else "Each point's place in F"
    return Plot("embedding", title, x, y, [dots], equal=not flat)


def why_it_works(view: View, fitted: Fit[ERCAN], selected: int) -> Scene:
    model, graphs = fitted.value, graphs_of(fitted.value)
    node = int(((model.graph_points_ - view.prepared.X[selected]) ** 2).sum(axis=1).argmin())
    picture, captions, note = graph_picture(view, model, graphs, _SYMBOLS, node)
    spectra = [np.zeros(0), *(step.eigenvalues for step in model.history_)]
    tops = [pairs(np.arange(1, len(values) + 1), values) for values in spectra]
    zeros = ["", *(f": {step.n_components} at zero" for step in model.history_)]
    eigenvalues = Plot(
        "spectrum",
        Track([f"Eigenvalues of L{text}" for text in zeros]),
        axis([0.5, model.n_clusters + 2.5], margin=0, whole=True),
        axis([0, max(values.max(initial=1e-12) for values in spectra)]),
        [
            Bars(Track(tops, glides=True), inks=[0]),
            Rings(Track([top[top[:, 1] == 0] for top in tops]), radius=4),
        ],
    )
    rows, K = view.prepared.rows[model.graph_rows_], graphs[0].neighbors.shape[1]
    entropies = [np.log(max(K, 1)), *(step.entropy[node] for step in model.history_)]
    tips = [
        [
            f"Row {rows[j]}: weight {short(weight)}"
            for j, weight in zip(graph.neighbors[node], graph.weights[node], strict=True)
        ]
        for graph in graphs
    ]
    weights = Plot(
        "weights",
        Track([f"Row {rows[node]}: entropy {entropy:.2f} of {entropies[0]:.2f}" for entropy in entropies]),
        axis([0.5, K + 0.5], "neighbours' weights", 0, whole=True),
        axis([0, max(graph.weights[node].max(initial=0.01) for graph in graphs)]),
        [
            Bars(
                Track([pairs(range(1, K + 1), graph.weights[node]) for graph in graphs]),
                inks=[0],
                tips=Track(tips),
            )
        ],
    )
    return Scene(
        captions,
        [picture, eigenvalues, _embedding(model, graphs, rows), _block_matrix(graphs), weights],
        Grid(["main spectrum embedding", "main matrix weights"], "2.1fr 1fr 1fr", "1fr 1fr"),
        note=note,
        invitation="Click a point to see its weights.",
        actions=_manual(model),
    )


def stability_map(view: View, fitted: Fit[ERCAN], survey: Fit[Sensitivity]) -> Scene:
    model, grid = fitted.value, survey.value
    rows, columns = grid.stability.shape
    cells = pairs(np.tile(range(columns), rows), np.repeat(range(rows), columns))
    texts = [
        f"{stability:.2f}" if reached else f"✗{count}"
        for stability, reached, count in zip(
            grid.stability.flat, grid.converged.flat, grid.n_components.flat, strict=True
        )
    ]
    shades = (_DEEPEST * np.clip(grid.stability, 0, 1) ** 2 * grid.converged).astype(np.uint8)
    heat = Plot(
        "map",
        "Agreement with the cells around (ARI; 1 is full)",
        cells_axis(columns, "neighbours", names=list(map(str, grid.neighbors))),
        cells_axis(rows, "evenness η", names=[short(eta) for eta in grid.etas]),
        [Image(shades, columns, ink=2), Labels(cells, texts, pick="try_cell")],
        wide=True,
    )
    picture = plane(
        view,
        "The cut search's clusters, in no cell"
        if model.started_from_cut_
        else f"η = {short(model.eta)}, {model.n_neighbors_} neighbours",
        points(view, model.labels_[view.drawn]),
    )
    stable = int((grid.converged & (grid.stability >= 0.9)).sum())
    caption = (
        f"{int(grid.converged.sum())} of {rows * columns} settings reach c = {model.n_clusters}, and "
        f"{stable} of those agree with the cells around at ARI 0.9 or more. "
        "Trust an answer from the middle of a green area."
    )
    sampled = f"The map uses {grid.sample_size:,} nodes." if grid.sample_size < len(view.prepared.X) else ""
    note = view_note(view, "✗5 means that the run ended with 5 components.", sampled)
    return Scene(
        [caption],
        [picture, heat],
        Grid(["main map"], "1fr 1fr"),
        note=note,
        invitation="Click a cell to use it.",
    )
