"""Files for the visitor, made when asked for like any other job. They travel over the page's own connection.

`st.download_button` would keep them at an address that Streamlit forgets when other visitors are active, and
could show neither progress nor a refusal.
"""

from collections.abc import Callable
from typing import Any

import streamlit as st

from ui.jobs.scheduler import Progress, Task
from ui.jobs.work import gather
from ui.scene.wire import with_length
from ui.session.lab import Lab, new_id

from . import components
from .visit import current, explained

Maker = Callable[[Progress], bytes | str]


def order(name: str, make: Maker) -> None:
    """Have the browser save a file. `make` runs in another thread, without Streamlit."""

    def work(progress: Progress) -> bytes:
        content = make(progress)
        return with_length({"id": key, "name": name}) + (
            content.encode() if isinstance(content, str) else content
        )

    key = new_id()
    current().order = Task(key, "Making the file", work, kept=False)


def download_button(label: str, name: str, make: Maker, **options: Any) -> None:
    options = {"icon": ":material/download:", **options}
    # In a dialog, a click reruns only the dialog.
    if st.button(label, on_click=order, args=(name, make), **options) and current().order:
        st.rerun()


def deliver(lab: Lab) -> None:
    """Make what was ordered, and send it with every run until the browser says that it has it."""
    if lab.order:
        with explained():
            lab.delivery = lab.order.key, gather([lab.order], 1)[0].result()
        lab.order = None
    if lab.delivery:
        components.mount("delivery", lab.delivery[1])
