"""Bringing the page's segments up to date with the state, before anything of them is drawn."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from algorithms import UserError
from lab.segment_settings import MODEL_REQUEST
from segments import FoundSegments
from ui.session.lab import Lab

from ..text import remark
from ..visit import unattended
from . import answer, steering
from .naming import named


def shown_segments(lab: Lab, place: DeltaGenerator) -> FoundSegments:
    """Under their proposed names. After storing a model the run starts again, so that the address has it."""
    if unattended.get():
        raise UserError("Its page has no moving picture.")
    try:
        found = answer.stored(lab)
    except UserError:
        place.button("Find the segments again", on_click=lab.set, args=(MODEL_REQUEST.reset(),))
        raise
    if found is None:
        with place:
            remark("Looking for segments…")
        try:
            answer.make(lab)
        except Exception:
            place.empty()
            raise
        st.rerun()
    if steering.carry_out(lab, named(lab, found)):
        st.rerun()
    return found
