"""Giving later rows the names of these segments, or of saved ones."""

from pathlib import PurePath

import pandas as pd
import streamlit as st

from algorithms import UserError
from data import Table, describe_columns
from data.categories import likely_row_names
from data.keys import digest
from data.sources import Upload
from data.table import free_name
from data.wording import counted
from segments import FoundSegments, Segments
from ui.jobs.work import compute
from ui.session.lab import Lab
from ui.session.loading import table_of
from ui.session.state import SAVED_SEGMENTS

from ..controls import file_input
from ..downloads import download_button
from ..text import notice, remark
from ..visit import current
from .charts import worked_out

_LISTED_ROWS = 2000


def kept_upload(name: str, label: str) -> Upload | None:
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


def read_saved(lab: Lab) -> Segments | None:
    """The segments of the attached file, if there is one. Raises UserError if it is damaged."""
    if (saved := lab.state.attached.get(SAVED_SEGMENTS)) is None:
        return None
    key = digest("saved segments", saved.key)
    return compute(key, "Opening the segments", lambda progress: Segments.from_bytes(saved.content))


def new_rows(lab: Lab, segments: Segments) -> None:
    """The answer comes first once there is one."""
    answer, (left, right) = st.container(), st.columns(2)
    with left:
        rows = kept_upload("later_rows", "New rows, with the same columns in any order")
    with right:
        saved = kept_upload(SAVED_SEGMENTS, "Saved segments, in place of those on this page")
    with answer:
        try:
            if rows is None:
                remark(
                    "New rows are prepared in the same way and join the nearest segment, with no refit.",
                    "To do this another day, use Save segments and bring that file here." * (not saved),
                )
            elif isinstance(segments, FoundSegments):
                worked_out(segments, "Marking out the segments", lambda progress: segments.anchors())
                _assigned(segments, digest(segments.identity, segments.names), rows)
            elif saved:
                _assigned(segments, saved.key, rows)
        except UserError as error:
            notice(str(error), "error")


def _assigned(segments: Segments, key: str, upload: Upload) -> None:
    table = table_of(upload)
    assigned, shown = compute(
        digest("assign", key, upload.key), "Assigning the rows", lambda progress: _listing(segments, table)
    )
    n_gaps, n_unlike = int(assigned["cluster"].isna().sum()), int(assigned["unlike"].sum())
    n_borderline = int(assigned["borderline"].sum())
    sentences = [
        f"Unlike any segment: {n_unlike:,}, listed first." if n_unlike else "None is unlike the segments.",
        f"Without a segment: {n_gaps:,}." * bool(n_gaps),
        f"On the border of two: {n_borderline:,}." * bool(n_borderline),
    ]
    if (agreement := segments.anchors().agreement) < 0.99:
        sentences.append(
            f"These segments overlap: the same rule gives {agreement:.0%} of their own rows their names."
        )
    heading = f"{counted(len(assigned) - n_gaps, 'row')} assigned."
    notice(" ".join(filter(None, sentences)), "warning" if n_unlike or n_gaps else "success", heading)
    for warning in table.warnings:
        notice(warning, "warning")
    wide = {free_name("why", table.frame): st.column_config.Column(width="large")}
    st.dataframe(shown, hide_index=True, column_config=wide, alt="The new rows with their segments")
    with st.container(horizontal=True, vertical_alignment="center"):
        name = f"{PurePath(upload.name).stem[:60]}-segments.csv"
        download_button(
            "Assigned rows (CSV)", name, lambda progress: segments.assigned_csv(table), type="primary"
        )
        remark(f"The first {_LISTED_ROWS:,} are shown; the file has all." * (len(assigned) > _LISTED_ROWS))


def _listing(segments: Segments, table: Table) -> tuple[pd.DataFrame, pd.DataFrame]:
    """What `assign` says of each row or ID, and the first of them to show: by name, flagged ones first."""
    source = segments.rows_of(table)
    assert isinstance(source, Table)
    assigned = segments.assign(source)
    flags = assigned.assign(has_reason=assigned["why"] != "").rename(columns={"name": "segment"})
    first = flags.sort_values(["unlike", "has_reason"], ascending=False, kind="stable")[:_LISTED_ROWS]
    rows, clustered = source.frame.loc[first.index], segments.recipe.headers_in(source.frame)
    naming = likely_row_names(source.frame, describe_columns(source), clustered)
    names = rows.pop(naming) if naming else first.index.to_series(name=free_name("row", rows))
    said = first[["segment", "unlike", *["why"] * bool(first["has_reason"].any()), "borderline"]]
    said.columns = [free_name(name, source.frame) for name in said]
    return assigned, pd.concat([names, said, rows], axis=1)
