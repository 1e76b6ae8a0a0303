"""A state as the browser keeps it, in the address and in the tab."""

from dataclasses import dataclass, replace

from data.sources import Upload
from lab.course import Course, Snapshot
from lab.lessons import OPENING
from lab.links import MAX_LINK, lightened, to_token
from lab.settings import PAGES

from .state import State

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


def tokens_of(state: State) -> Tokens:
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
