"""Hierarchical clustering: merges in the plane, beside a dendrogram whose cut is the timeline."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import ConvexHull, QhullError
from scipy.spatial.distance import cdist
from sklearn.metrics import euclidean_distances

from algorithms import MergeStep, SteppedAgglomerative, first_row_order, renumber
from data.keys import digest
from data.view import Floats, View, sample_rows
from data.wording import counted

from .fits import Fit, Result, truth_sentence
from .marks import Dendrogram, Edges, Handle, Integers, Rings
from .parts import beside, cells_axis, plane, points, row_names, row_numbers, short, view_note
from .stage import Action, Axis, Plot, Scene, Sheet
from .wire import Track

MOST_POINTS = 10_000
LAST_MERGES = 50
"""These get a frame each. The ones before, which join near neighbours, go by in `EARLY_FRAMES`."""
EARLY_FRAMES = 12
MOST_BRANCHES = 250
MATRIX_ROWS, MATRIX_SIDE = 40, 6
MEANINGS = {
    "single": "the distance between their closest points",
    "complete": "the distance between their furthest points",
    "average": "the mean distance over all pairs",
    "ward": "√(2 × the rise in SSE)",
}


@dataclass(frozen=True)
class Tree:
    """A fit, and the cut at which it is shown."""

    fitted: Fit[SteppedAgglomerative]
    k: int

    @property
    def key(self) -> str:
        return digest(self.fitted.key, self.k)

    @cached_property
    def counts(self) -> list[int]:
        """The clusters on each frame."""
        leaves = len(self.fitted.value.history_)
        last = min(leaves, LAST_MERGES)
        early = np.geomspace(leaves, last, EARLY_FRAMES + 1).round().astype(int).tolist()
        return sorted({*early, *range(1, last), self.k}, reverse=True)

    def step(self, count: int) -> MergeStep:
        return self.fitted.value.history_[-count]

    def groups(self, count: int) -> list[Integers]:
        """Each cluster's rows in the tree, by first row."""
        rows = self.fitted.value.sample_rows_
        labels = renumber(self.step(count).labels[rows])
        return [rows[labels == cluster] for cluster in range(count)]

    def halves(self, step: MergeStep) -> list[Integers]:
        """The rows of the two clusters that a step merged."""
        rows = self.fitted.value.leaves_[step.first_leaf :][: sum(step.sizes)]
        return np.split(rows, step.sizes[:1])

    def leaf_labels(self, count: int) -> Integers:
        """By first row up to k. Below that cut the larger part keeps the number, so colours hold still."""
        model = self.fitted.value
        labels = model.cut(min(count, self.k))[model.leaves_].astype(np.int16)
        for number in range(self.k, count):
            step = self.step(number)
            (left, right), first = step.sizes, step.first_leaf
            labels[
                slice(first, first + left) if left < right else slice(first + left, first + left + right)
            ] = number
        return labels

    def result(self, count: int) -> Result:
        model = self.fitted.value
        labels, code = model.cut(count), f"labels = {self.fitted.code}.cut({count})"
        if count > self.k:
            labels = self.leaf_labels(count)[model.leaf_of_]
            code += f"\nlabels = algorithms.renumber(labels, {first_row_order(labels).argsort().tolist()})"
        return Result(
            f"{model.linkage.capitalize()} linkage, cut at {counted(count, 'cluster')}.", labels, code
        )


def linkage_distances(X: Floats, groups: Sequence[Integers], linkage: str) -> Floats:
    """Between every two groups, from the definition."""

    def between(a: Floats, b: Floats) -> float:
        if linkage == "ward":
            return float(
                np.linalg.norm(a.mean(axis=0) - b.mean(axis=0)) * np.sqrt(2 / (1 / len(a) + 1 / len(b)))
            )
        pairs = cdist(a, b)
        return float({"single": pairs.min(), "complete": pairs.max(), "average": pairs.mean()}[linkage])

    return np.array([[0.0 if a is b else between(X[a], X[b]) for b in groups] for a in groups])


def _called(view: View, rows: Integers, most: int = 4) -> str:
    numbers = np.sort(view.prepared.rows[rows])
    return ",".join(map(str, numbers)) if len(rows) <= most else f"{numbers[0]},…"


def _described(view: View, rows: Integers) -> str:
    if len(rows) <= 2 and (names := row_names(view, np.sort(rows))):
        return f"{{{', '.join(names)}}}"
    return f"{{{_called(view, rows)}}}" if len(rows) <= 4 else f"a cluster of {len(rows):,}"


def _caption(view: View, tree: Tree, before: int, count: int) -> str:
    step, linkage = tree.step(count), tree.fitted.value.linkage
    if step.kind == "start":
        return f"Start: {counted(count, 'point')}, each a cluster of its own. Press play or →."
    height = short(step.height)
    if before - count > 1:
        done = f"{before - count:,} merges of near neighbours, up to a distance of {height}."
    else:
        first, second = (_described(view, rows) for rows in tree.halves(step))
        number = len(tree.fitted.value.history_) - count
        done = f"Merge {number:,}: {first} and {second} join at {height}, {MEANINGS[linkage]}."
    if count == 1:
        return f"{done} One cluster is left, so the tree is complete."
    truth = truth_sentence(view.prepared, step.labels) if count == tree.k else ""
    coming = short(tree.step(count - 1).height)
    return f"{done} {count:,} clusters remain; the next merge is at {coming}. {truth}"


def _ends(X: Floats, halves: list[Integers], linkage: str) -> Floats:
    """Where a merge's distance is measured: between two of its points, or its means."""
    first, second = (X[rows] for rows in halves)
    if linkage not in ("single", "complete"):
        return np.array([first.mean(axis=0), second.mean(axis=0)])
    distances = euclidean_distances(first - first[0], second - first[0], squared=True)
    a, b = divmod(int(distances.argmin() if linkage == "single" else distances.argmax()), len(second))
    return np.array([first[a], second[b]])


def _hulls(parts: Sequence[Floats]) -> Floats:
    """The sides of each part's convex hull, end after end."""
    sides = [np.empty((0, 2))]
    for xy in parts:
        try:
            sides.append(xy[ConvexHull((xy - xy[0]) / (np.ptp(xy, axis=0) + 1e-300)).simplices.ravel()])
        except QhullError:  # The points lie on a line.
            sides.append(xy[np.lexsort(xy.T)[[0, -1]]] if np.ptp(xy, axis=0).any() else xy[:0])
    return np.concatenate(sides)


def _picture(view: View, tree: Tree, among: Integers, leaf_labels: Sequence[Integers]) -> Plot:
    model, X = tree.fitted.value, view.prepared.X
    ends, hulls = [], []
    for before, count in zip([0, *tree.counts], tree.counts, strict=False):
        halves = tree.halves(tree.step(count)) if before - count == 1 else []
        ends.append(view.project(_ends(X, halves, model.linkage)) if halves else np.empty((0, 2)))
        hulls.append(_hulls([view.project(X[rows]) for rows in halves]))

    def lines(places: list[Floats]) -> tuple[Track[Floats], Track[Integers]]:
        return Track(places), Track([np.arange(len(xy)) for xy in places])

    leaves = model.leaf_of_[view.drawn[among]]
    return plane(
        view,
        "The clusters, and the latest merge",
        Edges(*lines(hulls), ink="muted", dashed=True),
        points(view, Track([labels[leaves] for labels in leaf_labels]), among),
        Edges(*lines(ends), ink="accent", width=2.5),
        Rings(Track(ends), radius=4),
        *row_numbers(view),
    )


def _dendrogram(view: View, tree: Tree, leaf_labels: Sequence[Integers]) -> Plot:
    model = tree.fitted.value
    size, shown = len(model.history_), model.history_[1:][-MOST_BRANCHES:]
    feet: dict[int, tuple[float, float]] = {}
    merges, leg_leaves = [], list[int]()
    for step in shown:
        firsts = step.first_leaf, step.first_leaf + step.sizes[0]
        left, right = (
            feet.get(cluster, (first + (count - 1) / 2, 0.0))
            for cluster, first, count in zip(step.merged, firsts, step.sizes, strict=True)
        )
        feet[2 * size - 1 - step.n_clusters] = (left[0] + right[0]) / 2, step.height
        merges.append((*left, *right, step.height))
        leg_leaves += firsts
    top = 1.14 * (model.history_[-1].height or 1)
    reached = np.array([tree.step(count).height for count in tree.counts])
    cuts = (reached + [tree.step(count - 1).height if count > 1 else top for count in tree.counts]) / 2
    branches = Dendrogram(
        np.array(merges),
        Track([labels[leg_leaves] for labels in leaf_labels]),
        Track([max(0, len(shown) + 1 - count) for count in tree.counts]),
        Track(cuts.tolist()),
    )
    names = list(map(str, view.prepared.rows[model.leaves_])) if size <= MATRIX_ROWS else None
    title = "Dendrogram" + (f" of the last {len(shown)} merges" if len(shown) < size - 1 else "")
    cut = Handle(branches.cut, Track([counted(count, "cluster") for count in tree.counts]), "cut", reached)
    across = cells_axis(size, "row" if names else "", hidden=not names, names=names)
    return Plot("tree", title, across, Axis((0, top), "distance"), [branches, cut], wide=True)


def _matrix(view: View, tree: Tree) -> Sheet:
    """On each frame, the distances among the clusters that merge soonest."""
    titles, headers, tables = [], [], []
    for count in tree.counts:
        groups = tree.groups(count)
        coming = [rows for later in range(count - 1, 0, -1) for rows in tree.halves(tree.step(later))]
        soonest = list(dict.fromkeys(min(rows) for rows in coming or groups))[:MATRIX_SIDE]
        groups = [rows for rows in groups if rows[0] in soonest]
        names = [_called(view, rows, 2) for rows in groups]
        distances = linkage_distances(view.prepared.X, groups, tree.fitted.value.linkage)
        cells = [
            [short(value, 3) if j < i else "" for j, value in enumerate(row[:-1])]
            for i, row in enumerate(distances)
        ]
        if coming:
            j, i = (place for place, rows in enumerate(groups) if rows[0] in soonest[:2])
            cells[i][j] = f"[{cells[i][j]}]"
        some = f"{len(groups)} of the " if len(groups) < count else ""
        titles.append(f"Distances among {some}{count} clusters; [least]" if coming else "No distance is left")
        headers.append(["rows", *names[:-1]])
        # Empty rows keep the sheet's height, and so the dendrogram, still.
        rows = [[name, *row] for name, row in zip(names, cells, strict=True)][bool(coming) :]
        tables.append(rows + [[" "]] * (min(MATRIX_SIDE, tree.counts[0]) - 1 - len(rows)))
    return Sheet("matrix", Track(titles), Track(tables), header=Track(headers))


def merging(view: View, tree: Tree) -> Scene:
    counts, among = tree.counts, sample_rows(len(view.drawn), MOST_POINTS)
    leaf_labels = [tree.leaf_labels(count) for count in counts]
    for count, labels in zip(counts, leaf_labels, strict=True):
        if count > max(tree.k, 10):  # Among many clusters, a point is grey until it has merged.
            labels[np.bincount(labels)[labels] == 1] = -1
    size, total = counts[0], len(view.prepared.X)
    small = 1 < size <= MATRIX_ROWS
    sampled = (
        f"The tree is of a sample of {size:,} rows; the others follow their nearest." if size < total else ""
    )
    return Scene(
        [_caption(view, tree, before, count) for before, count in zip([0, *counts], counts, strict=False)],
        [_picture(view, tree, among, leaf_labels), _dendrogram(view, tree, leaf_labels)]
        + ([_matrix(view, tree)] if small else []),
        beside("tree", "matrix", rows="minmax(0, 1fr) auto", width=1.15)
        if small
        else beside("tree", width=1.3),
        note=view_note(view, "Drag the dendrogram's line to cut the tree.", sampled, drawn=len(among)),
        counter=[f"k = {count:,}" for count in counts],
        pace=900 if size <= MATRIX_ROWS else 400,
        actions=[Action("replay", "Watch it grow")],
    )


def play(view: View, fit: Fit[SteppedAgglomerative]) -> Scene:
    return merging(view, Tree(fit, fit.value.n_clusters))
