"""ERCAN's graph, frame by frame: the picture that its views share."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from algorithms import ERCAN, matching_order, renumber
from data.view import View
from data.wording import counted

from .fits import truth_sentence
from .marks import Edges, Mark, Points, Rings
from .parts import legend, plane, points, row_names, short, view_note
from .stage import Plot
from .wire import Track

Array = NDArray[Any]
MOST_EDGES = 12_000
_LEGIBLE_EDGES = 14
"""More from each node would bury the points."""
_STEERED = "Not the paper's method: the cut search found these clusters, and the run is steered to them."
_MOVES = {"double": "double λ", "halve": "halve λ", "stop": "stop"}


@dataclass(frozen=True)
class Graph:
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


def graphs_of(model: ERCAN) -> list[Graph]:
    """Coloured backwards from the result, so that a component keeps its colour for as long as it lasts."""
    plain = model.plain_neighbors_
    own = np.repeat(np.arange(len(plain)), plain.shape[1])
    pieces = connected_components(coo_array((np.ones(plain.size), (own, plain.ravel())), (len(plain),) * 2))[
        1
    ]
    parts = [(plain, np.full(plain.shape, 1 / max(plain.shape[1], 1)), pieces)]
    parts += [(step.neighbors, step.weights, step.labels) for step in model.history_]
    graphs, later = list[Graph](), model.graph_labels_
    for neighbors, weights, labels in reversed(parts):
        later = renumber(labels, matching_order(labels, later))
        graphs.insert(0, Graph(neighbors, weights, later))
    return graphs


def _repaired(model: ERCAN) -> bool:
    """Whether the labels are not simply the last graph's components."""
    return not np.array_equal(renumber(model.history_[-1].labels), renumber(model.graph_labels_))


def _captions(view: View, model: ERCAN, graphs: list[Graph], changes: list[tuple[Array, Array]]) -> list[str]:
    c, pieces = model.n_clusters, len(np.unique(graphs[0].labels))
    start = (
        "The cut search has already picked the clusters." if model.started_from_cut_ else "Press play or →."
    )
    captions = [
        f"Before ERCAN: joining each point to its {model.n_neighbors_} nearest gives "
        f"{counted(pieces, 'separate piece')}, or {'component' if pieces == 1 else 'components'}. "
        f"The goal is {c}. {start}"
    ]
    for step, (cut, added) in zip(model.history_, changes[1:], strict=True):
        count = step.n_components
        gap = "as wanted" if count == c else f"{'fewer' if count < c else 'more'} than {c}"
        then = f"{'so' if model.moves is None else 'the rule would'} {_MOVES[step.action]}"
        if step.action == "stop" and count != c:
            then = "and here the run gives up"
        captions.append(
            f"The penalty λ = {short(step.lam)} cuts {counted(len(cut), 'edge')} and adds "
            f"{len(added):,}, leaving {counted(count, 'component')}: {gap}, {then}."
        )
    if _repaired(model):
        captions.append(f"Beyond the paper: the cut search still gives {counted(c, 'cluster')}.")
    elif len(model.graph_rows_) < len(view.prepared.X):
        captions.append(
            f"Beyond the paper: all {len(view.prepared.X):,} rows take their labels from the graph's nodes."
        )
    captions[-1] += f" {truth_sentence(view.prepared, model.labels_)}"
    return captions


def graph_picture(
    view: View, model: ERCAN, graphs: list[Graph], explanation: str, node: int | None = None
) -> tuple[Plot, list[str], str]:
    g, xy = len(model.graph_rows_), view.project(model.graph_points_)
    nearest = max(2, min(MOST_EDGES // g, _LEGIBLE_EDGES))

    def ends(codes: Array) -> Array:
        return np.column_stack(np.divmod(codes, g))

    drawn, strengths, changes, before = [], [], [], None
    for graph in graphs:
        all_codes = graph.edge_codes
        codes, first = np.unique(all_codes[:, :nearest], return_index=True)
        relative = graph.weights / graph.weights.max(axis=1, keepdims=True, initial=1e-300)
        drawn.append(ends(codes[codes >= 0]))
        strengths.append((255 * relative[:, :nearest].ravel()[first[codes >= 0]]).astype(np.uint8))
        now = np.setdiff1d(all_codes, [-1])
        before = now if before is None else before
        changes.append((np.setdiff1d(before, now), np.setdiff1d(now, before)))
        before = now
    captions = _captions(view, model, graphs, changes)
    final = Track([frame >= len(graphs) for frame in range(len(captions))])
    labels = Track([graph.labels for graph in graphs])
    cut, added = (Track([ends(change[side][:MOST_EDGES]) for change in changes]) for side in (0, 1))
    rows, pick = view.prepared.rows[model.graph_rows_], None if node is None else "select"
    layers: list[Mark] = [
        Edges(xy, Track(drawn), strength=Track(strengths), labels=labels, hidden=final),
        Edges(xy, added, ink="text", width=0.6, hidden=final),
        Edges(xy, cut, ink="accent", dashed=True, hidden=final),
        Points(xy, labels, rows=rows, row_names=row_names(view, model.graph_rows_), pick=pick, hidden=final),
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
        layers.append(Edges(xy, Track(spokes), strength=Track(shares), ink="text", width=2))
        layers.append(Rings(xy[node]))
    note = view_note(
        view,
        explanation if model.converged_ or model.moves is not None else model.message_,
        _STEERED if model.started_from_cut_ else "",
        f"Each node's nearest {nearest} edges are drawn." if nearest < model.n_neighbors_ else "",
        f"The graph has {g:,} nodes." if g < len(view.prepared.X) else "",
    )
    return plane(view, "The graph", *layers, legend=legend(int(model.labels_.max()) + 1)), captions, note
