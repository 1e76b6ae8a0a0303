"""Which rows go together, how that was found, and how far it can be trusted."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeGuard

import numpy as np
from sklearn.metrics import adjusted_rand_score

from algorithms import Recommendation, SteppedKMeans, cluster_stability, recommend_k, renumber
from algorithms._common import Progress, no_progress
from data.recipe import Floats
from data.view import sample_rows

from .arrays import Ints

K_MAX, WIDER_K_MAX = 12, 30
SEARCHED_ROWS = 10_000
"""For a given partition, gaps are looked for among this many rows."""
BEST_OF_TEN = "k-means, best of 10 starts"
DISTINCT = "distinct groups"
_FAMILIES = {
    "kmeans": "k-means",
    "graph": "the neighbour graph",
    "density": "density peaks",
    "mixture": "a Gaussian mixture",
}


@dataclass(frozen=True, eq=False)
class Judgement:
    grade: str | None
    """None if the partition has no clear gaps and cannot be refitted."""
    stability: Floats


@dataclass(frozen=True, eq=False)
class Partition:
    labels: Ints
    """(n,) from 0, with -1 for noise."""
    method: str
    """In words, to follow "found by"."""
    clusterer: Any = None
    """What `cluster_stability` refits."""
    judgement: Judgement | None = None
    """If it is known already."""


def is_cut_short(answer: Recommendation) -> bool:
    """Whether there seem to be more groups than its k_max allowed."""
    return answer.verdict == "try a larger k_max"


def suggested(answer: Recommendation) -> Partition:
    method = f"{_FAMILIES[answer.method]}, with the suggested k"
    return Partition(
        answer.suggested_labels, method, judgement=Judgement(answer.grade, answer.stability.astype(float))
    )


def kmeans(k: int, random_state: Any = 0) -> SteppedKMeans:
    return SteppedKMeans(k, n_init=10, random_state=random_state)


def by_kmeans(X: Floats, k: int, random_state: Any = 0) -> Partition:
    labels = kmeans(k, random_state).fit(X).labels_
    return Partition(renumber(labels), BEST_OF_TEN, kmeans(k, random_state))


def stability_of(X: Floats, partition: Partition, **options: Any) -> Floats:
    """NaN if there is nothing to refit, or if a resample has too few rows for it."""
    if partition.clusterer is not None:
        with suppress(ValueError):
            return cluster_stability(
                X, partition.clusterer, partition.labels, random_state=0, **options
            ).astype(float)
    return np.full(int(partition.labels.max()) + 1, np.nan)


def judge(X: Floats, partition: Partition, progress: Progress) -> Judgement:
    """Grade any partition as `recommend_k` grades its own: distinct if it is the one with real gaps."""
    if partition.judgement:
        return partition.judgement
    labels, k = partition.labels, int(partition.labels.max()) + 1
    stability = stability_of(X, partition, progress=lambda done, text: progress(done / 2, text))
    rows = sample_rows(len(X), SEARCHED_ROWS)
    answer = recommendation(X[rows], k, 0, lambda done, _: progress((1 + done) / 2, "Looking for gaps"))
    kept = labels[rows] >= 0
    if has_gaps(answer, k) and adjusted_rand_score(answer.labels[kept], labels[rows][kept]) >= 0.9:
        return Judgement(DISTINCT, stability)
    if np.isnan(stability).any():
        return Judgement(None, stability)
    return Judgement("stable segments" if stability.min() >= 0.75 else "arbitrary", stability)


def recommendation(
    X: Floats, k: int, random_state: Any, progress: Progress = no_progress
) -> Recommendation | None:
    """The suggestion to hold k clusters against, where there are the rows to make one."""
    if k < 2 or len(np.unique(X[: 100 * k], axis=0)) <= max(k, 3):
        return None
    return recommend_k(X, max(K_MAX, min(k + 2, WIDER_K_MAX)), random_state=random_state, progress=progress)


def has_gaps(answer: Recommendation | None, k: int) -> TypeGuard[Recommendation]:
    return answer is not None and (answer.grade, answer.suggested_k) == (DISTINCT, k)
