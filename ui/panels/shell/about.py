"""What a method is, from the catalog. It is one element, since every rerun sends it."""

from html import escape

import streamlit as st

from lab.catalog import Entry


def about(entry: Entry) -> None:
    name = f"{entry.name}: {entry.full_name}." if entry.full_name else f"{entry.name}."
    parts = ((name, entry.sentence), ("Where it fails.", entry.fails), ("Paper.", entry.paper))
    lines = "".join(f"<p><strong>{escape(lead)}</strong> {escape(text)}</p>" for lead, text in parts if text)
    st.html(f'<div class="cl-about">{lines}</div>')
