"""A course as one HTML file, for which each step's page is run with nobody watching.

Outside a session's thread Streamlit draws nothing, and since widgets only mirror the state, a page then
comes to the very scene that it would show.
"""

import logging
from pathlib import Path

from algorithms import Progress, UserError
from lab.course import Course, Step
from ui.jobs.job import Share
from ui.jobs.work import Watcher, watch_as
from ui.scene import offline
from ui.scene.wire import header_of, with_cue
from ui.session.lab import Lab

from .. import player
from ..visit import unattended

MOST_BYTES = 60_000_000
_PAGES = Path(__file__).parents[3] / "pages"

# Streamlit would log a warning for each call.
logging.getLogger("streamlit.runtime.scriptrunner_utils.script_run_context").addFilter(
    lambda record: unattended.get() is None
)


def scene_of(step: Step) -> player.Packed:
    """What the step's page plays. Call it from a job, never from a session's own thread."""
    lab = Lab(step.snapshot.page)
    lab.open_step(step)
    lab.commit()
    if lab.notices:
        raise UserError(lab.notices[0][0])
    script = _PAGES / f"{step.snapshot.page}.py"
    before = unattended.set(lab)
    try:
        exec(compile(script.read_bytes(), script, "exec"), {})
    except player.SceneReached as reached:
        return reached.scene
    finally:
        unattended.reset(before)
    raise UserError("Its page has no moving picture.")


def check_moments(step: Step) -> None:
    """Raises UserError for a key moment that the step's run does not have. Call it from a job."""
    scene = header_of(scene_of(step)[1])
    last = len(scene["captions"]) - 1
    for moment in step.moments:
        if "temperature" in scene:
            if moment <= 0:
                raise UserError(f"A key moment here is a value of τ, which must be above 0; got {moment:g}.")
        elif moment != int(moment) or not -1 <= moment <= last:
            raise UserError(
                f"This run has no step {moment:g}. Key moments are whole numbers from 0 to {last}, "
                "or -1 for the last."
            )


def course_page(course: Course, share: Share, progress: Progress) -> bytes:
    scenes: dict[str, bytes] = {}
    for place, step in enumerate(course.steps):

        def report(inner: object = None, place: int = place) -> None:
            progress(place / len(course.steps), f"Running step {place + 1} of {len(course.steps)}")

        report()
        watch_as(Watcher(share), report)
        try:
            scene = scene_of(step)
        except UserError as error:
            raise UserError(f"Step {place + 1}, “{step.title}”, cannot be saved. {error}") from None
        cue = {"run": step.name, "start": step.moments[0], "large": True}
        scenes[step.name] = with_cue(scene, step.name, lesson=player.lesson_cue(course, step), **cue)
        if sum(map(len, scenes.values())) > MOST_BYTES:
            raise UserError(
                f"By step {place + 1} the runs exceed {MOST_BYTES // 10**6} MB, the most for one file. "
                "Use fewer points, or split the course."
            )
    return offline.course_page(course.title, scenes)
