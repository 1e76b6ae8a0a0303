"""Changing the data by hand: the drawing pad and the table."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from data import ReadOptions
from data.dataset import Preparation
from data.sources import GRID, MAX_DRAWN, Drawing, Upload

from . import components
from .state import Lab
from .text import remark

MOST_EDITED_CELLS = 10_000
MOST_PREVIEWED = 1000


def pad(lab: Lab) -> None:
    drawing = lab.drawing
    sheet = {
        "origin": drawing.origin,
        "step": drawing.step,
        "cells": GRID,
        "names": drawing.names,
        "limit": MAX_DRAWN,
    }
    data = {
        "sheet": sheet,
        "epoch": lab.drawing_epoch,
        "revision": lab.drawing_revision,
        "cells": drawing.cells,
    }
    components.mount("pad", data, {})


def pad_controls(lab: Lab) -> None:
    dataset = lab.dataset
    prepared = dataset.prepared

    def take_data() -> None:
        originals = prepared.X * prepared.scale + prepared.offset
        lab.replace_drawing(Drawing.of_points(originals, tuple(prepared.columns), dataset.source.private))
        lab.use(lab.drawing, Preparation(scaling=prepared.scaling))
        sample = f"{MAX_DRAWN:,} evenly spaced rows were taken. " * (len(originals) > MAX_DRAWN)
        lab.tell(f"{sample}Points on the pad are rounded to a grid of {max(lab.drawing.step):g}.", "info")

    if isinstance(dataset.source, Drawing):
        remark("Every page now uses your drawing. Draw more, or go and watch it being clustered.")
        return
    remark(f"The other pages use {dataset.table.name} until you draw.")
    if lab.drawing.cells:
        st.button("Use this drawing", type="primary", on_click=lab.use, args=(lab.drawing,))
    if len(prepared.columns) == 2:
        label = (
            "Replace this drawing with the current data"
            if lab.drawing.cells
            else "Take the current data into the pad"
        )
        st.button(label, on_click=take_data)
    if not lab.drawing.cells and lab.drawing != Drawing():
        st.button("Start on a fresh sheet", on_click=lab.replace_drawing, args=(Drawing(),))


def table(lab: Lab) -> None:
    dataset = lab.dataset
    source, frame = dataset.source, dataset.table.frame
    if frame.size > MOST_EDITED_CELLS:
        remark(
            f"The first {min(len(frame), MOST_PREVIEWED):,} rows.",
            f"Tables of up to {MOST_EDITED_CELLS:,} cells can be edited here.",
        )
        st.dataframe(frame.head(MOST_PREVIEWED), height=480, alt="The first rows of the data")
        return
    # Cells are edited as typed and then read again, so 007 stays 007 and one reader says what is a number.
    typed = pd.DataFrame(
        {name: cells.to_pylist() for name, cells in zip(frame, dataset.table.text.columns, strict=True)}
    )
    with st.form("table", border=False):
        edited = st.data_editor(
            typed, num_rows="dynamic", height=460, key=f"table_{source.key}", alt="The data"
        )
        if not st.form_submit_button("Use these rows", type="primary"):
            return
    decimal = dataset.table.options.decimal
    options = ReadOptions("utf-8", "\t", decimal, header=True, skip_rows=0)
    name = f"{dataset.table.name.removesuffix(' (edited)')} (edited)"
    content = edited.to_csv(index=False, sep="\t", lineterminator="\n").encode()
    prepared = dataset.prepared
    kept = replace(
        dataset.preparation,
        columns=tuple(prepared.columns),
        scaling=prepared.scaling,
        truth=prepared.truth_column,
    )
    lab.use(Upload(content, name, options, source.private, typed=True), kept)
    st.rerun()
