"""A visitor's whole state as a link or a saved file. docs/formats.md describes both.

What arrives here is untrusted: unpacking is capped, it is only ever read as JSON, and every value is checked.
"""

import base64
import json
import re
import zlib
from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from itertools import accumulate
from typing import Any

import numpy as np

from algorithms import UserError
from data import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, MISSING_RULES, SCALINGS, ReadOptions
from data.automatic.fitting import CURVES
from data.categories import MAX_LEVELS
from data.checks import Choice, Many, Number, Pair, Switch, Text
from data.dataset import Preparation
from data.examples import EXAMPLES
from data.preparing import MOST_WEIGHT
from data.sources import Drawing, ExampleSource, Source, Upload
from data.summarising.stored import StoredBy

from .catalog import SEGMENT_LABELS
from .course import MAX_STEPS, MOMENTS, TITLE, WORDS, Course, Snapshot, Step
from .settings import LESSON, PAGES, SEED, changed, complete
from .specs import COORDINATE, POSITION

VERSION = 3
MAX_LINK = 8000
"""Characters in a whole address; proxies commonly refuse more."""
MAX_LINK_UNPACKED = 1_000_000
MAX_FILE_UNPACKED = MAX_BYTES + 10 * MAX_LINK_UNPACKED
FILE_MARK = b"CLUSTERLAB "
FILE_SUFFIX = ".clusterlab"
EXAMPLE_SIZE = Number(400, 10, 100_000)
EXAMPLE_NOISE = Number(1.0, 0, 5)

_NAME = Text(10_000)


def to_token(snapshot: Snapshot) -> str:
    """The value of a link's `s` parameter."""
    return f"{VERSION}.{base64.urlsafe_b64encode(zlib.compress(_pack(snapshot), 9)).decode().rstrip('=')}"


def lightened(snapshot: Snapshot) -> Snapshot:
    """Without a large partition kept for Segments, which would crowd another page out of its own link."""
    if snapshot.page == "segments" or len(snapshot.settings.get(SEGMENT_LABELS.name, "")) < MAX_LINK // 16:
        return snapshot
    return replace(snapshot, settings={**snapshot.settings, **dict([SEGMENT_LABELS.reset()])})


def to_link(snapshot: Snapshot, address: str) -> str | None:
    """The link to a snapshot on the app at `address`, or None if it does not fit in one."""
    if any(
        isinstance(each, Upload) and len(each.content) > MAX_LINK_UNPACKED // 2 for each in snapshot.sources
    ):
        return None
    snapshot = lightened(snapshot)
    path = "" if snapshot.page == PAGES[0] else snapshot.page
    link = f"{address.rstrip('/')}/{path}?s={to_token(snapshot)}"
    return link if len(link) < MAX_LINK and len(_pack(snapshot)) <= MAX_LINK_UNPACKED else None


def to_file(snapshot: Snapshot) -> bytes:
    payload = _pack(snapshot)
    if len(payload) > MAX_FILE_UNPACKED:
        raise UserError(
            f"A saved file holds at most {MAX_BYTES // 2**20} MB of uploads, and those of the course come to "
            "more. Delete a step that has a large file."
        )
    return FILE_MARK + b"%d\n" % VERSION + zlib.compress(payload, 3)


def from_token(token: str, longest: int = MAX_LINK) -> Snapshot:
    if len(token) > longest:
        raise UserError(
            f"This link is longer than the limit of {longest:,} characters. Ask for a saved file."
        )
    number, _, body = token.partition(".")
    version = _version(number, "link")
    if not re.fullmatch(r"[\w-]+", body, re.ASCII) or len(body) % 4 == 1:
        raise _damaged("link")
    return _unpack(base64.urlsafe_b64decode(body + "=="), max(MAX_LINK_UNPACKED, longest), "link", version)


def from_file(content: bytes) -> Snapshot:
    first_line, _, body = content.partition(b"\n")
    version = _version(first_line[:40].removeprefix(FILE_MARK).decode("latin-1"), "saved file")
    return _unpack(body, MAX_FILE_UNPACKED, "saved file", version)


def _damaged(what: str) -> UserError:
    return UserError(f"This {what} is incomplete or has been altered. Ask for it to be sent again, whole.")


def _version(version: str, what: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,5}", version):
        raise _damaged(what)
    if int(version) > VERSION:
        raise UserError(
            f"This {what} was made by a newer Cluster Lab (format {version}; this one reads {VERSION}). "
            "Open it where it was made, or update this app."
        )
    return int(version)


def _pack(snapshot: Snapshot) -> bytes:
    record, rows = _record(snapshot)
    blocks = {rows: 0}  # Steps on the same data share its rows.
    steps = []
    for step in snapshot.course.steps:
        state, rows = _record(step.snapshot)
        words = {name: value for name in _STEP_FIELDS if (value := getattr(step, name))}
        steps.append({**words, "state": state, "block": blocks.setdefault(rows, len(blocks))})
    if steps:
        record["course"] = {"title": snapshot.course.title, "steps": steps, "blocks": list(map(len, blocks))}
    return b"".join([json.dumps(record, separators=(",", ":"), allow_nan=False).encode(), b"\0", *blocks])


def _record(snapshot: Snapshot) -> tuple[dict[str, Any], bytes]:
    """Its JSON part and its rows, but for the course."""
    source, rows = snapshot.source, b""
    described: dict[str, Any] | None = None
    if isinstance(source, ExampleSource):
        described = {"kind": "example", **asdict(source)}
    elif isinstance(source, Drawing):
        described = {"kind": "drawing", **{name: getattr(source, name) for name in _DRAWING_FIELDS}}
        x, y = np.array(source.cells, dtype=np.int64).reshape(-1, 2).T
        rows = np.array([x >> 4, y >> 4, (x & 15) << 4 | y & 15], dtype=np.uint8).tobytes()
    elif isinstance(source, Upload):
        detected = asdict(ReadOptions(rules=2))
        options = {name: value for name, value in asdict(source.options).items() if value != detected[name]}
        described = {"kind": "file", "name": source.name, "options": options}
        described |= {"private": source.private, "typed": source.typed}
        rows = source.content
    usual = asdict(Preparation())
    record = {
        "page": snapshot.page,
        "source": described,
        "preparation": {
            name: value for name, value in asdict(snapshot.preparation).items() if value != usual[name]
        },
        "settings": changed(snapshot.settings),
        "position": snapshot.position,
    }
    return record, rows


def _unpack(packed: bytes, limit: int, what: str, version: int) -> Snapshot:
    inflater = zlib.decompressobj()
    try:
        payload = inflater.decompress(packed, limit + 1)
    except zlib.error:
        raise _damaged(what) from None
    if len(payload) > limit:
        raise UserError(f"This {what} unpacks to more than {limit / 1e6:.0f} MB, so it was not opened.")
    text, _, rows = payload.partition(b"\0")
    if not inflater.eof or inflater.unused_data or len(text) > 10 * MAX_LINK_UNPACKED:
        raise _damaged(what)
    try:
        record = json.loads(text)
    except (ValueError, RecursionError):
        raise _damaged(what) from None
    try:
        return from_record(record, rows, version)
    except ValueError as error:
        raise UserError(f"This {what} cannot be opened. {error} Ask for a new one.") from None


def from_record(record: Any, rows: bytes = b"", version: int = VERSION) -> Snapshot:
    """Check the JSON part of a link, or a lesson, and build its snapshot."""
    record = _entries(record, [entry.name for entry in fields(Snapshot)])
    position, course = record.get("position"), Course()
    if "course" in record:
        course, rows = _course(record["course"], rows)
    return Snapshot(
        _one_of(PAGES).check("The page", record.get("page")),
        None if record.get("source") is None else _source(record["source"], rows, version),
        _preparation(record.get("preparation", {})),
        complete(record.get("settings", {})),
        None if position is None else POSITION.check("The step", position),
        course,
    )


_STEP_FIELDS = {
    "name": LESSON.spec,
    "title": TITLE,
    "question": WORDS,
    "answer": WORDS,
    "moments": MOMENTS,
    "lacks": Text(32, "0123456789abcdef"),
}


def _course(record: Any, rows: bytes) -> tuple[Course, bytes]:
    """The course, and the first block of rows, which is that of the snapshot around it."""
    record = _entries(record, ("title", "steps", "blocks"))
    lengths = Many(Number(0, 0, len(rows)), MAX_STEPS + 1).check("The blocks", record.get("blocks", [0]))
    if not lengths or sum(lengths) != len(rows):
        raise UserError("The data of its course is incomplete.")
    blocks = [rows[end - length : end] for end, length in zip(accumulate(lengths), lengths, strict=True)]
    if not isinstance(record.get("steps"), list) or len(record["steps"]) > MAX_STEPS:
        raise UserError(f"A course is a list of at most {MAX_STEPS} steps.")
    steps: dict[str, Step] = {}
    for entry in record["steps"]:
        words = dict(_entries(entry, (*_STEP_FIELDS, "state", "block")))
        block = blocks[Number(0, 0, len(blocks) - 1).check("A step's block", words.pop("block", 0))]
        state = _entries(words.pop("state", None), {each.name for each in fields(Snapshot)} - {"course"})
        step = Step(snapshot=from_record(state, block), **_checked({"name": "", **words}, _STEP_FIELDS))
        if not (step.name and step.moments and step.snapshot.source) or step.name in steps:
            raise UserError("Each step of a course needs data, a key moment and a name of its own.")
        steps[step.name] = step
    return Course(TITLE.check("The course's title", record.get("title")), tuple(steps.values())), blocks[0]


def _one_of(options: Any) -> Choice:
    return Choice(dict.fromkeys(options, ""))


def _entries(record: Any, allowed: Any) -> dict[str, Any]:
    if not isinstance(record, dict) or set(record) - set(allowed):
        raise UserError("It has an entry that this app does not know.")
    return record


def _checked(record: Any, specs: Mapping[str, Any], optional: tuple[str, ...] = ()) -> dict[str, Any]:
    return {
        name: None if value is None and name in optional else specs[name].check(name, value)
        for name, value in _entries(record, specs).items()
    }


_DRAWING_FIELDS = {
    "origin": Many(COORDINATE, 2),
    "step": Many(Number(1.0, 1e-140, 1e140), 2),
    "names": Many(_NAME, 2),
    "private": Switch(False),
}


def _source(record: Any, rows: bytes, version: int) -> Source:
    record = dict(record) if isinstance(record, dict) else {}
    kind = _one_of(("example", "drawing", "file")).check("The kind of data", record.pop("kind", None))
    if kind == "example":
        specs = {"name": _one_of(EXAMPLES), "size": EXAMPLE_SIZE, "noise": EXAMPLE_NOISE, "seed": SEED.spec}
        return ExampleSource(**_checked(record, specs, optional=("size",)))
    if kind == "drawing":
        if len(rows) % 3:
            raise UserError("Its drawing is incomplete.")
        high_x, high_y, low = np.frombuffer(rows, dtype=np.uint8).astype(np.int64).reshape(3, -1)[:, :100_000]
        cells = np.column_stack([high_x << 4 | low >> 4, high_y << 4 | low & 15])
        return Drawing(tuple(cells.ravel().tolist()), **_checked(record, _DRAWING_FIELDS))
    options = _entries(record.pop("options", {}), [entry.name for entry in fields(ReadOptions)])
    # Format 1 names columns as the first reading rules did. Later formats leave the second unsaid.
    options = {"rules": min(version, 2), **options}
    details = _checked(
        {"name": "Shared rows", **record}, {"name": _NAME, "private": Switch(True), "typed": Switch(False)}
    )
    return Upload(rows, options=ReadOptions(**options), **details)


def _preparation(record: Any) -> Preparation:
    specs = {
        "columns": Many(_NAME, MAX_COLUMNS),
        "scaling": _one_of(SCALINGS),
        "missing": _one_of(MISSING_RULES),
        "truth": _NAME,
        "view": Many(_NAME, 2),
        "categories": Many(_NAME, MAX_COLUMNS),
        "orders": Many(Many(_NAME, MAX_LEVELS + 1), MAX_COLUMNS),
        "row_names": _NAME,
        "weights": Many(Pair(_NAME, Number(1.0, 0, MOST_WEIGHT)), MAX_COLUMNS),
        "curves": Many(Pair(_NAME, _one_of(CURVES)), MAX_COLUMNS),
        "outcome": _NAME,
        "guided": Switch(True),
        "ignoring": Many(_NAME, MAX_COLUMNS),
        "by": StoredBy(),
        "leave_out": Many(_NAME, MAX_ROWS),
    }
    return Preparation(**_checked(record, specs, optional=("columns", "scaling", "truth", "row_names")))
