"""All of a visitor's work, as one immutable value."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self, TypeVar

from data.dataset import FOR_UPLOADS, Preparation
from data.examples import EXAMPLES
from data.sources import Drawing, ExampleSource, Source, Upload
from lab.catalog import CUT_DECIDES, DATA_VIEW, MIN_SAMPLES, NEIGHBOURS, PAGED, ROWS, START, START_B
from lab.course import Course, Snapshot
from lab.lessons import OPENING
from lab.segment_settings import EXPLORER, MODEL_FITS, MODEL_REQUEST, SEGMENT_MODEL, SEGMENTS_VIEW
from lab.settings import LESSON, PRESENTING, ROW, SETTINGS, K
from lab.specs import Change, Setting

Value = TypeVar("Value")
EDITED = " (edited)"
"""Ends the name of a table that was changed in the app."""
_OF_SEGMENTS = PAGED["segments"][0].settings
_OF_ONE_TABLE: tuple[Setting[Any], ...] = (
    K,
    ROW,
    NEIGHBOURS,
    MIN_SAMPLES,
    SEGMENTS_VIEW,
    *PAGED["choose_k"][0].settings,
    *_OF_SEGMENTS,
)

SAVED_SEGMENTS = "saved_segments"
"""The name under which a file of saved segments is attached."""


@dataclass(frozen=True)
class File:
    upload: Upload
    preparation: Preparation


@dataclass(frozen=True)
class Part:
    """A snapshot as the browser keeps it, which is without the content of its upload."""

    snapshot: Snapshot
    lacks: str = ""
    """The `content_id` of that upload, if it has one."""

    @property
    def name(self) -> str:
        return source.name if isinstance(source := self.snapshot.source, Upload) else ""

    def is_for(self, upload: Upload) -> bool:
        return upload.content_id == self.lacks or upload.name == self.name.removesuffix(EDITED)

    def holding(self, content: bytes) -> Snapshot:
        assert isinstance(self.snapshot.source, Upload)
        return replace(self.snapshot, source=replace(self.snapshot.source, content=content))


@dataclass(frozen=True)
class State(Snapshot):
    """What a link holds, and the work that is set aside while other data is in use."""

    source: Source = field(default_factory=ExampleSource)
    drawing: Drawing = field(default_factory=Drawing)
    """What is on the pad."""
    before_drawing: tuple[Source, Preparation] = (ExampleSource(), Preparation())
    """The data that an empty pad gives way to."""
    file: File | None = None
    """The last file that was in use, to come back to."""
    refused: File | None = None
    """The last file that could not be used, to be corrected."""
    lacking: Part | None = None
    """Work on a file that the browser no longer had, which goes on when that is uploaded again."""
    shelved_courses: tuple[Course, ...] = ()
    """Those that gave way to the course of a link or a file, the latest first."""
    attached: Mapping[str, Upload] = field(default_factory=dict)
    """Further files that a view was given, such as new rows, by the name of their uploader."""
    passed_over: tuple[str, tuple[Change, ...]] | None = None
    """A page whose clusters did not replace named segments, and the settings that would make them."""

    def __getitem__(self, setting: Setting[Value]) -> Value:
        value: Value = self.settings[setting.name]
        return value

    @property
    def offer(self) -> File | None:
        """The file that the Upload view is about."""
        return self.refused or self.file

    @property
    def shelved_file(self) -> File | None:
        return self.file if self.file and self.file.upload.key != self.source.key else None

    @property
    def uploads(self) -> list[Upload]:
        """Every file that it holds, in use or set aside, but for a refused one and the host's own."""
        sources = [self.source, self.file and self.file.upload, *self.attached.values()]
        if isinstance(self.source, Drawing):
            sources.append(self.before_drawing[0])
        sources += [source for course in (self.course, *self.shelved_courses) for source in course.sources]
        return [each for each in sources if isinstance(each, Upload) and each.content and not each.hosted]

    @property
    def has_private_drawing(self) -> bool:
        """Whether the pad, or a step of a course, has rows that were taken from an upload."""
        steps = (source for course in (self.course, *self.shelved_courses) for source in course.sources)
        return any(isinstance(each, Drawing) and each.private for each in (self.drawing, *steps))

    @property
    def is_opening(self) -> bool:
        """Whether it is still, on whatever page, what a fresh visit opens in."""
        in_passing = LESSON, PRESENTING, SEGMENT_MODEL, MODEL_REQUEST, MODEL_FITS, EXPLORER
        return replace(self.resetting(in_passing).alone(), page=OPENING.page) == OPENING

    def having(self, *changes: Change) -> Self:
        return replace(self, settings={**self.settings, **dict(changes)})

    def attaching(self, name: str, upload: Upload | None) -> Self:
        others = {key: each for key, each in self.attached.items() if key != name}
        return replace(self, attached={**others, name: upload} if upload else others)

    def using(self, source: Source, preparation: Preparation) -> Self:
        aside: dict[str, Any] = {}
        if isinstance(source, Upload):
            # An edited example never displaces the visitor's own file.
            yields = self.file and self.file.upload.private and not source.private
            aside = {"file": self.file if yields else File(source, preparation), "refused": None}
        elif isinstance(source, Drawing):
            aside = {"drawing": source}
            if not isinstance(self.source, Drawing):
                aside["before_drawing"] = self.source, self.preparation
        is_same = (source.key, preparation) == (self.source.key, self.preparation)
        decided = self.decided if is_same else None
        return replace(self, source=source, preparation=preparation, decided=decided, **aside)

    def drawn(self, drawing: Drawing) -> Self:
        """With this on the pad, and in use unless it is empty."""
        in_use = isinstance(self.source, Drawing)
        if drawing.cells:
            return self.using(drawing, self.preparation if in_use else Preparation())
        return replace(self.using(*self.before_drawing) if in_use else self, drawing=drawing)

    def restored(self, snapshot: Snapshot) -> Self:
        """With all that a link, lesson or saved file holds, but for the step, which is the player's.

        The visitor's course stays: `teaching` takes on another.
        """
        assert snapshot.source is not None
        whole = {each.name: getattr(snapshot, each.name) for each in fields(Snapshot)}
        whole |= {"position": None, "passed_over": None, "course": self.course}
        return replace(self.using(snapshot.source, snapshot.preparation), **whole)

    def teaching(self, course: Course) -> Self:
        """With this course, and the one before it set aside."""
        bare = course.without_uploads()
        others = (self.course, *self.shelved_courses)
        shelved = tuple(each for each in others if each.steps and each.without_uploads() != bare)
        return replace(self, course=course, shelved_courses=shelved)

    def supplied(self, upload: Upload) -> Self:
        """With this file given to the steps of courses that lack it."""
        shelved = tuple(course.supplied(upload) for course in self.shelved_courses)
        return replace(self, course=self.course.supplied(upload), shelved_courses=shelved)

    def given(self, upload: Upload) -> Self:
        """With a table just brought. Unless it is the last one again, no number chosen for another stays."""
        state = self.using(upload, FOR_UPLOADS).having(DATA_VIEW.to("upload"))
        last = self.source if isinstance(self.source, Upload) else self.file and self.file.upload
        if last and last.content == upload.content:
            return state
        return replace(state.resetting(_OF_ONE_TABLE).having(CUT_DECIDES.to(False)), attached={})

    def suited_to(self, other_points: bool, other_table: bool) -> Self:
        """Without the settings that belonged to the data before."""
        changes = []
        if other_points:
            changes += [setting.reset() for setting in SETTINGS.values() if setting.about_data]
            changes += [start.to("random") for start in (START, START_B) if self[start] in ("rows", "hand")]
            if self[ROWS] == OPENING.settings[ROWS.name]:  # That poor start was for show.
                changes.append(START.reset())
        if other_table:
            changes += [each.reset() for each in (LESSON, *_OF_SEGMENTS)]
            changes.append(CUT_DECIDES.to(False))
            if isinstance(self.source, ExampleSource):
                changes.append(K.to(EXAMPLES[self.source.name].k))
        return replace(self.having(*changes), passed_over=None if other_points else self.passed_over)
