"""The copies of uploads that the visitor's browser keeps: saying so, and taking them back."""

import streamlit as st

from ui.session import recovery
from ui.session.lab import Lab
from ui.session.state import EDITED

from .. import components
from ..text import notice, remark


def kept_copy(lab: Lab) -> None:
    """Only the browser knows what it keeps, so the words and "Forget it" are web/widgets/stored.js."""
    if (lacking := lab.state.lacking) and not lab.state.uploads:
        remark(f"Upload {lacking.name.removesuffix(EDITED)} again to go on with it.")
    components.mount("stored", {"drawn": lab.state.has_private_drawing})


def receive_awaited(lab: Lab) -> None:
    """An uploader out of sight, into which web/shell/recovery.js puts the kept file."""
    if lab.connection.awaited:
        part = lab.connection.awaited[0].part
        key = f"awaited_{part.lacks}"

        def take() -> None:
            if file := st.session_state[key]:
                recovery.receive(lab, part.lacks, file.getvalue())

        notice(f"Bringing back {part.name} from this browser…")
        # The way out, should the upload fail: its own error is out of sight.
        st.button("Go on without it", size="small", on_click=recovery.receive, args=(lab, part.lacks, None))
        st.container(key="awaited").file_uploader("The kept file", key=key, on_change=take)
