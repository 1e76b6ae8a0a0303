"""How many clusters there are: the search's answer, beside the paper's and the usual criteria."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike, NDArray

from .._points import nearest_row, normalised
from .._tables import check_points
from ..common import Floats, Ints, Seed, count_distinct, frozen, own_random
from ..persistence._persistence import Persistence, persistence
from ..progress import Progress, no_progress, stage
from ..selection._candidates import Family
from ..selection._grade import REAL_GAP, Grade
from ..selection._run import FEW_ROWS
from ..selection._sample import Sample, draw
from ..selection._suggestion import Suggestion, suggest_partition
from ._curves import measure
from ._evidence import Criterion, criteria

Verdict = Literal["clusters", "no clear structure", "try a larger k_max"]


@dataclass(frozen=True, eq=False)
class Recommendation:
    """The result of `recommend_k`."""

    k: int
    """1 for no clear structure. With "try a larger k_max", the best k up to k_max."""
    alternatives: tuple[int, ...]
    reason: str
    verdict: Verdict
    labels: Ints
    """(n,) the partition behind k, numbered by first row. Every row has a cluster."""
    method: Family
    """The family that proposed `suggested_labels`."""
    persistence: Persistence
    """The paper's own answer: exactly `persistence(X, k_max, random_state=random_state)`."""
    notes: tuple[str, ...]
    evidence: tuple[Criterion, ...]
    grade: Grade = "arbitrary"
    suggested_k: int = 2
    """At least 2. It is `k` unless there is no clear structure."""
    suggested_labels: Ints = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    """(n,) the best partition to work with, even if it is no better than chance."""
    stability: Floats = field(default_factory=lambda: np.empty(0))
    """(suggested_k,) each suggested cluster's overlap with its refits, as in `cluster_stability`."""
    noise: NDArray[np.bool_] = field(default_factory=lambda: np.empty(0, dtype=bool))
    """(n,) True for background rows, which the labels give a cluster all the same. Only groups with gaps
    between them have a background."""

    def __repr__(self) -> str:
        return (
            f"Recommendation(k={self.k}, grade={self.grade!r}, verdict={self.verdict!r},\n"
            f"    suggested_k={self.suggested_k}, alternatives={self.alternatives}, method={self.method!r},\n"
            f"    least stability {self.stability.min(initial=1):.2f}, "
            f"noise in {self.noise.sum():,} of {len(self.labels):,} rows)"
        )


def recommend_k(
    X: ArrayLike, k_max: int = 10, *, random_state: Seed = None, progress: Progress = no_progress
) -> Recommendation:
    """Recommend a number of clusters for (n, m) points, with a grade, a partition and the evidence.

    The answer is that of `suggest_partition` for 2 to `k_max` clusters, and `k` is 1 if it is no better than
    on random data. `persistence` and the usual criteria come with it, but do not vote.

    Distances are Euclidean, so scale the columns first if their units differ.
    """
    X = check_points(X)
    # The caller's own seed goes first, so that this is exactly what `persistence` returns.
    paper = persistence(X, k_max, random_state=random_state, progress=stage(progress, 0, 0.25))
    best = suggest_partition(X, (2, k_max), random_state=random_state, progress=stage(progress, 0.25, 0.25))
    random, trust = own_random(random_state), best.assess(stage(progress, 0.5, 0.2))
    sample = draw(X, max(paper.labels), random)
    curves = measure(X, sample, paper, random, stage(progress, 0.7, 0.2))
    noise = _background(X, sample, best, random, stage(progress, 0.9, 0.1))

    verdict: Verdict = "clusters"
    reason = trust.reason
    if best.finer_k:
        verdict = "try a larger k_max"
        reason = f"There seem to be about {best.finer_k} groups, more than k_max = {k_max} allows."
    elif not trust.beats_chance and _is_too_few(X, best):
        reason = (
            f"{best.k} clusters fit best, but there are too few different points to rule out chance, so take "
            "this as a description of these points only."
        )
    elif not trust.beats_chance:
        verdict = "no clear structure"
    has_clusters = verdict != "no clear structure"
    progress(1.0, "Done")
    return Recommendation(
        k=best.k if has_clusters else 1,
        alternatives=_alternatives(best, paper) if has_clusters else (),
        reason=reason,
        verdict=verdict,
        labels=best.labels if has_clusters else paper.labels[1],
        method=best.method,
        persistence=paper,
        notes=paper.notes + best.notes,
        evidence=criteria(curves),
        grade=trust.grade,
        suggested_k=best.k,
        suggested_labels=best.labels,
        stability=trust.stability,
        noise=frozen(noise),
    )


def _is_too_few(X: Floats, best: Suggestion) -> bool:
    """Whether the clusters are plain to see, but on so few different points that no test could pass them."""
    are_piles = X.shape[1] > 1 and count_distinct(X, best.k + 1) == best.k
    return are_piles or (len(X) < FEW_ROWS and best.trust.evidence > 0)


def _alternatives(best: Suggestion, paper: Persistence) -> tuple[int, ...]:
    """Tall bars, such as the other level of nested groups, then the runner-up."""
    tallest = paper.values[paper.best_k]
    bars = [k for k in (paper.best_k, paper.runner_up) if k and paper.values[k] >= 0.6 * tallest]
    # The bars say nothing of shapes that k-means cannot follow.
    others = dict.fromkeys([*(bars if best.method in ("kmeans", "mixture") else ()), best.runner_up])
    return tuple(k for k in others if k and k != best.k)


def _background(
    X: Floats, sample: Sample, best: Suggestion, random: RandomState, progress: Progress
) -> NDArray[np.bool_]:
    has_gaps = best.trust.beats_chance and best.trust.gaps.min() >= REAL_GAP
    if not has_gaps or not (linked := sample.linked):
        return np.zeros(len(X), dtype=bool)
    # The sample's points are X's rows, rescaled.
    Z = normalised(X)[0]
    drawn = Z[sample.rows]
    nearest = nearest_row(Z, drawn, lambda: progress(0.0, "Finding the background"))
    unit = np.sqrt(sample.columns.var(axis=0).sum() / drawn.var(axis=0).sum())
    reach = np.maximum(linked.reach[nearest], unit * np.linalg.norm(Z - drawn[nearest], axis=1))
    present, labels = np.unique(best.labels[sample.rows], return_inverse=True)
    limits = np.full(best.k, np.inf)
    limits[present] = linked.background_reach(labels, random)
    return reach > limits[best.labels]
