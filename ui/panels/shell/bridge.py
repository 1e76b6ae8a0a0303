"""The server's side of web/shell/shell.js: its buttons, the address bar, and the events of every widget."""

from dataclasses import replace

from lab.settings import PRESENTING
from ui.session import recovery
from ui.session.events import Event, unheard
from ui.session.lab import Lab
from ui.session.tokens import tokens_of

from .. import components, downloads
from ..data import correcting
from ..visit import explained


def _act(lab: Lab, event: Event) -> None:
    page, handlers = lab.screen.handlers
    if (
        lab.screen.offered
        and event.position is not None
        and event.details.get("page") == lab.screen.offered.page
    ):
        lab.screen.offered = replace(lab.screen.offered, position=event.position)
    match event.type:
        case "results" | "share" | "lessons":
            lab.screen.dialog = event
        case "watch":
            lab.go("kmeans", 0, play=True)
        case "present":
            lab.set(PRESENTING.to(not lab[PRESENTING]))
        case "undo":
            lab.revisit(lab.history.earlier)
        case "redo":
            lab.revisit(lab.history.later)
        case "recover" | "revisit":
            recovery.take_back(lab, event)
        case "stroke":
            lab.change(lab.state.drawn(replace(lab.state.drawing, cells=tuple(event.details["cells"]))))
        case "correct":
            correcting.correct(lab, event)
        case "delivered":
            lab.connection.deliveries.pop(event.details["file"], None)
        case "copy" if (file := lab.state.file) and file.content_id == event.details["content"]:
            downloads.send(lab, {"keep": file.content_id}, file.upload.content)
        case "unkept":
            lab.connection.forgotten.add(event.details["content"])
        case "missing":
            recovery.receive(lab, None)
        case name if name in handlers and event.details.get("page") == page:
            handlers[name](event)


def hear(lab: Lab) -> None:
    """Commit what the widgets' callbacks drafted, then act on each new event in order, one step each."""
    outbox = lab.connection.outbox = components.outbox()
    with lab.connection.lock:
        lab.commit()
        for number, event in unheard(outbox, lab.connection.session, lab.connection.last_heard):
            with explained():
                _act(lab, event)
            lab.connection.heard[str(event.details.get("from"))] = number
            lab.commit()


def show_shell(lab: Lab) -> None:
    state, connection = lab.state, lab.connection
    if connection.tokens is None or connection.tokens[0] is not state:
        connection.tokens = state, tokens_of(state)
    tokens = connection.tokens[1]
    connection.query = {"s": tokens.link} if tokens.link else {}
    file = state.file
    content = file.content_id if file else ""
    kept = {"state": tokens.state, "drawing": tokens.drawing, "file": tokens.file, "content": content}
    data = {
        "session": connection.session,
        "heard": connection.last_heard,
        "blank": connection.blank,
        "link": tokens.link,
        "kept": {**kept, "session": connection.session, "step": lab.history.now},
        "upload": file and {"id": content, "name": file.upload.name, "size": len(file.upload.content)},
        "forgotten": content in connection.forgotten,
        "awaited": connection.awaited and connection.awaited.id,
        "page": state.page,
        "presenting": lab[PRESENTING],
        "canUndo": lab.history.earlier is not None,
        "canRedo": lab.history.later is not None,
    }
    components.mount("shell", data)
