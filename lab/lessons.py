"""The built-in course, and the state that a fresh visit opens in."""

import tomllib
from pathlib import Path

from .catalog import CUT_DECIDES
from .course import Course, Snapshot, Step
from .links import from_record
from .settings import LESSON

_RECORD = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
# ERCAN's page shows the paper's method, from whichever step it is reached.
for _state in (_RECORD, *(step["state"] for step in _RECORD["course"]["steps"])):
    _state.setdefault("settings", {})[CUT_DECIDES.name] = False
_FILE = from_record(_RECORD)

OPENING = _FILE.alone()
BUILT_IN = _FILE.course
LESSONS = {step.name: step for step in BUILT_IN.steps}


def lesson_in(state: Snapshot) -> tuple[Course, Step] | None:
    """The step that is being shown, if the state is still about it or about its sequel, named NAME-…."""
    name = state.settings[LESSON.name]
    course = state.course if state.course.named(name) else BUILT_IN
    steps = (step for step in course.steps if f"{step.name}-".startswith(f"{name}-"))
    return next(((course, step) for step in steps if step.is_about(state)), None)
