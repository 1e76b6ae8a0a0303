"""Pick an example, upload a table or draw."""

import streamlit as st

from data.examples import EXAMPLES
from data.sources import ExampleSource, Upload
from lab.catalog import DATA_VIEW
from ui.panels import controls, player
from ui.panels.data import editing, preparing, source_menu, uploading
from ui.panels.data.doors import doors
from ui.panels.shell import frame
from ui.panels.teaching.starts import kmeans_run
from ui.scene.dataset import preview, teaser

lab = frame.begin()
source = lab.dataset.source
doors(lab)
picture, side = frame.layout(controls_width=230 if lab[DATA_VIEW] == "draw" else 400)

with picture, st.container(key="data_views"):
    view = controls.views(DATA_VIEW, width="content")

with picture:
    if view == "draw":
        editing.pad(lab)
    elif view == "table":
        editing.table(lab)
    elif lab.state.is_opening:
        player.show(teaser, kmeans_run(lab), loops=True)
    else:
        if view == "upload":
            uploading.reading(lab)
        about = EXAMPLES[source.name].about if isinstance(source, ExampleSource) else ""
        player.show(preview, f"{about} Every page uses this data.")

with side:
    if view == "examples":
        source_menu.examples(lab)
    elif view == "upload":
        uploading.uploads(lab)
    elif view == "draw":
        editing.pad_controls(lab)
    if view == "table" or (view == "upload" and isinstance(source, Upload) and not lab.state.refused):
        with st.container(gap="xsmall"):
            preparing.advice(lab, also=["codes"])  # Beside its cell, a -999 would seem to count as it stands.
        preparing.preparation(lab)
    elif view == "examples" and len(lab.dataset.table.frame.columns) > 3:
        with st.expander("Columns, scaling and view"):
            with st.container(gap="xsmall"):
                preparing.advice(lab)
            preparing.preparation(lab)
