"""A state as the browser keeps it, in the address and in the tab, and the way back from there."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from algorithms import UserError
from data.lessons import LESSONS
from data.links import MAX_LINK, Snapshot, from_token, to_token
from data.settings import PAGES
from data.sources import Drawing

from .events import Event
from .lab import Lab
from .state import State

FILE_VARIABLE = "CLUSTERLAB_FILE"
_LONGEST_KEPT = 100_000
_ROOM_FOR_ADDRESS = 300
_BLANK = to_token(Snapshot())


def tokens(state: State) -> tuple[str, dict[str, str]]:
    """What goes in the address bar, and what the tab keeps. Neither holds an uploaded file."""
    source = state.source
    withheld = source.private and not isinstance(source, Drawing)
    token = to_token(Snapshot(source=None) if withheld else replace(state, page=PAGES[0]))
    public = not source.private and token != _BLANK and len(token) < MAX_LINK - _ROOM_FOR_ADDRESS
    spare = state.drawing.cells and state.drawing is not source
    drawing = to_token(Snapshot(source=state.drawing)) if spare else ""
    return token if public else "", {"state": token, "drawing": drawing}


def arrive(page: str, query: Mapping[str, str]) -> Lab:
    lab = Lab(page)
    token, lesson = query.get("s"), query.get("lesson")
    lab.blank = token is None and lesson is None and FILE_VARIABLE not in os.environ
    if token is not None:
        lab.restore(partial(from_token, token), stay=True, amend=True)
    elif lesson in LESSONS:
        lab.open_lesson(lesson, amend=True)
    elif lesson is not None:
        lab.tell("There is no lesson of that name. The Lessons menu lists them all.")
    elif FILE_VARIABLE in os.environ:
        path = Path(os.environ[FILE_VARIABLE])
        try:
            lab.use_file(path.read_bytes(), path.name)
        except OSError as error:
            lab.tell(f"{path.name} could not be opened: {error.strerror}.")
    return lab


def take_back(lab: Lab, event: Event) -> None:
    """Take on what the tab kept: after a reload or a restart (`recover`), or on Back and Forward."""
    details, recovering = event.details, event.type == "recover"
    if details.get("session") == lab.session and details.get("step") in lab.history:
        return lab.revisit(details["step"], stay=True)
    if recovering:
        lab.notices_seen = 0  # What the arrival had to say still holds.
    with suppress(UserError):
        spare = from_token(str(details.get("drawing")), _LONGEST_KEPT).source
        if isinstance(spare, Drawing) and not lab.state.drawing.cells:
            lab.change(replace(lab.state, drawing=spare), step=lab.history.now)
    if token := details.get("state"):
        lab.restore(lambda: from_token(str(token), _LONGEST_KEPT), stay=True, amend=recovering)
