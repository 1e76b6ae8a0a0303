"""Dialogs stay open through reruns of the page, until they are dismissed."""

from collections.abc import Callable
from typing import Literal

import streamlit as st

from ..text import notice
from ..visit import current, explained


def show_dialog(title: str, width: Literal["medium", "large"], content: Callable[[], None]) -> None:
    lab = current()

    def close() -> None:
        lab.screen.dialog = None

    @st.dialog(title, width=width, on_dismiss=close)
    def dialog() -> None:
        messages = st.container()
        with explained():
            content()
        with messages:
            for text, tone in lab.notices:
                if tone == "error":
                    notice(text, tone)

    dialog()
