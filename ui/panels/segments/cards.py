"""A card for each segment: its name, which the visitor can change, who is in it, and Split and Merge."""

from collections.abc import Sequence
from functools import partial
from html import escape

import streamlit as st

from data.notices import Notice, Remedy
from segments import FoundSegments
from segments.findings import Findings, SegmentFindings
from segments.language.naming import LONGEST_NAME
from segments.language.trust import STABILITY
from segments.outputs.colours import colour
from ui.session.lab import Lab

from ..controls import bound
from ..text import doubt, literal, remark
from . import steering
from .answer import held
from .map import select_segment
from .naming import rename, unplaced_names
from .tree import draw_tree

_MOST_UNFOLDED = 3
"""With more cards than this, each shows only the start of its text, so that more of them are in sight."""
_TO_LAST_CARD = """<script>requestAnimationFrame(() => {
    const cards = document.querySelector(".st-key-cards");
    cards?.scrollTo(0, cards.scrollHeight);
})</script>"""


def draw_cards(lab: Lab, found: FoundSegments, findings: Findings, warnings: Sequence[Notice]) -> None:
    dark = st.context.theme.type == "dark"
    inks = "".join(
        f".st-key-segment_card_{cluster} {{ --ink: {colour(ink, dark=dark)} }}"
        for cluster, ink in enumerate(found.colours)
    )
    st.html(f"<style>{inks}</style>")
    with st.container(key="cards", gap="xsmall"):
        with st.container(key="card_notices", gap="xsmall"):
            unplaced_names(lab, found)
            for at, warning in enumerate(warnings):
                remedies = {each.label: partial(_settle, lab, each) for each in warning.remedies}
                doubt(f"segments_{at}", warning.text, remedies)
            draw_tree(lab, found, findings)
        for segment in findings.segments:
            with st.container(key=f"segment_card_{segment.cluster}", gap=None):
                _card(lab, found, segment.cluster, _card_text(findings, segment))
                # The segment just made by hand is the last, and is waiting for its name.
                if segment.cluster == found.k - 1 and held(lab).get("just made") == found.identity:
                    st.html(_TO_LAST_CARD, unsafe_allow_javascript=True)


def _settle(lab: Lab, remedy: Remedy) -> None:
    lab.use(lab.state.source, lab.state.preparation.changed(remedy.preparing))


def _card(lab: Lab, found: FoundSegments, cluster: int, text: str) -> None:
    st.button(
        str(cluster + 1),
        key=f"badge_{cluster}",
        help="Select its rows",
        on_click=select_segment,
        args=(lab, found, cluster),
    )
    st.text_input(
        f"Name of segment {cluster + 1}",
        max_chars=LONGEST_NAME,
        label_visibility="collapsed",
        icon=":material/edit:",
        **bound(f"name_{cluster}", found.names[cluster], partial(rename, lab, found, cluster)),
    )
    st.html(text)
    with st.container(horizontal=True, gap="small", key=f"edits_{cluster}"):
        st.button(
            "Split",
            key=f"split_{cluster}",
            type="tertiary",
            help="Look for smaller segments inside this one",
            on_click=steering.split,
            args=(lab, found, cluster),
        )
        if found.k > 1:
            _merge_menu(lab, found, cluster)


def _merge_menu(lab: Lab, found: FoundSegments, cluster: int) -> None:
    # A new key for other segments closes the menu once it has done its work.
    key = f"merge_{cluster}_of_{found.k}"
    menu = st.popover("Merge", type="tertiary", key=key, on_change="rerun")
    if menu.open:  # A button for each pair would add to the cost of every run.
        with menu, st.container(gap=None, key="merge_menu"):
            remark("Merge it with:")
            for other, name in enumerate(found.names):
                if other != cluster:
                    st.button(
                        literal(f"{other + 1} · {name}"),
                        key=f"merge_{cluster}_with_{other}",
                        type="tertiary",
                        on_click=steering.merge,
                        args=(lab, found, (cluster, other)),
                    )


def _card_text(findings: Findings, segment: SegmentFindings) -> str:
    stability = segment.stability_text or ("" if findings.judgement else "measuring stability…")
    more = {"Rule": segment.rule.sentence if segment.rule else "", "Outcome": segment.outcome}
    lines = "".join(f"<p><b>{heading}</b> {escape(text)}</p>" for heading, text in more.items() if text)
    state = "open" if len(findings.segments) <= _MOST_UNFOLDED else ""
    return (
        f'<div class="cl-card"><p class="cl-size"><b>{escape(segment.size_text)}</b> '
        f'<span title="{escape(STABILITY)}">{escape(stability)}</span></p>'
        f"<details {state}><summary>{escape(segment.sentence)}</summary>{lines}</details></div>"
    )
