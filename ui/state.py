"""One visitor's state, in one place. Controls write to it, pages read it, and links are made from it."""

import os
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import streamlit as st

from data.dataset import Dataset, Preparation, open_dataset
from data.examples import EXAMPLES
from data.lessons import LESSONS
from data.links import FILE_MARK, FILE_SUFFIX, Snapshot, from_file, from_token
from data.settings import ABOUT_THE_DATA, PAGES, SETTINGS, complete
from data.sources import Drawing, ExampleSource, Source, Upload, digest

from .text import Tone
from .work import compute, lane_for

FILE_VARIABLE = "CLUSTERLAB_FILE"
_NOT_KEPT = (
    "Uploaded rows are not kept in the address. Upload the file again; next time, Share can save a file."
)


def new_id() -> str:
    return secrets.token_hex(6)


@dataclass
class Wish:
    """Data to switch to. Callbacks only wish: loading waits for the run, where it can show progress."""

    source: Source
    preparation: Preparation
    settings: dict[str, Any] | None = None
    """All settings, if they come with the data."""
    page: str | None = None
    position: float | None = None


@dataclass(frozen=True)
class Dialog:
    """A dialog that the visitor asked for, with what only their browser knew."""

    name: str
    position: float | None
    address: str


@dataclass
class Lab:
    dataset: Dataset
    settings: dict[str, Any] = field(default_factory=lambda: complete({}))
    session: str = field(default_factory=new_id)
    blank: bool = True
    """Whether the visit began without a link."""
    page: str = PAGES[0]
    going_to: str | None = None
    wish: Wish | None = None
    drawing: Drawing = field(default_factory=Drawing)
    drawing_epoch: str = field(default_factory=new_id)
    drawing_revision: int = 0
    before_drawing: Wish | None = None
    upload: Upload | None = None
    """The last file offered, even if it could not be used, so that its reading can be corrected."""
    uploads: int = 0
    showing: bool = False
    """Whether this run has mounted the player yet."""
    cue: str = ""
    """Changes when the player must move to `position`, which then belongs to the run in `cued_run`."""
    position: float | None = None
    cued_run: str | None = None
    autoplay: bool = False
    notices: list[tuple[str, Tone]] = field(default_factory=list)
    last_notices: list[tuple[str, Tone]] = field(default_factory=list)
    dialog: Dialog | None = None
    delivery: dict[str, str] | None = None

    def __getitem__(self, name: str) -> Any:
        return self.settings[name]

    def set(self, **changes: Any) -> None:
        try:
            self.settings |= {name: SETTINGS[name].check(name, value) for name, value in changes.items()}
        except ValueError as error:
            self.tell(str(error))

    def tell(self, text: str, tone: Tone = "error") -> None:
        self.notices.append((text, tone))

    def move_player(self, position: float | None, page: str | None = None, play: bool = False) -> None:
        self.cue, self.cued_run = new_id(), None
        self.position, self.going_to, self.autoplay = position, page, play

    def snapshot(self, position: float | None = None) -> Snapshot:
        return Snapshot(
            self.page, self.dataset.source, self.dataset.preparation, dict(self.settings), position
        )

    def use(self, source: Source, preparation: Preparation | None = None) -> None:
        self.wish = Wish(source, preparation or Preparation())

    def prepare_with(self, **changes: Any) -> None:
        self.use(self.dataset.source, replace(self.dataset.preparation, **changes))

    def use_file(self, content: bytes, name: str) -> None:
        if content.startswith(FILE_MARK) or name.endswith(FILE_SUFFIX):
            self.restore(lambda: from_file(content))
        else:
            self.use(Upload(content, name))
            self.set(data_view="upload")

    def restore(self, read: Callable[[], Snapshot], stay: bool = False) -> None:
        """Take on a link, lesson or saved file, and unless told to `stay`, go to its page."""
        try:
            snapshot = read()
        except ValueError as error:
            self.tell(str(error))
            return
        if snapshot.source is None:
            self.tell(_NOT_KEPT, "info")
            return
        page = None if stay else snapshot.page
        self.wish = Wish(
            snapshot.source, snapshot.preparation, dict(snapshot.settings), page, snapshot.position
        )

    def open_lesson(self, name: str) -> None:
        lesson = LESSONS[name].snapshot
        self.restore(lambda: replace(lesson, settings={**lesson.settings, "presenting": self["presenting"]}))

    def replace_drawing(self, drawing: Drawing) -> None:
        self.drawing, self.drawing_epoch, self.drawing_revision = drawing, new_id(), 0

    def grant_wish(self) -> None:
        """Load the data wished for. If it cannot be used, say why and keep the present data."""
        wish, old = self.wish, self.dataset
        if wish is None:
            return
        if isinstance(wish.source, Upload):
            self.upload = wish.source
        try:
            self.dataset = _load(wish.source, wish.preparation, old)
        except ValueError as error:
            self.tell(f"{error} The previous data is still in use.")
        else:
            self._settle(wish, old)
        # Not before: a run that is interrupted while loading leaves the wish to the next one.
        if self.wish is wish:
            self.wish = None

    def _settle(self, wish: Wish, old: Dataset) -> None:
        source = wish.source
        if isinstance(source, Drawing) and not isinstance(old.source, Drawing):
            self.before_drawing = Wish(old.source, old.preparation)
        if wish.settings is not None:
            self.settings = wish.settings
            self.move_player(wish.position, wish.page)
            if isinstance(source, Drawing) and source != self.drawing:
                self.replace_drawing(source)
            return
        if self.dataset.key != old.key:
            self.set(**{name: SETTINGS[name].default for name in ABOUT_THE_DATA})
            self.set(**{name: "random" for name in ("start", "start_b") if self[name] in ("rows", "hand")})
        if self.dataset.table.name != old.table.name:
            self.set(
                lesson="", **({"k": EXAMPLES[source.name].k} if isinstance(source, ExampleSource) else {})
            )


def _load(source: Source, preparation: Preparation, old: Dataset | None = None) -> Dataset:
    table = old.table if old and old.source.key == source.key else None
    cells = len(source.content) // 20 if isinstance(source, Upload) else 0
    return compute(
        digest("dataset", source.key, preparation),
        "Reading the table",
        lambda progress: open_dataset(source, preparation, table),
        lane_for(cells),
    )


def current() -> Lab:
    if "lab" not in st.session_state:
        st.session_state.lab = _arrive()
    lab: Lab = st.session_state.lab
    return lab


def _arrive() -> Lab:
    lab = Lab(_load(ExampleSource(), Preparation()))
    token, lesson = st.query_params.get("s"), st.query_params.get("lesson")
    lab.blank = token is None and lesson is None
    if token is not None:
        lab.restore(lambda: from_token(token), stay=True)
    elif lesson in LESSONS:
        lab.open_lesson(lesson)
    elif lesson is not None:
        lab.tell("There is no lesson of that name. The Lessons menu lists them all.")
    elif FILE_VARIABLE in os.environ:
        path = Path(os.environ[FILE_VARIABLE])
        lab.blank = False
        try:
            lab.use_file(path.read_bytes(), path.name)
        except OSError as error:
            lab.tell(f"{path.name} could not be opened: {error.strerror}.")
    return lab
