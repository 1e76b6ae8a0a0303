"""Taking on what the browser kept: after a reload or a restart, and on Back and Forward."""

from contextlib import suppress
from dataclasses import replace

from algorithms import UserError
from data.keys import digest
from data.sources import Drawing, Upload
from lab.course import Snapshot
from lab.links import from_token

from .connection import Awaited
from .events import Event
from .lab import Lab
from .state import File

_LONGEST_KEPT = 10_000_000


def _kept(token: object) -> Snapshot | None:
    with suppress(UserError):
        return from_token(str(token), _LONGEST_KEPT)
    return None


def take_back(lab: Lab, event: Event) -> None:
    details, amend = event.details, event.type == "recover"
    lab.connection.awaited = None
    if details.get("session") == lab.connection.session and details.get("step") in lab.history:
        return lab.revisit(details["step"], stay=True)
    if amend:
        lab.notices_seen = 0  # What the arrival had to say still holds.
    snapshot, pad, filed = (_kept(details.get(name)) for name in ("state", "drawing", "file"))
    if pad and isinstance(pad.source, Drawing) and not lab.state.drawing.cells:
        lab.change(replace(lab.state, drawing=pad.source), step=lab.history.now)
    if pad and pad.course.steps and not lab.state.course.steps:
        lab.change(replace(lab.state, course=pad.course), step=lab.history.now)
    if snapshot and snapshot.source is not None:
        lab.restore(lambda: snapshot, stay=True, amend=amend)
    needs_it = snapshot if snapshot and snapshot.source is None else None
    if filed and isinstance(filed.source, Upload) and (needs_it or not lab.state.file):
        lab.connection.awaited = Awaited(
            str(details.get("content")), File(filed.source, filed.preparation), needs_it, amend
        )
        if (at_hand := lab.state.file) and at_hand.content_id == lab.connection.awaited.id:
            receive(lab, at_hand.upload.content)


def receive(lab: Lab, content: bytes | None) -> None:
    """The content of the awaited file, or None if the browser no longer has it."""
    awaited, lab.connection.awaited = lab.connection.awaited, None
    if awaited is None:
        return
    upload, snapshot = replace(awaited.file.upload, content=content or b""), awaited.snapshot
    if content is None or digest(content) != awaited.id:
        if snapshot:
            lab.tell(f"This browser no longer has {upload.name}. Upload it again to go on with it.", "info")
    elif snapshot:
        lab.restore(lambda: replace(snapshot, source=upload), stay=True, amend=awaited.amend)
    elif not lab.state.file:
        lab.change(replace(lab.state, file=replace(awaited.file, upload=upload)), step=lab.history.now)
