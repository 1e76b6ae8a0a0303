"""Controls for bringing a file or pasted rows, and for correcting how they are read."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from algorithms import UserError
from data import DECIMALS, DELIMITERS, ENCODINGS, MAX_BYTES, MAX_ROWS, ReadOptions, Table
from data.sources import Upload
from ui.session.lab import Lab
from ui.session.loading import columns_of, table_of
from ui.session.state import File

from .controls import bound
from .keeping import kept_copy
from .text import notice, remark


def uploader(lab: Lab) -> None:
    # A new key for each file empties the widget, so that Streamlit lets go of its copy.
    count = st.session_state.get("uploads", 0)
    key = f"upload_{count}"

    def take() -> None:
        if file := st.session_state[key]:
            st.session_state.uploads = count + 1
            lab.use_file(file.getvalue(), file.name)

    st.file_uploader(
        "CSV, text, xlsx, Parquet, JSON or a saved file",
        key=key,
        on_change=take,
        help=f"Up to {MAX_BYTES // 2**20} MB and {MAX_ROWS:,} rows. The server never writes it to disk.",
    )
    kept_copy(lab)


def way_back(lab: Lab) -> None:
    if file := lab.state.shelved_file:
        st.button("Back to my file", on_click=lab.use, args=(file.upload, file.preparation))


def uploads(lab: Lab) -> None:
    uploader(lab)
    with st.expander("Paste rows instead"), st.form("paste", border=False):
        st.text_area(
            "Rows", key="pasted", placeholder="x, y\n1.9, 0.4\n1.5, 0.2", label_visibility="collapsed"
        )
        st.form_submit_button(
            "Use these rows",
            on_click=lambda: lab.use(
                Upload(st.session_state.pasted.encode(errors="replace"), "Pasted text", typed=True)
            ),
        )
    way_back(lab)
    offer, table = lab.state.offer, None
    if offer is None:
        return
    with suppress(UserError):  # The reason was given when it was refused.
        table = table_of(offer.upload, lab.dataset)
    # In one container, so that a warning which comes or goes does not close the options below it.
    with st.container(gap="xsmall"):
        for warning in table.warnings if table else ():
            notice(warning, "warning")
        remark(*(note for note in table.notes if note not in table.warnings) if table else ())
    with st.expander(
        "Read it differently",
        expanded=not table or len(table.sheets) > 1 or offer.upload.options != ReadOptions(),
    ):
        _reading_options(lab, offer, table.sheets if table else ())
    if table and lab.state.refused:
        _try_again(lab, offer, table)


def _try_again(lab: Lab, offer: File, table: Table) -> None:
    """For a file that was read, but whose preparation failed."""
    remark(f"{table.name} is not in use.")
    infos = columns_of(offer.upload, table)
    numeric = [name for name, info in infos.items() if info.numeric]
    if not numeric:
        return
    usual = offer.preparation.columns or [name for name in numeric if not infos[name].left_out]
    columns = st.multiselect(
        "Its columns to cluster",
        numeric,
        [name for name in usual if name in numeric],
        wrap=len(numeric) <= 20,
    )
    fill = st.checkbox("Fill in missing values", offer.preparation.missing == "impute")
    preparation = replace(offer.preparation, columns=tuple(columns), missing="impute" if fill else "skip")
    st.button("Use this file", type="primary", on_click=lab.use, args=(offer.upload, preparation))


def _reading_options(lab: Lab, offer: File, sheets: tuple[str, ...]) -> None:
    upload = offer.upload

    def change(name: str, value: Any) -> None:
        lab.use(replace(upload, options=replace(upload.options, **{name: value})), offer.preparation)

    def menu(name: str, label: str, options: dict[Any, str]) -> None:
        # The widget's values are places in the list, since False and "" would read as nothing chosen.
        values, labels = [None, *options], ["Detect", *options.values()]
        chosen = getattr(upload.options, name)
        shown = bound(
            name, values.index(chosen) if chosen in values else 0, lambda place: change(name, values[place])
        )
        st.selectbox(label, range(len(values)), format_func=labels.__getitem__, **shown)

    with st.grid(2, min_column_width=130):
        if sheets:
            menu("sheet", "Sheet", {sheet: sheet for sheet in sheets})
        else:
            menu("delimiter", "Separator", DELIMITERS)
            menu("encoding", "Encoding", ENCODINGS)
        menu("decimal", "Decimal mark", DECIMALS)
        menu("header", "First row", {True: "Column names", False: "Data"})
        skipped = bound("skip_rows", upload.options.skip_rows, partial(change, "skip_rows"))
        st.number_input("Lines to skip", 0, MAX_ROWS, None, placeholder="Detect", **skipped)
