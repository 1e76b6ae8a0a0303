"""Beside an answer: the doubts that could change it, and a short list of what was done to the table."""

from collections.abc import Callable, Iterator
from functools import partial

import streamlit as st

from data.notices import Notice
from data.reading.currencies import CURRENCY_DOUBTS
from data.sources import Upload
from data.summarising import Summarised
from data.wording import counted, quoted
from lab.catalog import DATA_VIEW
from lab.segment_settings import SEGMENTS_VIEW
from ui.session.lab import Lab
from ui.session.state import File

from ..text import doubt, literal, remark
from . import correcting, preparing
from .rows import row_controls, row_doubts

_LINES = {
    "sensitive": "Kept {} out as sensitive",
    "dates": "Counted {} by age in days",
    "codes": "Read a code as missing in {}",
    "gaps": "Filled in missing values in {}",
    "one unit": "Kept the shared unit of {}",
    "log": "Put {} on a log scale",
    "bounded": "Drew in far values of {}",
    "repeats": "Counted repeated columns once",
    "product": "Did not count {} again",
    "outcome": "Let the outcome weigh {}",
    "damped": "Gave less weight to {}",
}
"""The kinds of notice that get a line. What the others say shows in the grid of columns."""


def doubts(lab: Lab) -> None:
    # The preparation's own notice about currencies says the same, and has the remedies.
    is_told = any(notice.kind == "currencies left out" for notice in lab.dataset.prepared.notices)
    with st.container(key="doubts", gap="xsmall"):
        for place, notice in enumerate(correcting.file_notices(lab)):
            if notice.severity == "doubt" and not (is_told and notice.kind in CURRENCY_DOUBTS):
                doubt(f"reading_{place}", notice.text, _rereadings(lab, notice))
        row_doubts(lab)
        preparing.advice(lab)


def _rereadings(lab: Lab, notice: Notice) -> dict[str, Callable[[], None]]:
    source = lab.dataset.source
    if not isinstance(source, Upload):
        return {}
    file = File(source, lab.dataset.preparation)
    return {each.label: partial(correcting.reread, lab, file, each.reading) for each in notice.remedies}


def what_was_done(lab: Lab) -> None:
    with st.container(key="done", gap=None):
        st.html('<h2 class="cl-heading">What was done</h2>')
        columns = counted(lab.dataset.table.frame.shape[1], "column")
        st.button(
            f"Clustered {len(lab.dataset.prepared.chosen):,} of {columns}",
            type="tertiary",
            width="stretch",
            icon=":material/chevron_right:",
            icon_position="right",
            on_click=lab.set,
            args=(SEGMENTS_VIEW.to("columns"),),
            key="done_columns",
        )
        for key, line, controls in _lines(lab):
            menu = st.popover(
                literal(line), type="tertiary", width="stretch", key=f"done_{key}", on_change="rerun"
            )
            if menu.open:  # Their widgets would add to the cost of every run.
                with menu, st.container(width=440):
                    controls()


def _lines(lab: Lab) -> Iterator[tuple[str, str, Callable[[], None]]]:
    """Each line's key and words, and what it opens."""
    if isinstance(lab.dataset.source, Upload):
        count = sum(notice.severity != "note" for notice in correcting.file_notices(lab))
        line = f"Read the file, with {counted(count, 'remark')}" if count else "Read the file"
        yield "file", line, partial(_reading, lab)
    yield "rows", _rows_line(lab), partial(_rows, lab)
    for place, notice in enumerate(lab.dataset.prepared.notices):
        if wording := _LINES.get(notice.kind):
            names = notice.columns
            which = quoted(names[0], 18) if len(names) == 1 else counted(len(names), "column")
            yield f"{notice.kind}_{place}", wording.format(which), partial(_decided, lab, notice)


def _rows_line(lab: Lab) -> str:
    table, n_skipped = lab.dataset.table, lab.dataset.prepared.n_skipped
    rows = counted(len(table.frame), "row")
    if isinstance(table, Summarised):
        made = f"Made {rows} from {len(table.log.frame):,} lines"
        return f"{made}, and left out {n_skipped:,}" if n_skipped else made
    return f"Left out {n_skipped:,} of {rows}" if n_skipped else f"Used all {rows}"


def _rows(lab: Lab) -> None:
    for notice in lab.dataset.prepared.notices:
        if notice.kind == "rows":
            _decided(lab, notice)
    row_controls(lab)


def _decided(lab: Lab, notice: Notice) -> None:
    st.text(notice.text)
    for label, undo in preparing.remedies(lab, notice).items():
        st.button(literal(label), key=f"undo_{notice.kind}_{label}", on_click=undo)


def _reading(lab: Lab) -> None:
    notices = correcting.file_notices(lab)
    for place, notice in enumerate(notices):
        if notice.severity != "note":
            doubt(f"read_{place}", notice.text, _rereadings(lab, notice))
    remark(*(notice.text for notice in notices if notice.severity == "note"))
    st.button("See or correct the reading", on_click=_to_reading, args=(lab,))


def _to_reading(lab: Lab) -> None:
    lab.set(DATA_VIEW.to("upload"))
    lab.go("dataset")
