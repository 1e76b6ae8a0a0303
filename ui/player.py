"""Showing a scene on the player, and saving it."""

from collections.abc import Callable, Mapping
from typing import Any

from data.sources import digest
from data.view import View

from . import components
from .components import Handler
from .scene import offline as files
from .scene import wire
from .scene.parts import Scene
from .shell import deliver, position_of
from .state import current
from .work import LARGE_CELLS, SLOW_LANE, compute


def packed(build: Callable[..., Scene], view: View, *arguments: Any) -> tuple[str, bytes]:
    """The key and bytes of `build(view, *arguments)`. Arguments are plain values, or have a `key`."""
    parts = [getattr(argument, "key", argument) for argument in (view, *arguments)]
    key = digest(build.__module__, build.__qualname__, *parts)
    # Not in the large lane, where a finished fit would queue again behind every job that came after it.
    lane = SLOW_LANE if view.prepared.X.size >= LARGE_CELLS else None
    return key, compute(key, "Drawing", lambda progress: wire.pack(build(view, *arguments)), lane)


def with_cue(scene: tuple[str, bytes], name: str, **cue: Any) -> bytes:
    usual = {
        "scene": scene[0],
        "run": scene[0],
        "start": 0,
        "follow": False,
        "play": False,
        "large": False,
        "name": name,
    }
    return wire.with_length(usual | cue) + scene[1]


def show(
    build: Callable[..., Scene],
    *arguments: Any,
    run: str | None = None,
    start: float = 0,
    follow: bool = True,
    on: Mapping[str, Handler] | None = None,
) -> None:
    """Play `build(view, *arguments)` for the current dataset.

    The player keeps its position while `run` stays the same. A new run opens at `start` (-1 is the end), or,
    with `follow`, at its end if the last one was left there. `on` handles the scene's events.
    """
    lab = current()
    scene = packed(build, lab.dataset.view, *arguments)
    run = digest(lab.page, lab.cue, run or scene[0])
    lab.cued_run = lab.cued_run or run
    cued = lab.cued_run == run
    if cued and lab.position is not None:
        start = lab.position
    name = f"clusterlab-{lab.page}"

    def save_page(event: Mapping[str, Any]) -> None:
        content = with_cue(scene, name, start=position_of(event) or 0)
        deliver(f"{name}.html", files.offline_page(f"Cluster Lab: {lab.dataset.table.name}", content))

    def save_animation(event: Mapping[str, Any]) -> None:
        try:
            deliver(f"{name}.gif", files.animation(event.get("frames")))
        except ValueError as error:
            lab.tell(str(error))

    cue = {"run": run, "start": start, "follow": follow and not cued, "play": cued and lab.autoplay}
    data = with_cue(scene, name, large=lab["presenting"], **cue)
    lab.showing = True
    components.mount("player", data, {"html": save_page, "gif": save_animation, **(on or {})})
