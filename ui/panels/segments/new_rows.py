"""Giving later rows the names of these segments, or of saved ones."""

from pathlib import PurePath

import pandas as pd
import streamlit as st

from algorithms import UserError
from data.keys import digest
from data.sources import Upload
from data.table import free_name, is_number_column
from data.wording import counted
from segments import FoundSegments, Segments
from ui.jobs.work import compute
from ui.session.lab import Lab
from ui.session.loading import table_of

from ..controls import file_input
from ..downloads import download_button
from ..text import notice, remark
from ..visit import current
from .charts import chart, rows_height, worked_out

_LISTED_ROWS = 2000


def _kept_upload(name: str, label: str) -> Upload | None:
    """A file that outlasts its widget, which Streamlit empties when another view is shown."""
    lab = current()

    def attach(upload: Upload | None) -> None:
        lab.change(lab.state.attaching(name, upload))

    file_input(name, label, lambda *file: attach(Upload(*file)))
    upload = lab.state.attached.get(name)
    if upload:
        with st.container(horizontal=True, vertical_alignment="center"):
            remark(f"In use: {upload.name}")
            st.button("Remove", key=f"remove_{name}", size="small", on_click=attach, args=(None,))
    return upload


def new_rows(lab: Lab, found: FoundSegments) -> None:
    left, right = st.columns(2)
    with left:
        rows = _kept_upload("later_rows", "New rows, with the same columns in any order")
    with right:
        saved = _kept_upload("saved_segments", "Saved segments, in place of those on this page")
    try:
        segments = Segments.from_bytes(saved.content) if saved else found
        if rows:
            if not saved:
                worked_out(found, "Marking out the segments", lambda progress: found.anchors())
            _assigned(segments, saved.key if saved else digest(found.identity, found.names), rows)
        else:
            remark(
                "New rows are prepared in the same way and join the nearest segment, with no refit. "
                "To do this another day, use Save segments and bring that file here."
            )
            chart(segments, "profiles", height=rows_height(segments))
    except UserError as error:
        notice(str(error), "error")


def _assigned(segments: Segments, key: str, upload: Upload) -> None:
    table = table_of(upload)
    assigned = compute(
        digest("assign", key, upload.key), "Assigning the rows", lambda progress: segments.assign(table)
    )
    for warning in table.warnings:
        notice(warning, "warning")
    n_gaps, n_unlike = int(assigned["cluster"].isna().sum()), int(assigned["unlike"].sum())
    sentences = [
        f"Unlike any segment: {n_unlike:,}, listed first." if n_unlike else "None is unlike the segments.",
        f"Left out for a gap, or as a total: {n_gaps:,}." * bool(n_gaps),
    ]
    if (agreement := segments.anchors().agreement) < 0.99:
        sentences.append(
            f"These segments overlap: the same rule gives {agreement:.0%} of their own rows their names."
        )
    heading = f"{counted(len(assigned) - n_gaps, 'row')} assigned."
    notice(" ".join(sentences), "warning" if n_unlike or n_gaps else "success", heading)

    with st.container(horizontal=True, vertical_alignment="center"):
        name = f"{PurePath(upload.name).stem[:60]}-segments.csv"
        download_button(
            "Assigned rows (CSV)", name, lambda progress: segments.assigned_csv(table), type="primary"
        )
        remark(f"The first {_LISTED_ROWS:,} are shown; the file has all." * (len(assigned) > _LISTED_ROWS))
    first = assigned.sort_values("unlike", ascending=False, kind="stable")[:_LISTED_ROWS]
    first.columns = [free_name(name, table.frame) for name in ("cluster", "segment", "unlike")]
    rows = table.frame.loc[first.index]
    words = [name for name, values in rows.items() if not is_number_column(values)][:1]
    shown = pd.concat([rows[words], first, rows.drop(columns=words)], axis=1)
    st.dataframe(shown, hide_index=True, alt="The new rows with their segments")
