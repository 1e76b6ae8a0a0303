"""Segments together with the rows that they were found in."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING
from uuid import uuid4

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from algorithms.progress import Progress, no_progress, stage
from data import Prepared, Table
from data.conditions import Condition
from data.preparing.recipe import Recipe
from data.reading.frames import table_from_frame, with_numbers_read
from data.summarising import Summarised

from . import steering
from .change.comparison import Comparison
from .change.measures import ABSENT
from .change.periods import Period
from .findings import Findings, Provenance, findings_of, provenance_of
from .findings.describing import explained
from .findings.provenance import noun_of
from .language.themes import main_attributes
from .measures.analysis import Analysis, Part
from .model.edits import Edit
from .model.extent import Extent
from .model.model import Model
from .model.tree import present
from .outputs import tables
from .outputs.plane import Axes
from .outputs.workbook import workbook
from .partition import Judgement, Partition, columns_at
from .searching import Count
from .segments import Rows, Segments, default_names, read_rows

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from .explorer import Explorer


class FoundSegments(Segments):
    """Segments with the rows that they were found in, as `segment` gives them.

    Sizes, profiles and names are ready at once; the rest is worked out when first asked for. They never
    change: each edit gives new ones.

    Examples
    --------
    >>> found = clusterlab.segment("customers.csv")
    >>> found.split(0).merge([1, 2]).profiles
    """

    def __init__(
        self, table: Table, prepared: Prepared, partition: Partition, index: pd.Index | None = None
    ) -> None:
        self._take(Analysis(table, prepared, partition, index))

    def _take(self, analysis: Analysis) -> None:
        self.analysis, self.summary = analysis, analysis.summary
        self.table, self.prepared, self.partition = analysis.table, analysis.prepared, analysis.partition
        self.clusters, self.index = analysis.clusters, analysis.index
        self.identity = uuid4().hex
        """The same for renamed copies, which share their analysis."""
        self._proposed_names = default_names(analysis.settled_names, analysis.summary)
        self.names = list(self._proposed_names)

    @classmethod
    def _of(cls, analysis: Analysis) -> "FoundSegments":
        found = cls.__new__(cls)
        found._take(analysis)
        return found

    @classmethod
    def from_model(
        cls, table: Rows, model: Model, prepared: Prepared | None = None, index: pd.Index | None = None
    ) -> "FoundSegments":
        """The segments that a model gives a table, with no search.

        Parameters
        ----------
        table
            A frame, a path, or a table from `data.read_table`.
        model
            Such as `found.model`, or `Model.from_text(text)`.
        prepared
            The table as it was prepared, for its outcome and its warnings. The labels do not depend on it.
        index
            For `labels`, in place of the rows' numbers.

        Returns
        -------
        FoundSegments

        Examples
        --------
        >>> FoundSegments.from_model(table, Model.from_text(text)).labels
        """
        if not isinstance(table := read_rows(table), Table):
            index = table.index if index is None else index
            table = with_numbers_read(table_from_frame(table, "Your table"))
        if model.plan and not isinstance(table, Summarised) and model.plan.reads(table.frame):
            table = model.plan.apply(table)
        return cls._of(Analysis.of_model(table, model.prepare(table, prepared), model, index))

    @property
    def model(self) -> Model:
        return self.analysis.model

    @property
    def recipe(self) -> Recipe:
        return self.prepared.recipe

    @property
    def edits(self) -> tuple[Edit, ...]:
        return self.analysis.edits

    @property
    def proposed_names(self) -> list[str]:
        return list(self._proposed_names)

    @property
    def goes_by(self) -> tuple[str, ...]:
        """The columns that tell the segments apart, the most telling first."""
        if (search := self.partition.search) and search.goes_by and not self.edits:
            return columns_at(self.recipe, search.goes_by)
        return tuple(dict.fromkeys(each.column for each in main_attributes(self.summary)))

    @property
    def labels(self) -> pd.Series:
        """Each row's cluster, on the input's index: missing for a row left out, and -1 for noise.

        Each line of a log has the cluster of its ID.
        """
        labels = pd.Series(self.clusters, self.prepared.rows, dtype="Int64", name="cluster")
        labels = labels.reindex(range(len(self.index)))
        labels = self.table.spread(labels) if isinstance(self.table, Summarised) else labels
        return labels if self.analysis.input_index is None else labels.set_axis(self.analysis.input_index)

    def _own_period(self) -> Period:
        clusters = np.full(len(self.index), ABSENT)
        clusters[self.prepared.rows] = self.clusters
        return Period(self.table, clusters, self.index)

    def _provenance(self, to_save: bool = False) -> Provenance:
        return provenance_of(self.analysis, self.names, to_save)

    def findings(self, progress: Progress = no_progress) -> Findings:
        self.judgement(stage(progress, 0, 0.9))
        self.analysis.rules(stage(progress, 0.9, 0.1))
        self.analysis.borderline()
        return self.findings_so_far()

    def findings_so_far(self) -> Findings:
        judgement, nodes = self.judgement() if self.is_judged else None, self.nodes if self.edits else ()
        return findings_of(self.summary, self.names, self._provenance(), judgement, nodes, self.analysis)

    def explain(self, rows: ArrayLike) -> pd.DataFrame:
        """Tell what sets some rows apart from the other clustered ones.

        Parameters
        ----------
        rows
            True or False for each row of the table.

        Returns
        -------
        A frame indexed by the table's columns, the most telling first. `difference` runs from 0 to 1, and
        `selected` and `others` give each side's median, or the share of the level that differs most.

        Examples
        --------
        >>> found.explain(frame["fare"] > 50).head(3)
        """
        return explained(self.analysis, steering.table_rows(self.analysis, rows))

    def explore(self) -> "Explorer":
        """Explore the rows on a map, with a chart of each column and a table.

        Returns
        -------
        One HTML page that works offline and holds all the rows. A notebook shows it, and `save` writes it.

        Examples
        --------
        >>> found.explore().save("customers.html")
        """
        from .explorer import Exploration, explore

        return explore(Exploration(self.analysis, self.names))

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

    def extent(self) -> Extent:
        return self.analysis.extent()

    def alternatives(self, progress: Progress = no_progress) -> list["FoundSegments"]:
        """Find other ways to see the table.

        Returns
        -------
        Up to two really different results, without this one's edits. Each has its own `grade`, and `goes_by`
        names the columns that it rests on.

        Examples
        --------
        >>> for other in found.alternatives():
        ...     print(other.goes_by, other.grade, other.names)
        """
        return [self._beside(partition) for partition in self.analysis.alternatives(progress)]

    def ladder(self, progress: Progress = no_progress) -> list["FoundSegments"]:
        """Find coarser and finer cuts.

        Returns
        -------
        Results by rising `k`, without this one's edits.

        Examples
        --------
        >>> finer = [each for each in found.ladder() if each.k > found.k]
        """
        return [self._beside(partition) for partition in self.analysis.ladder(progress)]

    def _beside(self, partition: Partition) -> "FoundSegments":
        return FoundSegments(self.table, self.prepared, partition, self.analysis.input_index)

    def split(self, cluster: int | str, k: Count = None, progress: Progress = no_progress) -> "FoundSegments":
        """Search inside one segment, prepared afresh, and leave the others alone.

        Parameters
        ----------
        cluster
            Its number or its name.
        k
            The number of parts, or the least and the most. By default the search chooses.

        Returns
        -------
        New segments. The largest part has the old number, and the others come last. If there were no groups
        inside, the `verdict` and the `warnings` say so.

        Examples
        --------
        >>> found.split("High income", k=2).names
        """
        return self._edited(*steering.split(self.analysis, self.names, cluster, k, progress))

    def merge(self, clusters: Iterable[int | str]) -> "FoundSegments":
        """Join segments.

        Parameters
        ----------
        clusters
            Two or more numbers or names.

        Returns
        -------
        New segments. The union has the lowest of those numbers, and later segments move up.

        Examples
        --------
        >>> found.merge([0, 2]).profiles
        """
        return self._edited(steering.merge(self.analysis, self.names, clusters))

    def with_segment(
        self, name: str, rows: ArrayLike, conditions: Sequence[Condition] = ()
    ) -> "FoundSegments":
        """Make a segment by hand.

        Parameters
        ----------
        name
            What to call it.
        rows
            True or False for each row of the table. A row that was left out of the clustering stays out.
        conditions
            From `data.conditions`, those that pick these rows. Without them a small rule is fitted, by which
            new rows join the segment, and `warnings` tells if it does not match exactly.

        Returns
        -------
        New segments, of which the last has just those rows. The grade gives it no credit.

        Examples
        --------
        >>> found.with_segment("Pensioners", frame["age"] >= 66)
        """
        return self._edited(steering.hand_made(self.analysis, self.names, name, rows, conditions))

    def _edited(self, edit: Edit, part: Part | None = None) -> "FoundSegments":
        kept = steering.names_that_hold(self.analysis, self.proposed_names, edit)
        edited = self._of(self.analysis.edited(edit, kept, part))
        # A place in the tree is the same segment before and after.
        pairs = zip(present(self.tree), self.names, self.proposed_names, strict=True)
        typed = {at: name for at, name, proposed in pairs if name != proposed}
        return edited.rename([typed.get(at, "") for at in present(edited.tree)])

    def other_k(self) -> pd.DataFrame:
        """A row for each nearby k: how good that cut is, and what it does to these segments."""
        return tables.other_k(self.analysis)

    def members(
        self,
        search: str = "",
        cluster: int | str | None = None,
        most: int | None = None,
        *,
        borderline: bool = False,
    ) -> pd.DataFrame:
        """List the rows by segment, the typical ones first.

        Parameters
        ----------
        search, cluster, borderline
            Keep only the rows with these words in their name or text; of this segment; or near a border.
        most
            Keep only so many.

        Returns
        -------
        A frame of the rows with their `cluster`, and for a `borderline` one its `runner_up`.

        Examples
        --------
        >>> found.members(cluster=2, most=10)
        """
        cluster = None if cluster is None else steering.cluster_of(cluster, self.names)
        rows = self.analysis.matching(search, cluster, borderline)
        return tables.listing(self.analysis, self.names, rows[:most])

    def notable(self, most: int = 3) -> pd.DataFrame:
        """For each segment, its typical, borderline and outlying rows by name."""
        return tables.notable(self.analysis, self.names, most)

    def figure(self, kind: str = "map", columns: Sequence[str] | None = None) -> "Figure":
        """Draw the segments.

        Parameters
        ----------
        kind
            "map", "pca", "neighbours", "profiles", "spread", "others", "makeup", "outcome", "silhouette" or
            "splits".
        columns
            Those to show, in place of the most telling. A map takes two.

        Returns
        -------
        A Plotly figure with a title, a legend and units.

        Examples
        --------
        >>> found.figure("map", ["income", "spending"]).show()
        """
        from .outputs.figures import figure

        columns = [columns] if isinstance(columns, str) else columns
        return figure(self.analysis, self.findings_so_far(), kind, columns)

    def report(
        self, progress: Progress = no_progress, changes: Comparison | None = None, axes: Axes | None = None
    ) -> str:
        """One HTML page with every figure, which needs no network. The arguments are as for `slides`."""
        from .outputs.report import report

        told = () if changes is None else (*changes.findings, *changes.warnings, *changes.figures())
        return report(
            self.analysis, self.findings(stage(progress, 0, 0.5)), stage(progress, 0.5, 0.5), told, axes
        )

    def slides(
        self, progress: Progress = no_progress, changes: Comparison | None = None, axes: Axes | None = None
    ) -> bytes:
        """Make a 16:9 PowerPoint deck, whose charts and tables can be edited.

        Parameters
        ----------
        changes
            From `compare`, to add what changed.
        axes
            Of the map: two columns, "pca" or "neighbours". By default the plainest that show the segments.

        Returns
        -------
        The content of a .pptx file.

        Examples
        --------
        >>> Path("customers.pptx").write_bytes(found.slides())
        """
        from .outputs.slides import slides

        return slides(
            self.analysis, self.findings(stage(progress, 0, 0.5)), stage(progress, 0.5, 0.5), changes, axes
        )

    def workbook(self, progress: Progress = no_progress) -> bytes:
        """An xlsx file with the sheets Rows, Profiles, Method and Columns."""
        return workbook(self.analysis, self.findings(stage(progress, 0, 0.2)), stage(progress, 0.2, 0.8))
