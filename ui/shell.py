"""The server's side of web/shell.js: its buttons, the address bar, downloads and incoming strokes."""

import base64
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from data.dataset import Preparation
from data.links import MAX_LINK, Snapshot, from_token, to_token
from data.settings import PAGES, POSITION
from data.sources import Drawing, ExampleSource

from . import components
from .state import Dialog, Lab, Wish, current, new_id

_LONGEST_KEPT = 100_000
_ROOM_FOR_ADDRESS = 300


def position_of(event: Mapping[str, Any]) -> float | None:
    try:
        return float(POSITION.check("The step", event.get("position")))
    except ValueError:
        return None


def deliver(name: str, content: bytes) -> None:
    """Have the browser save a file."""
    current().delivery = {"id": new_id(), "name": name, "content": base64.b64encode(content).decode()}


def _take_strokes(message: Mapping[str, Any]) -> None:
    lab = current()
    revision, cells = message.get("revision"), message.get("cells")
    if (
        message.get("epoch") != lab.drawing_epoch
        or not isinstance(revision, int)
        or not isinstance(cells, list)
    ):
        return
    if revision <= lab.drawing_revision:
        return
    lab.drawing_revision = revision
    try:
        lab.drawing = replace(lab.drawing, cells=tuple(cells))
    except ValueError as error:
        lab.tell(str(error))
        return
    in_use = isinstance(lab.dataset.source, Drawing)
    if cells:
        lab.use(lab.drawing, lab.dataset.preparation if in_use else None)
    elif in_use:
        lab.wish = lab.before_drawing or Wish(ExampleSource(), Preparation())


def _restore(event: Mapping[str, Any]) -> None:
    lab = current()
    lab.notices += lab.last_notices
    if event.get("state"):
        lab.restore(lambda: from_token(str(event["state"]), _LONGEST_KEPT), stay=True)
    try:
        spare = from_token(str(event.get("drawing")), _LONGEST_KEPT).source
    except ValueError:
        return
    if isinstance(spare, Drawing):
        lab.replace_drawing(spare)


def _back(event: Mapping[str, Any]) -> None:
    """Back and Forward keep the data, as any page switch does, except from one lesson to another."""
    lab = current()
    with suppress(ValueError):
        snapshot = from_token(str(event.get("state")))
        if lab["lesson"] and snapshot.settings["lesson"] not in ("", lab["lesson"]):
            lab.restore(lambda: snapshot, stay=True)


def _tokens(lab: Lab) -> tuple[str, dict[str, str]]:
    """What goes in the address bar, and what the tab keeps for a reload. Neither holds an uploaded file."""
    source = lab.dataset.source
    withheld = source.private and not isinstance(source, Drawing)
    snapshot = Snapshot(source=None) if withheld else replace(lab.snapshot(), page=PAGES[0])
    state = to_token(snapshot)
    public = not source.private and snapshot != Snapshot() and len(state) < MAX_LINK - _ROOM_FOR_ADDRESS
    drawing = to_token(Snapshot(source=lab.drawing)) if lab.drawing.cells else ""
    return state if public else "", {"state": state, "drawing": drawing}


def show_shell(lab: Lab) -> None:
    def open_dialog(event: Mapping[str, Any]) -> None:
        lab.dialog = Dialog(event["type"], position_of(event), str(event.get("address")))

    link, kept = _tokens(lab)
    lab.query = {"s": link} if link else {}
    data = {
        "session": lab.session,
        "blank": lab.blank,
        "link": link,
        "kept": kept,
        "page": lab.page,
        "presenting": lab["presenting"],
        "drawing": {"epoch": lab.drawing_epoch, "revision": lab.drawing_revision},
        "delivery": lab.delivery,
    }
    handlers: dict[str, components.Handler] = {
        "results": open_dialog,
        "share": open_dialog,
        "present": lambda event: lab.set(presenting=not lab["presenting"]),
        "restore": _restore,
        "back": _back,
    }
    components.mount("shell", data, handlers, on_drawing=_take_strokes)
    lab.delivery = None
