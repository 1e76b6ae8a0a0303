"""Segments from a saved file. While one is open, the page is theirs."""

from functools import partial
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from algorithms import UserError
from data import frame_csv
from lab.catalog import SEGMENTS_VIEW
from segments import Segments
from segments.outputs.overview import means_table
from segments.outputs.saving import SUFFIX
from ui.session.lab import Lab
from ui.session.state import SAVED_SEGMENTS

from .. import controls
from ..downloads import download_button
from ..text import doubt, remark
from .changes import changes
from .charts import chart, file_stem, rows_height
from .new_rows import new_rows, read_saved
from .outcome import ranked


def loaded_segments(lab: Lab) -> Segments | None:
    """None too for a damaged file, which gets a message."""
    try:
        return read_saved(lab)
    except UserError as error:
        doubt("saved", str(error), {"Remove the file": partial(_close, lab)})
        return None


def _close(lab: Lab) -> None:
    lab.change(lab.state.attaching(SAVED_SEGMENTS, None))


def show(lab: Lab, segments: Segments, picture: DeltaGenerator, side: DeltaGenerator) -> None:
    with side, st.container(gap="xsmall"):
        stem = file_stem(segments)
        remark(f"Saved segments of {segments.method().get('Table', 'a table')}. They hold none of its rows.")
        profiles = segments.profiles.reset_index(allow_duplicates=True)
        download_button(
            "Profiles (CSV)", f"{stem}-profiles.csv", lambda _: frame_csv(profiles), width="stretch"
        )
        download_button("Save segments", stem + SUFFIX, segments.to_bytes, width="stretch")
        st.button(
            "Close these segments",
            icon=":material/close:",
            width="stretch",
            on_click=partial(_close, lab),
        )
        remark(f"The page then shows those of {lab.dataset.table.name} again.")
    with picture, st.container(key="segments", gap="small"):
        answer = f"<strong>{escape(segments.headline)}</strong> {escape(segments.verdict)}"
        st.html(f'<p class="cl-answer" role="status">{answer}</p>')
        _VIEWS[controls.views(SEGMENTS_VIEW, only=_VIEWS, width="content")](lab, segments)


def _who_they_are(lab: Lab, segments: Segments) -> None:
    ranked(segments)
    st.html(
        f'<div class="cl-means">{means_table(segments.summary, segments.names, segments.judgement())}</div>'
    )
    with st.expander("How they were made"):
        for heading, text in segments.method().items():
            remark(f"{heading}: {text}")


def _differences(lab: Lab, segments: Segments) -> None:
    chart(segments, "profiles", height=rows_height(segments))


_VIEWS = {"overview": _who_they_are, "differences": _differences, "new": new_rows, "changes": changes}
