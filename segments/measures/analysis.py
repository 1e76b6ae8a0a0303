"""A partition of a table's rows, and all that is measured of it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from algorithms import UserError
from algorithms._common import Progress, no_progress
from data import Prepared, Table
from data.recipe import Floats
from data.summarising import Summarised

from ..arrays import Ints
from ..guided import as_slices
from ..partition import Judgement, Partition, judge
from . import members, neighbours, splits
from .anchors import Anchors, Cover, centres, cover, distances_to, fit_anchors
from .outcomes import measure_outcomes
from .rules import SegmentRule, fit_rules
from .summary import Summary, summarise

MOST_SEGMENTS = 200
Known = TypeVar("Known")


class Analysis:
    """The summary is ready at once; the rest is worked out when first asked for. Nothing here has a name."""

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
        if isinstance(table, Summarised):
            self.index = table.ids.rename(None)  # Named, it would be taken for the column of IDs.
        self.k = len(present)
        self.summary = summarise(table.frame, prepared.rows, prepared.recipe.rules, self.clusters)
        if prepared.outcome:
            self.summary = replace(self.summary, outcomes=measure_outcomes(prepared.outcome, self.clusters))
        self._known: dict[str, Any] = {}

    def _once(self, key: str, make: Callable[[], Known]) -> Known:
        if key not in self._known:
            self._known[key] = make()
        return self._known[key]

    def knows(self, key: str) -> bool:
        """Whether the method of this name would answer at once."""
        return key in self._known

    def learn(self, key: str, value: object) -> None:
        """Take the answer of the method of this name from where it was worked out."""
        self._known[key] = value

    def judgement(self, progress: Progress = no_progress) -> Judgement:
        judgement = self._once("judgement", lambda: judge(self.prepared.X, self.partition, progress))
        outcomes = self.summary.outcomes
        return as_slices(judgement) if outcomes and outcomes.guided and outcomes.differs.any() else judgement

    @property
    def is_judged(self) -> bool:
        """Whether the judgement is at hand."""
        return self.partition.judgement is not None or "judgement" in self._known

    def cover(self) -> Cover:
        return self._once("cover", lambda: cover(self.prepared.X, self.clusters))

    def anchors(self) -> Anchors:
        return self._once("anchors", lambda: fit_anchors(self.prepared.X, self.clusters, self.cover()))

    def others(self) -> Summary:
        """The make-up of the columns that were not clustered."""
        frame, rows = self.table.frame, self.prepared.rows
        return self._once(
            "others",
            lambda: summarise(frame, rows, members.other_rules(self.table, self.prepared), self.clusters),
        )

    def rules(self) -> list[SegmentRule]:
        frame, rows = self.table.frame, self.prepared.rows
        return self._once("rules", lambda: fit_rules(frame, rows, self.clusters, self.summary))

    def borderline(self) -> list[Ints]:
        return self._once("borderline", lambda: members.borderline(self.clusters, self.cover()))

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

    def mapped_rows(self) -> Ints:
        return splits.sample_of(self.clusters, neighbours.MAPPED_ROWS)

    def pca_hides(self) -> bool:
        X, rows = self.prepared.X, splits.sample_of(self.clusters, neighbours.MAPPED_ROWS // 2)
        return self._once("pca_hides", lambda: neighbours.pca_hides(X[rows], self.clusters[rows]))

    def neighbours(self, progress: Progress = no_progress) -> Floats:
        """The places of `mapped_rows` on the neighbour map."""
        X, rows = self.prepared.X, self.mapped_rows()
        return self._once("neighbours", lambda: neighbours.neighbour_plane(X[rows], progress))

    def typical(self, most: int) -> list[Ints]:
        """For each segment, the positions in X of the rows nearest to its mean."""
        return members.least(self.clusters, self.from_mean(), most)

    def matching(self, search: str = "", cluster: int | None = None, borderline: bool = False) -> Ints:
        """Positions in X, by segment and then from typical to unusual, with noise last."""
        wanted = members.holding(self.table.frame, self.prepared, search)
        wanted = wanted & self.cover().borderline if borderline else wanted
        rows = np.flatnonzero(wanted if cluster is None else wanted & (self.clusters == cluster))
        return rows[np.lexsort((self.from_mean()[rows], self.clusters[rows] % (self.k + 1)))]
