"""Segments: who the clusters are, how they differ, and which of them new rows belong to."""

import streamlit as st

from lab.segment_settings import SEGMENTS_VIEW
from ui.panels import controls
from ui.panels.data.preparing import preparation
from ui.panels.data.what_was_done import doubts, what_was_done
from ui.panels.segments import count, filling_in, handover, loaded, naming, taking_away, views
from ui.panels.segments.cards import draw_cards
from ui.panels.segments.changes import changes
from ui.panels.segments.new_rows import new_rows
from ui.panels.segments.outcome import outcome_control, ranked
from ui.panels.segments.showing import shown_segments
from ui.panels.segments.watching import watch, watch_button
from ui.panels.shell import frame, results
from ui.panels.text import remark

OTHER_VIEWS = {"differences": views.differences, "new": new_rows, "changes": changes, "watch": watch}

lab = frame.begin()


def of_the_data() -> None:
    with st.container(horizontal=True, key="answer"):
        answer = st.container(key="headline").empty()
        files = st.container(horizontal=True, gap="xsmall", width="content", key="files")

    # These come first, so that a table which takes too long, or has no answer, can still be changed.
    doubts(lab)
    with st.container(horizontal=True, vertical_alignment="center", key="choices"):
        view = controls.views(SEGMENTS_VIEW, width="content")
        handover.passed_over(lab)
        count.count_control(lab)
        outcome_control(lab)
    ranking = st.container(key="ranking")
    with st.container(key="overview" if view == "overview" else "other_view"):
        body, details = st.container(key="view"), st.container(key="how", gap="xsmall")
    with details:
        what_was_done(lab)
    if view == "columns":
        with body, st.container(horizontal=True, gap="medium", key="columns_view"):
            with st.container(gap="xsmall"):
                preparation(lab, with_view=False)
            body = st.container()

    found = naming.named(lab, shown_segments(lab, answer))
    findings = found.findings_so_far()
    results.offer(lambda position: taking_away.result_of(lab, found))
    with answer:
        views.headline(findings)
    with files:
        taking_away.file_buttons(lab, found)
    with details:
        notes = [each.text for each in views.own_notices(lab, findings) if each.severity == "note"]
        remark(f"Found by {found.partition.method}.", *notes)
        watch_button(lab)

    fill_in_map = None
    with body:
        if view == "overview":
            with ranking:
                ranked(found, found.noun)
            fill_in_map = views.overview(lab, found, findings)
        elif view == "columns":
            draw_cards(lab, found, findings, [])
        else:
            OTHER_VIEWS[view](lab, found)
    filling_in.fill_in(lab, found, fill_in_map)


with st.container(key="segments", gap="xsmall"):
    if saved := loaded.loaded_segments(lab):
        loaded.show(lab, saved)
    else:
        of_the_data()
