"""The server's side of web/shell.js: its buttons, the address bar, and the events of every widget."""

from dataclasses import replace

import streamlit as st

from data.settings import PRESENTING
from ui.session import address
from ui.session.events import Event, unheard
from ui.session.lab import Lab

from . import components
from .visit import explained


def _act(lab: Lab, event: Event) -> None:
    page, handlers = lab.handlers
    if lab.offered and event.position is not None and event.details.get("page") == lab.offered.page:
        lab.offered = replace(lab.offered, position=event.position)
    match event.type:
        case "results" | "share":
            lab.dialog = event
        case "present":
            lab.set(PRESENTING.to(not lab[PRESENTING]))
        case "undo":
            lab.revisit(lab.history.earlier)
        case "redo":
            lab.revisit(lab.history.later)
        case "recover" | "revisit":
            address.take_back(lab, event)
        case "stroke":
            lab.change(lab.state.drawn(replace(lab.state.drawing, cells=tuple(event.details["cells"]))))
        case "delivered" if lab.delivery and lab.delivery[0] == event.details.get("file"):
            lab.delivery = None
        case name if name in handlers and event.details.get("page") == page:
            handlers[name](event)


def hear(lab: Lab) -> None:
    """Commit what the widgets' callbacks drafted, then act on each new event in order, one step each."""
    outbox = st.session_state.get("shell", {}).get("outbox")
    with lab.lock:
        lab.commit()
        for number, event in unheard(outbox, lab.session, max(lab.heard.values(), default=0)):
            with explained():
                _act(lab, event)
            lab.heard[str(event.details.get("from"))] = number
            lab.commit()


def show_shell(lab: Lab) -> None:
    link, kept = address.tokens(lab.state)
    lab.query = {"s": link} if link else {}
    data = {
        "session": lab.session,
        "heard": max(lab.heard.values(), default=0),
        "blank": lab.blank,
        "link": link,
        "kept": {**kept, "session": lab.session, "step": lab.history.now},
        "page": lab.state.page,
        "presenting": lab[PRESENTING],
        "canUndo": lab.history.earlier is not None,
        "canRedo": lab.history.later is not None,
    }
    components.mount("shell", data)
