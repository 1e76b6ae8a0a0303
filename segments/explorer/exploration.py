"""An answer as the explorer sees it: what the browser is sent, and the rows and words of a selection."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa

from algorithms.progress import Progress, no_progress
from data.conditions import Condition, Levels, Mask, Range, Search, columns_of, matching
from data.keys import digest
from data.writing.cells import Column
from data.writing.export import extended_csv

from ..findings import describe
from ..findings.provenance import noun_of
from ..language.headings import readable
from ..language.text import opening
from ..measures.analysis import Analysis
from ..model.words import condition_in_words
from ..outputs.colours import digits
from ..outputs.plane import Axes
from .columns import POSITION, Columns
from .view import View


@dataclass(frozen=True, eq=False)
class Selection:
    mask: Mask
    """For each row of the table."""
    conditions: tuple[Condition, ...]
    """Those on the table's own columns. It may take more to pick the rows, such as their segment."""
    label: str
    """A few words that can name a segment."""


class Exploration:
    """The browser is sent a few bulky parts, each once, and with every change a small cue."""

    def __init__(
        self, analysis: Analysis, names: Sequence[str], key: str = "", axes: Axes | None = None
    ) -> None:
        """`key` differs for each table and preparation. `axes` are those to open on, if not the plainest."""
        self.analysis, self.names, self._key = analysis, names, key
        self.columns = Columns(analysis)
        self.opening = self.columns.names_of(axes)
        self.stem = PurePath(analysis.table.name).stem[:60] or "data"

    @property
    def slots(self) -> list[str]:
        """The parts that there are."""
        return ["table", "answer", "space", *(["neighbours"] if self.columns.neighbours else [])]

    def slots_for(self, view: View) -> list[str]:
        """The parts that it takes to show a view."""
        named = {*self._shown(view), *columns_of((*view.selection, *view.held))}
        slots = ["table", "answer"]
        if view.row is not None:
            slots.append("space")
        if not named.isdisjoint(self.columns.neighbours):
            slots.append("neighbours")
        return slots

    def key(self, slot: str) -> str:
        # A model may have its own recipe, so one preparation does not mean one set of prepared rows.
        return digest(slot, self._key, self.columns.stamp, self.columns.segment if slot == "answer" else "")

    def part(self, slot: str, progress: Progress = no_progress) -> bytes:
        return self.columns.packed(slot, self.key(slot), progress)

    def cue(self, view: View, coming: Sequence[str]) -> dict[str, Any]:
        """As `Cue` in ui/web/explorer/types.d.ts. `coming` are the parts that are sent after it."""
        prepared = self.analysis.prepared
        return {
            "name": self.stem,
            "noun": noun_of(self.analysis),
            "skipped": prepared.n_skipped,
            "outcome": prepared.outcome.column if prepared.outcome else None,
            "keys": {slot: self.key(slot) for slot in [*self.slots_for(view), *coming]},
            "coming": list(coming),
            "view": view.to_browser(),
            "opening": self.opening,
            "neighbours": self.columns.neighbours,
            "segments": [
                {"name": name, "light": f"#{digits(colour)}", "dark": f"#{digits(colour, dark=True)}"}
                for name, colour in zip(self.names, self.analysis.colours, strict=True)
            ],
            "actions": [],
        }

    def fitted(self, view: View) -> View:
        """The view, less what no longer applies."""
        return view.within(self.columns.headings)

    def pinned(self, view: View) -> View:
        """With its axes spelt out, so that other segments do not bring another map."""
        x, y = self._shown(view)
        return view.having(x=x, y=y)

    def without_neighbours(self, view: View) -> View:
        """On the principal components, with no condition that needs the neighbour map."""
        x, y = self.columns.components
        return view.within(self.columns.headings.keys() - self.columns.neighbours).having(x=x, y=y)

    def showing_segment(self, cluster: int) -> View:
        return View(selection=(Levels(self.columns.segment, (str(cluster),)),))

    def axes(self, view: View) -> Axes | None:
        """The view's map for the deck. None for one that only the explorer draws."""
        x, y = shown = self._shown(view)
        if x in self.analysis.table.frame and y in self.analysis.table.frame:
            return x, y
        if set(shown) == set(self.columns.neighbours):
            return "neighbours"
        return "pca" if set(shown) == set(self.columns.components) else None

    def _shown(self, view: View) -> list[str]:
        return [view.x, view.y] if view.x and view.y else self.opening

    def mask(self, conditions: Sequence[Condition]) -> Mask:
        """For each row of the table. Rows picked one by one are added to those that meet the rest."""
        picked = [each for each in conditions if _picks_rows(each)]
        rest = [self._spelt_out(each) for each in conditions if not _picks_rows(each)]
        values = {name: self.columns.values(name) for name in [POSITION, *columns_of(rest)]}
        mask = np.zeros(len(self.analysis.table.frame), dtype=bool)
        for part in filter(None, (picked, rest)):
            mask[self.analysis.prepared.rows] |= matching(part, pd.DataFrame(values, copy=False))
        return mask

    def _spelt_out(self, condition: Condition) -> Condition:
        if isinstance(condition, Search) and not condition.columns:
            return msgspec.structs.replace(condition, columns=self.columns.searched)
        return condition

    def selection(self, view: View) -> Selection | None:
        if not (mask := self.mask(view.selection)).any():
            return None
        spelt_out = View(selection=tuple(map(self._spelt_out, view.selection)))
        own = spelt_out.within(self.analysis.table.frame.columns).selection
        return Selection(mask, own, self._label(view.selection, mask))

    def _label(self, conditions: Sequence[Condition], mask: Mask) -> str:
        """In the conditions' own words. Rows that were drawn or picked are called by what they are like."""
        said = [self._in_words(each) for each in conditions]
        return (
            opening(", ".join(said)) if all(said) else describe(self.analysis, mask).name or "Selected rows"
        )

    def _in_words(self, condition: Condition) -> str:
        kinds = {name: each.kind for name, each in self.analysis.prepared.profiles.items()}
        match condition:
            case Levels(column, clusters) if column == self.columns.segment:
                names = {str(cluster): name for cluster, name in enumerate(self.names)}
                said = " or ".join(names.get(each or "", "noise") for each in clusters)
            case Search(text):
                said = text.strip()
            case Levels(column) | Range(column) if column in kinds:
                return condition_in_words(condition, kinds, readable)
            case _:
                return ""
        return f"not {said}" if condition.negated else said

    def words(self, view: View) -> list[dict[str, Any]]:
        """What is said of the selection, if it has rows, as `Words` in ui/web/explorer/types.d.ts."""
        if not (mask := self.mask(view.selection)).any():
            return []
        said = describe(self.analysis, mask, self.mask(view.held) if view.held else None)
        nothing = "Nothing sets them apart." if said.columns else "There are no other rows to compare with."
        about = view.to_browser()
        words = {
            "traits": [opening(trait.text) for trait in said.traits] or [nothing],
            "rule": said.rule.sentence if said.rule else "",
            "outcome": said.outcome,
        }
        return [{"selection": about["selection"], "held": about["held"], **words}]

    def rows_csv(self, view: View) -> bytes:
        """The selected rows as they were typed, or else all, each with its segment."""
        table, rows, clusters = self.analysis.table, self.analysis.prepared.rows, self.analysis.clusters
        if view.selection:
            is_selected = self.mask(view.selection)[rows]
            rows, clusters = rows[is_selected], clusters[is_selected]
        part = replace(table, frame=table.frame.iloc[rows], source=table.text.take(rows))
        names = pa.array([*self.names, ""], pa.string()).take(
            np.where(clusters < 0, len(self.names), clusters)
        )
        return extended_csv(part, {"segment": Column(text=names)})


def _picks_rows(condition: Condition) -> bool:
    return isinstance(condition, Levels) and condition.column == POSITION and not condition.negated
