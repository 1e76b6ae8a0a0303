"""A state as the browser keeps it, in the address and in the tab; and arriving by an address."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from data.sources import Upload
from lab.course import Course, Snapshot
from lab.lessons import OPENING
from lab.links import MAX_LINK, from_token, lightened, to_token
from lab.settings import PAGES

from .lab import Lab
from .state import State

FILE_VARIABLE = "CLUSTERLAB_FILE"
_ROOM_FOR_ADDRESS = 300
_BLANK = to_token(OPENING)
"""A bare address stands for this state alone, so the one at the defaults has a token like any other."""


@dataclass(frozen=True)
class Tokens:
    link: str
    """For the address bar. Empty if the data is private or too large."""
    state: str
    drawing: str
    """Of what outlasts the opening of a link: the pad, if that is not the data in use, and the course."""
    file: str
    """Of the last upload. No token holds its content, which the browser keeps apart."""


def tokens(state: State) -> Tokens:
    source, file = state.source, state.file
    course = state.course.without_uploads()
    withheld = any(each.private for each in course.sources)
    whole = replace(lightened(state), page=PAGES[0], course=Course() if withheld else course)
    uploaded = isinstance(source, Upload)
    token = to_token(replace(whole, source=None) if uploaded else whole)
    link = "" if source.private or token == _BLANK else to_token(whole) if uploaded else token
    spare = state.drawing if state.drawing.cells and state.drawing is not source else None
    return Tokens(
        link if len(link) < MAX_LINK - _ROOM_FOR_ADDRESS else "",
        token,
        to_token(Snapshot(source=spare, course=course)) if spare or course.steps else "",
        to_token(Snapshot(PAGES[0], replace(file.upload, content=b""), file.preparation)) if file else "",
    )


def arrive(page: str, query: Mapping[str, str]) -> Lab:
    lab = Lab(page)
    token, lesson = query.get("s"), query.get("lesson")
    lab.blank = token is None and lesson is None and FILE_VARIABLE not in os.environ
    if token is not None:
        lab.restore(partial(from_token, token), stay=True, amend=True)
    elif lesson is not None:
        lab.open_lesson(lesson, amend=True)
    elif FILE_VARIABLE in os.environ:
        path = Path(os.environ[FILE_VARIABLE])
        try:
            lab.use_file(path.read_bytes(), path.name)
        except OSError as error:
            lab.tell(f"{path.name} could not be opened: {error.strerror}.")
    return lab
