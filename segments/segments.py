"""Named segments without their rows: what is saved, and all that new rows need."""

import copy
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np
import pandas as pd

from algorithms import UserError
from algorithms.progress import Progress, no_progress
from data import Table, read_table
from data.files import read_file, write_files
from data.preparing.recipe import Recipe
from data.reading.frames import log_from_frame
from data.summarising import Plan, Summarised
from data.summarising.periods import has_later_lines, later_period, like_period
from data.wording import quoted

from . import saving
from .assigning import assigned_csv, assigned_lines, assigned_rows
from .change.comparison import Comparison, compare_periods
from .change.periods import Period, assigned_period
from .findings import Findings, Provenance, findings_of
from .findings.building import headline, traits_in_words
from .findings.records import sentence_of
from .language.naming import distinct, proposed_names
from .measures.summary import Summary
from .model.edits import Edit, Split
from .model.extent import Extent
from .model.model import Model
from .model.storage import DAMAGE
from .model.tree import Node
from .model.words import judgement_of
from .outputs import tables
from .outputs.outcome import outcome_frame
from .outputs.overview import as_text, for_python, notebook_html
from .partition import Judgement

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Rows: TypeAlias = pd.DataFrame | Table | str | PathLike[str]
Names = Mapping[Any, str] | Sequence[str]


def read_rows(rows: Rows) -> pd.DataFrame | Table:
    if isinstance(rows, str | PathLike):
        return read_table(read_file(rows), Path(rows).name)
    if isinstance(rows, pd.DataFrame | Table):
        return rows
    if isinstance(rows, np.ndarray) and rows.ndim == 2:
        return pd.DataFrame(rows)
    raise UserError(f"The rows must be a pandas frame or the path of a table; got {type(rows).__name__}.")


def default_names(settled: Sequence[str], summary: Summary) -> list[str]:
    """The settled names, and proposals for the other segments. In a clash it is the proposal that yields."""
    names = [own or proposed for own, proposed in zip(settled, proposed_names(summary), strict=True)]
    order = sorted(range(len(names)), key=lambda cluster: not settled[cluster])
    given = dict(zip(order, distinct(names[cluster] for cluster in order), strict=True))
    return [given[cluster] for cluster in range(len(names))]


class Segments:
    """Named segments that can take in new rows. `load` gives these, and `segment` gives them with their rows.

    Attributes
    ----------
    names : list of str
        One for each cluster, numbered from 0. Change them in place or with `rename`.

    Examples
    --------
    >>> segments = clusterlab.load("customers.segments.json")
    >>> segments.assign("june.csv")["name"].value_counts()
    """

    names: list[str]
    summary: Summary

    def __init__(self, saved: saving.Contents) -> None:
        self._saved = saved
        self.names, self.summary = distinct(saved.names), saved.summary

    @classmethod
    def from_bytes(cls, content: bytes) -> "Segments":
        """As `load`, from the file's content."""
        segments = Segments(saving.from_bytes(content))
        try:  # Arrays of the wrong shape pass the check of types, and must not fail later.
            _ = (
                repr(segments),
                segments._repr_html_(),
                segments.profiles,
                segments.sentences,
                segments.outcomes,
                segments.proposed_names,
            )
        except DAMAGE:
            raise UserError(saving.ALTERED) from None
        return segments

    @property
    def model(self) -> Model:
        """The recipe, the classifiers and the edits, which decide every row's segment."""
        return self._saved.model

    @property
    def recipe(self) -> Recipe:
        return self.model.recipe

    @property
    def plan(self) -> Plan | None:
        """How a log was made into one row for each ID, if it was."""
        return self.model.plan

    @property
    def edits(self) -> tuple[Edit, ...]:
        """The splits, merges and segments made by hand, in their order."""
        return self.model.edits

    @property
    def tree(self) -> tuple[Node, ...]:
        """Every segment that there is or was, each with its `name`, `origin`, `parents` and `cluster`."""
        return self.model.tree(self.names)

    @property
    def nodes(self) -> tuple[Node, ...]:
        """Those of the `tree` that are segments now, by cluster."""
        return self.model.nodes(self.names)

    @property
    def colours(self) -> tuple[int, ...]:
        """Each cluster's position in the palette, which an edit of other segments leaves alone."""
        return tuple(node.colour for node in self.nodes) if self.edits else tuple(range(self.k))

    @property
    def proposed_names(self) -> list[str]:
        """The names before any `rename`."""
        return default_names(self.model.names, self.summary)

    def judgement(self, progress: Progress = no_progress) -> Judgement:
        return judgement_of(self.model, self.summary.sizes)

    def extent(self) -> Extent:
        return self._saved.extent

    def _provenance(self, to_save: bool = False) -> Provenance:
        return self._saved.provenance

    def findings(self, progress: Progress = no_progress) -> Findings:
        """Gather everything that is said about the segments, as the page and every file say it.

        Returns
        -------
        `segments.findings.Findings`, with the grade and, where the rows are at hand, the rules.

        Examples
        --------
        >>> found.findings().title
        """
        return self.findings_so_far()

    def findings_so_far(self) -> Findings:
        """As `findings`, but with only what has been worked out already."""
        return findings_of(self.summary, self.names, self._provenance(), self.judgement(), self.nodes)

    def method(self) -> dict[str, str]:
        """How the segments were made, under a few headings."""
        return self._provenance().method

    @property
    def warnings(self) -> list[str]:
        """Each doubt about the table and each automatic decision, as a sentence, the gravest first."""
        if any(isinstance(edit, Split) for edit in self.edits):
            self.judgement()  # Only that tells whether a split found anything.
        return [for_python(notice) for notice in self.findings_so_far().notices]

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
        return [sentence_of(traits) for traits in traits_in_words(self.summary)]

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
        self.judgement()
        return self.findings_so_far().verdict

    def rename(self, names: Names) -> Self:
        """Give the segments other names.

        Parameters
        ----------
        names
            A list in the clusters' order, or a mapping by number or name. A blank restores the proposed name.

        Returns
        -------
        A copy with those names. Two that are equal are told apart by a number.

        Examples
        --------
        >>> found = found.rename({2: "Well off"})
        """
        pairs = names.items() if isinstance(names, Mapping) else enumerate(names)
        given = {self.names.index(key) if key in self.names else key: name for key, name in pairs}
        if isinstance(names, str) or not set(given) <= set(range(self.k)):
            raise UserError(
                f"Give a list of {self.k} names, or a mapping from the clusters 0 to {self.k - 1}."
            )
        renamed = copy.copy(self)
        renamed.names = distinct(
            str(given.get(cluster, name)).strip() or proposed
            for cluster, (name, proposed) in enumerate(zip(self.names, self.proposed_names, strict=True))
        )
        return renamed

    def rows_of(self, rows: Rows, own_end: bool = False) -> pd.DataFrame | Table:
        """New rows as these segments take them: a log becomes one row for each ID, as the first did.

        With `own_end`, its recency counts from its own last day, and a longer log gives only its last days.
        """
        source = read_rows(rows)
        if self.plan is None or isinstance(source, Summarised):
            return source
        table = source if isinstance(source, Table) else log_from_frame(source, "New rows")
        if not self.plan.reads(table.frame):
            return source
        return like_period(self.plan, table) if own_end else self.plan.apply(table)

    def assign(self, rows: Rows) -> pd.DataFrame:
        """Give new rows their segments, with no refit.

        Parameters
        ----------
        rows
            A frame, or the path of a table. Columns are found by name, and are read as the first rows' were.
            Each line of a log gets the segment of its ID; `assign(rows_of(log))` has a row for each ID.

        Returns
        -------
        A frame on the rows' index, with `cluster` and `name`; the flags `unlike` (any segment), `borderline`
        (almost in another) and `filled` (placed despite a missing value); and `why`, the reason in words.

        Examples
        --------
        >>> assigned = found.assign("june.csv")
        >>> assigned[assigned["unlike"]]["why"]
        """
        given = read_rows(rows)
        source = self.rows_of(given)
        assigned = assigned_rows(self.model, self.extent(), self.names, source)
        if source is given or not isinstance(source, Summarised):
            return assigned
        periods = [(source, assigned)]
        if has_later_lines(source.plan):
            later = later_period(source)
            periods.append((later, self.assign(later)))
        lines = assigned_lines(periods)
        return lines if isinstance(given, Table) else lines.set_axis(given.index)

    def assigned_csv(self, table: Table, assigned: pd.DataFrame | None = None) -> bytes:
        """The table as typed, followed by what `assign` says of each row. Pass that if it is at hand."""
        source = self.rows_of(table)
        assert isinstance(source, Table)
        assigned = self.assign(table) if assigned is None else assigned
        return assigned_csv(self.recipe, source, assigned, of_log=source is not table)

    def compare(
        self, rows: Rows | None = None, before: Rows | None = None, *, id_column: str | None = None
    ) -> Comparison:
        """Tell what changed in later rows: the segments' shares, the columns, the fit, and who moved.

        Parameters
        ----------
        rows
            A frame or a path. For a log that was summarised up to some day, by default its own later lines.
        before
            The earlier rows, by default those that the segments were found in. A saved file holds none, so
            loaded segments need these to tell who moved.
        id_column
            What ties a row to its earlier self; by default the rows' ID or name.

        Returns
        -------
        A `Comparison`.

        Examples
        --------
        >>> print(found.compare("june.csv").headline)
        """
        then = self._own_period() if before is None else self._period(before)
        later = later_period(then and then.source) if rows is None else self.rows_of(rows, own_end=True)
        if isinstance(later, Summarised) and has_later_lines(later.plan):
            later = later_period(later)  # The rows are the whole log, which was cut at a day.
        now = self._period(later)
        known = self.model, self.extent(), self.summary, self.names, self.colours
        return compare_periods(*known, now, then, id_column)

    def _own_period(self) -> Period | None:
        return None

    def _period(self, rows: Rows) -> Period:
        source = self.rows_of(rows, own_end=True)
        return assigned_period(source, assigned_rows(self.model, self.extent(), self.names, source, True))

    def to_bytes(self, progress: Progress = no_progress) -> bytes:
        """The content of the file that `save` writes."""
        self.judgement(progress)
        told = self.rename({}).names, self._provenance(to_save=True)
        return saving.to_bytes(saving.Contents(*told, self.model, self.extent(), self.summary.to_save()))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the segments as JSON, for `load` and for the app. The file holds no row.

        Parameters
        ----------
        path
            By custom it ends in `.segments.json`. An earlier file is replaced only by a whole new one.

        Examples
        --------
        >>> found.save("customers.segments.json")
        """
        write_files(Path(path).parent, {Path(path).name: self.to_bytes()})

    def figure(self, kind: str = "profiles", columns: Sequence[str] | None = None) -> "Figure":
        """A Plotly figure. Without their rows, segments have only their "profiles" and "outcome"."""
        from .outputs.figures import outcome_figure, profile_figure

        if kind == "outcome":
            return outcome_figure(self.findings_so_far())
        if kind != "profiles":
            raise UserError(
                f"Saved segments hold no rows, so they draw 'profiles' and 'outcome', not {quoted(kind)}."
            )
        return profile_figure(self.findings_so_far(), [columns] if isinstance(columns, str) else columns)

    def __repr__(self) -> str:
        self.judgement()
        return as_text(self.findings_so_far())

    def _repr_html_(self) -> str:
        self.judgement()
        return notebook_html(self.findings_so_far())
