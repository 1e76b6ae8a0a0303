"""How well the chosen groups come back when their family is refitted on resampled points."""

from collections.abc import Callable

import numpy as np
from numpy.random import RandomState
from scipy import sparse

from .._common import Floats, Ints, Progress, count_distinct
from .._pace import UNWATCHED
from .._points import group_sums
from .._starts import plus_plus
from ..cut_search._cuts import cut_by_merging, normalised_cut, polished
from ._batch_lloyd import lloyd
from ._candidates import Candidate
from ._families import mixture
from ._links import LinkedPoints
from ._sample import Sample
from ._stability import resampled_overlaps

_RESAMPLES = 10
_ROWS = 2000
_FRESH_STARTS = 3

Refit = Callable[[Ints, Ints], Ints]
"""From some points' numbers and their present groups, to their new ones."""


def stability(
    chosen: Candidate,
    sample: Sample,
    has_gaps: bool,
    random: RandomState,
    progress: Progress,
) -> Floats:
    """Each refit starts from the groups themselves. Without gaps they are one local optimum among many, so
    fresh starts compete."""
    if sample.linked and not chosen.is_smooth:
        refit = _by_links(sample.linked, has_gaps)
    else:
        refit = _by_centres(sample, chosen.family == "mixture", has_gaps, random)

    def refit_rows(rows: Ints) -> Ints:
        return refit(rows, np.unique(chosen.labels[rows], return_inverse=True)[1])

    # Fewer points would tear the links apart.
    rows = max(_ROWS, 40 * chosen.k) if chosen.is_smooth else len(sample.rows)
    return resampled_overlaps(chosen.labels, refit_rows, _RESAMPLES, rows, random, progress)


def _by_centres(sample: Sample, is_mixture: bool, has_gaps: bool, random: RandomState) -> Refit:
    points, narrow = sample.points, sample.points @ sample.main_axes

    def refit(rows: Ints, groups: Ints) -> Ints:
        drawn, k = points[rows], groups.max() + 1
        if count_distinct(drawn, k) < k:
            return groups
        if not (is_mixture and has_gaps):
            fresh = [drawn[plus_plus(drawn, k, random)] for _ in range(0 if has_gaps else _FRESH_STARTS)]
            own = group_sums(drawn, groups, k) / np.bincount(groups)[:, None]
            groups = lloyd(drawn, np.array([own, *fresh]), tolerance=1e-4).labels
        return mixture(narrow[rows], groups)(narrow[rows]) if is_mixture else groups

    return refit


def _by_links(linked: LinkedPoints, has_gaps: bool) -> Refit:
    size = len(linked.points)
    links = sparse.csr_matrix((linked.weights, tuple(linked.links)), shape=(size, size))
    # A point whose neighbours were not drawn still needs some weight.
    graph = links + links.T + 1e-6 * sparse.identity(size, format="csr")

    def refit(rows: Ints, groups: Ints) -> Ints:
        drawn = graph[rows][:, rows]
        cuts = [polished(drawn, groups, 3)]
        if not has_gaps:
            cuts.append(cut_by_merging(drawn, groups.max() + 1, UNWATCHED))
        return min(cuts, key=lambda labels: normalised_cut(drawn, labels))

    return refit
