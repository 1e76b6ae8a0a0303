"""How a file was read, shown on its raw rows, and the clicks that correct it. grid.js draws it."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from data import ReadOptions, Table
from data.keys import digest
from data.migrations.reading_rules import READING_RULES
from data.notices import Notice
from data.preparing.filling import open_notices
from data.sources import Upload
from data.summarising import Summarised
from data.table import RULES, as_text
from ui.jobs.work import compute
from ui.session.events import Event
from ui.session.lab import Lab
from ui.session.state import File

from .. import components

_MOST_COLUMNS = 40
_SENT_ROWS = 60
"""From each end. Most are folded away until they are asked for."""
_MARKS = {"row of totals": "total", "repeated header": "repeat", "left out by you": "left out"}
_LINE_OPTIONS = ("header", "skip_rows", "header_rows", "last_row", "drop_rows", "keep_rows")
Json = dict[str, Any]


def reread(lab: Lab, file: File, changes: Mapping[str, Any]) -> None:
    """Read a file with other options. Those that count lines belong to one sheet."""
    options = file.upload.options
    if "sheet" in changes:
        options = replace(options, **{name: getattr(ReadOptions(), name) for name in _LINE_OPTIONS})
    lab.use(replace(file.upload, options=replace(options, **changes)), file.preparation)


def correct(lab: Lab, event: Event) -> None:
    details, state = event.details, lab.state
    in_use = File(state.source, state.preparation) if isinstance(state.source, Upload) else None
    files = filter(None, (state.refused, in_use, state.file))
    if (
        file := next((each for each in files if details.get("file") == _identity(each.upload)), None)
    ) is None:
        return
    changes, line = dict(details.get("options", {})), details.get("line")
    # A line joins the present lists, so that quick clicks add up.
    if isinstance(line, int):
        into = "drop_rows" if details.get("drop") else "keep_rows"
        for name in ("drop_rows", "keep_rows"):
            lines = set(getattr(file.upload.options, name))
            changes[name] = sorted(lines | {line} if name == into else lines - {line})
    reread(lab, file, {name: changes[name] for name in changes.keys() & asdict(ReadOptions())})


def _identity(upload: Upload) -> str:
    return f"{len(upload.content)} {upload.options.sheet} {upload.name}"


def file_notices(lab: Lab) -> list[Notice]:
    """Those about the file in use, less what its summary or its preparation has settled."""
    table = lab.dataset.table
    notices = table.log.notices if isinstance(table, Summarised) else table.notices
    return open_notices(notices, lab.dataset.prepared.recipe)


def show(lab: Lab, upload: Upload, table: Table, with_rows: bool = True) -> None:
    """The doubts about a file and, unless the page shows them itself, its rows."""
    doubts = [
        _doubt(notice.text, {remedy.label: {"options": remedy.reading} for remedy in notice.remedies})
        for notice in (file_notices(lab) if upload.key == lab.dataset.source.key else table.notices)
        if notice.severity != "note"
    ]
    if not READING_RULES[upload.options.rules].full_layout:
        sentence = (
            "This file is read as it was when it was saved, by rules that miss more totals and headers."
        )
        doubts.append(_doubt(sentence, {"Read it afresh": {"options": {"rules": RULES}}}, "info"))
    data = {
        "file": _identity(upload),
        "doubts": doubts,
        "hasLines": table.has_lines,
        "columns": [],
        "rows": [],
    }
    if with_rows:
        hint = "Click a row to leave it out" + (" or move the header or end." if table.has_lines else ".")
        if table.frame.shape[1] > _MOST_COLUMNS:
            hint += f" The first {_MOST_COLUMNS} columns are shown."
        data |= {
            "columns": list(table.frame)[:_MOST_COLUMNS],
            "rows": compute(digest("grid", upload.key), "Reading the data", lambda progress: _rows(table)),
            "hint": hint,
        }
    if with_rows or doubts:
        components.mount("grid", data)


def _corrections(changes: Mapping[str, Json]) -> list[Json]:
    return [{"label": label, "change": change} for label, change in changes.items()]


def _doubt(sentence: str, remedies: Mapping[str, Json], tone: str = "warning") -> Json:
    return {"text": sentence, "tone": tone, "remedies": _corrections(remedies)}


def _rows(table: Table) -> list[Json]:
    count, width = len(table.frame), min(table.frame.shape[1], _MOST_COLUMNS)
    shown = {*range(min(4, count)), *range(max(count - 2, 0), count), *list(table.left_out_rows)[:5]}
    sent = sorted(
        row for row in {*range(_SENT_ROWS), *range(count - _SENT_ROWS, count), *shown} if 0 <= row < count
    )
    assert table.source is not None
    texts = [as_text(column.take(sent)).to_pylist() for column in table.source.columns[:width]]
    gaps = table.frame.iloc[sent, :width].isna().to_numpy()
    rows: list[Json] = []
    for row, cells, missing in zip(sent, zip(*texts, strict=True), gaps, strict=True):
        reason = table.left_out_rows.get(row)
        odd = [] if reason else [int(at) for at in np.flatnonzero(missing) if cells[at].strip()]
        entry = {
            "row": row,
            "kind": "out" if reason else "data",
            "mark": _MARKS.get(reason or "", ""),
            "odd": odd,
        }
        rows.append(
            {**entry, "line": int(table.lines[row]), "cells": cells, "folded": row not in shown and count > 8}
        )
    for kind, most in (("above", slice(-_SENT_ROWS, None)), ("header", slice(None)), ("below", slice(4))):
        for line, _, typed in [margin for margin in table.margins if margin[1] == kind][most]:
            mark = "header" if kind == "header" else "skipped"
            rows.append({"line": line, "row": None, "kind": kind, "mark": mark, "cells": typed, "odd": []})
    for each in rows:
        each["cells"] = [cell[:80] for cell in [*each["cells"], *[""] * width][:width]]
        each["actions"] = _corrections(dict(_actions(each["line"], each["kind"], table)))
    return sorted(rows, key=lambda each: each["line"])


def _actions(line: int, kind: str, table: Table) -> Iterator[tuple[str, Json]]:
    if kind in ("data", "out"):
        yield "Leave it out" if kind == "data" else "Put it back", {"line": line, "drop": kind == "data"}
    if not table.has_lines:
        return
    used, headers = table.options, [margin[0] for margin in table.margins if margin[1] == "header"]
    top = {"skip_rows": line - 1, "header": True, "header_rows": 1}
    if kind != "below" and headers != [line]:
        yield "Make it the header", {"options": top}
    if kind == "below":
        yield "Start another table here", {"options": {**top, "last_row": None}}
    if headers and line == table.lines[0] and len(headers) < 10:
        longer = {"skip_rows": used.skip_rows, "header_rows": len(headers) + 1}
        yield "Add it to the header", {"options": longer}
    if line in headers[1:]:
        shorter = {"skip_rows": used.skip_rows, "header_rows": headers.index(line)}
        yield "Start the data here", {"options": shorter}
    elif kind in ("above", "header"):
        yield (
            "Start the data here, with no header",
            {"options": {**top, "header": False, "header_rows": None}},
        )
    if kind not in ("above", "header") and line != table.lines[-1]:
        yield "End the data here", {"options": {"last_row": line}}
