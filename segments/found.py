"""Segments together with the rows that they were found in."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar
from uuid import uuid4

import numpy as np
import pandas as pd

from algorithms import UserError
from algorithms._common import Progress, no_progress
from data import Prepared, Table
from data.recipe import Floats
from data.scaling import EXPLAINED
from data.wording import counted

from . import members, splits
from .anchors import Anchors, Cover, centres, cover, distances_to, fit_anchors
from .named import Segments
from .partition import Judgement, Partition, judge
from .summary import Ints, Summary, summarise
from .wording import proposed_names

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

MOST_SEGMENTS = 200
Known = TypeVar("Known")


class FoundSegments(Segments):
    """Sizes, profiles and names are ready at once; the rest is worked out when first asked for."""

    def __init__(
        self, table: Table, prepared: Prepared, partition: Partition, index: pd.Index | None = None
    ) -> None:
        labels = np.asarray(partition.labels)
        if labels.shape != prepared.rows.shape or labels.dtype.kind not in "iu":
            raise UserError(
                f"The labels must be {len(prepared.rows):,} whole numbers, one for each row used."
            )
        present = np.unique(labels[labels >= 0])
        if not 0 < len(present) <= MOST_SEGMENTS:
            raise UserError(
                f"There are {len(present):,} clusters, and segments need 1 to {MOST_SEGMENTS}. "
                "Change the method's settings."
            )
        # An emptied cluster leaves no gap in the numbers.
        self.clusters: Ints = np.where(labels < 0, -1, np.searchsorted(present, labels))
        self.table, self.prepared, self.partition = table, prepared, replace(partition, labels=self.clusters)
        self.index = table.frame.index if index is None else index
        self.identity = uuid4().hex
        """The same for renamed copies, which share what has been worked out."""
        summary = summarise(table.frame, prepared.rows, prepared.recipe.rules, self.clusters)
        super().__init__(proposed_names(summary), prepared.recipe, summary)

    def _once(self, key: str, make: Callable[[], Known]) -> Known:
        if key not in self._known:
            self._known[key] = make()
        return self._known[key]

    @property
    def labels(self) -> pd.Series:
        """Each row's cluster, on the input's index: missing for a row left out, and -1 for noise."""
        labels = pd.Series(self.clusters, self.prepared.rows, dtype="Int64", name="cluster")
        return labels.reindex(range(len(self.index))).set_axis(self.index)

    def judgement(self, progress: Progress = no_progress) -> Judgement:
        return self._once("judgement", lambda: judge(self.prepared.X, self.partition, progress))

    @property
    def is_judged(self) -> bool:
        """Whether `grade` and `stability` are at hand."""
        return self.partition.judgement is not None or "judgement" in self._known

    def cover(self) -> Cover:
        return self._once("cover", lambda: cover(self.prepared.X, self.clusters))

    def anchors(self) -> Anchors:
        return self._once("anchors", lambda: fit_anchors(self.prepared.X, self.clusters, self.cover()))

    def others(self) -> Summary:
        """The make-up of the columns that were not clustered."""
        frame, rows = self.table.frame, self.prepared.rows
        return self._once("others", lambda: summarise(frame, rows, members.other_rules(self), self.clusters))

    def from_mean(self) -> Floats:
        """Each clustered row's distance from its segment's mean."""
        X, clusters = self.prepared.X, self.clusters
        return self._once("from mean", lambda: distances_to(X, centres(X, clusters), clusters))

    def sample(self) -> Ints:
        """The positions in X, without noise, on which silhouettes and other values of k are worked out."""
        rows = splits.sample_of(self.clusters, splits.SAMPLED_ROWS)
        return rows[self.clusters[rows] >= 0]

    def silhouettes(self) -> Floats:
        rows = self.sample()
        return self._once(
            "silhouettes", lambda: splits.silhouettes(self.prepared.X[rows], self.clusters[rows])
        )

    def cuts(self, progress: Progress = no_progress) -> dict[int, splits.Cut]:
        rows, stability = self.sample(), self.judgement().stability
        return self._once(
            "cuts", lambda: splits.cuts(self.prepared.X[rows], self.clusters[rows], stability, progress)
        )

    def other_k(self) -> pd.DataFrame:
        """A row for each nearby k: how good that cut is, and what it does to these segments."""
        cuts = self.cuts()
        rows = {
            k: {
                "variance explained": cut.explained,
                "silhouette": cut.silhouette,
                "least stability": cut.stability,
                "smallest share": np.bincount(cut.labels).min() / len(cut.labels),
                "what changes": "" if k == self.k else splits.change(cuts[self.k].labels, cut.labels),
            }
            for k, cut in cuts.items()
        }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("k")

    def members(self, search: str = "", cluster: int | None = None, most: int | None = None) -> pd.DataFrame:
        """The rows with their segments, typical ones first. `search` looks in names and in text cells."""
        return members.listing(self, members.matching(self, search, cluster)[:most])

    def notable(self, most: int = 3) -> pd.DataFrame:
        """For each segment, its typical, borderline and outlying rows by name."""
        return members.notable(self, most)

    def method(self) -> dict[str, str]:
        prepared, n_noise = self.prepared, self.summary.n_noise
        words = [
            f"{rule.column} ({(' < ' if rule.kind == 'ordered' else ', ').join(rule.levels)})"
            for rule in self.recipe.rules
            if rule.levels
        ]
        facts = {
            "Table": self.table.name,
            "Rows": f"{len(prepared.rows):,} of {len(self.table.frame):,} clustered"
            + f", {n_noise:,} of them as noise" * bool(n_noise),
            "Columns": ", ".join(prepared.chosen),
            "Words, each counting as one column": "; ".join(words),
            "Scaling": EXPLAINED[prepared.scaling],
            "Gaps": f"{counted(prepared.n_imputed, 'cell')} filled in" * bool(prepared.n_imputed)
            or f"{counted(prepared.n_skipped, 'row')} left out" * bool(prepared.n_skipped),
            "Found by": self.partition.method,
            "Warnings": " ".join(prepared.warnings),
        }
        return {heading: text[:10_000] for heading, text in facts.items() if text}

    def figure(self, kind: str = "map", columns: Sequence[str] | None = None) -> "Figure":
        """A Plotly figure with a title, a legend and units.

        kind: "map", "profiles", "spread", "others", "makeup", "silhouette" or "splits".
        columns: those to show, in place of the most telling. A map takes two, and shows PCA otherwise.
        """
        from .figures import figure

        return figure(self, kind, [columns] if isinstance(columns, str) else columns)

    def report(self, progress: Progress = no_progress) -> str:
        """One HTML page with every figure, which needs no network."""
        from .report import report

        return report(self, progress)

    def workbook(self, progress: Progress = no_progress) -> bytes:
        """An xlsx file with the sheets Rows, Profiles and Method."""
        from .workbook import workbook

        return workbook(self, progress)
