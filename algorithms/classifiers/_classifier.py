"""What every classifier does, given a score for each of its components."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._nearest import blocks
from ..common import Floats, Ints
from ..labels import first_row_order

Known = NDArray[np.bool_] | None
"""Of X's shape, and False where a value was filled in. None if all were measured."""

FEWEST_ROWS = 5
"""A stored mean is of at least this many rows, unless its whole cluster is smaller."""


@dataclass(frozen=True, eq=False)
class Classifier(ABC):
    """Components that score rows. A row takes the cluster that owns its best component.

    A subclass is a frozen dataclass of arrays, numbers and such dataclasses. It is stored under its `kind`.
    """

    owners: Ints
    """(components,) the cluster of each, from 0. One of -1 never wins."""

    kind: ClassVar[str]
    kinds: ClassVar[dict[str, type["Classifier"]]] = {}

    def __init_subclass__(cls) -> None:
        Classifier.kinds[cls.kind] = cls

    @abstractmethod
    def component_scores(self, X: Floats, known: Known) -> Floats:
        """(n, components), higher for a better fit. A row's scores must not depend on the other rows."""

    @property
    def k(self) -> int:
        return int(self.owners.max()) + 1

    def scores(self, X: Floats, known: Known = None) -> Floats:
        """(n, k): each cluster's best component."""
        best = np.full((len(X), self.k), -np.inf)
        for rows, scores in self._scored(X, known):
            for cluster in np.unique(self.owners[self.owners >= 0]):
                best[rows, cluster] = scores[:, self.owners == cluster].max(axis=1)
        return best

    def predict(self, X: Floats, known: Known = None) -> Ints:
        """(n,) labels. Of equal components the first wins, so renumbering moves no row."""
        labels = np.empty(len(X), dtype=np.intp)
        for rows, scores in self._scored(X, known):
            labels[rows] = self.owners[scores.argmax(axis=1)]
        return labels

    def margins(self, X: Floats, known: Known = None) -> tuple[Ints, Ints, Floats]:
        """Each row's label, its runner-up, and by how much the first leads. Alone, it leads -1 by inf."""
        labels, seconds, leads = np.empty(len(X), np.intp), np.empty(len(X), np.intp), np.empty(len(X))
        for rows, scores in self._scored(X, known):
            labels[rows] = self.owners[scores.argmax(axis=1)]
            others = np.where(self.owners == labels[rows, None], -np.inf, scores)
            best_other = others.max(axis=1)
            seconds[rows] = np.where(best_other > -np.inf, self.owners[others.argmax(axis=1)], -1)
            leads[rows] = scores.max(axis=1) - best_other
        return labels, seconds, leads

    def relabelled(self, order: ArrayLike) -> Self:
        """Cluster j becomes `order[j]`. Equal numbers merge clusters, and -1 drops one."""
        return replace(self, owners=np.append(order, -1).astype(np.intp)[self.owners])

    def numbered(self, X: Floats, known: Known = None) -> tuple[Self, Ints]:
        """Renumbered by first row and without the clusters that win no row of X; and the labels of X."""
        labels = self.predict(X, known)
        order = first_row_order(labels, self.k)
        order[np.bincount(labels, minlength=self.k) == 0] = -1
        return self.relabelled(order), order[labels]

    def _scored(self, X: Floats, known: Known) -> Iterator[tuple[slice, Floats]]:
        largest = np.finfo(np.float64).max / 4
        for rows in blocks(len(X), max(len(self.owners), X.shape[1])):
            # An absurd value may overflow, and its row must still get a cluster.
            with np.errstate(over="ignore", invalid="ignore"):
                scores = self.component_scores(X[rows], None if known is None else known[rows])
            if not np.isfinite(scores).all():
                scores = np.nan_to_num(scores, nan=-largest, posinf=largest, neginf=-largest)
            scores[:, self.owners < 0] = -np.inf
            yield rows, scores
