"""Files for the visitor, made when asked for like any other job. They travel over the page's own connection.

`st.download_button` would keep them at an address that Streamlit forgets when other visitors are active, and
could show neither progress nor a refusal.
"""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from algorithms import Progress
from ui.jobs.job import Task
from ui.jobs.work import gather
from ui.scene.wire import with_length
from ui.session.connection import new_id
from ui.session.lab import Lab

from . import components
from .visit import current, explained

Maker = Callable[[Progress], bytes | str]


def order(name: str, make: Maker) -> None:
    """Have the browser save a file. `make` runs in another thread, without Streamlit."""
    lab = current()
    lab.connection.order = (
        name,
        Task(new_id(), "Making the file", make, kept=False, needs=4 * lab.dataset.prepared.X.nbytes),
    )


def send(lab: Lab, heading: Mapping[str, str], content: bytes | str) -> None:
    """`heading` has the `name` to save it as, or the id to `keep` it under."""
    key = new_id()
    lab.connection.deliveries[key] = with_length({"id": key, **heading}) + (
        content.encode() if isinstance(content, str) else content
    )


def download_button(label: str, name: str, make: Maker, **options: Any) -> None:
    options = {"icon": ":material/download:", **options}
    # In a dialog, a click reruns only the dialog.
    if st.button(label, on_click=order, args=(name, make), **options) and current().connection.order:
        st.rerun()


def make_ordered(lab: Lab) -> None:
    if lab.connection.order:
        name, task = lab.connection.order
        with explained():
            send(lab, {"name": name}, gather([task], 1)[0].result())
        lab.connection.order = None


def deliver(lab: Lab) -> None:
    """A file goes with every run until the browser says that it has it."""
    if lab.connection.deliveries:
        components.mount("delivery", next(iter(lab.connection.deliveries.values())))
