"""Every view of the links proposes a partition, and all of them judge each proposal."""

from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse
from sklearn.cluster import AgglomerativeClustering

from .._eigen import SOLVER_ERRORS
from .._graph import components, neighbors_of, pieces_of, squared_distances
from .._nodes import Nodes
from .._pace import Pace
from ..common import Floats, Ints, frozen
from ._cuts import cut_by_eigenvectors, cut_by_merging, normalised_cut
from ._views import VIEWS, views

_NEGLIGIBLE_CUT = 1e-5
_AS_CHEAP = 1.1
_FEW_NEIGHBORS = (6, 5, 4)
_OVERLAP = 0.005  # Parts that lose less of their weight than this do not repay an eigenproblem.


@dataclass(frozen=True, eq=False)
class CutStep:
    """One proposal.

    Attributes:
        source: What proposed it: the view "gaps", "valleys", "density steps" or "directions";
            "eigenvectors"; or "pieces", where the graph was apart already.
        labels: (g,) the part of each node.
        score: The geometric mean of its normalised cuts in all the views. Lower is better.
    """

    source: str
    labels: Ints
    score: float


@dataclass
class Search:
    graphs: list[sparse.csr_matrix]
    n_clusters: int
    proposals: list[CutStep] = field(default_factory=list)
    few_neighbors: int | None = None
    """The small K whose plain graph was in c pieces already, if that gave the cut."""

    @property
    def cheapest(self) -> CutStep:
        return min(self.proposals, key=lambda step: step.score)

    def score(self, labels: Ints) -> float:
        """A geometric mean, so that one clear view counts for much."""
        return float(np.exp(np.mean([np.log(normalised_cut(graph, labels)) for graph in self.graphs])))

    def is_as_cheap(self, score: float) -> bool:
        return score <= _AS_CHEAP * self.cheapest.score + _NEGLIGIBLE_CUT

    def propose(self, source: str, labels: Ints) -> None:
        if len(np.unique(labels)) == self.n_clusters:
            self.proposals.append(CutStep(source, frozen(labels), self.score(labels)))


def search_cuts(nodes: Nodes, n_clusters: int, pace: Pace) -> Search:
    """At least one partition of the nodes into exactly `n_clusters` parts."""
    pace.report(0.2, "Linking each row to its nearest")
    search = Search(views(nodes, n_clusters, pace), n_clusters)
    pace.report(0.4, "Looking for the cheapest cut")
    if uncut := _uncut_pieces(nodes.points, n_clusters, pace):
        search.few_neighbors, pieces = uncut
        search.propose("pieces", pieces)
        return search
    count, pieces = components(search.graphs[0])
    if count >= n_clusters:
        search.propose(
            "pieces", pieces if count == n_clusters else _joined(nodes.points, pieces, n_clusters, pace)
        )
        return search
    for name, graph in zip(VIEWS, search.graphs, strict=False):
        search.propose(name, cut_by_merging(graph, n_clusters, pace))
        if search.cheapest.score <= _NEGLIGIBLE_CUT:
            break
    if search.cheapest.score > _OVERLAP * n_clusters:
        pace.tick()
        with suppress(*SOLVER_ERRORS):
            search.propose("eigenvectors", cut_by_eigenvectors(search.graphs[0], n_clusters))
    return search


def _uncut_pieces(points: Floats, wanted: int, pace: Pace) -> tuple[int, Ints] | None:
    """A small K whose plain graph is already in c pieces of like size, and those pieces.

    Sparse curves that run side by side are finer than the views can see. Chance breaks off only small pieces.
    """
    neighbors, _ = neighbors_of(points, min(max(_FEW_NEIGHBORS), len(points) - 1), pace=pace)
    for count in _FEW_NEIGHBORS:
        found, pieces = pieces_of(neighbors[:, :count])
        if found == wanted and np.bincount(pieces).min() >= len(points) / wanted / 2:
            return count, pieces
    return None


def _joined(points: Floats, pieces: Ints, wanted: int, pace: Pace) -> Ints:
    """Join the closest pieces until there are c."""
    gaps = squared_distances(points, pace)
    gaps[pieces[:, None] == pieces] = 0
    pace.tick()
    return AgglomerativeClustering(wanted, metric="precomputed", linkage="single").fit_predict(gaps)
