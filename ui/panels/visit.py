"""The visit that this run belongs to."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from ui.session.lab import Lab, explain


def current() -> Lab:
    lab: Lab = st.session_state.lab
    return lab


@contextmanager
def explained() -> Iterator[None]:
    """For callbacks and handlers: an error becomes a notice, and the page goes on."""
    try:
        yield
    except Exception as error:
        current().tell(explain(error))
