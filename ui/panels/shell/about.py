"""What the app and each method are, from the catalog. Each is one element, since every rerun sends it."""

from html import escape

import streamlit as st

from lab.catalog import Entry

# web/shell/shell.js sends each button's event.
_WAYS_IN = """<button class="cl-button cl-primary" data-event="watch">Watch k-means</button>
<button class="cl-button" data-event="upload">Use my data</button>
<button class="cl-button" data-event="lessons">Teach</button>"""


def welcome(entry: Entry) -> None:
    st.html(f'<div class="cl-root cl-welcome"><p>{escape(entry.sentence)}</p><div>{_WAYS_IN}</div></div>')


def about(entry: Entry) -> None:
    name = f"{entry.name}: {entry.full_name}." if entry.full_name else f"{entry.name}."
    parts = ((name, entry.sentence), ("Where it fails.", entry.fails), ("Paper.", entry.paper))
    lines = "".join(f"<p><strong>{escape(lead)}</strong> {escape(text)}</p>" for lead, text in parts if text)
    st.html(f'<div class="cl-about">{lines}</div>')
