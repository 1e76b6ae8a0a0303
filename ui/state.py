"""One visitor's state, in one place. Controls write to it, pages read it, and links are made from it."""

import os
import secrets
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import streamlit as st

from data import Table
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
class Offer:
    """The last file offered. It stays when not in use, to be corrected or to come back to."""

    upload: Upload
    preparation: Preparation
    table: Table | None = None
    """None if it could not be read."""


@dataclass
class Lab:
    dataset: Dataset
    settings: dict[str, Any] = field(default_factory=lambda: complete({}))
    session: str = field(default_factory=new_id)
    blank: bool = True
    """Whether the visit began without a link."""
    page: str = PAGES[0]
    going_to: str | None = None
    query: dict[str, str] | None = None
    """What the shell last wrote into the address."""
    wish: Wish | None = None
    drawing: Drawing = field(default_factory=Drawing)
    drawing_epoch: str = field(default_factory=new_id)
    drawing_revision: int = 0
    before_drawing: Wish | None = None
    offer: Offer | None = None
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
    comparisons: dict[str, dict[str, Future[Any]]] = field(default_factory=dict)
    """The compare page's runs, under the key of their data and settings."""

    def __getitem__(self, name: str) -> Any:
        return self.settings[name]

    def set(self, **changes: Any) -> None:
        try:
            self.settings |= {name: SETTINGS[name].check(name, value) for name, value in changes.items()}
        except ValueError as error:
            self.tell(str(error))

    @property
    def waiting_offer(self) -> Offer | None:
        """The last file offered, if it is not the data in use."""
        return self.offer if self.offer and self.offer.upload.key != self.dataset.source.key else None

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
        try:
            table = old.table if old.source.key == wish.source.key else None
            if isinstance(wish.source, Upload):
                self.offer = Offer(wish.source, wish.preparation)
                self.offer.table = table = table or _read(wish.source)
            self.dataset = _load(wish.source, wish.preparation, table)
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


def _read(upload: Upload) -> Table:
    doing, lane = "Reading the file", lane_for(len(upload.content) // 20)
    return compute(digest("table", upload.key), doing, lambda progress: upload.table(), lane)


def _load(source: Source, preparation: Preparation, table: Table | None = None) -> Dataset:
    return compute(
        digest("dataset", source.key, preparation),
        "Preparing the data",
        lambda progress: open_dataset(source, preparation, table),
        lane_for(table.frame.size if table else 0),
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
