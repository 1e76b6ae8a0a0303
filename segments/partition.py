"""Which rows go together, how that was found, and how far it can be trusted."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np

from algorithms import SteppedKMeans, Suggestion, Trust, cluster_stability
from algorithms.classifiers import Classifier, Prototypes
from algorithms.selection import PassedOver
from data.preparing.recipe import Floats, Recipe

from .arrays import Ints

BEST_OF_TEN = "k-means, best of 10 starts"
_FAMILIES = {
    "kmeans": "k-means",
    "mixture": "a Gaussian mixture",
    "latent classes": "a mixture of latent classes",
    "graph": "the neighbour graph",
    "density": "density peaks",
    "cut search": "the cut search",
    "slices": "equal slices of the table's longest axis",
}

Grade = Literal["distinct groups", "stable segments", "arbitrary"]
Turn = tuple[Literal["alternatives", "ladder"], int]


@dataclass(frozen=True, eq=False)
class Judgement:
    grade: Grade | None
    """None only in a saved file whose partition was never graded."""
    stability: Floats
    reason: str = ""
    """The grade in a sentence."""
    runner_up: int | None = None
    """Another k that fits nearly as well."""
    nature: Literal["", "tiers", "outcome"] = ""
    """What an arbitrary cut is still good for: as slices of one scale, or as slices by the outcome."""

    @classmethod
    def of(cls, trust: Trust) -> Self:
        nature: Literal["", "tiers"] = "tiers" if trust.is_continuum else ""
        return cls(trust.grade, trust.stability.astype(float), trust.reason, nature=nature)


@dataclass(frozen=True)
class Search:
    """What the search was asked, so that it can be run again, and what it noted of its answer."""

    k: int | tuple[int, int] | None = None
    min_share: float = 0.0
    seed: int = 0
    consensus: bool = True
    """As in `suggest_partition`."""
    path: tuple[Turn, ...] = ()
    """From its first answer to this one."""
    goes_by: tuple[int, ...] = ()
    repeats: int | None = None
    passed_over: tuple[PassedOver, ...] = ()
    """These three are as in `Suggestion`. `columns_at` names the variables."""


def columns_at(recipe: Recipe, variables: Iterable[int]) -> tuple[str, ...]:
    """The table's columns behind some positions in `recipe.variables`. A place has two."""
    rules = [own for _, own in recipe.grouped()]
    return tuple(dict.fromkeys(rule.column for at in variables for rule in rules[at]))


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
    """The `Suggestion.method` if it was suggested, or else "outcome", "examples" or nothing."""
    classifier: Classifier | None = None
    """What predicts the labels. Without one, one is fitted to them."""
    names: tuple[str, ...] = ()
    """Of the first clusters, if the user gave examples of them."""
    search: Search | None = None
    suggestions: tuple[Suggestion, ...] = ()
    """Along `search.path`, from the first answer to this one. None are at hand if the model was stored."""


def suggested(
    answer: Suggestion, search: Search | None = None, via: tuple[Suggestion, ...] = ()
) -> Partition:
    """The search's answer. `via` are the answers that led to it."""
    noted = replace(
        search or Search(),
        goes_by=tuple(map(int, answer.goes_by)),
        repeats=answer.repeats,
        passed_over=answer.passed_over,
    )
    method = _FAMILIES[answer.method] if via else f"{_FAMILIES[answer.method]}, the best of the methods tried"
    return Partition(
        answer.labels,
        method,
        family=answer.method,
        classifier=answer.classifier,
        search=noted,
        suggestions=(*via, answer),
    )


def kmeans(k: int, random_state: Any = 0) -> SteppedKMeans:
    return SteppedKMeans(k, n_init=10, random_state=random_state)


def by_kmeans(X: Floats, k: int, fitted_rows: Ints | slice = slice(None)) -> Partition:
    centres = kmeans(k).fit(X[fitted_rows]).cluster_centers_
    classifier, labels = Prototypes.of_centres(centres).numbered(X)
    return Partition(labels, BEST_OF_TEN, kmeans(k), classifier=classifier)


def stability_of(X: Floats, partition: Partition, **options: Any) -> Floats:
    """NaN if there is nothing to refit, or if a resample has too few rows for it."""
    if partition.clusterer is not None:
        with suppress(ValueError):
            return cluster_stability(
                X, partition.clusterer, partition.labels, random_state=0, **options
            ).astype(float)
    return np.full(int(partition.labels.max()) + 1, np.nan)
