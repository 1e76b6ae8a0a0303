"""All of a visitor's work, as one immutable value."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self, TypeVar

from data.dataset import FOR_UPLOADS, Preparation
from data.examples import EXAMPLES
from data.keys import digest
from data.sources import Drawing, ExampleSource, Source, Upload
from lab.catalog import DATA_VIEW, MIN_SAMPLES, NEIGHBOURS, PAGED, ROWS, SEGMENTS_VIEW, START, START_B
from lab.course import Snapshot
from lab.lessons import OPENING
from lab.settings import LESSON, PRESENTING, ROW, SETTINGS, K
from lab.specs import Change, Setting

Value = TypeVar("Value")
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

    @cached_property
    def content_id(self) -> str:
        return digest(self.upload.content)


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
    def is_opening(self) -> bool:
        """Whether it is still, on whatever page, what a fresh visit opens in."""
        return replace(self.having(LESSON.reset(), PRESENTING.reset()).alone(), page=OPENING.page) == OPENING

    def having(self, *changes: Change) -> Self:
        return replace(self, settings={**self.settings, **dict(changes)})

    def attaching(self, name: str, upload: Upload | None) -> Self:
        others = {key: each for key, each in self.attached.items() if key != name}
        return replace(self, attached={**others, name: upload} if upload else others)

    def using(self, source: Source, preparation: Preparation) -> Self:
        aside: dict[str, Any] = {}
        if isinstance(source, Upload):
            aside = {"file": File(source, preparation), "refused": None}
        elif isinstance(source, Drawing):
            aside = {"drawing": source}
            if not isinstance(self.source, Drawing):
                aside["before_drawing"] = self.source, self.preparation
        return replace(self, source=source, preparation=preparation, **aside)

    def drawn(self, drawing: Drawing) -> Self:
        """With this on the pad, and in use unless it is empty."""
        in_use = isinstance(self.source, Drawing)
        if drawing.cells:
            return self.using(drawing, self.preparation if in_use else Preparation())
        return replace(self.using(*self.before_drawing) if in_use else self, drawing=drawing)

    def restored(self, snapshot: Snapshot) -> Self:
        """With all that a link, lesson or saved file holds, but for the step, which is the player's.

        The visitor's course stays unless the snapshot brings another.
        """
        assert snapshot.source is not None
        whole = {each.name: getattr(snapshot, each.name) for each in fields(Snapshot)}
        whole |= {
            "position": None,
            "passed_over": None,
            "course": snapshot.course if snapshot.course.steps else self.course,
        }
        return replace(self.using(snapshot.source, snapshot.preparation), **whole)

    def supplied(self) -> Self:
        """With the file at hand given to the steps of the course that lack it."""
        return replace(self, course=self.course.supplied(self.file.upload)) if self.file else self

    def given(self, upload: Upload) -> Self:
        """With a table just brought. Unless it is the last one again, no number chosen for another stays."""
        state = self.using(upload, FOR_UPLOADS).having(DATA_VIEW.to("upload"))
        if self.file and self.file.upload.content == upload.content:
            return state
        return replace(state.having(*(each.reset() for each in _OF_ONE_TABLE)), attached={})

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
            if isinstance(self.source, ExampleSource):
                changes.append(K.to(EXAMPLES[self.source.name].k))
        return replace(self.having(*changes), passed_over=None if other_points else self.passed_over)
