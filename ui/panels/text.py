"""Text that may hold the user's own words. It bypasses Markdown, so `<b>`, `*` and `$` stay as typed."""

from html import escape

import streamlit as st

from ui.session.lab import Tone


def notice(text: str, tone: Tone = "info", heading: str = "") -> None:
    lead = f"<strong>{escape(heading)}</strong> " if heading else ""
    role = "alert" if tone == "error" else "status"
    st.html(f'<div class="cl-notice cl-{tone}" role="{role}">{lead}{escape(text)}</div>')


def remark(*sentences: str) -> None:
    if any(sentences):
        st.html(f'<p class="cl-remark">{escape(" ".join(filter(None, sentences)))}</p>')
