"""Text that may hold the user's own words. It bypasses Markdown, so `<b>`, `*` and `$` stay as typed."""

import re
from collections.abc import Callable, Mapping
from html import escape

import streamlit as st

from ui.session.lab import Tone


def notice(text: str, tone: Tone = "info", heading: str = "") -> None:
    lead = f"<strong>{escape(heading)}</strong> " if heading else ""
    role = "alert" if tone == "error" else "status"
    st.html(f'<div class="cl-notice cl-{tone}" role="{role}">{lead}{escape(text)}</div>')


def literal(text: str) -> str:
    """For a widget's label, which is always Markdown: every punctuation mark is escaped."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)


def doubt(key: str, sentence: str, remedies: Mapping[str, Callable[[], None]]) -> None:
    """A warning, with a button for each way to settle it."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=f"doubt_{key}"):
        st.html(f'<p role="status">{escape(sentence)}</p>')
        for label, settle in remedies.items():
            st.button(literal(label), key=f"settle_{key}_{label}", size="small", on_click=settle)


def remark(*sentences: str) -> None:
    if any(sentences):
        st.html(f'<p class="cl-remark">{escape(" ".join(filter(None, sentences)))}</p>')
