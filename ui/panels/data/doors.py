"""The two ways in on the first screen: watch the methods, or segment a table."""

from dataclasses import replace

import streamlit as st

from data.dataset import FOR_UPLOADS
from data.example_tables import TABLES, ExampleTable
from lab.hosted import hosted_files
from ui.session.lab import Lab

from ..text import literal
from .source_menu import hosted_menu
from .uploading import uploader

_MOST_BUTTONS = 8
# web/shell/shell.js sends each button's event.
_WATCH = """<div class="cl-root cl-welcome"><h2>Watch the methods</h2>
<p>See clustering find the groups, step by step, in an example or in points that you draw.</p>
<div><button class="cl-button cl-primary" data-event="watch">Watch k-means</button>
<button class="cl-button" data-event="lessons">Teach</button></div></div>"""


def doors(lab: Lab) -> None:
    with st.container(horizontal=True, gap="small", key="doors"):
        with st.container(key="door_watch"):
            st.html(_WATCH)
        with st.container(key="door_table", gap="xxsmall"):
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                st.html("<h2>Segment your own table</h2>")
                _tables_at_hand(lab)
            uploader(lab, label_visibility="collapsed")
    _hosted_tables(lab)


def _hosted_tables(lab: Lab) -> None:
    if not (names := list(hosted_files())):
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="hosted"):
        st.html('<p class="cl-remark">Tables on this server</p>', width="content")
        if len(names) > _MOST_BUTTONS:
            hosted_menu(
                lab, label_visibility="collapsed", width=360, placeholder=f"Choose one of {len(names):,}"
            )
            return
        for name in names:
            st.button(literal(name), size="small", on_click=lab.use_hosted, args=(name,))


def _tables_at_hand(lab: Lab) -> None:
    file = lab.state.file
    if file is None or file.upload.name in [each.name for each in TABLES]:
        row = st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width="content")
        row.html('<p class="cl-remark">or try</p>', width="content")
        for table in TABLES:
            row.button(table.title, size="small", help=table.about, on_click=_try, args=(lab, table))
    elif file is not lab.state.shelved_file:
        st.button("See its segments", type="primary", size="small", on_click=lab.go, args=("segments",))


def _try(lab: Lab, table: ExampleTable) -> None:
    lab.use_table(table.upload())
    lab.use(lab.state.source, replace(FOR_UPLOADS, by=table.by))
