"""A snapshot as a JSON record and its rows. docs/formats.md describes them, and msgspec checks them.

A preparation and reading options are stored as their dataclasses define them, less what is at its default.
"""

from dataclasses import fields, is_dataclass
from itertools import accumulate
from typing import Annotated, Any, TypeVar

import msgspec
import numpy as np
from msgspec import Meta, Struct

from algorithms import UserError
from data import ReadOptions
from data.checks import Number
from data.dataset import Preparation
from data.examples import EXAMPLES
from data.sources import MAX_DRAWN, Drawing, ExampleSource, Source, Upload

from .course import MAX_STEPS, MOMENTS, TITLE, WORDS, Course, Snapshot, Step
from .decided import Decided
from .hosted import hosted_content
from .settings import LESSON, PAGES, changed, complete
from .specs import MAX_SEED, POSITION

EXAMPLE_SIZE = Number(400, 10, 100_000)
EXAMPLE_NOISE = Number(1.0, 0, 5)

_Choices = TypeVar("_Choices", ReadOptions, Preparation)
_Fields = dict[str, Any]
_Name = Annotated[str, Meta(max_length=10_000)]
_Digest = Annotated[str, Meta(pattern=r"\A([0-9a-f]{32})?\Z")]
_Count = Annotated[int, Meta(ge=0)]
_Origin = Annotated[float, Meta(ge=-1e140, le=1e140)]
_Spacing = Annotated[float, Meta(ge=1e-140, le=1e140)]


class _Record(Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


class _Example(_Record, tag_field="kind", tag="example"):
    name: str = "blobs"
    size: Annotated[int, Meta(ge=EXAMPLE_SIZE.low, le=EXAMPLE_SIZE.high)] | None = None
    noise: Annotated[float, Meta(ge=EXAMPLE_NOISE.low, le=EXAMPLE_NOISE.high)] = 1.0
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)] = 0


class _Drawing(_Record, tag_field="kind", tag="drawing"):
    origin: tuple[_Origin, ...] = Drawing.origin
    step: tuple[_Spacing, ...] = Drawing.step
    names: tuple[_Name, ...] = Drawing.names
    private: bool = False


class _File(_Record, tag_field="kind", tag="file"):
    name: _Name = "Shared rows"
    options: _Fields = {}
    private: bool = True
    typed: bool = False
    hosted: _Digest = ""


class _Decided(_Record):
    """Each holds what differs from the user's own choices."""

    options: _Fields = {}
    preparation: _Fields = {}


class _State(_Record):
    page: str
    source: _Example | _Drawing | _File | None = None
    preparation: _Fields = {}
    decided: _Decided | None = None
    settings: _Fields = {}
    position: float | None = None


class _Step(_Record):
    name: str
    state: _State
    title: str = ""
    question: str = ""
    answer: str = ""
    moments: tuple[float, ...] = (0,)
    lacks: _Digest = ""
    block: _Count = 0


class _Course(_Record):
    title: str
    steps: Annotated[list[_Step], Meta(max_length=MAX_STEPS)]
    blocks: Annotated[tuple[_Count, ...], Meta(min_length=1, max_length=MAX_STEPS + 1)] = (0,)


class _Whole(_State):
    course: _Course | None = None


def to_record(snapshot: Snapshot, hosted_rows: bool = False) -> tuple[_Fields, bytes]:
    """The JSON part and the rows. The host's tables are only named, unless `hosted_rows` is set."""
    blocks = {_rows(snapshot.source, hosted_rows): 0}  # Steps on the same data share its rows.
    steps = []
    for step in snapshot.course.steps:
        block = blocks.setdefault(_rows(step.snapshot.source, hosted_rows), len(blocks))
        words = step.title, step.question, step.answer
        steps.append(_Step(step.name, _state(step.snapshot), *words, step.moments, step.lacks, block))
    record: _Fields = msgspec.to_builtins(_state(snapshot))
    if steps:
        record["course"] = msgspec.to_builtins(_Course(snapshot.course.title, steps, tuple(map(len, blocks))))
    return record, b"".join(blocks)


def _state(snapshot: Snapshot) -> _State:
    source, preparation = snapshot.source, snapshot.preparation
    state = _State(
        snapshot.page,
        preparation=_differences(preparation, Preparation()),
        settings=changed(snapshot.settings),
        position=snapshot.position,
    )
    if isinstance(source, ExampleSource):
        state.source = _Example(source.name, source.size, source.noise, source.seed)
    elif isinstance(source, Drawing):
        state.source = _Drawing(source.origin, source.step, source.names, source.private)
    elif isinstance(source, Upload):
        # The rules are always spelt out, since their default rises with later releases.
        options = _differences(source.options, ReadOptions()) | {"rules": source.options.rules}
        state.source = _File(source.name, options, source.private, source.typed, source.hosted)
        if decided := snapshot.decided:
            state.decided = _Decided(
                _differences(decided.options, source.options), _differences(decided.preparation, preparation)
            )
    return state


def _differences(choices: _Choices, usual: _Choices) -> _Fields:
    values = ((each.name, getattr(choices, each.name)) for each in fields(choices))
    return {name: msgspec.to_builtins(value) for name, value in values if value != getattr(usual, name)}


def _rows(source: Source | None, hosted_rows: bool) -> bytes:
    if isinstance(source, Drawing):
        x, y = np.array(source.cells, dtype=np.int64).reshape(-1, 2).T
        return np.array([x >> 4, y >> 4, (x & 15) << 4 | y & 15], dtype=np.uint8).tobytes()
    if isinstance(source, Upload) and (hosted_rows or not source.hosted):
        return source.content
    return b""


def from_record(record: Any, rows: bytes = b"") -> Snapshot:
    """Check the JSON part of a link, and build its snapshot.

    Parameters
    ----------
    record : dict
        With the keys that docs/formats.md lists. Only `page` is needed.
    rows : bytes
        The content of its file, if its source is one.

    Returns
    -------
    Snapshot
        Raises ValueError, with the cause, for a record that is not valid.

    Examples
    --------
    >>> from_record({"page": "ercan", "source": {"kind": "example", "name": "rings"}}).source.name
    'rings'
    """
    try:
        whole = msgspec.convert(record, _Whole)
        if whole.course is None:
            return _snapshot(whole, rows, Course())
        lengths = whole.course.blocks
        if sum(lengths) != len(rows) or any(step.block >= len(lengths) for step in whole.course.steps):
            raise UserError("The data of its course is incomplete.")
        blocks = [rows[end - length : end] for end, length in zip(accumulate(lengths), lengths, strict=True)]
        return _snapshot(whole, blocks[0], _course(whole.course, blocks))
    except (msgspec.ValidationError, UnicodeError) as error:
        raise UserError(f"{str(error)[:300].rstrip('.')}.") from None


def _course(course: _Course, blocks: list[bytes]) -> Course:
    steps: dict[str, Step] = {}
    for step in course.steps:
        if not (step.name and step.moments and step.state.source) or step.name in steps:
            raise UserError("Each step of a course needs data, a key moment and a name of its own.")
        steps[step.name] = Step(
            LESSON.spec.check("A step's name", step.name),
            _snapshot(step.state, blocks[step.block], Course()),
            TITLE.check("A step's title", step.title),
            WORDS.check("A question", step.question),
            WORDS.check("An answer", step.answer),
            MOMENTS.check("The key moments", step.moments),
            step.lacks,
        )
    return Course(TITLE.check("The course's title", course.title), tuple(steps.values()))


def _snapshot(state: _State, rows: bytes, course: Course) -> Snapshot:
    if state.page not in PAGES:
        raise UserError(f"The page must be one of {', '.join(PAGES)}.")
    decided = None
    if state.decided and isinstance(state.source, _File):
        decided = Decided(
            _choices(ReadOptions, state.source.options | state.decided.options),
            _choices(Preparation, state.preparation | state.decided.preparation),
        )
    return Snapshot(
        state.page,
        _source(state.source, rows) if state.source else None,
        _choices(Preparation, state.preparation),
        complete(state.settings),
        None if state.position is None else POSITION.check("The step", state.position),
        course,
        decided,
    )


def _choices(kind: type[_Choices], record: _Fields) -> _Choices:
    choices = msgspec.convert(record, kind)
    _refuse_unknown(record, choices)
    return choices


def _refuse_unknown(record: _Fields, built: Any) -> None:
    """msgspec passes over the keys that a dataclass lacks, and the result would differ in silence."""
    for name, value in record.items():
        if name not in {each.name for each in fields(built)}:
            raise UserError("It has a choice that this app does not know.")
        if isinstance(value, dict) and is_dataclass(part := getattr(built, name)):
            _refuse_unknown(value, part)


def _source(source: _Example | _Drawing | _File, rows: bytes) -> Source:
    if isinstance(source, _Example):
        if source.name not in EXAMPLES:
            raise UserError(f"The example must be one of {', '.join(EXAMPLES)}.")
        return ExampleSource(source.name, source.size, source.noise, source.seed)
    if isinstance(source, _Drawing):
        if len(rows) % 3:
            raise UserError("Its drawing is incomplete.")
        parts = np.frombuffer(rows, dtype=np.uint8).reshape(3, -1)[:, : MAX_DRAWN + 1]
        high_x, high_y, low = parts.astype(np.int64)
        cells = np.column_stack([high_x << 4 | low >> 4, high_y << 4 | low & 15]).ravel().tolist()
        return Drawing(tuple(cells), source.origin, source.step, source.names, source.private)
    hosted = source.hosted
    if hosted and (content := hosted_content(source.name, hosted)):
        rows = content
    elif rows:  # A saved file has the rows of a host's table, and opens on any server.
        hosted = ""
    options = _choices(ReadOptions, source.options)
    return Upload(rows, source.name, options, source.private, source.typed, hosted)
