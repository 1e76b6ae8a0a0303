"""The segments of a table's rows, and all that is measured of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd

from algorithms import UserError
from algorithms.progress import Progress, no_progress, stage
from data import Prepared, Table
from data.notices import Notice
from data.preparing.recipe import Floats
from data.summarising import Summarised, repeating_id
from data.summarising.roles import Repeat

from .. import searching
from ..arrays import Ints
from ..guided import as_slices
from ..model.clustering import Clustering
from ..model.edits import Edit, Split
from ..model.extent import Extent, fit_extent
from ..model.model import MOST_SEGMENTS, Model
from ..model.placing import Placed, Points
from ..model.scope import scope_of
from ..model.tree import Node
from ..model.words import judgement_of, notices_of
from ..partition import Judgement, Partition
from . import members, neighbours, splits
from .attributes import Values
from .groups import Groups
from .outcomes import measure_outcomes
from .rules import SegmentRule, fit_rules
from .summary import summarise
from .values import values_of

Known = TypeVar("Known")
Part = tuple[Prepared, Partition]
"""The rows of a segment that was split, as they were prepared afresh, and what the search found in them."""


@dataclass(frozen=True, eq=False)
class Applied:
    """A model that exists already, and where it places the prepared rows."""

    model: Model
    placed: Placed
    parts: Mapping[int, Part]
    """By position among the edits. A part that is not at hand is searched again to be graded."""


class Analysis:
    """The summary is ready at once; the rest is worked out when first asked for."""

    def __init__(
        self,
        table: Table,
        prepared: Prepared,
        partition: Partition,
        index: pd.Index | None = None,
        applied: Applied | None = None,
    ) -> None:
        self.table, self.prepared, self.input_index = table, prepared, index
        self.partition = _compacted(partition, len(prepared.rows))
        """Before any edit."""
        self.clusters: Ints = applied.placed.labels if applied else self.partition.labels
        self.k = int(self.clusters.max()) + 1
        self.points = Points.of(table, prepared)
        self.index = table.frame.index if index is None else index
        if isinstance(table, Summarised):
            self.index = table.ids.rename(None)  # Named, it would be taken for the column of IDs.
        self._known: dict[str, Any] = {"model": applied.model, "placed": applied.placed} if applied else {}
        self._parts = applied.parts if applied else {}
        self.summary = summarise(table.frame, prepared.recipe.rules, self.values(), self.groups())
        if prepared.outcome:
            outcomes = measure_outcomes(prepared.outcome, self.clusters)
            nodes = self.nodes if self.edits else ()
            if seen := tuple(at for at, node in enumerate(nodes) if node.outcome_seen == outcomes.column):
                outcomes = replace(outcomes, after_looking=seen)
            self.summary = replace(self.summary, outcomes=outcomes)

    @classmethod
    def of_model(cls, table: Table, prepared: Prepared, model: Model, index: pd.Index | None) -> Self:
        points = Points.of(table, prepared)
        first = model.root.place(points)
        placed = model.place(points) if model.edits else first
        if not (_has_all(first.labels, model.root.k) and _has_all(placed.labels, model.k)):
            raise UserError(
                "Some of these segments have no row in this table, so they cannot be described by it. "
                "Assign its rows to them instead, or find its own segments."
            )
        return cls(table, prepared, model.root.partition(first.labels), index, Applied(model, placed, {}))

    def edited(self, edit: Edit, names: Sequence[str], part: Part | None = None) -> "Analysis":
        """With one more edit. The segments that outlast it keep these `names`."""
        model = self._with_plan(self.model.edited(edit, names))
        parts = {**self._parts, len(self.edits): part} if part else self._parts
        applied = Applied(model, edit.place(self.points, self.placed(), self.k), parts)
        return Analysis(self.table, self.prepared, self.partition, self.input_index, applied)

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

    @property
    def model(self) -> Model:
        """With the grade, once that is known."""
        model = self._once("model", self._first_model)
        return model.judged(self._known["judgements"]) if self.knows("judgements") else model

    def _first_model(self) -> Model:
        root, scope = Clustering.of(self.points, self.partition), scope_of(self.table, self.prepared)
        return self._with_plan(Model(root, self.settled_names, scope=scope))

    def _with_plan(self, model: Model) -> Model:
        if not isinstance(self.table, Summarised):
            return model
        return replace(model, plan=self.table.plan.only(model.columns))

    @property
    def edits(self) -> tuple[Edit, ...]:
        return self.model.edits if self.knows("model") else ()

    @property
    def settled_names(self) -> tuple[str, ...]:
        """As `Model.names`."""
        given = self.model.names if self.knows("model") else self.partition.names
        return (*given, *[""] * (self.k - len(given)))

    @property
    def tree(self) -> tuple[Node, ...]:
        return self.model.tree()

    @property
    def nodes(self) -> tuple[Node, ...]:
        return self.model.nodes()

    @property
    def colours(self) -> tuple[int, ...]:
        return tuple(node.colour for node in self.nodes) if self.edits else tuple(range(self.k))

    def model_notices(self, names: Sequence[str] | None = None) -> list[Notice]:
        """That a split found nothing is among them only once it is judged."""
        return notices_of(self.model, self.summary.sizes, names or self.settled_names)

    def placed(self) -> Placed:
        """Each clustered row's segment, runner-up and margin."""
        return self._once("placed", lambda: self.model.place(self.points))

    def extent(self) -> Extent:
        X, labels = self.prepared.X, self.partition.labels
        return self._once("extent", lambda: fit_extent(X, labels, self.model.root))

    def judgement(self, progress: Progress = no_progress) -> Judgement:
        if not self.is_judged:
            self._known["judgements"] = self._judgements(progress)
        return judgement_of(self.model, self.summary.sizes)

    @property
    def is_judged(self) -> bool:
        """Whether the judgement is at hand."""
        return self.model.is_judged if self.knows("model") else self.partition.judgement is not None

    def _judgements(self, progress: Progress) -> list[Judgement]:
        """One for each of the model's clusterings."""
        model, outcomes = self.model, self.summary.outcomes
        share = 1 / len(model.clusterings)
        first = model.root.judgement or searching.judge(
            self.prepared, self.searched(stage(progress, 0, share / 2)), stage(progress, share / 2, share / 2)
        )
        found = [as_slices(first) if outcomes and outcomes.guided and outcomes.differs.any() else first]
        for at, edit in enumerate(model.edits):
            if isinstance(edit, Split):
                report = stage(progress, len(found) * share, share)
                found.append(edit.clustering.judgement or searching.judge(*self._part(at, edit), report))
        return found

    def _part(self, at: int, split: Split) -> Part:
        if at in self._parts:
            return self._parts[at]
        before = replace(self.model, edits=self.edits[:at]).place(self.points).labels
        inside = self.points.only(before == split.cluster).under(split.clustering.recipe)[0]
        prepared = replace(
            self.prepared,
            X=inside.X,
            known=inside.known,
            rows=inside.rows.astype(np.intp),
            recipe=inside.recipe,
            outcome=None,
        )
        return prepared, split.clustering.partition(split.clustering.place(inside).labels)

    def searched(self, progress: Progress = no_progress) -> Partition:
        """`partition` with the search's own answers, for which a stored model is searched again."""
        return self._once(
            "searched", lambda: searching.with_suggestions(self.prepared, self.partition, progress)
        )

    def alternatives(self, progress: Progress = no_progress) -> list[Partition]:
        return self._once(
            "alternatives", lambda: searching.alternatives(self.prepared, self.searched(progress), progress)
        )

    def ladder(self, progress: Progress = no_progress) -> list[Partition]:
        return self._once(
            "ladder", lambda: searching.ladder(self.prepared, self.searched(progress), progress)
        )

    def values(self) -> tuple[Values, ...]:
        return values_of(self.table, self.prepared)

    def groups(self) -> Groups:
        return self._once("groups", lambda: Groups.of_clusters(self.prepared.rows, self.clusters))

    def rules(self, progress: Progress = no_progress) -> list[SegmentRule | None]:
        return self._once("rules", lambda: fit_rules(self.values(), self.groups(), progress))

    def repeating_id(self) -> Repeat | None:
        return self._once("repeating_id", lambda: repeating_id(self.table))

    def borderline(self) -> list[Ints]:
        return self._once("borderline", lambda: members.borderline(self.placed()))

    def from_mean(self) -> Floats:
        """Each clustered row's distance from its segment's mean."""
        X, clusters = self.prepared.X, self.clusters
        return self._once("from mean", lambda: members.from_means(X, clusters))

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
        """These segments and the nearest rungs of the ladder, by k, on the rows of `sample`."""

        def measured() -> dict[int, splits.Cut]:
            rows, first = self.sample(), max(2, self.k - 2)
            X, found = self.prepared.X[rows], {}
            for rung in self.ladder(progress):
                if first <= (k := int(rung.labels.max()) + 1) < first + 5:
                    found[k] = splits.cut(X, rung.labels[rows], partial(searching.judge, self.prepared, rung))
            found[self.k] = splits.cut(X, self.clusters[rows], self.judgement)
            return dict(sorted(found.items()))

        return self._once("cuts", measured)

    def pca_hides(self) -> bool:
        X, rows = self.prepared.X, splits.sample_of(self.clusters, neighbours.MAPPED_ROWS // 2)
        return self._once("pca_hides", lambda: neighbours.pca_hides(X[rows], self.clusters[rows]))

    def neighbours(self, progress: Progress = no_progress) -> Floats:
        """Each clustered row's place on the neighbour map."""
        return self._once("neighbours", lambda: neighbours.neighbour_map(self.prepared.X, progress))

    def typical(self, most: int) -> list[Ints]:
        """For each segment, the positions in X of the rows nearest to its mean."""
        return members.least(self.clusters, self.from_mean(), most)

    def matching(self, search: str = "", cluster: int | None = None, borderline: bool = False) -> Ints:
        """Positions in X, by segment and then from typical to unusual, with noise last."""
        wanted = members.holding(self.table.frame, self.prepared, search)
        wanted = wanted & self.placed().borderline if borderline else wanted
        rows = np.flatnonzero(wanted if cluster is None else wanted & (self.clusters == cluster))
        return rows[np.lexsort((self.from_mean()[rows], self.clusters[rows] % (self.k + 1)))]


def _has_all(labels: Ints, k: int) -> bool:
    return np.array_equal(np.unique(labels[labels >= 0]), np.arange(k))


def _compacted(partition: Partition, n_rows: int) -> Partition:
    """Checked, and with no number unused."""
    labels = np.asarray(partition.labels)
    if labels.shape != (n_rows,) or labels.dtype.kind not in "iu":
        raise UserError(f"The labels must be {n_rows:,} whole numbers, one for each row used.")
    present = np.unique(labels[labels >= 0])
    if not 0 < len(present) <= MOST_SEGMENTS:
        raise UserError(
            f"There are {len(present):,} clusters, and segments need 1 to {MOST_SEGMENTS}. "
            "Change the method's settings."
        )
    if classifier := partition.classifier:
        numbers = np.arange(classifier.k)
        order = np.where(np.isin(numbers, present), np.searchsorted(present, numbers), -1)
        partition = replace(partition, classifier=classifier.relabelled(order))
    names = tuple(name for cluster, name in enumerate(partition.names) if cluster in present)
    return replace(partition, labels=np.where(labels < 0, -1, np.searchsorted(present, labels)), names=names)
