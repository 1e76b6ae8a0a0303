"""Taking on what the browser kept: after a reload or a restart, and on Back and Forward."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from data.keys import digest
from data.sources import Drawing, Upload
from lab.course import Snapshot
from lab.settings import PAGES

from .address import open_link
from .connection import Awaited
from .events import Event
from .lab import Lab
from .state import File, Part, State
from .tokens import unpacked


def take_back(lab: Lab, event: Event) -> None:
    """A "recover" begins a session, and a "revisit" is Back or Forward."""
    details, connection, arriving = event.details, lab.connection, event.type == "recover"
    connection.awaited = [] if arriving else [each for each in connection.awaited if not each.blocks]
    if details.get("session") == connection.session and details.get("step") in lab.history:
        return lab.revisit(details["step"], stay=True)
    if arriving:
        connection.greeted = True
        lab.notices_seen = 0  # What the arrival had to say still holds.
        if (link := details.get("link")) is not None:
            open_link(lab, str(link), amend=True)
    main, aside = unpacked(details)
    at_hand = {upload.content_id: upload.content for upload in lab.state.uploads}
    goes_on = bool(details.get("goesOn", True))
    if arriving:
        _set_aside(lab, aside, goes_on)
    if main and goes_on:
        _when_whole(lab, main, partial(_resume, lab, arriving), blocks=True)
    elif goes_on and details.get("state") is not None:
        _start_again(lab, "This browser no longer has your drawing, which was made from an uploaded file.")
    if name := details.get("coming"):
        _start_again(lab, f"The page was reloaded before this browser had a copy of {name}. Upload it again.")
    for content_id, content in at_hand.items():
        receive(lab, content_id, content)


def _start_again(lab: Lab, reason: str) -> None:
    """On the first screen, if all that is left is the opening example, which must not pass for the user's."""
    if lab.state.is_opening and not lab.connection.blocking:
        lab.amend(replace(lab.state, page=PAGES[0]))
    lab.tell(reason, "warning")


def receive(lab: Lab, content_id: str, content: bytes | None) -> None:
    """The content of an awaited file, or None if the browser no longer has it."""
    waiting = [each for each in lab.connection.awaited if each.part.lacks == content_id]
    lab.connection.awaited = [each for each in lab.connection.awaited if each.part.lacks != content_id]
    whole = content if waiting and content and digest(content) == content_id else None
    for each in waiting:
        if whole:
            each.take(each.part.holding(whole))
            continue
        if each.blocks:
            lab.amend(replace(lab.state, lacking=each.part))
        lab.tell(f"This browser no longer has {each.part.name}. Upload it again to go on with it.", "warning")


def _when_whole(lab: Lab, part: Part, take: Callable[[Snapshot], None], blocks: bool = False) -> None:
    if part.lacks:
        awaited = lab.connection.awaited
        awaited.insert(0 if blocks else len(awaited), Awaited(part, take, blocks))
    else:
        take(part.snapshot)


def _resume(lab: Lab, amend: bool, snapshot: Snapshot) -> None:
    before = lab.state.before_drawing
    lab.resume(snapshot, amend)
    if amend:  # The data of the bare address is not what the drawing took the place of.
        lab.amend(replace(lab.state, before_drawing=before))


def _set_aside(lab: Lab, aside: list[tuple[str, Part]], goes_on: bool) -> None:
    linked = lab.state.course
    for role, part in aside:
        if role == "lacking":
            lab.amend(replace(lab.state, lacking=part))
        else:
            _when_whole(lab, part, partial(_put, lab, role))
        for step in part.snapshot.course.steps:
            if step.lacks:
                _when_whole(lab, Part(step.snapshot, step.lacks), partial(_put, lab, "step"))
    if linked.steps and not goes_on:
        lab.take_course(linked)


def _put(lab: Lab, role: str, snapshot: Snapshot) -> None:
    lab.amend(_with(lab.state, role, snapshot))


def _with(state: State, role: str, snapshot: Snapshot) -> State:
    """What a link brought, or the visitor has done since, is not displaced."""
    source = snapshot.source
    if isinstance(source, Upload) and not source.content:  # One of the host's tables, changed or gone.
        return state
    match role.partition(" "), source:
        case ("drawing", _, _), Drawing() if not state.drawing.cells:
            return replace(state, drawing=source)
        case ("course", _, _), _ if snapshot.course.steps:
            return replace(state, course=snapshot.course)
        case ("shelved", _, _), _:
            return replace(state, shelved_courses=(*state.shelved_courses, snapshot.course))
        case ("step", _, _), Upload():
            return state.supplied(source)
        case ("file", _, _), Upload() if not state.file or (source.private and not state.file.upload.private):
            return replace(state, file=File(source, snapshot.preparation))
        case ("before", _, _), _ if source:
            return replace(state, before_drawing=(source, snapshot.preparation))
        case ("attached", _, name), Upload() if name not in state.attached:
            return state.attaching(name, source)
    return state
