"""Named segments without their rows: what is saved, and all that new rows need."""

import copy
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np
import pandas as pd

from algorithms import UserError
from algorithms._common import Progress, no_progress
from data import Table, read_table, table_from_frame
from data.recipe import Recipe
from data.summarising import Plan, Summarised
from data.summarising.periods import later_lines, undated
from data.wording import quoted

from .comparison import Comparison, compared
from .language.naming import distinct, proposed_names
from .language.outcome import outcome_ranking
from .language.sentences import headline, sentences
from .language.text import percent
from .language.trust import verdict
from .measures.anchors import Anchors
from .measures.summary import Summary
from .outputs import saving, tables
from .outputs.assigned import assigned_csv, assigned_rows
from .outputs.outcome import outcome_frame
from .outputs.overview import overview
from .partition import Judgement
from .periods import Period, assigned_period

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Rows: TypeAlias = pd.DataFrame | Table | str | PathLike[str]
Names = Mapping[int, str] | Sequence[str]


def read_rows(rows: Rows) -> pd.DataFrame | Table:
    if isinstance(rows, str | PathLike):
        return read_table(Path(rows).read_bytes(), Path(rows).name)
    if isinstance(rows, pd.DataFrame | Table):
        return rows
    if isinstance(rows, np.ndarray) and rows.ndim == 2:
        return pd.DataFrame(rows)
    raise UserError(f"The rows must be a pandas frame or the path of a table; got {type(rows).__name__}.")


class Segments:
    """Named segments that can take in new rows. `load` gives these, and `segment` gives them with their rows.

    Attributes
    ----------
    names
        One for each cluster, numbered from 0. Change them in place or with `rename`.
    plan
        How a log was made into one row for each ID, if it was.
    """

    def __init__(
        self, names: Sequence[str], recipe: Recipe, summary: Summary, plan: Plan | None = None
    ) -> None:
        self.names, self.recipe, self.summary, self.plan = list(names), recipe, summary, plan
        self._known: dict[str, Any] = {}
        """What a saved file holds beside these, and rows would give."""

    @classmethod
    def from_bytes(cls, content: bytes) -> "Segments":
        saved = saving.from_bytes(content)
        segments = Segments(saved.names, saved.recipe, saved.summary, saved.plan)
        segments._known = {"judgement": saved.judgement, "anchors": saved.anchors, "method": saved.method}
        segments._known["warnings"] = saved.warnings
        return segments

    def judgement(self, progress: Progress = no_progress) -> Judgement:
        return self._known["judgement"]

    def anchors(self) -> Anchors:
        return self._known["anchors"]

    def method(self) -> dict[str, str]:
        """How the segments were made, under a few headings."""
        return self._known["method"]

    @property
    def warnings(self) -> list[str]:
        """Each automatic decision and each doubt about the table, as a sentence."""
        return self._warnings_to_save()

    def _warnings_to_save(self) -> list[str]:
        return list(self._known["warnings"])

    @property
    def is_judged(self) -> bool:
        """Whether `grade` and `stability` are at hand."""
        return True

    @property
    def k(self) -> int:
        return len(self.summary.sizes)

    @property
    def grade(self) -> str | None:
        """As in `recommend_k`: "distinct groups", "stable segments" or "arbitrary"."""
        return self.judgement().grade

    @property
    def stability(self) -> pd.Series:
        """Each cluster's mean Jaccard overlap with its best match over bootstrap refits."""
        return pd.Series(self.judgement().stability, tables.by_cluster(self.k), name="stability")

    @property
    def sentences(self) -> list[str]:
        """What sets each cluster apart, with the numbers."""
        return sentences(self.summary)

    @property
    def profiles(self) -> pd.DataFrame:
        """A row for each cluster: its name, size, share, and means in the table's own units."""
        return tables.profiles(self.summary, self.names)

    @property
    def outcomes(self) -> pd.DataFrame | None:
        """By cluster: the outcome's `mean`, from `low` to `high` (95%), its `lift`, and if it `differs`.

        They are measured on rows that did not shape the segments. None without an outcome.
        """
        return outcome_frame(self.summary, self.names)

    @property
    def headline(self) -> str:
        return headline(self.summary)

    @property
    def verdict(self) -> str:
        return verdict(self.judgement(), self.names)

    def rename(self, names: Names) -> Self:
        """A copy with other names, given in order or by cluster. A blank brings back the proposed name."""
        given = dict(names.items() if isinstance(names, Mapping) else enumerate(names))
        if isinstance(names, str) or not set(given) <= set(range(self.k)):
            raise UserError(
                f"Give a list of {self.k} names, or a mapping from the clusters 0 to {self.k - 1}."
            )
        renamed = copy.copy(self)
        renamed.names = distinct(
            str(given.get(cluster, name)).strip() or proposed
            for cluster, (name, proposed) in enumerate(
                zip(self.names, proposed_names(self.summary), strict=True)
            )
        )
        return renamed

    def rows_of(self, rows: Rows, own_end: bool = False) -> pd.DataFrame | Table:
        """New rows as these segments take them: a log becomes one row for each ID, as the first did.

        With `own_end`, its recency counts from its last day even if it is a part of the first log.
        """
        source = read_rows(rows)
        if self.plan is None or isinstance(source, Summarised):
            return source
        table = source if isinstance(source, Table) else table_from_frame(source, "New rows")
        plan = undated(self.plan) if own_end else self.plan
        return plan.apply(table) if self.plan.reads(table.frame) else source

    def assign(self, rows: Rows) -> pd.DataFrame:
        """Give new rows their `cluster` and `name`, with no refit, and flag those `unlike` any segment.

        `why` gives the reason for a flag or for a missing cluster, and a `borderline` row lies almost in
        another segment. Columns are found by name, and cells are read and gaps treated as the first rows'
        were. The result has the rows' index. Each line of a log has the cluster of its ID;
        `assign(rows_of(log))` has a row for each ID.
        """
        given = read_rows(rows)
        source = self.rows_of(given)
        assigned = assigned_rows(self.recipe, self.anchors(), self.names, source)
        if source is given or not isinstance(source, Summarised):
            return assigned
        lines = source.spread(assigned)
        return lines if isinstance(given, Table) else lines.set_axis(given.index)

    def assigned_csv(self, table: Table) -> bytes:
        """The table as typed, followed by what `assign` says of each row."""
        source = self.rows_of(table)
        assert isinstance(source, Table)
        return assigned_csv(self.recipe, source, self.assign(source), lines=source is not table)

    def compare(
        self, rows: Rows | None = None, before: Rows | None = None, *, id_column: str | None = None
    ) -> Comparison:
        """What changed in later `rows`: the segments' shares, the columns, the fit, and who moved.

        rows: for a log that was summarised up to some day, by default its own later lines.
        before: the earlier rows, by default those that the segments were found in. A saved file holds none,
            so loaded segments need these to tell who moved.
        id_column: what ties a row to its earlier self; by default the rows' ID or name.
        """
        then = self._own_period() if before is None else self._period(before)
        now = self._period(later_lines(then and then.source) if rows is None else rows)
        return compared(
            self.names, self.summary, self.recipe, self.anchors(), self.plan, now, then, id_column
        )

    def _own_period(self) -> Period | None:
        return None

    def _period(self, rows: Rows) -> Period:
        source = self.rows_of(rows, own_end=True)
        return assigned_period(source, self.assign(source))

    def to_bytes(self, progress: Progress = no_progress) -> bytes:
        names = self.rename({}).names
        contents = names, self.method(), self.recipe, self.summary, self.judgement(progress), self.anchors()
        return saving.to_bytes(saving.Contents(*contents, plan=self.plan, warnings=self._warnings_to_save()))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the segments as JSON, for `load` and for the app."""
        Path(path).write_bytes(self.to_bytes())

    def figure(self, kind: str = "profiles", columns: Sequence[str] | None = None) -> "Figure":
        """A Plotly figure. Without their rows, segments have only their "profiles" and "outcome"."""
        from .outputs.figures import outcome_figure, profile_figure

        if kind == "outcome":
            return outcome_figure(self.summary, self.names)
        if kind != "profiles":
            raise UserError(
                f"Saved segments hold no rows, so they draw 'profiles' and 'outcome', not {quoted(kind)}."
            )
        return profile_figure(self.summary, self.names, columns)

    def __repr__(self) -> str:
        sizes = zip(self.names, self.summary.sizes, self.summary.shares, strict=True)
        lines = (
            f"  {at}  {name}: {size:,} ({percent(share)})" for at, (name, size, share) in enumerate(sizes)
        )
        return "\n".join(
            [
                self.headline,
                *([self.verdict] if self.is_judged and self.grade else []),
                *lines,
                *outcome_ranking(self.summary, self.names),
                *(f"Note: {each}" for each in self.warnings),
            ]
        )

    def _repr_html_(self) -> str:
        return overview(self.summary, self.names, self.judgement(), self.warnings)
