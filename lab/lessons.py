"""The built-in course, and the state that a fresh visit opens in."""

import tomllib
from pathlib import Path

from .course import Course, Snapshot, Step
from .links import from_record
from .settings import LESSON

_FILE = from_record(tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")))

OPENING = _FILE.alone()
BUILT_IN = _FILE.course
LESSONS = {step.name: step for step in BUILT_IN.steps}


def lesson_in(state: Snapshot) -> tuple[Course, Step] | None:
    """The step that is being shown, if the state is still about it or about its sequel, named NAME-…."""
    name = state.settings[LESSON.name]
    course = state.course if state.course.named(name) else BUILT_IN
    steps = (step for step in course.steps if f"{step.name}-".startswith(f"{name}-"))
    return next(((course, step) for step in steps if step.is_about(state)), None)
