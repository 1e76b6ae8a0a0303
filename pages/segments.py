"""Segments: who the clusters are, how they differ, and which of them new rows belong to."""

from functools import partial

import streamlit as st

from lab.catalog import SEGMENTS_VIEW
from segments.outputs.saving import SUFFIX
from ui.panels import controls
from ui.panels.data.what_was_done import doubts, what_was_done
from ui.panels.downloads import download_button
from ui.panels.segments import count, handover, loaded, naming, partition, views
from ui.panels.segments.changes import changes, for_files
from ui.panels.segments.charts import awaiting_answer, file_stem, worked_out
from ui.panels.segments.new_rows import new_rows
from ui.panels.segments.outcome import outcome_control
from ui.panels.segments.watching import watch_button
from ui.panels.shell import frame, results
from ui.panels.text import remark

VIEWS = {
    "overview": views.overview,
    "differences": views.differences,
    "members": views.members,
    "k": views.another_k,
    "new": new_rows,
    "changes": changes,
}

lab = frame.begin()
picture, side = frame.layout(controls_width=250)


def of_the_data() -> None:
    answer = picture.empty()
    taking, choosing, watching = side.container(gap="xsmall"), side.container(gap="xsmall"), side.container()

    # These come first, so that a table which takes too long, or has no answer, can still be changed.
    with picture:
        doubts(lab)
    with choosing:
        handover.passed_over(lab)
        count.count_control(lab)
        outcome_control(lab)
        what_was_done(lab)

    with awaiting_answer(lab, answer):
        chosen, result = partition.present(lab)
    found = naming.named(lab, naming.segments_of(lab.dataset, chosen))
    results.offer(lambda position: result)

    with taking:
        stem, changed = f"{file_stem(found)}-segments", for_files(lab, found)
        deck, report = partial(found.slides, changes=changed), partial(found.report, changes=changed)
        download_button("Slides (PowerPoint)", f"{stem}.pptx", deck, type="primary", width="stretch")
        with st.container(horizontal=True, gap="xsmall"):
            for label, name, make in (
                ("Report", f"{stem}.html", report),
                ("Workbook", f"{stem}.xlsx", found.workbook),
                ("Save segments", file_stem(found) + SUFFIX, found.to_bytes),
            ):
                download_button(label, name, make, icon=None, size="small", width="stretch")
    with watching:
        watch_button(lab, found)
        remark(f"Found by {chosen.method}.")

    with picture, st.container(key="segments", gap="small"):
        views.headline(answer, found)
        fill_in = VIEWS[controls.views(SEGMENTS_VIEW, width="content")](lab, found)

    # Stability takes many refits, so it comes after the rest is on the screen.
    if not found.is_judged:
        worked_out(found, "Measuring stability", found.judgement)
        views.headline(answer, found)
    if fill_in:
        fill_in()


with picture:
    saved = loaded.loaded_segments(lab)
if saved:
    loaded.show(lab, saved, picture, side)
else:
    of_the_data()
