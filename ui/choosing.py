"""Choosing the data: examples, uploads, and the menu that offers them on every page."""

import base64
import io
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
import streamlit as st
from PIL import Image, ImageDraw

from data import DECIMALS, DELIMITERS, ENCODINGS, MAX_BYTES, MAX_ROWS
from data.dataset import Dataset, Preparation, open_dataset
from data.examples import EXAMPLES
from data.links import EXAMPLE_NOISE, EXAMPLE_SIZE
from data.settings import MAX_SEED
from data.sources import ExampleSource, Upload

from .controls import bound, slider
from .scene import counted
from .state import Lab
from .text import notice, remark

_SIZES = [20, 50, 100, 200, 400, 1000, 2000, 5000, 10_000, 30_000, int(EXAMPLE_SIZE.high)]
_THUMBNAIL = 108


def describe(dataset: Dataset) -> str:
    rows, columns = dataset.prepared.X.shape
    return f"{dataset.table.name[:40]}: {counted(rows, 'row')}, {counted(columns, 'column')}"


def data_menu(lab: Lab) -> None:
    dataset, source = lab.dataset, lab.dataset.source
    warnings = (*dataset.table.warnings, *dataset.prepared.warnings)
    if lab.page == "dataset":
        return
    with st.popover("Change data", icon=":material/warning:" if warnings else None, size="small"):
        for warning in warnings[:3]:
            notice(warning, "warning")
        name = source.name if isinstance(source, ExampleSource) else None
        st.selectbox(
            "Example",
            list(EXAMPLES),
            index=None,
            format_func=lambda key: EXAMPLES[key].title,
            **bound("example", name, lambda key: lab.use(ExampleSource(key)) if key else None),
        )
        _uploader(lab)
        st.page_link("pages/dataset.py", label="Draw, or choose columns", icon=":material/draw:")


def _uploader(lab: Lab) -> None:
    # A new key for each file empties the widget, so that Streamlit lets go of its copy.
    key = f"upload_{lab.uploads}"

    def take() -> None:
        if file := st.session_state[key]:
            lab.uploads += 1
            lab.use_file(file.getvalue(), file.name)

    st.file_uploader(
        "CSV, text, xlsx, Parquet, JSON or a saved file",
        key=key,
        on_change=take,
        help=f"Up to {MAX_BYTES // 2**20} MB and {MAX_ROWS:,} rows. It is never written to disk.",
    )


@cache
def _thumbnails() -> str:
    rules = []
    for name in EXAMPLES:
        xy = open_dataset(ExampleSource(name), Preparation()).view.xy[:900]
        middle, scale = (
            (xy.min(axis=0) + xy.max(axis=0)) / 2,
            0.9 * _THUMBNAIL / np.max(np.ptp(xy, axis=0) / (1.3, 1)),
        )
        picture, radius = Image.new("P", (int(1.3 * _THUMBNAIL), _THUMBNAIL)), 4 if len(xy) < 50 else 1
        picture.putpalette([0, 0, 0, 58, 130, 205])
        pen = ImageDraw.Draw(picture)
        for x, y in (xy - middle) * (scale, -scale) + np.array(picture.size) / 2:
            pen.ellipse((x - radius, y - radius, x + radius, y + radius), 1)
        out = io.BytesIO()
        picture.save(out, "PNG", transparency=0, optimize=True)
        address = f"data:image/png;base64,{base64.b64encode(out.getvalue()).decode()}"
        rules.append(f".st-key-example_{name} button {{ background-image: url({address}); }}")
    return f"<style>{''.join(rules)}</style>"


def examples(lab: Lab) -> None:
    source = lab.dataset.source
    st.html(_thumbnails())
    with st.container(key="gallery"), st.grid(4, min_column_width=76, gap="xsmall"):
        for name, example in EXAMPLES.items():
            chosen = isinstance(source, ExampleSource) and source.name == name
            st.button(
                example.title,
                key=f"example_{name}",
                type="primary" if chosen else "secondary",
                width="stretch",
                on_click=lab.use,
                args=(ExampleSource(name),),
            )
    if not isinstance(source, ExampleSource) or not (usual := EXAMPLES[source.name].size):
        return

    def change(name: str, value: Any) -> None:
        lab.use(replace(source, **{name: value}), lab.dataset.preparation)

    sizes, noises, seeds = st.columns(3, wrap=False)
    with sizes:
        slider("size", "Points", [*_SIZES, usual], source.size or usual, partial(change, "size"))
    noise = bound("noise", source.noise, partial(change, "noise"))
    noises.slider("Noise", 0.0, float(EXAMPLE_NOISE.high), step=0.1, format="%.1f×", **noise)
    seeds.number_input("Seed", 0, MAX_SEED, **bound("example_seed", source.seed, partial(change, "seed")))


def uploads(lab: Lab) -> None:
    _uploader(lab)
    with st.expander("Paste rows instead"), st.form("paste", border=False):
        st.text_area(
            "Rows", key="pasted", placeholder="x, y\n1.9, 0.4\n1.5, 0.2", label_visibility="collapsed"
        )
        st.form_submit_button(
            "Use these rows",
            on_click=lambda: lab.use(
                Upload(st.session_state.pasted.encode(errors="replace"), "Pasted text", typed=True)
            ),
        )
    if lab.upload is None:
        return
    table = lab.dataset.table if lab.upload.key == lab.dataset.source.key else None
    if table:
        for warning in table.warnings:
            notice(warning, "warning")
        remark(*(note for note in table.notes if note not in table.warnings))
    with st.expander("Read it differently", expanded=table is None or len(table.sheets) > 1):
        _reading_options(lab, lab.upload)


def _reading_options(lab: Lab, upload: Upload) -> None:
    def change(name: str, value: Any) -> None:
        lab.use(replace(upload, options=replace(upload.options, **{name: value})))

    def menu(name: str, label: str, options: dict[Any, str]) -> None:
        # The widget's values are places in the list, since False and "" would read as nothing chosen.
        values, labels = [None, *options], ["Detect", *options.values()]
        chosen = getattr(upload.options, name)
        shown = bound(
            name, values.index(chosen) if chosen in values else 0, lambda place: change(name, values[place])
        )
        st.selectbox(label, range(len(values)), format_func=labels.__getitem__, **shown)

    with st.grid(2, min_column_width=130):
        in_use = lab.dataset.source
        if isinstance(in_use, Upload) and in_use.content is upload.content and lab.dataset.table.sheets:
            menu("sheet", "Sheet", {sheet: sheet for sheet in lab.dataset.table.sheets})
        else:
            menu("delimiter", "Separator", DELIMITERS)
            menu("encoding", "Encoding", ENCODINGS)
        menu("decimal", "Decimal mark", DECIMALS)
        menu("header", "First row", {True: "Column names", False: "Data"})
        skipped = bound("skip_rows", upload.options.skip_rows, partial(change, "skip_rows"))
        st.number_input("Lines to skip", 0, MAX_ROWS, None, placeholder="Detect", **skipped)
