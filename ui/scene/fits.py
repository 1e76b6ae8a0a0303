"""What scenes are built from: fitted models, and the labels that they hand back."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from algorithms import SteppedKMeans, matching_order, renumber
from data import Prepared
from data.keys import digest
from data.writing.packing import labels_to_text

from .parts import short

Value = TypeVar("Value")
MOST_ROWS = 3000
MOST_PRODUCTS = 250_000_000
"""Rows² × columns. scikit-learn's compiled loops cannot be stopped, so none may take more than a moment."""


def compared_rows(X: NDArray[Any]) -> int:
    """Every method is fitted on the same rows, few enough for the quadratic ones."""
    return min(len(X), MOST_ROWS, int((MOST_PRODUCTS / X.shape[1]) ** 0.5))


@dataclass(frozen=True)
class Fit(Generic[Value]):
    key: str
    code: str
    """The Python expression, in `X`, that gives `value`."""
    value: Value


@dataclass(frozen=True)
class Result:
    summary: str
    labels: NDArray[Any]
    code: str
    """Python that turns `X` into `labels`."""
    memberships: Callable[[], NDArray[Any]] | None = None
    method: str = ""
    """Its key in the catalog, if that is not the page's own."""
    finished: bool = True
    """Whether the run has ended, so that -1 is noise. Until then it is a point not yet reached."""


def numbered(
    summary: str,
    fitted: Fit[Any],
    labels: NDArray[Any],
    attribute: str = "labels_",
    order: NDArray[Any] | None = None,
) -> Result:
    """A fit's labels, which are its `attribute`, numbered by first row or in the given order."""
    listed = "" if order is None else f", {order.tolist()}"
    code = f"result = {fitted.code}\nlabels = algorithms.renumber(result.{attribute}{listed})"
    return Result(summary, renumber(labels, order), code)


def written_out(summary: str, labels: NDArray[Any]) -> Result:
    """Labels that no fit would give again, so that the script holds them."""
    return Result(summary, labels, f"labels = data.labels_from_text({labels_to_text(labels)!r}, len(X))")


def truth_ari(prepared: Prepared, labels: NDArray[Any]) -> float | None:
    """Agreement with the ground truth, over the rows that have one."""
    if prepared.truth is None or not (known := prepared.truth >= 0).any():
        return None
    # Not scikit-learn's `adjusted_rand_score`, which would take a twentieth of a changed setting's time.
    truth, found = prepared.truth[known].astype(np.int64), labels[known] - np.int64(labels.min())
    both, ours, theirs = (_pairs(each) for each in (truth * (found.max() + 1) + found, found, truth))
    chance = ours * theirs / max(len(truth) * (len(truth) - 1) // 2, 1)
    best = (ours + theirs) / 2
    return 1.0 if both == ours == theirs else (both - chance) / (best - chance)


def _pairs(groups: NDArray[Any]) -> int:
    sizes = np.unique(groups, return_counts=True)[1]
    return int((sizes * (sizes - 1) // 2).sum())


def truth_sentence(prepared: Prepared, labels: NDArray[Any]) -> str:
    score = truth_ari(prepared, labels)
    return "" if score is None else f"ARI {score:.3f} against {prepared.truth_column}."


@dataclass(frozen=True)
class Run:
    """A fit, and the number under which each of its clusters is shown."""

    fitted: Fit[SteppedKMeans]
    order: NDArray[Any]
    by_hand: bool
    held: bool = False
    """Whether the centres stay where they start, so that the run ends with its first assignment."""

    @property
    def key(self) -> str:
        return digest(self.fitted.key, self.order, self.by_hand, self.held)

    @property
    def model(self) -> SteppedKMeans:
        return self.fitted.value

    @property
    def labels(self) -> NDArray[Any]:
        return renumber(self.model.history_[1].labels if self.held else self.model.labels_, self.order)

    def centres(self, step: int = -1) -> NDArray[Any]:
        return self.model.history_[0 if self.held else step].centers[np.argsort(self.order)]

    def result(self, name: str = "k-means") -> Result:
        if self.held:
            summary = f"Each point with the nearest of {len(self.order)} given centres."
            return numbered(summary, self.fitted, self.labels, "history_[1].labels", self.order)
        summary = f"{name} with k = {len(self.order)} ends at SSE {short(self.model.inertia_, 7)}."
        return numbered(summary, self.fitted, self.model.labels_, order=self.order)


@dataclass(frozen=True)
class Standing:
    """How one method did. Without labels, `trouble` says why."""

    name: str
    labels: NDArray[Any] | None = None
    seconds: float = 0.0
    silhouette: float | None = None
    trouble: str = ""
    code: str = ""
    converged: bool = True

    @property
    def noise(self) -> float:
        """The share of the rows that are in no cluster."""
        return 0.0 if self.labels is None else float(np.mean(self.labels < 0))

    def matched_to(self, reference: NDArray[Any]) -> "Standing":
        """The same clusters, numbered to agree most with the reference."""
        if self.labels is None or self.labels.max() < 0 or reference.max() < 0:
            return self
        order = matching_order(self.labels, reference)
        code = f"{self.code}\nlabels = algorithms.renumber(labels, {order.tolist()})"
        return replace(self, labels=renumber(self.labels, order).astype(np.int16), code=code)


@dataclass(frozen=True)
class Standings:
    key: str
    found: dict[str, Standing]
    pending: int
    """How many methods have yet to end."""

    @cached_property
    def entries(self) -> dict[str, Standing]:
        """Numbered to match the first that has labels."""
        reference = next((entry.labels for entry in self.found.values() if entry.labels is not None), None)
        if reference is None:
            return self.found
        return {method: entry.matched_to(reference) for method, entry in self.found.items()}
