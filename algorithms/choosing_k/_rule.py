"""The rule that turns the evidence into one k."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from sklearn.metrics.cluster import contingency_matrix

from .._common import Ints
from ._evidence import Curve, Evidence

FEW_ROWS = 30
"""With fewer rows, counts of points and neighbours are too small to test."""
VALLEY = 2.2
_VALLEY_AT_WINNER = 1.5
_FAINT_SEPARATION = 0.45
_CLEAR_SEPARATION = 1.0
_TALL_BAR = 0.75
_NOTABLE_BAR = 0.4
_NESTED = 0.95


@dataclass(frozen=True, eq=False)
class Finding:
    k: int
    ground: Literal["valleys", "bar", "graph", "few rows"]
    labels: Ints
    """Of the evidence's sample."""


def peak(curve: Curve) -> int:
    """The k with the highest value; among values that differ only by rounding, the lowest k."""
    return max(sorted(curve), key=lambda k: round(curve[k], 5))


def mean_gap(evidence: Evidence) -> dict[int, float]:
    gaps = evidence.curves["gap"]
    return {k: float(np.mean([gap[k] for gap in gaps])) for k in gaps[0]}


def gap_peak(evidence: Evidence) -> int | None:
    """Where the gap statistic is highest, if that is well outside what references give each other."""
    gap = mean_gap(evidence)
    k = peak(gap)
    spread = np.std([each[k] for each in evidence.curves["gap"]], ddof=1)
    return k if gap[k] > max(0.15, 2 * spread) else None


def excess_persistence(evidence: Evidence) -> dict[int, float]:
    """v(k) less the 3·log(k/(k − 1)) that cutting one even line into k parts gives."""
    return {k: value - 3 * float(np.log(k / (k - 1))) for k, value in evidence.persistence.values.items()}


def separation_needed(evidence: Evidence) -> float:
    """Chance alone opens wider gaps among few points, or along a single line."""
    if len(evidence.graph_rows) < FEW_ROWS:
        return np.inf
    spreads = np.linalg.svd(evidence.points[:1000] - evidence.points[:1000].mean(axis=0), compute_uv=False)
    thin = np.sum(spreads[1:] ** 2) < 0.005 * spreads[0] ** 2
    return _CLEAR_SEPARATION if thin or len(evidence.graph_rows) < 100 else _FAINT_SEPARATION


def has_valleys(evidence: Evidence, k: int) -> bool:
    # Two clusters persist on anything elongated, so only a larger winner counts as a second witness.
    backed = k == evidence.persistence.best_k > 2
    return evidence.valleys.get(k, 0.0) >= (_VALLEY_AT_WINNER if backed else VALLEY)


def decide(evidence: Evidence, limit: float = np.inf) -> Finding | None:
    """The finest partition with at most `limit` clusters that the evidence supports."""
    excess = excess_persistence(evidence)
    compact = {k: "valleys" for k in evidence.valleys if k <= limit and has_valleys(evidence, k)}
    tall = gap_peak(evidence)
    if tall is None or excess.get(tall, 0.0) < _TALL_BAR or len(evidence.rows) < FEW_ROWS:
        tall = None
    elif tall not in compact:
        compact[tall] = "bar"

    separation = {k: value for k, value in evidence.separation.items() if k <= limit}
    pieces = peak(separation) if separation else None
    graph = None
    if pieces is not None and separation[pieces] >= separation_needed(evidence):
        winner = evidence.persistence.best_k
        if separation[pieces] >= _CLEAR_SEPARATION or winner == 2 or winner not in compact:
            graph = Finding(pieces, "graph", evidence.graph_labels(pieces))

    for k in sorted(compact, reverse=True):
        labels = evidence.kmeans_labels[k]
        if graph is None or (k > graph.k and k == tall) or _subdivides(evidence, k, graph):
            return Finding(k, "bar" if compact[k] == "bar" else "valleys", labels)
    if graph is None and len(evidence.rows) < FEW_ROWS:
        k = peak({k: value for k, value in excess.items() if k <= max(2, len(evidence.rows) // 2)})
        if excess[k] >= _NOTABLE_BAR:
            return Finding(k, "few rows", evidence.kmeans_labels[k])
    return graph


def _subdivides(evidence: Evidence, k: int, graph: Finding) -> bool:
    """Whether the k-means clusters are the graph's pieces, or real parts of them."""
    # The arcs of a ring show dips along the lines between their centres, but their bar is short.
    if k < graph.k or (k > graph.k and excess_persistence(evidence).get(k, 1.0) <= 0):
        return False
    overlap = contingency_matrix(evidence.kmeans_labels[k], graph.labels)
    return bool(overlap.max(axis=1).sum() >= _NESTED * overlap.sum())


def alternatives(evidence: Evidence, finding: Finding | None) -> tuple[int, ...]:
    """Up to three other k with support of their own, the strongest first."""
    result, excess = evidence.persistence, excess_persistence(evidence)
    if finding is None:
        return (result.best_k,) if gap_peak(evidence) else ()
    support = {k: v for k, v in evidence.separation.items() if k in excess}
    needed = max(_CLEAR_SEPARATION, separation_needed(evidence))
    support = {k: value for k, value in support.items() if value >= needed}
    for k, value in excess.items():
        if value >= _NOTABLE_BAR and has_valleys(evidence, k):
            support[k] = max(value, support.get(k, 0.0))
    others = sorted(support, key=lambda k: -round(support[k], 5))
    if finding.ground != "graph":  # The bars of k-means say nothing about shapes that it cannot follow.
        bars = [result.best_k, result.runner_up or result.best_k]
        others += [k for k in bars if result.values[k] >= 0.6 * result.values[result.best_k]]
    return tuple(k for k in dict.fromkeys(others) if k != finding.k)[:3]
