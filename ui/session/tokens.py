"""A state as the browser keeps it, in the address and in the tab. docs/formats.md describes the record.

No token holds the content of an upload. The browser keeps those apart, each under its `content_id`.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from algorithms import UserError
from data.sources import Drawing, Upload
from lab.course import Course, Snapshot
from lab.lessons import OPENING
from lab.links import MAX_LINK, from_token, lightened, to_token
from lab.settings import PAGES

from .state import Part, State

_ROOM_FOR_ADDRESS = 300
_LONGEST_KEPT = 10_000_000
_BLANK = to_token(OPENING)
"""A bare address stands for this state alone, so the one at the defaults has a token like any other."""


@dataclass(frozen=True)
class Tokens:
    link: str
    """For the address bar. Empty if the data is private or too large."""
    kept: dict[str, Any]


def tokens_of(state: State) -> Tokens:
    course = state.course.without_uploads()
    withheld = any(each.private for each in course.sources)
    whole = replace(lightened(state), page=PAGES[0], course=Course() if withheld else course)
    main = _packed(_emptied(whole))
    token = to_token(whole) if main["content"] and not state.source.private else main["token"]
    fits = not state.source.private and token != _BLANK and len(token) < MAX_LINK - _ROOM_FOR_ADDRESS
    aside = [{"role": role, **_packed(part)} for role, part in _aside(state)]
    return Tokens(token if fits else "", {"state": main.pop("token"), **main, "aside": aside})


def _aside(state: State) -> Iterator[tuple[str, Part]]:
    if state.drawing != Drawing():
        yield "drawing", Part(Snapshot(source=state.drawing))
    for role, course in (("course", state.course), *(("shelved", each) for each in state.shelved_courses)):
        if course.steps:
            yield role, Part(Snapshot(course=course.without_uploads()))
    if state.lacking:
        yield "lacking", state.lacking
    if state.file:
        yield "file", _emptied(Snapshot(PAGES[0], state.file.upload, state.file.preparation))
    if isinstance(state.source, Drawing):
        yield "before", _emptied(Snapshot(PAGES[0], *state.before_drawing))
    for name, upload in state.attached.items():
        yield f"attached {name}", _emptied(Snapshot(source=upload))


def _emptied(snapshot: Snapshot) -> Part:
    if not isinstance(upload := snapshot.source, Upload):
        return Part(snapshot)
    return Part(replace(snapshot, source=replace(upload, content=b"")), upload.content_id)


def _packed(part: Part) -> dict[str, Any]:
    private = isinstance(source := part.snapshot.source, Drawing) and source.private
    return {"token": to_token(part.snapshot), "content": part.lacks, "private": private}


def unpacked(kept: Mapping[str, Any]) -> tuple[Part | None, list[tuple[str, Part]]]:
    """The state that a browser kept, and what was set aside, by role. Damaged tokens are passed over."""
    main = _part(kept.get("state"), kept.get("content"))
    aside = [(each["role"], _part(each["token"], each["content"])) for each in kept.get("aside") or ()]
    if "aside" not in kept:  # Release 0.1 had one token for the pad and the course, and one for the file.
        pad, file = _part(kept.get("drawing")), _part(kept.get("file"), kept.get("content"))
        aside = [("drawing", pad), ("course", pad), ("file", file)]
        if main and main.snapshot.source is None:
            main = file and Part(replace(main.snapshot, source=file.snapshot.source), file.lacks)
        elif main and isinstance(main.snapshot.source, Drawing):
            aside.append(("drawing", main))
    return main, [(role, part) for role, part in aside if part]


def _part(token: object, content: object = "") -> Part | None:
    with suppress(UserError):
        snapshot = from_token(str(token), _LONGEST_KEPT)
        return Part(snapshot, str(content) if isinstance(snapshot.source, Upload) else "")
    return None
