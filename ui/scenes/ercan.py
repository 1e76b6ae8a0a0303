"""ERCAN: the graph falling into components, why it does, and where its answer is stable."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from algorithms import ERCAN, Sensitivity, matching_order, renumber
from data.view import View, principal_axes
from data.wording import counted

from ..results import truth_sentence
from ..scene import (
    Part,
    Scene,
    axis,
    beside,
    cells_axis,
    layer,
    legend,
    pairs,
    plane,
    plot,
    points,
    short,
    view_note,
)
from ..wire import Track
from ..work import Fit

Array = NDArray[Any]
MOST_EDGES = 12_000
MATRIX_SIDE = 120
_MOVES = {"double": "double λ", "halve": "halve λ", "stop": "stop"}


@dataclass(frozen=True)
class _Graph:
    """One frame: the plain neighbour graph first, then each step's."""

    neighbors: Array
    weights: Array
    labels: Array

    @property
    def edge_codes(self) -> Array:
        """(g, K) one number for each edge, the same from both its ends; -1 where the weight is 0."""
        own = np.arange(len(self.labels))[:, None]
        codes = np.minimum(own, self.neighbors) * len(self.labels) + np.maximum(own, self.neighbors)
        return np.where(self.weights > 0, codes, -1)


def _graphs(model: ERCAN) -> list[_Graph]:
    """Coloured backwards from the result, so that a component keeps its colour for as long as it lasts."""
    plain = model.plain_neighbors_
    own = np.repeat(np.arange(len(plain)), plain.shape[1])
    pieces = connected_components(coo_array((np.ones(plain.size), (own, plain.ravel())), (len(plain),) * 2))[
        1
    ]
    parts = [(plain, np.full(plain.shape, 1 / max(plain.shape[1], 1)), pieces)]
    parts += [(step.neighbors, step.weights, step.labels) for step in model.history_]
    graphs, later = list[_Graph](), model.graph_labels_
    for neighbors, weights, labels in reversed(parts):
        later = renumber(labels, matching_order(labels, later))
        graphs.insert(0, _Graph(neighbors, weights, later))
    return graphs


def _repaired(model: ERCAN) -> bool:
    """Whether the labels are not simply the last graph's components."""
    return not np.array_equal(renumber(model.history_[-1].labels), renumber(model.graph_labels_))


def _captions(
    view: View, model: ERCAN, graphs: list[_Graph], changes: list[tuple[Array, Array]]
) -> list[str]:
    c, pieces = model.n_clusters, len(np.unique(graphs[0].labels))
    captions = [
        f"Before ERCAN: joining each point to its {model.n_neighbors_} nearest gives "
        f"{counted(pieces, 'component')}. The goal is {c}. Press play or →."
    ]
    for step, (cut, added) in zip(model.history_, changes[1:], strict=True):
        count = step.n_components
        gap = "exactly c" if count == c else f"{'fewer' if count < c else 'more'} than {c}"
        then = (
            "the rule would "
            if model.moves is not None
            else "so "
            if count == c or step.action != "stop"
            else "but "
        )
        captions.append(
            f"λ = {short(step.lam)} cuts {counted(len(cut), 'edge')} and adds {len(added):,}, leaving "
            f"{counted(count, 'component')}: {gap}, {then}{_MOVES[step.action]}."
        )
    if _repaired(model):
        captions.append(f"Beyond the paper: the components are repaired into {counted(c, 'cluster')}.")
    elif len(model.graph_rows_) < len(view.prepared.X):
        captions.append(
            f"Beyond the paper: all {len(view.prepared.X):,} rows take their labels from the graph's nodes."
        )
    captions[-1] += f" {truth_sentence(view.prepared, model.labels_)}"
    return captions


def _main(view: View, model: ERCAN, graphs: list[_Graph], node: int | None) -> tuple[Part, list[str], str]:
    g, xy = len(model.graph_rows_), view.project(model.graph_points_)
    nearest = max(2, MOST_EDGES // g)

    def ends(codes: Array) -> Array:
        return np.column_stack(np.divmod(codes, g))

    drawn, strengths, changes, before = [], [], [], None
    for graph in graphs:
        codes, first = np.unique(graph.edge_codes[:, :nearest], return_index=True)
        relative = graph.weights / graph.weights.max(axis=1, keepdims=True, initial=1e-300)
        drawn.append(ends(codes[codes >= 0]))
        strengths.append((255 * relative[:, :nearest].ravel()[first[codes >= 0]]).astype(np.uint8))
        now = np.setdiff1d(graph.edge_codes, [-1])
        before = now if before is None else before
        changes.append((np.setdiff1d(before, now), np.setdiff1d(now, before)))
        before = now
    captions = _captions(view, model, graphs, changes)
    final = Track([frame >= len(graphs) for frame in range(len(captions))])
    labels = Track([graph.labels for graph in graphs])
    cut, added = (Track([ends(change[side][:MOST_EDGES]) for change in changes]) for side in (0, 1))
    layers = [
        layer("edges", xy=xy, pairs=Track(drawn), strength=Track(strengths), labels=labels, hidden=final),
        layer("edges", xy=xy, pairs=added, ink="text", width=0.6, hidden=final),
        layer("edges", xy=xy, pairs=cut, ink="accent", dashed=True, hidden=final),
        layer(
            "points",
            xy=xy,
            labels=labels,
            rows=view.prepared.rows[model.graph_rows_],
            hidden=final,
            pick=None if node is None else "select",
        ),
    ]
    if len(captions) > len(graphs):
        layers.append(
            points(view, model.labels_[view.drawn], hidden=Track([not last for last in final.values]))
        )
    if node is not None:
        spokes = [np.column_stack(np.broadcast_arrays(node, graph.neighbors[node])) for graph in graphs]
        shares = [
            (255 * graph.weights[node] / graph.weights[node].max(initial=1e-300)).astype(np.uint8)
            for graph in graphs
        ]
        layers.append(layer("edges", xy=xy, pairs=Track(spokes), strength=Track(shares), ink="text", width=2))
        layers.append(layer("rings", xy=xy[node]))
    note = view_note(
        view,
        "Dashed red edges were just cut, and thin plain ones added."
        if model.converged_ or model.moves is not None
        else model.message_,
        f"Each node's nearest {nearest} edges are drawn." if nearest < model.n_neighbors_ else "",
        f"The graph has {g:,} nodes." if g < len(view.prepared.X) else "",
    )
    return plane(view, "The graph", *layers, legend=legend(int(model.labels_.max()) + 1)), captions, note


def _progress_charts(model: ERCAN, frames: int) -> list[Part]:
    history, c = model.history_, model.n_clusters
    steps = np.arange(1, len(history) + 1)
    lams, counts = (
        pairs(steps, [step.lam for step in history]),
        pairs(steps, [step.n_components for step in history]),
    )
    marks = ["", *np.where(np.diff(lams[:, 1]) > 0, "×2", "÷2").tolist()]
    upto, step_axis = (
        Track(np.minimum(range(frames), len(history)).tolist()),
        axis([0, len(history) + 0.3], "step", whole=True),
    )
    return [
        plot(
            "lam",
            "λ, doubled or halved (log scale)",
            step_axis,
            axis([lams[:, 1].min() / 1.5, 2 * lams[:, 1].max()], log=True),
            layer("line", xy=lams, dots=True, upto=upto),
            layer("labels", xy=lams, texts=marks, rise=13, size=11.5 if len(history) < 18 else 8),
            seek=np.arange(frames),
        ),
        plot(
            "count",
            f"Components against c = {c} (dashed)",
            step_axis,
            axis([0, c + 1, *counts[:, 1]], whole=True),
            layer("rules", y=[c], ink="accent"),
            layer("line", xy=counts, dots=True, upto=upto),
            seek=np.arange(frames),
        ),
    ]


def _manual(model: ERCAN) -> list[Part]:
    return (
        [] if model.moves is None else [{"name": "D", "label": "Double λ"}, {"name": "H", "label": "Halve λ"}]
    )


def graph_run(view: View, fitted: Fit[ERCAN]) -> Scene:
    model = fitted.value
    picture, captions, note = _main(view, model, _graphs(model), None)
    panels = [picture, *_progress_charts(model, len(captions))]
    return Scene(captions, panels, note=note, actions=_manual(model), **beside("lam", "count"))


def _block_matrix(graphs: list[_Graph]) -> Part:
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
    image = layer("image", cells=Track(cells), width=side, labels=Track(colours))
    return plot("matrix", "S, ordered by component", across, down, image, equal=True)


def _embedding(model: ERCAN, graphs: list[_Graph], rows: Array) -> Part:
    """F's columns are fixed only up to a rotation, so each step is turned to face the one before."""
    places = list[Array]()
    for step in model.history_:
        F = np.column_stack([step.embedding, np.zeros(len(step.embedding))])
        xy = (F - F.mean(axis=0)) @ principal_axes(F)[0].T
        if places:
            left, _, right = np.linalg.svd(xy.T @ places[-1])
            xy = xy @ left @ right
        places.append(xy)
    flat = model.n_clusters <= 2
    if flat:  # One column of F is constant, which leaves a line: spread its points out by row.
        places = [pairs(xy[:, 0], range(len(xy))) for xy in places]
    x, y = (axis(values, margin=0.1, hidden=True) for values in np.concatenate(places).T)
    labels = Track([graph.labels for graph in graphs])
    dots = layer("points", xy=Track([places[0], *places], glides=True), labels=labels, radius=3, rows=rows)
    return plot("embedding", f"Embedding F{' of each row' if flat else ' (PCA)'}", x, y, dots, equal=not flat)


def why_it_works(view: View, fitted: Fit[ERCAN], selected: int) -> Scene:
    model, graphs = fitted.value, _graphs(fitted.value)
    node = int(((model.graph_points_ - view.prepared.X[selected]) ** 2).sum(axis=1).argmin())
    picture, captions, note = _main(view, model, graphs, node)
    spectra = [np.zeros(0), *(step.eigenvalues for step in model.history_)]
    tops = [pairs(np.arange(1, len(values) + 1), values) for values in spectra]
    zeros = ["", *(f": {step.n_components} at zero" for step in model.history_)]
    eigenvalues = plot(
        "spectrum",
        Track([f"Eigenvalues of L{text}" for text in zeros]),
        axis([0.5, model.n_clusters + 2.5], margin=0, whole=True),
        axis([0, max(values.max(initial=1e-12) for values in spectra)]),
        layer("bars", xy=Track(tops, glides=True), inks=[0]),
        layer("rings", xy=Track([top[top[:, 1] == 0] for top in tops]), radius=4),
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
    weights = plot(
        "weights",
        Track([f"Row {rows[node]}: entropy {entropy:.2f} of {entropies[0]:.2f}" for entropy in entropies]),
        axis([0.5, K + 0.5], "neighbours' weights", 0, whole=True),
        axis([0, max(graph.weights[node].max(initial=0.01) for graph in graphs)]),
        layer(
            "bars",
            xy=Track([pairs(range(1, K + 1), graph.weights[node]) for graph in graphs]),
            inks=[0],
            tips=Track(tips),
        ),
    )
    return Scene(
        captions,
        [picture, eigenvalues, _embedding(model, graphs, rows), _block_matrix(graphs), weights],
        areas=["main spectrum embedding", "main matrix weights"],
        columns="2.1fr 1fr 1fr",
        rows="1fr 1fr",
        note=f"Click a point to see its weights. {note}",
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
    heat = plot(
        "map",
        "Agreement (ARI) with the cells around",
        cells_axis(columns, "neighbours", names=list(map(str, grid.neighbors))),
        cells_axis(rows, "η", names=[short(eta) for eta in grid.etas]),
        layer(
            "image",
            cells=(170 * np.clip(grid.stability, 0, 1) ** 2 * grid.converged).astype(np.uint8),
            width=columns,
            ink=2,
        ),
        layer("labels", xy=cells, texts=texts, pick="try_cell"),
        wide=True,
    )
    picture = plane(
        view,
        f"η = {short(model.eta)}, {model.n_neighbors_} neighbours",
        points(view, model.labels_[view.drawn]),
    )
    stable = int((grid.converged & (grid.stability >= 0.9)).sum())
    caption = (
        f"{int(grid.converged.sum())} of {rows * columns} settings reach c = {model.n_clusters}, and "
        f"{stable} of those agree with the cells around at ARI 0.9 or more. "
        "Trust an answer from the middle of a green area."
    )
    sampled = f"The map uses {grid.sample_size:,} nodes." if grid.sample_size < len(view.prepared.X) else ""
    note = view_note(view, "Click a cell to use it. ✗5 means that the run ended with 5 components.", sampled)
    return Scene([caption], [picture, heat], areas=["main map"], columns="1fr 1fr", note=note)
