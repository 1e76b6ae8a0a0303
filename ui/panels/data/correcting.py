"""How a file was read, shown on its raw rows, and the clicks that correct it. grid.js draws it."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from data import ColumnInfo, Prepared, ReadOptions, Table
from data.automatic.gaps import open_doubts
from data.categories import can_be_category
from data.columns import CODED, column_doubts
from data.dataset import Preparation
from data.keys import digest
from data.sources import Upload
from data.table import RULES, as_text
from ui.jobs.work import compute
from ui.session.events import Event
from ui.session.lab import Lab
from ui.session.loading import columns_of
from ui.session.state import File

from .. import components

CLUSTER, CATEGORY, GROUPS, NAMES, UNUSED = "Cluster", "Category", "Known groups", "Row names", "Left out"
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
    if "role" in details:
        chosen = lab.dataset.preparation, lab.dataset.prepared
        lab.use(lab.dataset.source, _with_role(*chosen, list(details["columns"]), details["role"]))
        return
    changes, line = dict(details.get("options", {})), details.get("line")
    # A line joins the present lists, so that quick clicks add up.
    if isinstance(line, int):
        into = "drop_rows" if details.get("drop") else "keep_rows"
        for name in ("drop_rows", "keep_rows"):
            changes[name] = [*(set(getattr(file.upload.options, name)) - {line}), *[line] * (name == into)]
    reread(lab, file, {name: changes[name] for name in changes.keys() & asdict(ReadOptions())})


def _identity(upload: Upload) -> str:
    return f"{len(upload.content)} {upload.options.sheet} {upload.name}"


def _with_role(preparation: Preparation, prepared: Prepared, names: list[str], role: str) -> Preparation:
    is_used, naming = role in (CLUSTER, CATEGORY), getattr(prepared.row_names, "name", None)
    columns = [name for name in prepared.chosen if is_used or name not in names]
    truth = None if prepared.truth_column in names else prepared.truth_column
    return replace(
        preparation,
        columns=tuple(dict.fromkeys([*columns, *names * is_used])),
        scaling=preparation.scaling_to_keep(prepared),
        categories=(
            *(name for name in preparation.categories if name not in names),
            *names * (role == CATEGORY),
        ),
        orders=tuple(order for order in preparation.orders if order[0] not in names),
        truth=names[0] if role == GROUPS else truth,
        row_names=names[0] if role == NAMES else None if naming in names else preparation.row_names,
    )


def settled_here(lab: Lab) -> dict[str, list[str]]:
    """The warnings about columns, which are shown with their remedies and need not be repeated."""
    dataset = lab.dataset
    doubts = column_doubts(columns_of(dataset.source, dataset.table), dataset.prepared.chosen)
    return {sentence: names for sentence, names in doubts.items() if sentence in dataset.prepared.warnings}


def show(lab: Lab, upload: Upload, table: Table, with_rows: bool = True) -> None:
    """The doubts about a file and, unless the page shows them itself, its rows."""
    is_clustered = upload.key == lab.dataset.source.key and not lab.dataset.preparation.by
    prepared = lab.dataset.prepared if is_clustered else None
    infos = columns_of(upload, table)
    doubts = [
        _doubt(
            sentence, {label: {"options": ways} for label, ways in table.remedies.get(sentence, {}).items()}
        )
        for sentence in (open_doubts(table, prepared.recipe) if prepared else table.warnings)
    ]
    for sentence, names in settled_here(lab).items() if prepared else ():
        info = infos[names[0]]
        roles = {"Use as categories": CATEGORY} if info.doubt == CODED else {}
        roles |= {"Use as numbers": CLUSTER} | ({} if info.left_out else {"Leave out": UNUSED})
        doubts.append(
            _doubt(sentence, {label: {"columns": names, "role": role} for label, role in roles.items()})
        )
    if upload.options.rules == 1:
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
        beyond = f" The first {_MOST_COLUMNS} columns are shown." * (len(infos) > _MOST_COLUMNS)
        data |= {
            "columns": [_column(name, infos[name], table, prepared) for name in list(infos)[:_MOST_COLUMNS]],
            "rows": compute(digest("grid", upload.key), "Reading the data", lambda progress: _rows(table)),
            "hint": f"Click a row to leave it out{' or move the header or end' * table.has_lines}.{beyond}",
        }
    if with_rows or doubts:
        components.mount("grid", data)


def _corrections(changes: Mapping[str, Json]) -> list[Json]:
    return [{"label": label, "change": change} for label, change in changes.items()]


def _doubt(sentence: str, remedies: Mapping[str, Json], tone: str = "warning") -> Json:
    return {"text": sentence, "tone": tone, "remedies": _corrections(remedies)}


def _column(name: str, info: ColumnInfo, table: Table, prepared: Prepared | None) -> Json:
    reason = info.left_out or (f"numbers, or {info.doubt}?" if info.doubt else "numbers")
    if prepared is None:
        return {"name": name, "role": "", "roles": [], "reason": reason}
    taken = {getattr(prepared.row_names, "name", None): NAMES, prepared.truth_column: GROUPS}
    taken |= {rule.column: CATEGORY if rule.levels else CLUSTER for rule in prepared.recipe.rules}
    role = taken.get(name, UNUSED)
    fits = {CLUSTER: info.numeric, CATEGORY: can_be_category(table.frame[name]), GROUPS: info.can_be_truth}
    roles = [
        each for each in (CLUSTER, CATEGORY, GROUPS, NAMES, UNUSED) if each == role or fits.get(each, True)
    ]
    return {"name": name, "role": role, "roles": roles, "reason": reason}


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
