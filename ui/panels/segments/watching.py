"""From the answer to the animation of the method that found it."""

from dataclasses import replace

import streamlit as st

from lab.catalog import KMEANS_VIEW, METHODS, SEGMENTS_BY, START
from lab.settings import K
from segments import FoundSegments
from ui.session.lab import Cue, Lab


def watch_button(lab: Lab, found: FoundSegments) -> None:
    entry = METHODS.get(lab[SEGMENTS_BY] or "kmeans")
    page = entry.page.name if entry and entry.page else "choose_k"

    def watch() -> None:
        # A look is no step to undo, and the answer is still there on coming back.
        shown = lab.state.having(K.to(found.k), START.reset(), KMEANS_VIEW.reset())
        lab.change(replace(shown, page=page), step=lab.history.now, cue=Cue(page, 0, play=True))

    st.button("Watch how this was found", icon=":material/play_circle:", width="stretch", on_click=watch)
