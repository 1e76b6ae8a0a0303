"""Stored states. A course is snapshots in order, each with a question, an answer and the moments to stop at.

A snapshot in turn holds the visitor's own course, which is why the two share a module.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from itertools import count
from typing import Any, Self

from algorithms import UserError
from data.checks import Many, Text
from data.dataset import Dataset, Preparation
from data.sources import ExampleSource, Source, Upload
from data.wording import listed

from .catalog import PAGED
from .decided import Decided, open_as_decided
from .hosted import why_missing
from .settings import LESSON, PAGES, PRESENTING, complete
from .specs import POSITION, Setting

MAX_STEPS = 60
TITLE, WORDS, MOMENTS = Text(80), Text(500), Many(POSITION, 20)


@dataclass(frozen=True)
class Step:
    name: str
    """The value of the `lesson` setting while it is open."""
    snapshot: "Snapshot"
    title: str = ""
    question: str = ""
    answer: str = ""
    moments: tuple[float, ...] = (0,)
    """Positions of the player. The question is put at the first, and the answer given at the last."""
    lacks: str = ""
    """The `content_id` of its upload, while that is left out. Format 2 has only the file's name."""

    @property
    def opening(self) -> "Snapshot":
        settings = {**self.snapshot.settings, LESSON.name: self.name}
        return replace(self.snapshot, settings=settings, position=self.moments[0])

    @property
    def missing_file(self) -> str | None:
        """The name of its upload, if that has been left out."""
        source = self.snapshot.source
        return source.name if isinstance(source, Upload) and not source.content else None

    @property
    def is_hosted(self) -> bool:
        return isinstance(self.snapshot.source, Upload) and bool(self.snapshot.source.hosted)

    def is_about(self, shown: "Snapshot") -> bool:
        """Whether the page, view and data are its own. Other settings may be played with."""
        own, view = self.snapshot, PAGED[self.snapshot.page][1].view
        if not own.source or not shown.source or (own.page, own.source.key) != (shown.page, shown.source.key):
            return False
        return view is None or own.settings[view.name] == shown.settings[view.name]

    def holding(self, content: bytes) -> Self:
        """With this in its upload, if it has one. Emptied, it remembers what it lacks."""
        source = self.snapshot.source
        if not isinstance(source, Upload) or not (content or source.content):
            return self
        source_now = replace(source, content=content)
        if source.hosted:  # The host no longer has it, so these rows are the visitor's.
            source_now = replace(source_now, hosted="", private=True)
        snapshot = replace(self.snapshot, source=source_now)
        return replace(self, snapshot=snapshot, lacks="" if content else source.content_id)

    def awaits(self, upload: Upload) -> bool:
        """By content, since many files are called class.csv."""
        source = self.snapshot.source
        if not isinstance(source, Upload) or source.content:
            return False
        wanted = self.lacks or source.hosted
        return wanted == upload.content_id if wanted else source.name == upload.name


@dataclass(frozen=True)
class Course:
    title: str = "My course"
    steps: tuple[Step, ...] = ()

    @property
    def sources(self) -> list[Source]:
        return [step.snapshot.source for step in self.steps if step.snapshot.source]

    @property
    def ready(self) -> list[Step]:
        """The steps that have their rows."""
        return [step for step in self.steps if not step.missing_file]

    @property
    def shortfall(self) -> str:
        """A sentence that names the files which steps lack, if any do."""
        places = [str(place) for place, step in enumerate(self.steps, 1) if step.missing_file]
        files = dict.fromkeys(step.missing_file for step in self.steps if step.missing_file)
        if not places:
            return ""
        steps = "steps" if len(places) > 1 else "step"
        sentence = (
            f"The course lacks the rows of {listed(list(files))}, so it skips {steps} {listed(places)} "
            "until the very same rows are uploaded."
        )
        if any(step.missing_file and step.is_hosted for step in self.steps):
            sentence += " A table that it takes from this server has changed or gone."
        return sentence

    def named(self, name: str) -> Step | None:
        return next((step for step in self.steps if step.name == name), None)

    def opening(self) -> "Snapshot":
        """What its link or file holds: the first step that can be shown, with all the rest behind it."""
        return replace(self.ready[0].opening if self.ready else Snapshot(), course=self)

    def adding(self, steps: Iterable[Step]) -> Self:
        """With these at the end, under new names."""
        free = (name for number in count(1) if not self.named(name := f"own-{number}"))
        added = tuple(replace(step, name=next(free), snapshot=_alone(step.snapshot)) for step in steps)
        if len(self.steps) + len(added) > MAX_STEPS:
            raise UserError(f"A course has at most {MAX_STEPS} steps. Delete one, or begin a second course.")
        return replace(self, steps=self.steps + added)

    def replacing(self, step: Step) -> Self:
        new = replace(step, snapshot=_alone(step.snapshot))
        return replace(self, steps=tuple(new if each.name == step.name else each for each in self.steps))

    def without(self, name: str) -> Self:
        return replace(self, steps=tuple(step for step in self.steps if step.name != name))

    def moving(self, name: str, by: int) -> Self:
        steps = list(self.steps)
        for place, step in enumerate(self.steps):
            if step.name == name:
                steps.insert(max(place + by, 0), steps.pop(place))
        return replace(self, steps=tuple(steps))

    def without_uploads(self) -> Self:
        """For the browser to keep. `supplied` gives the rows back."""
        steps = (step.holding(b"") if step.snapshot.private else step for step in self.steps)
        return replace(self, steps=tuple(steps))

    def supplied(self, upload: Upload) -> Self:
        steps = (step.holding(upload.content) if step.awaits(upload) else step for step in self.steps)
        return replace(self, steps=tuple(steps))


@dataclass(frozen=True)
class Snapshot:
    page: str = PAGES[0]
    source: Source | None = field(default_factory=ExampleSource)
    """None where uploaded rows were left out."""
    preparation: Preparation = field(default_factory=Preparation)
    settings: Mapping[str, Any] = field(default_factory=lambda: complete({}))
    position: float | None = None
    course: Course = field(default_factory=Course)
    """The visitor's own."""
    decided: Decided | None = field(default=None, compare=False)
    """How its file was read and prepared when it was stored."""

    def dataset(self) -> Dataset:
        """Its data, read and prepared as it was when it was stored."""
        if self.source is None:
            raise UserError("Its rows were left out.")
        if isinstance(self.source, Upload) and self.source.hosted and not self.source.content:
            raise UserError(why_missing(self.source.name))
        return open_as_decided(self.source, self.preparation, self.decided)

    @property
    def sources(self) -> list[Source]:
        return [self.source, *self.course.sources] if self.source else self.course.sources

    @property
    def private(self) -> bool:
        """Whether it has rows that enter a link only with consent."""
        return any(source.private for source in self.sources)

    def resetting(self, settings: Iterable[Setting[Any]]) -> Self:
        return replace(self, settings={**self.settings, **dict(each.reset() for each in settings)})

    def alone(self) -> "Snapshot":
        """Without the course, or anything that a subclass adds."""
        return Snapshot(
            **{each.name: getattr(self, each.name) for each in fields(Snapshot) if each.name != "course"}
        )


def _alone(snapshot: Snapshot) -> Snapshot:
    """Less what belongs to the giving of a course."""
    return replace(snapshot.alone().resetting([LESSON, PRESENTING]), position=None)
