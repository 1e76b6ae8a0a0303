"""Showing a scene on the player, and saving it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from data.keys import digest
from data.view import View
from lab.course import Course, Step
from lab.lessons import lesson_in
from lab.segment_settings import SEGMENT_NAMES
from lab.settings import LESSON, PRESENTING
from ui.jobs.work import compute
from ui.scene import offline, wire
from ui.scene.parts import with_names, with_typed_names
from ui.scene.stage import Scene
from ui.scene.wire import with_cue
from ui.session.events import Event, Handler

from . import components, downloads
from .visit import current, unattended

Packed = tuple[str, bytes]
"""A scene's key and bytes."""


class SceneReached(Exception):
    """Ends the unattended run of a page, which has come to its scene."""

    def __init__(self, scene: Packed) -> None:
        self.scene = scene


def packed(build: Callable[..., Scene], view: View, *arguments: Any) -> Packed:
    """`build(view, *arguments)`. Arguments are plain values, or have a `key`."""
    key = digest(build, *(getattr(argument, "key", argument) for argument in (view, *arguments)))
    return key, compute(key, "Drawing", lambda progress: wire.pack(build(view, *arguments)))


def _named(view: View, names: Sequence[str], build: Callable[..., Scene], *arguments: Any) -> Scene:
    return with_names(build(view, *arguments), names)


def _named_by_frame(
    view: View, entries: Sequence[str], build: Callable[..., Scene], *arguments: Any
) -> Scene:
    return with_typed_names(build(view, *arguments), entries)


def lesson_cue(course: Course, step: Step) -> dict[str, Any]:
    """The clicker passes over the steps that lack their rows."""
    names, titles = [each.name for each in course.ready], [each.title for each in course.ready]
    words = {"question": step.question, "answer": step.answer, "moments": step.moments}
    return {"names": names, "titles": titles, "place": names.index(step.name), **words}


def show(
    build: Callable[..., Scene],
    *arguments: Any,
    run: str | None = None,
    start: float = 0,
    follow: bool = True,
    loops: bool = False,
    partitions: bool = False,
    on: Mapping[str, Handler] | None = None,
) -> None:
    """Play `build(view, *arguments)` for the current dataset.

    The player keeps its position while `run` stays the same. A new run opens at `start` (-1 is the end), or,
    with `follow`, at its end if the last one was left there. One that `loops` plays a few times unasked.
    `partitions` says that each frame is another, to be named apart. `on` handles the scene's events.
    """
    lab = current()
    page, cue, title = lab.state.page, lab.cue, f"Cluster Lab: {lab.dataset.table.name}"
    name = f"clusterlab-{page}"
    if names := lab.screen.legends.get(page):
        scene = packed(_named, lab.dataset.view, names, build, *arguments)
    elif partitions and lab[SEGMENT_NAMES]:
        scene = packed(_named_by_frame, lab.dataset.view, lab[SEGMENT_NAMES], build, *arguments)
    else:
        scene = packed(build, lab.dataset.view, *arguments)
    if unattended.get():
        raise SceneReached(scene)

    def save_page(event: Event) -> None:
        content = with_cue(scene, name, start=event.position or 0)
        downloads.order(f"{name}.html", lambda progress: offline.offline_page(title, content))

    def save_animation(event: Event) -> None:
        downloads.order(f"{name}.gif", lambda progress: offline.animation(event.details.get("frames")))

    own: dict[str, Handler] = {
        "html": save_page,
        "gif": save_animation,
        "lesson": lambda event: lab.open_lesson(str(event.details.get("name"))),
        "leave_lesson": lambda event: lab.set(LESSON.reset()),
    }
    lab.screen.scene = partial(build, lab.dataset.view, *arguments)
    lab.screen.handlers = page, {**own, **(on or {})}
    visit: dict[str, Any] = {
        "run": f"{page} {run or scene[0]}",
        "start": start,
        "follow": follow,
        "large": lab[PRESENTING],
        "move": vars(cue) if cue.page == page else None,
        "heard": lab.connection.heard_from("player"),
    }
    if lesson := lesson_in(lab.state):
        visit["lesson"] = lesson_cue(*lesson)
    elif loops:
        visit["loops"] = True
    components.mount("player", with_cue(scene, name, **visit))
