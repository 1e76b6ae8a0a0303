"""Partitions worth scoring, from families that fail on different data."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.random import RandomState

from .._batch_lloyd import lloyd
from .._kmeans_path import search, summarise
from .._local_metric import has_directions
from .._pace import Pace
from .._points import leading_axes, nearest_row, stand_ins
from .._spectrum import curve_spectrum, plain_spectrum
from ..common import Floats, Ints, count_distinct
from ..cut_search import CutSearch
from ..latent_classes._em import CodedTable
from ._agreement import SAME, adjusted_rand
from ._borders import Borders
from ._families import MIXTURE_COLUMNS, MixtureFitter, class_path, closest_merged, peaks
from ._links import LinkedPoints

Family = Literal["kmeans", "mixture", "graph", "density", "cut search", "latent classes", "slices"]

_KMEANS_CELLS = 1000
_GRAPH_NODES = 1000  # Four times as many where the density shows, since thin curves would tear.
_CHEAP_ROWS = 500
_HALF_SURE = 0.5
_CORE, _STRAYED = 0.8, 0.4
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
    information: float = 0.0
    """Of latent classes: the log-likelihood gained over one class, less AIC's charge, in nats a row."""
    start: Ints | None = None
    """The groups from which EM began, if it was fitted by EM."""
    has_one_shape: bool = False
    """Of a mixture: whether its Gaussians share their covariance."""

    @cached_property
    def k(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def is_smooth(self) -> bool:
        """Whether a model with few parameters draws its borders."""
        return self.family in ("kmeans", "mixture", "latent classes", "slices")

    @property
    def is_mostly_one_group(self) -> bool:
        return bool(np.bincount(self.labels).max() > _CORE * len(self.labels))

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
        return replace(self, labels=labels, elbow=self.elbow if len(sizes) == self.k else 0.0)


def by_kmeans(points: Floats, ks: range, random: RandomState, pace: Pace) -> list[Candidate]:
    last = count_distinct(points, ks[-1] + 1)
    cells, weights = summarise(points, max(_KMEANS_CELLS, 30 * last), random, last)
    found = search(cells, last, random, weights, 3, lambda *_: pace.tick())
    gains = -np.diff([found[k].sse for k in sorted(found)] + [0]).clip(max=-1e-12 * found[1].sse)
    # Even without groups the early gains fall fast: by 3·log(k/(k − 1)) on a line, and less otherwise.
    elbows = {k: np.log(gains[k - 2] / gains[k - 1]) - 1.5 * np.log(k / (k - 1)) for k in range(2, last + 1)}
    cuts = {k: lloyd(points, found[k].centers[None], tolerance=1e-5, steps=20).labels for k in ks}
    return [Candidate("kmeans", labels, elbow=round(elbows.get(k, 0.0), 6)) for k, labels in cuts.items()]


def by_mixture(points: Floats, starts: list[Candidate], pace: Pace) -> list[Candidate]:
    """The likeliest fit for each k, by rising k."""
    fitter, is_wide = MixtureFitter(points @ leading_axes(points, MIXTURE_COLUMNS)), points.shape[1] > 3
    # Few rows in many columns have many optima, and there a start costs little.
    is_thorough = is_wide and len(points) <= _CHEAP_ROWS
    found: list[Candidate] = []
    for k, same_k in sorted(_by_k(starts, 1 if is_thorough else SAME).items(), reverse=True):
        pace.tick()
        if is_thorough and found and found[-1].k == k + 1:
            same_k.append(closest_merged(points, found[-1].labels, k + 1))
        fits = (_mixture_from(fitter, start, is_wide) for start in same_k)
        found.append(max(fits, key=lambda pair: pair[0])[1])
    return found[::-1]


def _mixture_from(fitter: MixtureFitter, start: Ints, is_wide: bool) -> tuple[float, Candidate]:
    """With its log-likelihood. Among skewed columns EM can leave its start for one large core and the few
    rows beyond it. Gaussians of one shape cannot."""
    fit = fitter.fit(start)
    found = Candidate("mixture", fit.labels, start=start)
    if is_wide and found.is_mostly_one_group and adjusted_rand(fit.labels, start) < _STRAYED:
        fit = fitter.fit(start, one_shape=True)
        found = replace(found, labels=fit.labels, has_one_shape=True)
    return fit.log_likelihood, found


def by_latent_classes(
    table: CodedTable, points: Floats, starts: list[Candidate], pace: Pace
) -> Iterator[Candidate]:
    for fit, start in class_path(table, points, _by_k(starts), pace.tick):
        parameters = fit.classes.penalty * 2 / np.log(len(points))
        information = round((fit.log_likelihood - parameters) / len(points), 9)
        yield Candidate("latent classes", fit.labels, information=information, start=start)


def _by_k(starts: list[Candidate], alike: float = SAME) -> dict[int, list[Ints]]:
    """A start that is so `alike` an earlier one is left out."""
    found: dict[int, list[Ints]] = {}
    for each in starts:
        if all(adjusted_rand(each.labels, other) < alike for other in found.setdefault(each.k, [])):
            found[each.k].append(each.labels)
    return found


def by_neighbours(linked: LinkedPoints, ks: range, pace: Pace) -> Iterator[Candidate]:
    """Spectral cuts for each k; and fine partitions of any shape, joined as far as their gaps allow."""

    def joined(family: Family, labels: Ints) -> Candidate:
        borders = Borders(linked, np.unique(labels, return_inverse=True)[1], strict=True)
        return Candidate(family, borders.join_until_sure(pace.tick), has_own_k=True)

    nodes = linked.points[: max(_GRAPH_NODES * (4 if linked.shows_density else 1), 10 * ks[-1])]
    node = stand_ins(linked.points, np.arange(len(nodes)))
    pace.tick()
    plain = plain_spectrum(nodes, ks[-1])
    yield from (Candidate("graph", plain.partition(k)[node]) for k in ks)
    pace.tick()
    if has_directions(nodes):
        pieces = min(max(_PIECES, ks[-1] + 5), len(nodes) // 3)
        yield joined("graph", curve_spectrum(nodes, pieces).partition(pieces)[node])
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
