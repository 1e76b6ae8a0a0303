"""Giving later rows the names of these segments, or of saved ones."""

from pathlib import PurePath

import pandas as pd
import streamlit as st

from algorithms import UserError
from data import Table
from data.columns import profile_columns
from data.columns.naming import naming_column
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
                    "New rows are prepared in the same way and placed by the same model, edits and all.",
                    "" if saved else "To do this another day, use Save segments and bring that file here.",
                )
            elif isinstance(segments, FoundSegments):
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
    _counts(assigned)
    for each in table.notices:
        if each.severity != "note":
            notice(each.text, "warning")
    if scope := segments.model.scope:
        others = "Other rows get none." if scope.membership else "Rows from outside it get one all the same."
        notice(f"The segments are of a part of the table, {scope.label}. {others}")
    if (agreement := segments.model.agreement) < 0.99:
        remark(f"The model that places them gives {agreement:.0%} of the segments' own rows their segments.")
    widths = {
        free_name("segment", table.frame): st.column_config.Column(width="medium"),
        free_name("why", table.frame): st.column_config.Column(width="large"),
    }
    alt = "The new rows with their segments"
    st.dataframe(shown, hide_index=True, column_config=widths, lazy=True, alt=alt)
    name = f"{PurePath(upload.name).stem[:60]}-segments.csv"
    download_button(
        "Assigned rows (CSV)", name, lambda progress: segments.assigned_csv(table), type="primary"
    )


def _counts(assigned: pd.DataFrame) -> None:
    counts = {
        "Without a segment": int(assigned["cluster"].isna().sum()),
        "Placed despite a missing value": int(assigned["filled"].sum()),
        "On the border of two": int(assigned["borderline"].sum()),
    }
    n_unlike = int(assigned["unlike"].sum())
    sentences = [
        f"Unlike any segment: {n_unlike:,}, listed first." if n_unlike else "None is unlike the segments.",
        *(f"{words}: {count:,}." for words, count in counts.items() if count),
    ]
    is_doubtful = (assigned["cluster"].isna() | assigned["unlike"] | assigned["filled"]).any()
    heading = f"{counted(int(assigned['cluster'].count()), 'row')} assigned."
    notice(" ".join(sentences), "warning" if is_doubtful else "success", heading)


def _listing(segments: Segments, table: Table) -> tuple[pd.DataFrame, pd.DataFrame]:
    """What `assign` says of each row or ID, and the table to show: by name, flagged ones first."""
    source = segments.rows_of(table)
    assert isinstance(source, Table)
    assigned = segments.assign(source)
    flags = assigned.assign(has_reason=assigned["why"] != "").rename(columns={"name": "segment"})
    # Where only a part was segmented, the many rows outside it are the least of interest.
    flags["is_inside"] = assigned["cluster"].notna() | (segments.model.scope is None)
    ordered = flags.sort_values(["unlike", "is_inside", "has_reason"], ascending=False, kind="stable")
    rows, clustered = source.frame.loc[ordered.index], segments.recipe.headers_in(source.frame)
    naming = naming_column(source.frame, profile_columns(source), clustered)
    names = rows.pop(naming) if naming else ordered.index.to_series(name=free_name("row", rows))
    said = ordered[["segment", "unlike", "why", "borderline"]]
    if not ordered["has_reason"].any():
        said = said.drop(columns="why")
    said.columns = [free_name(name, source.frame) for name in said]
    return assigned, pd.concat([names, said, rows], axis=1)
