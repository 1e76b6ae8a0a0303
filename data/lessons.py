"""The lessons: ready-made states, each with a question and something to try."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .links import Snapshot, from_record


@dataclass(frozen=True)
class Lesson:
    title: str
    question: str
    suggestion: str
    snapshot: Snapshot
    next: str | None
    then: dict[str, Any] | None
    """A button's `label`, and the `page` or `settings` that it leads to."""


def _load() -> dict[str, Lesson]:
    lessons = {}
    for name, entry in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items():
        state = {**entry["state"], "settings": {**entry["state"]["settings"], "lesson": name}}
        lessons[name] = Lesson(
            entry["title"],
            entry["question"],
            entry["try"],
            from_record(state),
            entry.get("next"),
            entry.get("then"),
        )
    return lessons


LESSONS = _load()
