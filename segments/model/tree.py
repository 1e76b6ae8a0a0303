"""How the segments came about, and what each inherits: its colour, its grade and the user's part in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal

import numpy as np

from ..partition import Grade
from .clustering import Clustering
from .edits import Edit, HandMade, Merge, Split

Origin = Literal["found", "split", "merged", "by hand"]
GRADES: tuple[Grade | None, ...] = (None, "arbitrary", "stable segments", "distinct groups")
"""From the weakest."""


@dataclass(frozen=True)
class Node:
    """A segment, of now or from before an edit. Its position in the tree never changes."""

    name: str
    origin: Origin
    colour: int
    """A position in the palette."""
    parents: tuple[int, ...] = ()
    """Positions in the tree. Those of a segment made by hand gave it rows, and may still be there."""
    cluster: int | None = None
    """None once it is gone."""
    by_hand: bool = False
    """Whether the user drew it, or a segment that it comes from."""
    outcome_seen: str | None = None
    """The outcome that was on show when the user shaped it."""
    grade: Grade | None = None
    stability: float = np.nan


def grow(root: Clustering, edits: Sequence[Edit], names: Sequence[str]) -> tuple[Node, ...]:
    """`names` are those of the present segments."""
    tree = _Growing(root)
    for edit in edits:
        if isinstance(edit, Split):
            tree.split(edit)
        elif isinstance(edit, Merge):
            tree.merge(edit)
        else:
            tree.draw(edit)
    for cluster, (at, name) in enumerate(zip(tree.present, names, strict=True)):
        tree.nodes[at] = replace(tree.nodes[at], name=name, cluster=cluster)
    return tuple(tree.nodes)


def present(tree: Sequence[Node]) -> list[int]:
    """The position in the tree of each cluster."""
    clusters = {node.cluster: at for at, node in enumerate(tree) if node.cluster is not None}
    return [clusters[cluster] for cluster in range(len(clusters))]


def _graded(node: Node, clustering: Clustering, cluster: int) -> Node:
    if clustering.judgement is None:
        return node
    stability = float(clustering.judgement.stability[cluster])
    return replace(node, grade=clustering.judgement.grade, stability=stability)


class _Growing:
    def __init__(self, root: Clustering) -> None:
        self.nodes = [_graded(Node("", "found", cluster), root, cluster) for cluster in range(root.k)]
        self.present = list(range(root.k))

    def split(self, edit: Split) -> None:
        (at,) = self._named((edit.cluster,), (edit.name,))
        parent, parts = self.nodes[at], edit.parts(len(self.present))
        seen = edit.outcome_seen or parent.outcome_seen
        for own in np.argsort(parts).tolist():
            is_largest = parts[own] == edit.cluster
            colour = parent.colour if is_largest else self._free_colour()
            node = Node("", "split", colour, (at,), by_hand=parent.by_hand, outcome_seen=seen)
            added = self._add(_graded(node, edit.clustering, own))
            if is_largest:
                self.present[edit.cluster] = added
            else:
                self.present.append(added)

    def merge(self, edit: Merge) -> None:
        places = self._named(edit.clusters, edit.names)
        parents = [self.nodes[at] for at in places]
        node = Node(
            "",
            "merged",
            parents[0].colour,
            places,
            by_hand=any(each.by_hand for each in parents),
            outcome_seen=edit.outcome_seen or parents[0].outcome_seen,
            grade=min((each.grade for each in parents), key=GRADES.index),
        )
        self.present[min(edit.clusters)] = self._add(node)
        self.present = [at for at in self.present if at not in places]

    def draw(self, edit: HandMade) -> None:
        places = self._named(edit.sources, edit.source_names)
        gone = [self.present[cluster] for cluster in edit.emptied]
        for at in places:  # What is left of these was shaped by the same hand.
            seen = edit.outcome_seen or self.nodes[at].outcome_seen
            self.nodes[at] = replace(self.nodes[at], outcome_seen=seen)
        colour, seen = self._free_colour(), edit.outcome_seen
        node = Node("", "by hand", colour, places, by_hand=True, outcome_seen=seen, grade="arbitrary")
        self.present = [*(at for at in self.present if at not in gone), self._add(node)]

    def _named(self, clusters: Sequence[int], names: Sequence[str]) -> tuple[int, ...]:
        places = tuple(self.present[cluster] for cluster in clusters)
        for at, name in zip(places, names, strict=True):
            self.nodes[at] = replace(self.nodes[at], name=name)
        return places

    def _add(self, node: Node) -> int:
        self.nodes.append(node)
        return len(self.nodes) - 1

    def _free_colour(self) -> int:
        used = {self.nodes[at].colour for at in self.present}
        return next(colour for colour in count() if colour not in used)
