"""Which rows go together, how that was found, and how far it can be trusted."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms import SteppedKMeans, Suggestion, cluster_stability, grade_partition, renumber
from algorithms._common import Progress, stage
from data.recipe import Floats

from .arrays import Ints

BEST_OF_TEN = "k-means, best of 10 starts"
_FAMILIES = {
    "kmeans": "k-means",
    "mixture": "a Gaussian mixture",
    "graph": "the neighbour graph",
    "density": "density peaks",
    "cut search": "the cut search",
    "slices": "equal slices of the table's longest axis",
}


@dataclass(frozen=True, eq=False)
class Judgement:
    grade: str | None
    """None only in a saved file whose partition was never graded."""
    stability: Floats
    reason: str = ""
    """The grade in a sentence."""
    runner_up: int | None = None
    """Another k that fits nearly as well."""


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
    family: str = ""
    """The `Suggestion.method`, if it was suggested."""


def suggested(answer: Suggestion) -> Partition:
    trust, method = answer.trust, f"{_FAMILIES[answer.method]}, the best of the methods tried"
    finer = f" About {answer.finer_k} smaller groups lie within them." * bool(answer.finer_k)
    judgement = Judgement(trust.grade, trust.stability.astype(float), trust.reason + finer, answer.runner_up)
    return Partition(answer.labels, method, judgement=judgement, family=answer.method)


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
    if partition.judgement:
        return partition.judgement
    stability = stability_of(X, partition, progress=stage(progress, 0, 0.8))
    trust = grade_partition(
        X, partition.labels, stability, random_state=0, progress=stage(progress, 0.8, 0.2)
    )
    return Judgement(trust.grade, stability, trust.reason)
