"""The server's side of web/shell/shell.js: its buttons, the address bar, and the events of every widget."""

from dataclasses import replace

from data.sources import Upload
from lab.settings import PRESENTING
from ui.session import recovery
from ui.session.address import open_link
from ui.session.events import Event, unheard
from ui.session.lab import Lab
from ui.session.tokens import tokens_of

from .. import components, downloads
from ..data import correcting
from ..data.column_grid import edit_columns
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
        case "link":
            open_link(lab, str(event.details.get("link")))
        case "stroke":
            drawing = replace(lab.state.drawing, cells=tuple(event.details["cells"]))
            # A stroke from before a reload leaves the data of a newly opened link in use.
            lab.change(
                replace(lab.state, drawing=drawing)
                if event.details.get("aside")
                else lab.state.drawn(drawing)
            )
        case "correct":
            correcting.correct(lab, event)
        case "columns":
            edit_columns(lab, event)
        case "delivered":
            lab.connection.deliveries.pop(event.details["file"], None)
        case "copy":
            if upload := _copied(lab).get(event.details["content"]):
                downloads.send(lab, {"keep": upload.content_id}, upload.content)
        case "missing":
            recovery.receive(lab, event.details["content"], None)
        case name if name in handlers and event.details.get("page") == page:
            handlers[name](event)


def _copied(lab: Lab) -> dict[str, Upload]:
    """The files that the browser is to keep."""
    return {upload.content_id: upload for upload in lab.state.uploads}


def hear(lab: Lab) -> None:
    """Commit what the widgets' callbacks drafted, then act on each new event in order, one step each."""
    outbox = lab.connection.outbox = components.outbox()
    with lab.connection.lock:
        lab.commit()
        events = unheard(outbox, lab.connection.session, lab.connection.last_heard)
        lab.screen.click_waits = any(event.type == "typed" for _, event in events)
        for number, event in events:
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
    uploads = [
        {"id": key, "name": each.name, "size": len(each.content)} for key, each in _copied(lab).items()
    ]
    is_analysing = state.page == "segments" and isinstance(state.source, Upload) and not state.course.steps
    data = {
        "session": connection.session,
        "heard": connection.last_heard,
        "blank": connection.blank,
        "link": tokens.link,
        "kept": {**tokens.kept, "session": connection.session, "step": lab.history.now},
        "withheld": tokens.withheld,
        "drawn": state.has_private_drawing,
        "uploads": uploads,
        "awaited": connection.awaited[0].part.lacks if connection.awaited else None,
        "page": state.page,
        "presenting": lab[PRESENTING],
        "teaches": not is_analysing,
        "canUndo": lab.history.earlier is not None,
        "canRedo": lab.history.later is not None,
    }
    components.mount("shell", data)
