"""Beside an answer: the doubts that could change it, and a short list of what was done to the table."""

from collections.abc import Callable, Iterator
from functools import partial

import streamlit as st

from data.automatic.gaps import open_doubts
from data.decisions import Decision, Kind
from data.leaving_out import is_only_about
from data.sources import Upload
from data.summarising import Summarised
from data.wording import counted, quoted
from lab.catalog import DATA_VIEW
from ui.session.lab import Lab
from ui.session.state import File

from ..text import doubt, literal, notice, remark
from . import correcting, preparing
from .rows import row_controls, row_doubts, suspected_groups

_LINES: dict[Kind, str] = {
    "words": "Used the words in {}",
    "codes": "Read a code as missing in {}",
    "gaps": "Filled gaps in {}",
    "one unit": "Kept the shared unit of {}",
    "log": "Put {} on a log scale",
    "bounded": "Drew in far values of {}",
    "repeats": "Counted repeated columns once",
    "product": "Did not count {} again",
    "outcome": "Let the outcome weigh {}",
    "damped": "Gave less weight to {}",
}
_SLIGHT = {"keep_rows", "header", "header_rows", "encoding"}
"""A remedy that changes only these options brings back a row or respells a word."""


def doubts(lab: Lab) -> None:
    dataset = lab.dataset
    with st.container(key="doubts", gap="xsmall"):
        for place, warning in enumerate(open_doubts(dataset.as_read, dataset.prepared.recipe)):
            if _could_change_answer(lab, warning):
                doubt(f"reading_{place}", warning, _remedies(lab, warning))
        row_doubts(lab)
        preparing.advice(lab)


def codes_taken(lab: Lab) -> None:
    """For a page that shows the cells, where a -999 would seem to count as it stands."""
    dataset = lab.dataset
    for decision in dataset.prepared.decisions:
        if decision.kind == "codes":
            undo = partial(lab.use, dataset.source, dataset.preparation.changed(decision.change))
            doubt("codes", decision.sentence, {decision.undo: undo})


def _could_change_answer(lab: Lab, warning: str) -> bool:
    table = lab.dataset.as_read
    changes = list(table.remedies.get(warning, {}).values())
    if changes and all(_SLIGHT & change.keys() for change in changes):
        return False
    if strays := [count for name, count in table.strays.items() if quoted(name) in warning]:
        return sum(strays) > len(table.frame) / 20
    return not is_only_about(warning, (*lab.dataset.preparation.leave_out, *suspected_groups(lab)))


def _remedies(lab: Lab, warning: str) -> dict[str, Callable[[], None]]:
    source = lab.dataset.source
    assert isinstance(source, Upload)
    file, remedies = File(source, lab.dataset.preparation), lab.dataset.as_read.remedies.get(warning, {})
    return {label: partial(correcting.reread, lab, file, change) for label, change in remedies.items()}


def what_was_done(lab: Lab) -> None:
    with st.container(key="done", gap=None):
        st.html('<h2 class="cl-heading">What was done</h2>')
        for key, line, controls in _lines(lab):
            menu = st.popover(
                literal(line), type="tertiary", width="stretch", key=f"done_{key}", on_change="rerun"
            )
            if menu.open:  # Their widgets would add to the cost of every run.
                with menu, st.container(width=440):
                    controls()


def _lines(lab: Lab) -> Iterator[tuple[str, str, Callable[[], None]]]:
    """Each line's key and words, and what it opens."""
    dataset = lab.dataset
    table, prepared, n_warnings = dataset.table, dataset.prepared, len(dataset.as_read.warnings)
    if isinstance(dataset.source, Upload):
        remarks = f", with {counted(n_warnings, 'remark')}" * bool(n_warnings)
        yield "file", f"Read the file{remarks}", partial(_reading, lab)
    rows = counted(len(table.frame), "row")
    if isinstance(table, Summarised):
        rows = f"Made {rows} from {len(table.log.frame):,} lines"
        rows += f", and left out {prepared.n_skipped:,}" * bool(prepared.n_skipped)
    else:
        rows = f"Left out {prepared.n_skipped:,} of {rows}" if prepared.n_skipped else f"Used all {rows}"
    yield "rows", rows, partial(_rows, lab)
    columns = f"Clustered {len(prepared.chosen):,} of {counted(table.frame.shape[1], 'column')}"
    yield "columns", columns, partial(preparing.preparation, lab, with_advice=False)
    for place, decision in enumerate(prepared.decisions):
        if line := _LINES.get(decision.kind):
            which = quoted(decision.columns[0], 18) if len(decision.columns) == 1 else None
            line = line.format(which or counted(len(decision.columns), "column"))
            yield f"{decision.kind}_{place}", line, partial(_decided, lab, decision)


def _rows(lab: Lab) -> None:
    for decision in lab.dataset.prepared.decisions:
        if decision.kind == "rows":
            _decided(lab, decision)
    row_controls(lab)


def _decided(lab: Lab, decision: Decision) -> None:
    st.text(decision.sentence)
    if decision.undo:
        changed = lab.dataset.preparation.changed(decision.change)
        st.button(decision.undo, on_click=lab.use, args=(lab.dataset.source, changed))


def _reading(lab: Lab) -> None:
    table = lab.dataset.as_read
    for place, warning in enumerate(table.warnings):
        if _could_change_answer(lab, warning):
            notice(warning, "warning")
        else:
            doubt(f"reading_{place}", warning, _remedies(lab, warning))
    remark(*(note for note in table.notes if note not in table.warnings))
    st.button("See or correct the reading", on_click=_to_reading, args=(lab,))


def _to_reading(lab: Lab) -> None:
    lab.set(DATA_VIEW.to("upload"))
    lab.go("dataset")
