"""Choosing the data: the examples, and the menu that every other page has."""

import base64
import io
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
import streamlit as st
from PIL import Image, ImageDraw

from data.dataset import Dataset, Preparation, open_dataset
from data.examples import EXAMPLES
from data.sources import ExampleSource, Upload
from data.wording import counted
from lab.hosted import hosted_files
from lab.records import EXAMPLE_NOISE, EXAMPLE_SIZE
from lab.specs import MAX_SEED
from ui.session.lab import Lab

from ..controls import bound, slider
from ..text import notice
from .browser_copy import kept_copy
from .uploading import lacks_its_file, uploader, way_back

_SIZES = [20, 50, 100, 200, 400, 1000, 2000, 5000, 10_000, 30_000, int(EXAMPLE_SIZE.high)]
_THUMBNAIL = 108


def describe(dataset: Dataset) -> str:
    rows, columns = len(dataset.prepared.X), len(dataset.prepared.chosen)
    return f"{dataset.table.name[:40]}: {counted(rows, 'row')}, {counted(columns, 'column')}"


def data_menu(lab: Lab) -> None:
    dataset, source = lab.dataset, lab.dataset.source
    warnings = (*dataset.as_read.warnings, *dataset.prepared.warnings)
    icon = ":material/warning:" if warnings else None
    menu = st.popover("Change data", icon=icon, size="small", key="data_menu", on_change="rerun")
    if not menu.open:  # Its widgets would add to the cost of every run.
        return
    with menu:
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
        hosted_menu(lab)
        if not lacks_its_file(lab):  # Then the page itself has these.
            uploader(lab)
            kept_copy(lab)
        way_back(lab)
        st.page_link("pages/dataset.py", label="Draw, or choose columns", icon=":material/draw:")


def hosted_menu(lab: Lab, **options: Any) -> None:
    if names := list(hosted_files()):
        source = lab.state.source
        name = source.name if isinstance(source, Upload) and source.hosted and source.name in names else None
        chosen = bound("hosted", name, lambda name: lab.use_hosted(name) if name else None)
        st.selectbox("Tables on this server", names, index=None, **chosen, **options)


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
