"""Partitions worth scoring, from families that fail on different data."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.random import RandomState

from .._common import Floats, Ints, count_distinct
from .._eigen import principal_axis
from .._nearest import nearest
from .._pace import Pace
from .._points import group_sums, nearest_row, stand_ins
from ..cut_search import CutSearch
from ._batch_lloyd import lloyd
from ._borders import Borders
from ._families import mixture, peaks
from ._grain import has_grain
from ._kmeans_path import search, summarise
from ._links import LinkedPoints
from ._sample import Sample
from ._spectrum import grain_spectrum, graph_size, plain_spectrum

Family = Literal["kmeans", "mixture", "graph", "density", "cut search", "slices"]

_KMEANS_CELLS = 1000
_HALF_SURE = 0.5
_PIECES = 17  # Of a graph that is cut into far too many, so that none straddles a gap.


@dataclass(frozen=True, eq=False)
class Candidate:
    family: Family
    labels: Ints
    """Of the sample's points, from 0 without gaps."""
    has_own_k: bool = False
    """Whether its gaps set its k, whatever range was asked for."""
    elbow: float = 0.0
    """Of k-means: the log of what this k gains in SSE over what the next gains, beyond the usual fall."""

    @cached_property
    def k(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def is_smooth(self) -> bool:
        """Whether a model with few parameters draws its borders."""
        return self.family in ("kmeans", "mixture", "slices")

    def borders(self, linked: LinkedPoints) -> Borders:
        """Free-form ones seek out narrow places. With many columns the density is too rough to say so."""
        return Borders(linked, self.labels, strict=not self.is_smooth and linked.shows_density)

    def without_groups_under(self, fewest: float, points: Floats) -> "Candidate":
        """Each point of a smaller group follows its nearest in another."""
        labels = np.unique(self.labels, return_inverse=True)[1]
        while (sizes := np.bincount(labels)).min() < fewest and len(sizes) > 1:
            gone = labels == sizes.argmin()
            labels[gone] = labels[~gone][nearest_row(points[gone], points[~gone])]
            labels -= labels > sizes.argmin()
        return Candidate(self.family, labels, self.has_own_k, self.elbow * (len(sizes) == self.k))

    def on_every_row(self, sample: Sample, pace: Pace) -> Ints:
        """A row outside the sample goes by the family's own model, or else follows its nearest in it."""
        points, table, labels = sample.points, sample.table, self.labels
        if self.family == "slices":
            return _slices(table, points, self.k)
        if self.family == "kmeans" and not sample.is_whole:
            return nearest(table, group_sums(points, labels, self.k) / np.bincount(labels)[:, None])
        if self.family == "mixture" and not sample.is_whole:
            return mixture(points @ sample.main_axes, labels, steps=1)(table @ sample.main_axes)
        return labels[nearest_row(table, points, pace.tick)]


def by_kmeans(points: Floats, ks: range, random: RandomState, pace: Pace) -> list[Candidate]:
    last = count_distinct(points, ks[-1] + 1)
    cells, weights = summarise(points, max(_KMEANS_CELLS, 30 * last), random, last)
    found = search(cells, last, random, weights, 3, lambda *_: pace.tick())
    gains = -np.diff([found[k].sse for k in sorted(found)] + [0]).clip(max=-1e-12 * found[1].sse)
    # Even without groups the early gains fall fast: by 3·log(k/(k − 1)) on a line, and less otherwise.
    elbows = {k: np.log(gains[k - 2] / gains[k - 1]) - 1.5 * np.log(k / (k - 1)) for k in range(2, last + 1)}
    cuts = {k: lloyd(points, found[k].centers[None], tolerance=1e-5, steps=20).labels for k in ks}
    return [Candidate("kmeans", labels, elbow=round(elbows.get(k, 0.0), 6)) for k, labels in cuts.items()]


def by_mixture(sample: Sample, starts: list[Candidate], pace: Pace) -> Iterator[Candidate]:
    narrow = sample.points @ sample.main_axes
    for start in starts:
        pace.tick()
        yield Candidate("mixture", mixture(narrow, start.labels)(narrow))


def by_neighbours(linked: LinkedPoints, ks: range, pace: Pace) -> Iterator[Candidate]:
    """Spectral cuts for each k; and fine partitions of any shape, joined as far as their gaps allow."""

    def joined(family: Family, labels: Ints) -> Candidate:
        borders = Borders(linked, np.unique(labels, return_inverse=True)[1], strict=True)
        return Candidate(family, borders.join_until_sure(pace.tick), has_own_k=True)

    nodes = linked.points[: graph_size(linked.points, 10 * ks[-1])]
    node = stand_ins(linked.points, np.arange(len(nodes)))
    pace.tick()
    plain = plain_spectrum(nodes, ks[-1])
    yield from (Candidate("graph", plain.partition(k)[node]) for k in ks)
    pace.tick()
    if has_grain(nodes):
        pieces = min(max(_PIECES, ks[-1] + 5), len(nodes) // 3)
        yield joined("graph", grain_spectrum(nodes, pieces).partition(pieces)[node])
    hills = Candidate("density", np.unique(peaks(linked), return_inverse=True)[1], has_own_k=True)
    yield joined("density", hills.labels)
    # Among many groups that touch, some borders are always doubtful, and joining runs on through them.
    if hills.k > ks[-1]:
        borders = Borders(linked, hills.labels, strict=True)
        if np.median([borders.gap_around(hill) for hill in range(hills.k)]) >= _HALF_SURE:
            yield hills


def by_cut_search(points: Floats, k: int, pace: Pace) -> Candidate:
    model = CutSearch(k, max_samples=max(2000, k), random_state=0)
    return Candidate("cut search", model.fit(points, progress=lambda *_: pace.tick()).labels_)


def by_slices(points: Floats, k: int) -> Candidate:
    """Equal slices of the longest axis, for when nothing else leaves every group large enough."""
    return Candidate("slices", _slices(points, points, k))


def _slices(rows: Floats, points: Floats, k: int) -> Ints:
    along = rows @ principal_axis(points - points.mean(axis=0))[1]
    return np.searchsorted(np.sort(along), along) * k // len(rows)
