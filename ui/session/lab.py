"""One visit. Every change of its work goes through `Lab.change`, and takes effect in `Lab.commit`."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

from algorithms import UserError
from data.dataset import Dataset, Preparation
from data.sources import Source, Upload
from lab.catalog import DATA_VIEW
from lab.course import Course, Snapshot, Step
from lab.decided import decisions_of, open_as_decided
from lab.hosted import hosted_table, why_missing
from lab.lessons import LESSONS, OPENING
from lab.links import FILE_MARK, FILE_SUFFIX, from_file
from lab.names import name_in, the_names
from lab.segment_settings import SEGMENT_NAMES
from lab.settings import PAGES, PRESENTING, K
from lab.specs import Change, Setting
from segments import saving
from ui.jobs.scheduler import log
from ui.jobs.work import Watcher

from .connection import Connection, new_id
from .history import History
from .loading import dataset_of, distinct_rows, still_applying, table_of
from .screen import Screen
from .state import EDITED, SAVED_SEGMENTS, File, Part, State

Value = TypeVar("Value")
Tone = Literal["info", "success", "warning", "error"]

OUR_FAULT = "Something went wrong on our side. Your data is still here: change a setting or try another page."
_NOT_KEPT = (
    "Uploaded rows are not kept in the address. Upload the file again; next time, Share can save a file."
)


def explain(error: Exception) -> str:
    """What to tell the visitor. Only a `UserError` is advice; anything else is logged as our fault."""
    if isinstance(error, UserError):
        return str(error)
    log.error("Unexpected %s", type(error).__name__, exc_info=error)
    return OUR_FAULT


@dataclass(frozen=True)
class Cue:
    """Tells the player on a page where to stand, once."""

    page: str
    position: float | None = None
    play: bool = False
    resume: bool = False
    """Without a position: where this run was left, rather than its start."""
    id: str = field(default_factory=new_id)


@dataclass(frozen=True)
class _Draft:
    state: State
    whole: bool = False
    """Whether its settings came with its data, and so need no adapting to it."""
    step: int | None = None
    """The step of the history that it stands for, if it is not a new one."""
    cue: Cue | None = None


class Lab:
    def __init__(self, page: str) -> None:
        first = replace(State().restored(OPENING), page=page)
        self.history, self.watcher = History(first), Watcher()
        self.dataset: Dataset = dataset_of(first.source, first.preparation, table_of(first.source))
        self._draft: _Draft | None = None
        self.cue = Cue(page, resume=True)
        self.notices: list[tuple[str, Tone]] = []
        self.notices_seen = 0
        self.connection, self.screen = Connection(), Screen(page)

    @property
    def state(self) -> State:
        return self._draft.state if self._draft else self.history[self.history.now]

    @property
    def has_draft(self) -> bool:
        return self._draft is not None

    def __getitem__(self, setting: Setting[Value]) -> Value:
        return self.state[setting]

    @property
    def k(self) -> int:
        """The shared number of clusters, or as many as there are distinct rows."""
        return min(self[K], distinct_rows(self.dataset))

    def tell(self, text: str, tone: Tone = "error") -> None:
        """The notice stays until the next change."""
        self.notices = [*(each for each in self.notices if each[0] != text), (text, tone)]

    def change(self, state: State, **details: Any) -> None:
        """Changes made before the next `commit` are one step of the history."""
        self._draft = replace(self._draft or _Draft(state), **{"state": state, "step": None, **details})
        self.notices, self.notices_seen = self.notices[self.notices_seen :], 0

    def amend(self, state: State) -> None:
        """A change that is no step of its own, and leaves the notices."""
        self.notices_seen = 0
        self.change(state, step=self._draft.step if self._draft else self.history.now)

    def set(self, *changes: Change) -> None:
        self.change(self.state.having(*changes))

    def use(self, source: Source, preparation: Preparation | None = None) -> None:
        self.change(self.state.using(source, preparation or Preparation()))

    def prepare_with(self, **changes: Any) -> None:
        self.use(self.state.source, replace(self.state.preparation, **changes))

    def use_file(self, content: bytes, name: str) -> None:
        if content.startswith(FILE_MARK) or name.endswith(FILE_SUFFIX):
            self.restore(lambda: from_file(content))
        elif saving.FORMAT.encode() in content[:200]:
            self.change(self.state.attaching(SAVED_SEGMENTS, Upload(content, name)))
            self.go("segments")
        elif (lacking := self.state.lacking) and lacking.is_for(upload := Upload(content, name)):
            self._go_on_with(lacking, upload)
        else:
            self.use_table(Upload(content, name))

    def _go_on_with(self, lacking: Part, upload: Upload) -> None:
        """The very same file brings all back. Another of its name gets the choices that still apply."""
        self.change(replace(self.state, lacking=None))
        if upload.content_id == lacking.lacks:
            self.resume(lacking.holding(upload.content))
        else:
            waiting = lacking.snapshot
            self.change(self.state.using(upload, waiting.preparation).having(*waiting.settings.items()))

    def use_table(self, upload: Upload) -> None:
        """From the first screen it leads to its answer. A method's page stays."""
        self.change(self.state.given(upload))
        if self.state.page == "dataset":
            self.go("segments")

    def use_hosted(self, name: str) -> None:
        try:
            self.use_table(hosted_table(name))
        except UserError as error:
            self.tell(str(error))

    def go(self, page: str | None = None, position: float | None = None, play: bool = False) -> None:
        """Go to a page, or stay on this one, and cue its player."""
        page = page or self.state.page
        self.change(replace(self.state, page=page), cue=Cue(page, position, play))

    def restore(self, read: Callable[[], Snapshot], resume: bool = False, amend: bool = False) -> None:
        """Take on a link, lesson or saved file. `resume` is as in `Cue`; `amend` makes no step to undo."""
        try:
            snapshot = read()
        except UserError as error:
            return self.tell(str(error))
        if snapshot.source is None:
            return self.tell(_NOT_KEPT, "info")
        if isinstance(snapshot.source, Upload) and snapshot.source.hosted and not snapshot.source.content:
            self.go(PAGES[0])
            self.tell(why_missing(snapshot.source.name))
        else:
            cue, step = (
                Cue(snapshot.page, snapshot.position, resume=resume),
                self.history.now if amend else None,
            )
            self.change(self.state.restored(snapshot), whole=True, step=step, cue=cue)
        if snapshot.course.steps:
            self.take_course(snapshot.course)

    def resume(self, snapshot: Snapshot, amend: bool = False) -> None:
        """Go on with what the browser kept, on this page and with the course that is at hand."""
        self.restore(
            lambda: replace(snapshot, page=self.state.page, course=Course()), resume=True, amend=amend
        )

    def take_course(self, course: Course) -> None:
        """As part of the change that brings it."""
        before = self.state.course
        self.amend(self.state.teaching(course))
        if before in self.state.shelved_courses:
            self.tell(f"Your course “{before.title}” is set aside. Lessons has the way back to it.", "info")
        file = self.state.file
        if shortfall := (course.supplied(file.upload) if file else course).shortfall:
            self.tell(shortfall, "warning")

    def open_lesson(self, name: str, amend: bool = False) -> None:
        if step := self.state.course.named(name) or LESSONS.get(name):
            self.open_step(step, amend)
        else:
            self.tell("There is no lesson of that name. Lessons lists them all.")

    def open_step(self, step: Step, amend: bool = False) -> None:
        if step.missing_file and step.is_hosted:
            return self.tell(why_missing(step.missing_file))
        if step.missing_file:
            return self.tell(f"“{step.title}” needs {step.missing_file}. Upload that file again.")
        settings = {**step.opening.settings, PRESENTING.name: self[PRESENTING]}
        self.restore(lambda: replace(step.opening, settings=settings), amend=amend)

    def edit_course(self, edit: Callable[[Course], Course]) -> None:
        try:
            self.change(replace(self.state, course=edit(self.state.course)))
        except UserError as error:
            self.tell(str(error))

    def revisit(self, step: int | None, stay: bool = False) -> None:
        """Return to a step of the history, if there is one."""
        if step is not None:
            state = self.history[step].having(PRESENTING.to(self[PRESENTING]))
            page = self.state.page if stay else state.page
            self.change(replace(state, page=page), whole=True, step=step, cue=Cue(page, resume=True))

    def commit(self) -> None:
        """Make the draft the present state. If its data cannot be used, say why and keep the present data.

        Callbacks only draft, since loading needs a running page to show its progress. A run that is
        interrupted here leaves the draft to the next.
        """
        draft, present, refusal = self._draft, self.history[self.history.now], None
        if draft is None:
            return
        try:
            state, dataset = self._loaded(draft)
        except Exception as error:
            state, dataset, refusal = _refusing(draft, present), self.dataset, explain(error)
        if self._draft is not draft:  # The next run's callbacks can begin before this run has been ended.
            return self.commit()
        if refusal:
            self.tell(f"{refusal} The previous data is still in use.")
            draft = _Draft(state)
        self._draft, self.dataset, self.cue = None, dataset, draft.cue or self.cue
        self.watcher.halted.clear()
        if draft.whole and self.screen.offered and self.screen.offered.page != state.page:
            self.screen.offered = None  # A stored state brings its own partition.
        self._tell_of_lost_names(present, state, draft)
        if draft.step is not None:
            self.history.move_to(draft.step)
        # Moving between pages, or in and out of presenting, is nothing to undo.
        moved = replace(present, page=state.page).having(PRESENTING.to(state[PRESENTING]))
        if draft.step is not None or state == moved:
            self.history.amend(state)
        else:
            self.history.push(state)

    def _tell_of_lost_names(self, before: State, after: State, draft: _Draft) -> None:
        kept = set(map(name_in, after[SEGMENT_NAMES]))
        if not (lost := [entry for entry in before[SEGMENT_NAMES] if name_in(entry) not in kept]):
            return
        if draft.step is not None and draft.step < self.history.now:
            self.tell(f"That undid your segment {the_names(lost)}. Forward reverses this.", "info")
        elif draft.step is None and (draft.whole or after.source.key != before.source.key):
            self.tell(
                f"Your segment {the_names(lost)} stayed with the data before. Back returns there.", "info"
            )

    def _loaded(self, draft: _Draft) -> tuple[State, Dataset]:
        state, old = draft.state, self.dataset
        if state.file:
            state = state.supplied(state.file.upload)
        source, preparation = state.source, state.preparation

        def load(source: Source, preparation: Preparation) -> Dataset:
            if (source.key, preparation) == (old.source.key, old.preparation):
                return old
            return dataset_of(source, preparation, table_of(source, old))

        if not draft.whole and source.key != old.source.key:
            preparation = still_applying(preparation, source, table_of(source, old))
        dataset = open_as_decided(source, preparation, state.decided if draft.whole else None, load)
        if (dataset.source.key, dataset.preparation) != (source.key, state.preparation):
            state = state.using(dataset.source, dataset.preparation)
        if not draft.whole and dataset is not old:
            state = state.suited_to(dataset.key != old.key, not _is_same_table(dataset, old))
        if state.decided is None or dataset is not old:
            state = replace(state, decided=decisions_of(dataset))
        return state, dataset


def _is_same_table(new: Dataset, old: Dataset) -> bool:
    """An edit of a file counts as that file, so that the work on it stays."""
    is_edit = isinstance(old.source, Upload) and new.table.name == old.table.name + EDITED
    return new.source.private == old.source.private and (is_edit or new.table.name == old.table.name)


def _refusing(draft: _Draft, present: State) -> State:
    """After the draft's data was refused: a file is kept to be corrected, and the work on the data stays."""
    wanted = draft.state
    if draft.whole:
        return present
    state = replace(present.having(DATA_VIEW.to(wanted[DATA_VIEW])), drawing=wanted.drawing)
    if isinstance(wanted.source, Upload) and wanted.source.key != present.source.key:
        return replace(state, refused=File(wanted.source, wanted.preparation))
    return state
