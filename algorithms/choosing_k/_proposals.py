"""Partitions worth testing, from four families that fail on different data."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from .._common import Floats, Ints
from .._points import group_sums, leading_axes
from ._evidence import Evidence
from ._grain import has_grain
from ._spectrum import along_grain, clearest, separation
from ._terrain import Terrain

Family = Literal["kmeans", "mixture", "density", "graph"]

CLEAR_SEPARATION = 0.75
_MOUND = 0.7
_FAINT_PEAK = 2.0  # Standard errors of log density.
MIXTURE_COLUMNS = 10
_MIXTURE_ROWS = 2500


@dataclass(frozen=True, eq=False)
class Proposal:
    family: Family
    labels: Ints
    """Of the terrain's points."""
    named: float | None = None
    """If its family singles it out without looking at its borders, the evidence that each of them needs."""


def proposals(evidence: Evidence, terrain: Terrain) -> Iterator[Proposal]:
    points = terrain.points
    narrow = (points - points.mean(axis=0)) @ leading_axes(points, MIXTURE_COLUMNS)
    for rank, (k, sharpness) in enumerate(_elbows(evidence.sse)[:2]):
        # Small clusters give sharp elbows by chance, and so do the pieces of a ring or a bar.
        doubt = max(0, 0.6 + 2.5 * np.sqrt(k / len(points)) - sharpness)
        labels = evidence.kmeans_labels[k]
        named = 1.0 + 5 * doubt if rank == 0 and _are_mounds(terrain, labels) else None
        if rank == 0:
            yield Proposal("kmeans", labels, named)
        labels = mixture(narrow, labels)
        yield Proposal("mixture", labels, named if named and _are_mounds(terrain, labels) else None)
    yield Proposal("density", _peaks(terrain))
    if jumps := separation(evidence.graphs):
        k, graph = max(jumps, key=lambda k: round(jumps[k], 3)), clearest(evidence.graphs)
        named = 1.5 if jumps[k] >= CLEAR_SEPARATION else None
        yield Proposal("graph", graph.partition(k)[evidence.linked], named)
        # Far too many pieces, of a sparse graph: none straddles a gap, and the test joins them again.
        graph = evidence.graphs[:2][-1]
        yield Proposal("graph", graph.partition(max(jumps))[evidence.linked])
        if has_grain(points):
            yield Proposal("graph", along_grain(graph).partition(max(jumps))[evidence.linked])


def _elbows(sse: Mapping[int, float]) -> list[tuple[int, float]]:
    """Each k with the log of its gain in SSE over the next k's, sharpest first."""
    ks, errors = np.array(list(sse))[1:-1], np.array(list(sse.values()))
    gains = -np.diff(errors / errors[0]).clip(max=-1e-12)
    # Even without clusters the early gains fall fast: by 3·log(k/(k − 1)) on a line, and less otherwise.
    sharpness = np.log(gains[:-1] / gains[1:]) - 1.5 * np.log(ks / (ks - 1))
    return sorted(zip(ks.tolist(), sharpness, strict=True), key=lambda pair: -round(pair[1], 5))


def _are_mounds(terrain: Terrain, labels: Ints) -> bool:
    """Whether most groups thin out steadily from their centres, as a Gaussian does."""
    correlations = []
    for j in np.unique(labels):
        points, emptiness = terrain.points[labels == j], np.log(terrain.reach[labels == j])
        offsets = points - points.mean(axis=0)
        spreads, axes = np.linalg.eigh(offsets.T @ offsets)
        remoteness = np.sqrt((offsets @ axes) ** 2 @ (1 / (spreads + 1e-3 * spreads.mean() + 1e-100)))
        varies = remoteness.std() > 0 and emptiness.std() > 0
        correlations.append(np.corrcoef(remoteness, emptiness)[0, 1] if varies else 0.0)
    return bool(np.median(correlations) >= _MOUND)


def mixture(points: Floats, labels: Ints, steps: int = 25) -> Ints:
    """The labels after EM for a Gaussian mixture, with each covariance drawn a little towards their mean.

    A Gaussian's log density is linear in 1, x and xxᵀ, so each step is two products for all the components.
    scikit-learn's loop over them would cost more than the rest of the search.
    """
    labels, m = np.unique(labels, return_inverse=True)[1], points.shape[1]
    X = points / (points.std() or 1.0)
    terms = np.column_stack([np.ones(len(X)), X, (X[:, :, None] * X[:, None]).reshape(len(X), -1)])
    stride = 1 + len(X) // _MIXTURE_ROWS
    fitted, sums = np.ascontiguousarray(terms[::stride]), group_sums(terms, labels, labels.max() + 1) / stride
    for _ in range(steps):
        sizes = sums[:, 0, None, None] + 1e-9
        means = sums[:, 1 : m + 1, None] / sizes
        scatters = sums[:, m + 1 :].reshape(-1, m, m) - sizes * means * means.transpose(0, 2, 1)
        pooled = scatters.sum(axis=0) / sizes.sum()
        pooled += (1e-3 * np.trace(pooled) / m + 1e-10) * np.eye(m)
        precisions = np.linalg.inv((scatters + m * pooled) / (sizes + m))
        linear = (precisions @ means)[:, :, 0]
        offsets = np.linalg.slogdet(precisions)[1] - (linear * means[:, :, 0]).sum(axis=1)
        layer = np.column_stack(
            [np.log(sizes.ravel()) + offsets / 2, linear, -precisions.reshape(len(sizes), -1) / 2]
        )
        scores = layer @ fitted.T
        shares = np.exp((scores - scores.max(axis=0)).clip(-50))
        sums = shares / shares.sum(axis=0) @ fitted
    return (terms @ layer.T).argmax(axis=1)


def _peaks(terrain: Terrain) -> Ints:
    """Each point climbs to a peak of the density. A peak that barely rises above a pass joins the next."""
    n, dimension = len(terrain.points), min(terrain.points.shape[1], 4)
    steps = np.column_stack([np.arange(n), terrain.neighbours])
    peak = steps[np.arange(n), terrain.radius[steps].argmin(axis=1)]
    while not np.array_equal(peak, further := peak[peak]):
        peak = further
    tops, basin = np.unique(peak, return_inverse=True)
    sides = basin[terrain.links]
    across = np.flatnonzero(sides[0] != sides[1])
    passes = np.maximum(terrain.lengths[across], terrain.radius[terrain.links[:, across]].max(axis=0))
    order = np.argsort(passes, kind="stable")
    low, high = np.sort(sides[:, across[order]], axis=0)
    owner, radii = np.arange(len(tops)), terrain.radius[tops]
    faint = np.exp(_FAINT_PEAK / dimension / np.sqrt(terrain.crowd))
    for i in np.sort(np.unique(low * len(tops) + high, return_index=True)[1]):
        higher, lower = sorted(owner[[low[i], high[i]]], key=radii.__getitem__)
        if passes[order[i]] < faint * radii[lower]:
            owner[owner == lower] = higher
    return owner[basin]
