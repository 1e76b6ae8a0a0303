"""The answer to "how many clusters?" beside the bars on screen: its words, its frames and their labels."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms import Persistence, Recommendation, matching_order, renumber
from data.keys import digest
from data.view import View

from .fits import Fit, Result, numbered

GRADES = {
    "distinct groups": "“Distinct groups” is the best of three grades: real gaps lie between them.",
    "stable segments": "“Stable segments” is the middle of three grades: the cut beats chance and repeats.",
    "arbitrary": "“Arbitrary” is the lowest of three grades: no cut both beats chance and repeats.",
}
_FLAT = 0.01


@dataclass(frozen=True)
class Choice:
    """There is a frame for each k of the bars, and a last one for the answer's own partition."""

    judged: Fit[Recommendation]
    bars: Fit[Persistence]
    method: str
    """The name of what made the bars' clusters."""
    form: str
    method_key: str = ""
    """That method in the catalog, so that Segments can name and refit it."""

    @property
    def key(self) -> str:
        return digest(self.judged.key, self.bars.key)

    @cached_property
    def ks(self) -> list[int]:
        return list(self.bars.value.log_beta)

    def k_at(self, position: float | None) -> int:
        return self.judged.value.suggested_k if self._is_answer(position) else self.ks[int(position or 0)]

    def _is_answer(self, position: float | None) -> bool:
        return position is None or not 0 <= position < len(self.ks)

    @property
    def alternatives(self) -> list[int]:
        """The other k worth a look, among those that have a frame."""
        verdict, bars = self.judged.value, self.bars.value
        others = dict.fromkeys((*verdict.alternatives, bars.best_k, bars.runner_up))
        return [k for k in others if k is not None and k in self.ks and k != verdict.suggested_k][:2]

    @property
    def headline(self) -> str:
        verdict = self.judged.value
        if verdict.verdict == "try a larger k_max":
            return "Try a larger k_max."
        if verdict.grade == "arbitrary":
            return f"No natural groups: a split into {verdict.suggested_k} is arbitrary."
        return f"{verdict.suggested_k} {verdict.grade}."

    @property
    def steadiness(self) -> str:
        verdict = self.judged.value
        text = (
            f"When the rows are drawn again, the least stable part overlaps its match by "
            f"{verdict.stability.min():.0%}; from 75% it counts as stable."
        )
        if verdict.noise.mean() >= 0.005:
            text += f" {verdict.noise.mean():.0%} of the rows, drawn hollow, lie outside every group's core."
        return text

    @property
    def disagreement(self) -> str:
        """Why the tallest bar is not the answer, if it is not."""
        verdict, bars = self.judged.value, self.bars.value
        if bars.bandwidth and max(bars.values.values()) < _FLAT:
            return "The bars are flat because no two points are near at this bandwidth: raise it, or enter 0."
        if bars.best_k == verdict.suggested_k or verdict.verdict == "try a larger k_max":
            return ""
        if self.form == "kernel":
            why = "the Kernel form depends on its bandwidth, and the answer does not use it"
        elif bars.values != verdict.persistence.values:
            why = "the answer does not depend on the Form or the clusterer chosen here"
        elif verdict.grade != "distinct groups":
            why = "the methods agree less on that cut, or it leaves more rows near a border"
        elif verdict.method not in ("kmeans", "mixture"):
            why = "k-means, behind the bars, cannot follow these groups' shapes"
        elif bars.best_k < verdict.k:
            why = "real gaps divide those clusters further"
        else:
            why = "some of those clusters have no real gap between them"
        return f"The tallest bar is at {bars.best_k}, but {why}."

    def orders(self, view: View) -> dict[int, NDArray[Any]]:
        """For each k, each cluster's number on screen. From the answer outwards, clusters keep theirs."""
        labels, verdict = self.bars.value.labels, self.judged.value
        orders, shown = {}, {verdict.suggested_k: verdict.suggested_labels[view.drawn]}
        for k in sorted(labels, key=lambda k: abs(k - verdict.suggested_k)):
            near = min(shown, key=lambda done: abs(done - k))
            order = matching_order(labels[k][view.drawn], shown[near], int(labels[k].max()) + 1)
            orders[k] = np.argsort(np.argsort(order))
            shown[k] = renumber(labels[k][view.drawn], orders[k])
        return orders

    def result(self, view: View, position: float | None) -> Result:
        """The partition of one frame, numbered as it is drawn."""
        verdict, k = self.judged.value, self.k_at(position)
        if self._is_answer(position):
            return numbered(
                f"The answer, with k = {k}.", self.judged, verdict.suggested_labels, "suggested_labels"
            )
        summary, labels = f"{self.method} with k = {k}.", self.bars.value.labels[k]
        result = numbered(summary, self.bars, labels, f"labels[{k}]", self.orders(view)[k])
        return replace(result, method=self.method_key)
