"""Changing the data by hand: the drawing pad and the table."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from data import ReadOptions, Table
from data.dataset import Preparation
from data.sources import GRID, MAX_DRAWN, Drawing, Upload
from data.wording import counted
from ui.session.connection import new_id
from ui.session.lab import Lab
from ui.session.state import EDITED

from .. import components
from ..text import remark
from ..visit import explained
from . import correcting

MOST_EDITED_CELLS = 10_000
MOST_PREVIEWED = 1000


def pad(lab: Lab) -> None:
    drawing = lab.state.drawing
    sheet = {
        "origin": drawing.origin,
        "step": drawing.step,
        "cells": GRID,
        "names": drawing.names,
        "limit": MAX_DRAWN,
    }
    heard = lab.connection.heard_from("pad")
    components.mount("pad", {"sheet": sheet, "cells": drawing.cells, "heard": heard})


def pad_controls(lab: Lab) -> None:
    dataset, drawing = lab.dataset, lab.state.drawing
    prepared = dataset.prepared

    def take_data() -> None:
        taken = Drawing.of_points(
            prepared.original(prepared.X), tuple(prepared.columns), dataset.source.private
        )
        lab.use(taken, Preparation(scaling=prepared.scaling))
        sample = f"{MAX_DRAWN:,} evenly spaced rows were taken. " if len(prepared.X) > MAX_DRAWN else ""
        lab.tell(f"{sample}Points on the pad are rounded to a grid of {max(taken.step):g}.", "info")

    if isinstance(dataset.source, Drawing):
        remark("Every page now uses your drawing. Draw more, or go and watch it being clustered.")
        return
    remark(f"The other pages use {dataset.table.name} until you draw.")
    if drawing.cells:
        st.button("Use this drawing", type="primary", on_click=lab.use, args=(drawing,))
    if len(prepared.columns) == 2 and prepared.columns == prepared.chosen:
        label = (
            "Replace this drawing with the current data"
            if drawing.cells
            else "Take the current data into the pad"
        )
        st.button(label, on_click=take_data)
    if not drawing.cells and drawing != Drawing():
        st.button("Start on a fresh sheet", on_click=lambda: lab.change(lab.state.drawn(Drawing())))


@dataclass
class _Editor:
    """The grid keeps its own list of edits, so it stays on its first rows until other data comes."""

    key: str
    typed: pd.DataFrame
    table: Table
    made: set[str]
    """The keys of the sources that it may be showing."""


def _edited(editor: _Editor, edits: Mapping[str, Any]) -> tuple[bytes, ReadOptions]:
    """The rows as a file, and the options that read it as their table was read."""
    table, rows = editor.table, dict(enumerate(editor.typed.to_dict("records")))
    for row, cells in edits["edited_rows"].items():
        rows[int(row)] |= cells
    kept = [place for place in rows if place not in edits["deleted_rows"]]
    frame = pd.DataFrame([*map(rows.get, kept), *edits["added_rows"]], columns=editor.typed.columns)
    heights = [1 + len(re.findall(r"\r\n?|\n", "\t".join(map(str, rows[place].values())))) for place in kept]
    lines = dict(zip(kept, accumulate(heights, initial=2), strict=False))
    insisted = {row for row, line in enumerate(table.lines) if line in table.options.keep_rows}
    options = replace(
        table.options,
        encoding="utf-8",
        delimiter="\t",
        sheet=None,
        skip_rows=0,
        header=True,
        header_rows=1,
        last_row=None,
        drop_rows=tuple(lines[row] for row in table.left_out_rows if row in lines),
        keep_rows=tuple(lines[row] for row in insisted if row in lines),
    )
    return frame.to_csv(index=False, sep="\t", lineterminator="\n").encode(), options


def _redraw(lab: Lab, editor: _Editor, drawing: Drawing, typed: Upload) -> None:
    """An edited drawing stays a drawing, so that the pad and the table show the same points."""
    with explained():
        rows = typed.table().frame.apply(pd.to_numeric, errors="coerce").to_numpy(float, na_value=np.nan)
        xy = rows[np.isfinite(rows).all(axis=1)]
        edited = drawing.holding(xy)
        lab.change(lab.state.drawn(edited))
        if np.array_equal(edited.table().frame.to_numpy(), xy):
            editor.made.add(edited.key)
        else:
            editor.made.clear()  # The grid starts again, with the rounded values.
            lab.tell(f"Points on the pad are rounded to a grid of {max(edited.step):g}.", "info")
        if len(xy) < len(rows):
            lab.tell(
                f"A point needs two numbers, so the pad leaves out {counted(len(rows) - len(xy), 'row')}.",
                "info",
            )


def table(lab: Lab) -> None:
    dataset = lab.dataset
    source, frame = dataset.source, dataset.as_read.frame
    # In one container, so that a doubt which comes or goes does not reset the grid below it.
    with st.container():
        if isinstance(source, Upload):
            correcting.show(lab, source, dataset.as_read, with_rows=False)
    if frame.size > MOST_EDITED_CELLS:
        remark(
            f"The first {min(len(frame), MOST_PREVIEWED):,} rows.",
            f"Tables of up to {MOST_EDITED_CELLS:,} cells can be edited here.",
        )
        st.dataframe(frame.head(MOST_PREVIEWED), height=480, alt="The first rows of the data")
        return
    editor: _Editor | None = lab.screen.unfinished.get("editor")
    if editor is None or editor.key not in st.session_state or source.key not in editor.made:
        # Cells are edited as typed and read again, so 007 stays 007 and one reader says what is a number.
        cells = zip(frame, dataset.as_read.text.columns, strict=True)
        typed = pd.DataFrame({name: column.to_pylist() for name, column in cells})
        editor = lab.screen.unfinished["editor"] = _Editor(f"table_{new_id()}", typed, dataset.as_read, set())
    editor.made = {source.key}

    def use_edits() -> None:
        content, options = _edited(editor, st.session_state[editor.key])
        name = f"{dataset.as_read.name.removesuffix(EDITED)}{EDITED}"
        if isinstance(source, Drawing):
            return _redraw(lab, editor, source, Upload(content, name, options))
        edited, prepared = Upload(content, name, options, source.private, typed=True), dataset.prepared
        editor.made.add(edited.key)
        kept: dict[str, Any] = {
            "columns": prepared.chosen,
            "scaling": prepared.scaling,
            "truth": prepared.truth_column,
        }
        lab.use(edited, replace(dataset.preparation, **kept))

    # Above the grid, it also makes room for the toolbar that floats there.
    with st.container(key="table_hint"):
        remark("An edit takes effect at once, and Undo takes it back.")
    shown: dict[str, Any] = {"height": 440, "hide_index": False, "alt": "The data"}
    st.data_editor(editor.typed, num_rows="dynamic", key=editor.key, on_change=use_edits, **shown)
