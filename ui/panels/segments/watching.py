"""From the answer to the animation of the method that found it."""

from dataclasses import replace

import streamlit as st

from lab.catalog import CUT_DECIDES, KMEANS_VIEW, METHODS, NEIGHBOURS, SEGMENTS_BY, START
from lab.settings import K
from segments import FoundSegments
from ui.session.lab import Cue, Lab

from .outcome import guides

_PLAYED = {"kmeans": "kmeans", "mixture": "gmm", "cut search": "ercan"}
"""The families that a page animates. For the others, Choose k shows the evidence."""


def watch_button(lab: Lab, found: FoundSegments) -> None:
    if guides(lab) and not lab[SEGMENTS_BY]:  # No page plays the centres that an outcome moves.
        return
    family = found.partition.family
    entry = METHODS.get(_PLAYED.get(family, "") if family else lab[SEGMENTS_BY] or "kmeans")
    page = entry.page.name if entry and entry.page else "choose_k"

    def watch() -> None:
        # A look is no step to undo, and the answer is still there on coming back.
        shown = lab.state.having(K.to(found.k), START.reset(), KMEANS_VIEW.reset())
        if family == "cut search":
            shown = shown.having(NEIGHBOURS.reset(), CUT_DECIDES.to(True))
        lab.change(replace(shown, page=page), step=lab.history.now, cue=Cue(page, 0, play=True))

    st.button("Watch how this was found", icon=":material/play_circle:", width="stretch", on_click=watch)
