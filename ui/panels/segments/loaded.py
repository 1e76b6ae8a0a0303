"""Segments from a saved file. While one is open, the page is theirs."""

from functools import partial

import streamlit as st

from algorithms import UserError
from data import frame_csv
from lab.segment_settings import SEGMENTS_VIEW
from segments import Segments
from segments.outputs.overview import segments_table
from segments.saving import SUFFIX
from ui.session.lab import Lab
from ui.session.state import SAVED_SEGMENTS

from .. import controls
from ..downloads import download_button
from ..text import doubt, notice, remark
from .changes import changes
from .charts import chart, file_stem, rows_height
from .new_rows import new_rows, read_saved
from .outcome import ranked
from .views import headline


def loaded_segments(lab: Lab) -> Segments | None:
    """None too for a damaged file, which gets a message."""
    try:
        return read_saved(lab)
    except UserError as error:
        doubt("saved", str(error), {"Remove the file": partial(_close, lab)})
        return None


def _close(lab: Lab) -> None:
    lab.change(lab.state.attaching(SAVED_SEGMENTS, None))


def show(lab: Lab, segments: Segments) -> None:
    stem, findings = file_stem(segments), segments.findings()
    with st.container(horizontal=True, key="answer"):
        with st.container(key="headline"):
            headline(findings)
        with st.container(horizontal=True, gap="xsmall", width="content", key="files"):
            profiles = segments.profiles.reset_index(allow_duplicates=True)
            download_button("Profiles (CSV)", f"{stem}-profiles.csv", lambda _: frame_csv(profiles))
            download_button("Save segments", stem + SUFFIX, segments.to_bytes)
            st.button("Close these segments", icon=":material/close:", on_click=partial(_close, lab))
    remark(
        f"Saved segments of {findings.table or 'a table'}.",
        f"Once they are closed, the page shows those of {lab.dataset.table.name} again.",
    )
    view = controls.views(SEGMENTS_VIEW, _VIEWS, width="content")
    with st.container(key="other_view"):
        _VIEWS[view](lab, segments)


def _who_they_are(lab: Lab, segments: Segments) -> None:
    findings = segments.findings()
    for each in findings.notices:
        if each.severity != "note":
            notice(each.text, "warning")
    ranked(segments)
    st.html(f'<div class="cl-means">{segments_table(findings)}</div>')
    with st.expander("How they were made"):
        for heading, text in (findings.method | findings.column_lines).items():
            remark(f"{heading}: {text}")
        remark(*(each.text for each in findings.notices if each.severity == "note"))


def _differences(lab: Lab, segments: Segments) -> None:
    chart(segments, "profiles", height=rows_height(segments))


_VIEWS = {"overview": _who_they_are, "differences": _differences, "new": new_rows, "changes": changes}
