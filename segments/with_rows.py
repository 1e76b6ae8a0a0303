"""Segments together with the rows that they were found in."""

from collections.abc import Sequence
from typing import TYPE_CHECKING
from uuid import uuid4

import numpy as np
import pandas as pd

from algorithms._common import Progress, no_progress
from data import Prepared, Table
from data.recipe import Floats
from data.summarising import Summarised

from .arrays import Ints
from .comparison import Comparison
from .language.method import method_of
from .language.naming import proposed_names
from .language.sentences import noun_of
from .language.warnings import warnings_of, warnings_to_save
from .measures.analysis import Analysis
from .measures.anchors import Anchors, Cover
from .measures.change import ABSENT
from .measures.splits import Cut
from .measures.summary import Summary
from .outputs import tables
from .outputs.workbook import workbook
from .partition import Judgement, Partition
from .periods import Period
from .without_rows import Segments

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class FoundSegments(Segments):
    """Sizes, profiles and names are ready at once; the rest is worked out when first asked for."""

    def __init__(
        self, table: Table, prepared: Prepared, partition: Partition, index: pd.Index | None = None
    ) -> None:
        self.analysis = analysis = Analysis(table, prepared, partition, index)
        self.table, self.prepared, self.partition = table, prepared, analysis.partition
        self.clusters, self.index = analysis.clusters, analysis.index
        self.identity = uuid4().hex
        """The same for renamed copies, which share their analysis."""
        self._input_index = index
        plan = table.plan.only(prepared.chosen) if isinstance(table, Summarised) else None
        super().__init__(proposed_names(analysis.summary), prepared.recipe, analysis.summary, plan)

    @property
    def labels(self) -> pd.Series:
        """Each row's cluster, on the input's index: missing for a row left out, and -1 for noise.

        Each line of a log has the cluster of its ID.
        """
        labels = pd.Series(self.clusters, self.prepared.rows, dtype="Int64", name="cluster")
        labels = labels.reindex(range(len(self.index)))
        labels = self.table.spread(labels) if isinstance(self.table, Summarised) else labels
        return labels if self._input_index is None else labels.set_axis(self._input_index)

    def _own_period(self) -> Period:
        clusters = np.full(len(self.index), ABSENT)
        clusters[self.prepared.rows] = self.clusters
        return Period(self.table, clusters, self.index)

    @property
    def warnings(self) -> list[str]:
        return warnings_of(self.table, self.prepared)

    def _warnings_to_save(self) -> list[str]:
        return warnings_to_save(self.prepared)

    @property
    def is_judged(self) -> bool:
        return self.analysis.is_judged

    @property
    def noun(self) -> str:
        """What the rows are, such as "customers"."""
        return noun_of(self.analysis)

    @property
    def rules(self) -> pd.DataFrame:
        """For each cluster a `rule` to apply by hand, with how many of its rows and `others` it `caught`."""
        return tables.rules(self.analysis)

    def judgement(self, progress: Progress = no_progress) -> Judgement:
        return self.analysis.judgement(progress)

    def method(self) -> dict[str, str]:
        return method_of(self.analysis)

    def anchors(self) -> Anchors:
        return self.analysis.anchors()

    def cover(self) -> Cover:
        return self.analysis.cover()

    def others(self) -> Summary:
        return self.analysis.others()

    def from_mean(self) -> Floats:
        return self.analysis.from_mean()

    def sample(self) -> Ints:
        return self.analysis.sample()

    def silhouettes(self) -> Floats:
        return self.analysis.silhouettes()

    def cuts(self, progress: Progress = no_progress) -> dict[int, Cut]:
        return self.analysis.cuts(progress)

    def other_k(self) -> pd.DataFrame:
        """A row for each nearby k: how good that cut is, and what it does to these segments."""
        return tables.other_k(self.analysis)

    def members(
        self,
        search: str = "",
        cluster: int | None = None,
        most: int | None = None,
        *,
        borderline: bool = False,
    ) -> pd.DataFrame:
        """The rows with their segments, typical ones first. A `borderline` row has a `runner_up` too.

        `search` looks in names and in text cells, and `borderline=True` keeps only such rows.
        """
        rows = self.analysis.matching(search, cluster, borderline)
        return tables.listing(self.analysis, self.names, rows[:most])

    def notable(self, most: int = 3) -> pd.DataFrame:
        """For each segment, its typical, borderline and outlying rows by name."""
        return tables.notable(self.analysis, self.names, most)

    def figure(self, kind: str = "map", columns: Sequence[str] | None = None) -> "Figure":
        """A Plotly figure with a title, a legend and units.

        kind: "map", "pca", "neighbours", "profiles", "spread", "others", "makeup", "outcome", "silhouette" or
            "splits".
        columns: those to show, in place of the most telling. A map takes two.
        """
        from .outputs.figures import figure

        return figure(self.analysis, self.names, kind, [columns] if isinstance(columns, str) else columns)

    def report(self, progress: Progress = no_progress, changes: Comparison | None = None) -> str:
        """One HTML page with every figure, which needs no network."""
        from .outputs.report import report

        told = () if changes is None else (*changes.findings, *changes.warnings, *changes.figures())
        return report(self.analysis, self.names, progress, told)

    def slides(self, progress: Progress = no_progress, changes: Comparison | None = None) -> bytes:
        """A 16:9 PowerPoint deck, whose charts and tables can be edited. `changes` come from `compare`."""
        from .outputs.slides import slides

        return slides(self.analysis, self.names, progress, changes)

    def workbook(self, progress: Progress = no_progress) -> bytes:
        """An xlsx file with the sheets Rows, Profiles and Method."""
        return workbook(self.analysis, self.names, progress)
