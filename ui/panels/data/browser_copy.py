"""The copy of an upload that the visitor's browser keeps: saying so, forgetting it, and taking it back."""

import streamlit as st

from ui.session import recovery
from ui.session.lab import Lab

from ..text import notice, remark


def kept_copy(lab: Lab) -> None:
    file = lab.state.file
    if file is None:
        return
    if file.content_id in lab.connection.forgotten:
        remark("This browser keeps no copy of your file, so a reload would lose it.")
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
        remark("This browser keeps a copy of your file, so that a reload loses nothing.")
        st.button(
            "Forget it",
            size="small",
            help="Otherwise it is deleted when the app is next opened here, a day or more from now.",
            on_click=lab.connection.forgotten.add,
            args=(file.content_id,),
        )


def receive_awaited(lab: Lab) -> None:
    """An uploader out of sight, into which web/shell/shell.js puts the kept file."""
    if awaited := lab.connection.awaited:
        key = f"awaited_{awaited.id}"

        def take() -> None:
            if file := st.session_state[key]:
                recovery.receive(lab, file.getvalue())

        notice(f"Bringing back {awaited.file.upload.name} from this browser…")
        st.container(key="awaited").file_uploader("The kept file", key=key, on_change=take)
