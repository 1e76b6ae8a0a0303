"""A number of clusters that can be defended: the evidence side by side, and one plain verdict."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.cluster import KMeans

from .._common import Floats, Ints, Progress, Seed, no_progress
from .._points import compact_labels, normalised, stand_ins
from .._tables import check_points
from . import _rule as rule
from ._evidence import Evidence, gather
from ._persistence import Persistence
from ._stability import cluster_stability

Verdict = Literal["clusters", "no clear structure", "try a larger k_max"]

Grade = Literal["distinct groups", "stable segments", "arbitrary"]

_INNER_VALLEY = 3.0


@dataclass(frozen=True)
class Criterion:
    """One way to score each k. The mappings are keyed by k."""

    name: str
    about: str
    values: Mapping[int, float]
    low: Mapping[int, float]
    high: Mapping[int, float]
    """`low` and `high` span the seeds; for the gap, the references; for the graph, the neighbour counts."""
    best_k: int | None
    """What this criterion alone would choose; None if it sees no clusters."""


@dataclass(frozen=True, eq=False)
class Recommendation:
    """The result of `recommend_k`."""

    k: int
    """1 for no clear structure. With "try a larger k_max", the best k up to k_max, or else k_max."""
    alternatives: tuple[int, ...]
    reason: str
    verdict: Verdict
    labels: Ints
    """(n,) the partition behind k, from k-means or from the neighbour graph."""
    method: Literal["kmeans", "graph"]
    persistence: Persistence
    """The paper's own answer: exactly `persistence(X, k_max, random_state=random_state)`."""
    notes: tuple[str, ...]
    evidence: tuple[Criterion, ...]
    grade: Grade
    """Real gaps, which `k` counts; no gaps, but a cut that repeats on resampled rows; or neither."""
    suggested_k: int
    """At least 2. With distinct groups it is `k`."""
    suggested_labels: Ints
    """(n,) the best partition to work with. With distinct groups it is `labels`."""
    stability: Floats
    """(suggested_k,) each suggested cluster's `cluster_stability`."""
    noise: NDArray[np.bool_]
    """(n,) True for background rows, which the labels give a cluster all the same."""

    def __repr__(self) -> str:
        return (
            f"Recommendation(k={self.k}, grade={self.grade!r}, verdict={self.verdict!r},\n"
            f"    suggested_k={self.suggested_k}, alternatives={self.alternatives}, method={self.method!r},\n"
            f"    stability {self.stability.min():.2f} to {self.stability.max():.2f}, "
            f"noise in {self.noise.sum():,} of {len(self.noise):,} rows)"
        )


def recommend_k(
    X: ArrayLike, k_max: int = 10, *, random_state: Seed = None, progress: Progress = no_progress
) -> Recommendation:
    """Recommend a number of clusters for (n, m) points, or say that there is none up to `k_max`.

    The answer is the finest partition whose borders are real. A k-means partition counts if the density
    dips between every two neighbouring clusters, or if persistence and the gap statistic both single it
    out. A partition of the nearest-neighbour graph, which can follow any shape, counts if the graph comes
    apart into k pieces much more easily than into k + 1. When both kinds count, the k-means one wins only
    if it subdivides the graph's pieces. When none does, the answer is 1. The search looks past `k_max`, and
    inside its own clusters, to tell whether `k_max` was too small.

    Distances are Euclidean, so scale the columns first if their units differ. The cost is three runs of
    `persistence`; everything else is measured on at most 10,000 rows. This rule is not from the paper.
    """
    X = check_points(X)
    evidence = gather(X, k_max, random_state, progress)
    result = evidence.persistence
    verdict: Verdict = "clusters"
    finding = rule.decide(evidence)
    found_labels = evidence.kmeans_labels[1] if finding is None else finding.labels

    if finding is not None and finding.k > k_max:
        warning = f"There seem to be about {finding.k} clusters, more than k_max = {k_max} allows."
        finding = rule.decide(evidence, k_max)
    elif finding is not None and finding.k == k_max >= evidence.looked_up_to and k_max < len(X) // 4:
        warning = f"The best k is k_max = {k_max} itself, so a larger one may be better still."
    elif (depth := evidence.inner_valley(found_labels)) >= _INNER_VALLEY:
        warning = (
            f"Even with {max(result.labels)} clusters, the largest holds smaller ones, with dips in density "
            f"of {depth:.1f} standard errors between them."
        )
    else:
        warning = ""

    sentences = [_no_structure(evidence)] if finding is None else _support(evidence, finding)
    k = 1 if finding is None else finding.k
    if warning:
        verdict = "try a larger k_max"
        sentences = [warning, "Try a larger k_max.", *(sentences[:1] if finding else [])]
        k = finding.k if finding else max(result.labels)
    elif finding is None:
        verdict = "no clear structure"

    by_graph = finding is not None and finding.ground == "graph"
    if finding is not None and (by_graph or k not in result.labels):
        labels = compact_labels(finding.labels[stand_ins(normalised(X)[0], evidence.rows)])
    else:
        labels = result.labels[k]
    suggested = labels if k > 1 else result.labels[result.best_k]
    count = int(suggested.max()) + 1
    stability = cluster_stability(
        X,
        lambda rows: KMeans(min(count, len(rows)), random_state=0).fit_predict(rows),
        suggested,
        random_state=0,
    )
    progress(1.0, "Done")
    return Recommendation(
        k=k,
        alternatives=tuple(other for other in rule.alternatives(evidence, finding) if other != k),
        reason=" ".join(sentences),
        verdict=verdict,
        labels=labels,
        method="graph" if by_graph else "kmeans",
        persistence=result,
        notes=evidence.notes,
        evidence=_criteria(evidence),
        grade="distinct groups" if k > 1 else "stable segments" if stability.min() >= 0.75 else "arbitrary",
        suggested_k=count,
        suggested_labels=suggested,
        stability=stability,
        noise=np.zeros(len(X), dtype=bool),
    )


def _support(evidence: Evidence, finding: rule.Finding) -> list[str]:
    k, result = finding.k, evidence.persistence
    if finding.ground == "graph":
        first = (
            f"Linked to their nearest neighbours, the points come apart into {k} groups, and one more cut is "
            f"{_times(float(np.exp(evidence.separation[k])))} harder than it would be in data without gaps."
        )
    elif finding.ground == "valleys":
        first = (
            f"With {k} clusters the points thin out between every two neighbouring clusters, by at least "
            f"{evidence.valleys[k]:.1f} standard errors."
        )
    elif finding.ground == "bar":
        first = (
            f"With {k} clusters the squared error is {1 - np.exp(-rule.mean_gap(evidence)[k]):.0%} lower "
            "than on evenly spread data of the same shape, the most for any k, though some clusters touch."
        )
    else:
        first = (
            f"{k} clusters fit best, but {len(evidence.rows)} points are too few to rule out chance, so take "
            "this as a description of these points only."
        )
    best = f"v({result.best_k}) = {result.values[result.best_k]:.2f}"
    if result.best_k == k:
        second = f"Persistence agrees, with {best}"
        if result.runner_up is not None:
            second += f" against v({result.runner_up}) = {result.values[result.runner_up]:.2f}"
    elif finding.ground == "graph":
        second = f"Persistence picks {result.best_k} ({best}), but its k-means clusters must be compact"
    else:
        second = f"Persistence alone picks {result.best_k}, with {best}"
        if k in result.values:
            second += f" against v({k}) = {result.values[k]:.2f}"
    return [first, second + "."]


def _times(factor: float) -> str:
    return (
        f"{factor:.1f} times" if factor < 10 else f"{factor:.0f} times" if factor < 100 else "over 100 times"
    )


def _no_structure(evidence: Evidence) -> str:
    result, valleys = evidence.persistence, evidence.curves["valley"][0]
    winner = f"Persistence picks {result.best_k} (v = {result.values[result.best_k]:.2f})"
    if len(evidence.rows) < rule.FEW_ROWS:
        return f"{winner}, but with only {len(evidence.rows)} points a bar of that height is often chance."
    text = (
        f"No k up to {max(result.labels)} has clear gaps between its clusters: the best dip in density is "
        f"{max(0.0, *valleys.values()):.1f} standard errors where {rule.VALLEY} is needed, and the neighbour "
        f"graph does not come apart. {winner}, but it can never answer 1."
    )
    if rule.gap_peak(evidence):
        text += " The points are not evenly spread either, so they may be skewed or form overlapping groups."
    return text


def _elbow(sse: Mapping[int, float]) -> int | None:
    """The k furthest below the straight line from the first log SSE to the last."""
    ks, errors = np.array(list(sse)), np.log(list(sse.values()))
    below = np.interp(ks, ks[[0, -1]], errors[[0, -1]]) - errors
    return int(ks[below.argmax()]) if below.max() > 0 else None


def _criteria(evidence: Evidence) -> tuple[Criterion, ...]:
    curves = evidence.curves

    def criterion(
        key: str, name: str, about: str, best_k: int | None, values: Mapping[int, float] | None = None
    ) -> Criterion:
        values = values or curves[key][0]
        spread = {k: [curve[k] for curve in curves[key] if k in curve] for k in values}
        low, high = ({k: pick(*each, values[k]) for k, each in spread.items()} for pick in (min, max))
        return Criterion(name, about, values, low, high, best_k)

    separation = {k: evidence.separation[k] for k in curves["separation"][0]}
    pieces = rule.peak(separation) if separation else 1
    return (
        criterion(
            "persistence",
            "Persistence",
            "How long k clusters last as the resolution rises; the highest value is the paper's answer.",
            evidence.persistence.best_k,
        ),
        criterion(
            "sse",
            "Elbow (SSE)",
            "The squared error always falls with k; look for the bend after which it falls slowly.",
            _elbow(curves["sse"][0]),
        ),
        criterion(
            "silhouette",
            "Silhouette",
            "How much nearer points are to their own cluster than to the next, up to 1; higher is better.",
            rule.peak(curves["silhouette"][0]),
        ),
        criterion(
            "calinski_harabasz",
            "Calinski-Harabasz",
            "The spread between clusters over the spread within them; look for a peak.",
            rule.peak(curves["calinski_harabasz"][0]),
        ),
        criterion(
            "gap",
            "Gap",
            "How much better k-means does here than on evenly spread data of the same shape; 0 is no better.",
            rule.gap_peak(evidence),
            rule.mean_gap(evidence),
        ),
        criterion(
            "valley",
            "Valley depth",
            "The shallowest dip in density between neighbouring clusters, in standard errors; above "
            f"{rule.VALLEY} every border is a real gap.",
            max((k for k in curves["valley"][0] if rule.has_valleys(evidence, k)), default=None),
        ),
        criterion(
            "separation",
            "Graph separation",
            "How much more easily the neighbour graph comes apart into k pieces than into one more, whatever "
            "their shape; above 1 is clear.",
            pieces if separation.get(pieces, 0.0) >= rule.separation_needed(evidence) else None,
            separation,
        ),
    )
