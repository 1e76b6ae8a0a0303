"""The visit that this run belongs to."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import streamlit as st

from ui.session.lab import Lab, explain

unattended: ContextVar[Lab | None] = ContextVar("unattended", default=None)
"""Stands in for the visitor while a page is run without a browser, for its scene alone."""
visitor: ContextVar[Lab | None] = ContextVar("visitor", default=None)
"""Set by the frame, since each look into Streamlit's session state is slow. Callbacks run before that."""


def current() -> Lab:
    lab: Lab = unattended.get() or visitor.get() or st.session_state.lab
    return lab


@contextmanager
def explained() -> Iterator[None]:
    """For callbacks and handlers: an error becomes a notice, and the page goes on."""
    try:
        yield
    except Exception as error:
        current().tell(explain(error))
