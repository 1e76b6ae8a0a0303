"""Segments: who the clusters are, how they differ, and which of them new rows belong to."""

import streamlit as st

from lab.catalog import SEGMENTS_VIEW
from segments.outputs.saving import SUFFIX
from ui.panels import controls
from ui.panels.data import preparing
from ui.panels.downloads import download_button
from ui.panels.segments import handover, naming, partition, views
from ui.panels.segments.charts import file_stem, worked_out
from ui.panels.segments.new_rows import new_rows
from ui.panels.shell import frame, results
from ui.panels.text import remark

lab = frame.begin()
picture, side = frame.layout(controls_width=230)

with side:
    with st.container():
        handover.passed_over(lab)
    partition.count_control(lab)
    with st.popover("Columns and scaling", icon=":material/tune:", width="stretch"):
        preparing.preparation(lab, with_advice=False)
    preparing.advice(lab)

chosen, result = partition.present(lab)
found = naming.named(lab, naming.segments_of(lab.dataset, chosen))
results.offer(lambda position: result)

with side:
    stem = f"{file_stem(found)}-segments"
    st.html('<h2 class="cl-heading">Take it away</h2>')
    download_button("Report (HTML)", f"{stem}.html", found.report, width="stretch")
    download_button("Workbook (xlsx)", f"{stem}.xlsx", found.workbook, width="stretch")
    download_button("Save segments", file_stem(found) + SUFFIX, found.to_bytes, width="stretch")
    remark(f"Found by {chosen.method}.")

VIEWS = {
    "overview": views.overview,
    "differences": views.differences,
    "members": views.members,
    "k": views.another_k,
    "new": new_rows,
}
with picture, st.container(key="segments", gap="small"):
    answer = st.empty()
    views.headline(answer, found)
    fill_in = VIEWS[controls.views(SEGMENTS_VIEW, width="content")](lab, found)

# Stability takes many refits, so it comes after the rest is on the screen.
if not found.is_judged:
    worked_out(found, "Measuring stability", found.judgement)
    views.headline(answer, found)
if fill_in:
    fill_in()
