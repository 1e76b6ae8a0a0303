"""Beside an answer: the doubts that could change it, and a short list of what was done to the table."""

from collections.abc import Callable, Iterator
from functools import partial

import streamlit as st

from data import Table
from data.automatic.gaps import open_doubts
from data.dataset import Dataset
from data.decisions import Decision, Kind
from data.sources import Upload
from data.summarising import Summarised
from data.wording import counted, quoted
from lab.catalog import DATA_VIEW
from ui.session.lab import Lab
from ui.session.state import File

from ..text import doubt, notice, remark
from . import correcting, preparing
from .rows import row_controls, row_doubts

_LINES: dict[Kind, str] = {
    "left out": "Set aside {}",
    "words": "Used the words in {}",
    "codes": "Read a code as missing in {}",
    "gaps": "Filled gaps in {}",
    "rows": "Left out nearly empty rows",
    "one unit": "Kept the shared unit of {}",
    "log": "Put {} on a log scale",
    "bounded": "Drew in far values of {}",
    "repeats": "Counted repeated columns once",
    "damped": "Gave less weight to {}",
}
_SLIGHT = {"keep_rows", "header", "header_rows", "encoding"}
"""A remedy that changes only these options brings back a row or respells a word."""


def doubts(lab: Lab) -> None:
    dataset = lab.dataset
    with st.container(key="doubts", gap="xsmall"):
        for place, warning in enumerate(open_doubts(dataset.as_read, dataset.prepared.recipe)):
            if _could_change_answer(warning, dataset):
                doubt(f"reading_{place}", warning, _remedies(lab, warning))
        row_doubts(lab)
        preparing.advice(lab)


def _could_change_answer(warning: str, dataset: Dataset) -> bool:
    table = dataset.as_read
    changes = list(table.remedies.get(warning, {}).values())
    if changes and all(_SLIGHT & change.keys() for change in changes):
        return False
    if strays := [count for name, count in table.strays.items() if quoted(name) in warning]:
        return sum(strays) > len(table.frame) / 20
    dropped = {line for change in changes for line in change.get("drop_rows", ())}
    return not dropped or not dropped <= _lines_left_out(dataset.table)


def _lines_left_out(table: Table) -> set[int]:
    return set(table.lines[list(table.left_out_rows)].tolist()) if len(table.lines) else set()


def _remedies(lab: Lab, warning: str) -> dict[str, Callable[[], None]]:
    source = lab.dataset.source
    assert isinstance(source, Upload)
    file, remedies = File(source, lab.dataset.preparation), lab.dataset.as_read.remedies.get(warning, {})
    return {label: partial(correcting.reread, lab, file, change) for label, change in remedies.items()}


def what_was_done(lab: Lab) -> None:
    with st.container(key="done", gap=None):
        st.html('<h2 class="cl-heading">What was done</h2>')
        for key, line, controls in _lines(lab):
            menu = st.popover(line, type="tertiary", width="stretch", key=f"done_{key}", on_change="rerun")
            if menu.open:  # Their widgets would add to the cost of every run.
                with menu, st.container(width=440):
                    controls()


def _lines(lab: Lab) -> Iterator[tuple[str, str, Callable[[], None]]]:
    """A line is Markdown, so it gives counts and leaves the columns' names to what it opens."""
    dataset = lab.dataset
    table, prepared, n_warnings = dataset.table, dataset.prepared, len(dataset.as_read.warnings)
    if isinstance(dataset.source, Upload):
        yield (
            "file",
            "Read the file" + f", with {counted(n_warnings, 'remark')}" * bool(n_warnings),
            partial(_reading, lab),
        )
    if prepared.n_skipped:
        rows = f"Left out {prepared.n_skipped:,} of {counted(len(table.frame), 'row')}"
    elif isinstance(table, Summarised):
        rows = f"Made {counted(len(table.frame), 'row')} of {len(table.log.frame):,} lines"
    else:
        rows = f"Used all {counted(len(table.frame), 'row')}"
    yield "rows", rows, partial(row_controls, lab)
    columns = f"Clustered {len(prepared.chosen):,} of {counted(table.frame.shape[1], 'column')}"
    yield "columns", columns, partial(preparing.preparation, lab, with_advice=False)
    for place, decision in enumerate(prepared.decisions):
        line = _LINES[decision.kind].format(counted(len(decision.columns), "column"))
        yield f"{decision.kind}_{place}", line, partial(_decided, lab, decision)


def _decided(lab: Lab, decision: Decision) -> None:
    st.text(decision.sentence)
    if decision.undo:
        changed = lab.dataset.preparation.changed(decision.change)
        st.button(decision.undo, on_click=lab.use, args=(lab.dataset.source, changed))


def _reading(lab: Lab) -> None:
    table = lab.dataset.as_read
    for place, warning in enumerate(table.warnings):
        if _could_change_answer(warning, lab.dataset):
            notice(warning, "warning")
        else:
            doubt(f"reading_{place}", warning, _remedies(lab, warning))
    remark(*(note for note in table.notes if note not in table.warnings))
    st.button("See or correct the reading", on_click=_to_reading, args=(lab,))


def _to_reading(lab: Lab) -> None:
    lab.set(DATA_VIEW.to("upload"))
    lab.go("dataset")
