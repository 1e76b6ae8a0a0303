"""A state as the browser keeps it, in the address and in the tab. docs/formats.md describes the record.

No token holds the content of an upload. The browser keeps those apart, each under its `content_id`. And
since a page cannot delete entries of the history, whatever else comes from private rows is kept apart too.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from algorithms import UserError
from data import ReadOptions
from data.dataset import FOR_UPLOADS
from data.sources import Drawing, Upload
from lab.course import Snapshot
from lab.lessons import OPENING
from lab.links import from_token, to_link, to_token
from lab.migrations.browser_copy import upgraded_copy
from lab.segment_settings import SEGMENT_SETTINGS
from lab.settings import LESSON, PAGES, SETTINGS

from .state import Part, State

_ROOM_FOR_ADDRESS = "/" + "x" * 300
_LONGEST_KEPT = 10_000_000
_FROM_ROWS = (*SEGMENT_SETTINGS, *(each for each in SETTINGS.values() if each.about_data))
_FORGOTTEN_DRAWING = Upload(b"", "a forgotten drawing", typed=True)


@dataclass(frozen=True)
class Tokens:
    link: str
    """For the address bar. Empty if the data is private or too large."""
    kept: dict[str, Any]
    """For the entry of the history. It has nothing of private rows."""
    withheld: dict[str, str]
    """The whole tokens, where those in `kept` are less, by their place: "state", or a number in `aside`."""


def tokens_of(state: State) -> Tokens:
    withheld = {}

    def kept_token(place: str, part: Part) -> str:
        if (bare := _without_private(part.snapshot)) is not part.snapshot:
            withheld[place] = to_token(part.snapshot)
        return to_token(bare) if bare else ""

    main = _emptied(replace(state.alone(), page=PAGES[0]))
    aside = [
        {"role": role, "token": kept_token(str(place), part), "content": part.lacks}
        for place, (role, part) in enumerate(_aside(state))
    ]
    kept = {"state": kept_token("state", main), "content": main.lacks, "aside": aside}
    return Tokens(_for_the_address(state), kept, withheld)


def _for_the_address(state: State) -> str:
    """Without the course or the open lesson: a class that copies the address must not get the answers."""
    shown = state.having(LESSON.reset()).alone()
    if shown.private or replace(shown, page=OPENING.page) == OPENING:
        return ""
    return (to_link(shown, _ROOM_FOR_ADDRESS) or "").partition("?s=")[2]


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
    if not isinstance(upload := snapshot.source, Upload) or upload.hosted:
        return Part(snapshot)
    return Part(replace(snapshot, source=replace(upload, content=b"")), upload.content_id)


def _without_private(snapshot: Snapshot) -> Snapshot | None:
    """Of a private file, its name and the methods' settings stay. Of a private drawing, nothing does."""
    if not snapshot.private:
        return snapshot
    if snapshot.course.steps:
        steps = []
        for step in snapshot.course.steps:
            bare = _without_private(step.snapshot) or Snapshot(step.snapshot.page, _FORGOTTEN_DRAWING)
            steps.append(replace(step, snapshot=bare))
        snapshot = replace(snapshot, course=replace(snapshot.course, steps=tuple(steps)))
    if not (snapshot.source and snapshot.source.private):
        return snapshot
    if not isinstance(snapshot.source, Upload):
        return None
    # Choices name columns and quote cells. Only the reading rules are not the table's.
    source = replace(snapshot.source, options=ReadOptions(rules=snapshot.source.options.rules))
    return replace(snapshot.resetting(_FROM_ROWS), source=source, preparation=FOR_UPLOADS, decided=None)


def unpacked(kept: Mapping[str, Any]) -> tuple[Part | None, list[tuple[str, Part]]]:
    """The state that a browser kept, and what was set aside, by role. Damaged tokens are passed over."""
    kept = upgraded_copy(kept)
    withheld = kept.get("withheld") or {}

    def part(token: object, content: object = "") -> Part | None:
        with suppress(UserError):
            snapshot = from_token(str(token), _LONGEST_KEPT)
            # An entry cannot be deleted, so one that withheld nothing outlasts "Forget it".
            if allowed := _without_private(snapshot) if kept.get("forgotten") else snapshot:
                return Part(allowed, str(content) if isinstance(allowed.source, Upload) else "")
        return None

    main = part(withheld.get("state", kept.get("state")), kept.get("content"))
    aside = [
        (each["role"], part(withheld.get(str(place), each["token"]), each["content"]))
        for place, each in enumerate(kept.get("aside") or ())
    ]
    return main, [(role, each) for role, each in aside if each]
