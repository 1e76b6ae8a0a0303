"""How many clusters there are, how far that can be trusted, and the partition to work with."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike, NDArray

from .._common import Floats, Ints, Progress, Seed, frozen, no_progress, own_random, stage
from .._points import compact_labels, nearest_row
from .._tables import check_points
from ..labels import renumber
from ._evidence import Evidence, gather
from ._persistence import Persistence, persistence
from ._proposals import Family
from ._rule import STABLE, Finding, real_partitions, stability, stablest_cut
from ._scores import Criterion, criteria
from ._terrain import LINKS, Terrain, survey

Verdict = Literal["clusters", "no clear structure", "try a larger k_max"]
Grade = Literal["distinct groups", "stable segments", "arbitrary"]


@dataclass(frozen=True, eq=False)
class Recommendation:
    """The result of `recommend_k`."""

    k: int
    """1 for no clear structure. With "try a larger k_max", the best k up to k_max, or else k_max."""
    alternatives: tuple[int, ...]
    reason: str
    verdict: Verdict
    labels: Ints
    """(n,) the partition behind k, numbered by first row. Every row has a cluster."""
    method: Family
    """The family that proposed `labels`: "kmeans", "mixture", "density" or "graph"."""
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
    """(suggested_k,) each suggested cluster's overlap with its refits, as in `cluster_stability`."""
    noise: NDArray[np.bool_]
    """(n,) True for background rows, which the labels give a cluster all the same. Only distinct
    groups have a background."""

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
    """Recommend a number of clusters for (n, m) points, with a grade and a partition to work with.

    Four families propose partitions: k-means, a Gaussian mixture, the peaks of the density and the graph of
    nearest neighbours. One test says whether the points thin out across the border between two groups, by
    more than chance explains, and groups whose border fails are joined. The finest partition that is left
    wins, as "distinct groups". If none is, `k` is 1, and the suggestion is the k-means cut that persists
    longest among those that repeat on resampled rows. Rarely, a sample without clusters gets a `k` above 1.

    Distances are Euclidean, so scale the columns first if their units differ. The cost is one run of
    `persistence` and one search for each row's nearest neighbour in a sample; everything else is measured on
    at most 10,000 rows. This rule is not from the paper.
    """
    X = check_points(X)
    # The caller's own seed goes first, so that this is exactly what `persistence` returns.
    paper = persistence(X, k_max, random_state=random_state, progress=stage(progress, 0, 0.25))
    random = own_random(random_state)
    evidence = gather(X, paper, random, stage(progress, 0.25, 0.4))
    progress(0.65, "Finding neighbours")
    terrain = survey(evidence.points) if len(evidence.points) > LINKS else None
    found = real_partitions(evidence, terrain, stage(progress, 0.65, 0.15))

    verdict: Verdict = "clusters"
    grade: Grade = "distinct groups"
    if found:
        best, reason = found[0], _support(found[0], len(evidence.points))
        coarser = [each for each in found if each.as_proposed and each.k <= k_max]
        if best.k > k_max:
            verdict = "try a larger k_max"
            reason = f"There seem to be about {best.k} groups, more than k_max = {k_max} allows."
            best = coarser[0] if coarser else Finding("kmeans", evidence.kmeans_labels[max(paper.labels)])
        labels, noise = _every_row(evidence, terrain, best, random, stage(progress, 0.8, 0.1))
        suggested, family = labels, best.family if best.compact else "density"
        report = stage(progress, 0.9, 0.1)
        overlaps = stability(evidence.points, labels[evidence.point_rows], family, random, report)
        others = [each.k for each in coarser]
        if best.compact:  # The bars say nothing of shapes that k-means cannot follow.
            others += [k for k in _tall_bars(paper) if k < best.k or k == paper.best_k]
    else:
        cut, overlaps = stablest_cut(evidence, random, stage(progress, 0.8, 0.2))
        labels, suggested, noise = paper.labels[1], paper.labels[cut], np.zeros(len(X), dtype=bool)
        verdict, grade = "no clear structure", "stable segments" if overlaps.min() >= STABLE else "arbitrary"
        reason, others = _no_gaps(overlaps), [cut] if grade == "stable segments" else []

    k = int(labels.max()) + 1
    progress(1.0, "Done")
    return Recommendation(
        k=k,
        alternatives=tuple(other for other in dict.fromkeys(others) if other != k)[:3],
        reason=reason,
        verdict=verdict,
        labels=labels,
        method=best.family if found else "kmeans",
        persistence=paper,
        notes=evidence.notes,
        evidence=criteria(evidence),
        grade=grade,
        suggested_k=int(suggested.max()) + 1,
        suggested_labels=suggested,
        stability=overlaps,
        noise=frozen(noise),
    )


def _every_row(
    evidence: Evidence, terrain: Terrain | None, best: Finding, random: RandomState, progress: Progress
) -> tuple[Ints, NDArray[np.bool_]]:
    """The labels and the background of all the rows. One outside the sample follows its nearest in it."""
    table, sampled = evidence.table, evidence.table[evidence.point_rows]
    nearest = nearest_row(table, sampled, lambda: progress(0.0, "Labelling every row"))
    nearest[evidence.point_rows] = np.arange(len(sampled))
    distances = np.linalg.norm(table - sampled[nearest], axis=1)
    labels, noise = best.labels[nearest], np.zeros(len(table), dtype=bool)
    if terrain and best.tested:
        reach = np.maximum(terrain.reach[nearest], distances)
        noise = reach > terrain.background_reach(best.labels, random)[labels]
    own = evidence.persistence.labels.get(best.k)
    if own is not None and np.array_equal(renumber(own[evidence.point_rows]), renumber(best.labels)):
        labels = own  # k-means agrees on the sample, and has seen every row.
    return compact_labels(labels), noise


def _tall_bars(paper: Persistence) -> list[int]:
    ks = [paper.best_k, paper.runner_up or paper.best_k]
    return [k for k in ks if paper.values[k] >= 0.6 * paper.values[paper.best_k]]


def _support(best: Finding, n_points: int) -> str:
    if best.tested:
        return "Between every two neighbouring groups, the rows thin out by more than chance explains."
    return (
        f"{best.k} clusters fit best, but {n_points} points are too few to rule out chance, so take this "
        "as a description of these points only."
    )


def _no_gaps(overlaps: Floats) -> str:
    cut = f"The rows form one cloud without gaps. Cut into {len(overlaps)}, "
    if overlaps.min() >= STABLE:
        return cut + "it gives much the same parts when the rows are drawn again, so they are usable."
    return cut + "or in the other likely ways, it gives different parts when the rows are drawn again."
