"""Controls for bringing a file or pasted rows, and for correcting how they are read."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from algorithms import UserError
from data import DECIMALS, DELIMITERS, ENCODINGS, MAX_ROWS, ReadOptions, Table
from data.keys import digest
from data.preparing.decisions import AUTO
from data.reading import sheet_names
from data.sources import Upload
from ui.jobs.work import compute, largest_file
from ui.session.lab import Lab
from ui.session.loading import profiles_of, table_of
from ui.session.state import File

from ..controls import bound, file_input
from ..text import remark
from . import correcting
from .browser_copy import kept_copy


def uploader(lab: Lab, **options: Any) -> None:
    file_input(
        "upload",
        "Drop a CSV, text, Excel, ods, Parquet, JSON, ARFF, npy, zip or saved file",
        lab.use_file,
        help=f"Up to {largest_file() // 2**20} MB and {MAX_ROWS:,} rows. The server never writes it to disk.",
        **options,
    )


def lacks_its_file(lab: Lab) -> bool:
    """Whether Segments would show the opening example in place of a file that the browser has lost."""
    return lab.state.page == "segments" and lab.state.lacking is not None and lab.state.is_opening


def ask_for_missing_file(lab: Lab) -> bool:
    """Returns whether it did."""
    if not lacks_its_file(lab):
        return False
    with st.container(width=640):
        uploader(lab)
        kept_copy(lab)
    return True


def way_back(lab: Lab) -> None:
    if file := lab.state.shelved_file:
        st.button("Back to my file", on_click=lab.use, args=(file.upload, file.preparation))


def _table(lab: Lab, offer: File) -> Table | None:
    with suppress(UserError):  # The reason was given when it was refused.
        return table_of(offer.upload, lab.dataset)
    return None


def reading(lab: Lab) -> None:
    """How the last file was read."""
    with st.container(key="upload"):
        kept_copy(lab)
    offer = lab.state.offer
    if offer and offer is not lab.state.shelved_file and (table := _table(lab, offer)):
        correcting.show(lab, offer.upload, table)


def _use_pasted(lab: Lab) -> None:
    if st.session_state.pasted.strip():
        lab.use_table(Upload(st.session_state.pasted.encode(errors="replace"), "Pasted text", typed=True))
    else:
        lab.tell("The box is empty. Copy some rows from a spreadsheet, and paste them into it.", "info")


def uploads(lab: Lab) -> None:
    if not lab.state.offer:
        st.html('<h2 class="cl-heading">Paste rows instead</h2>')
    with (
        st.expander("Paste rows instead") if lab.state.offer else st.container(),
        st.form("paste", border=False),
    ):
        st.text_area(
            "Rows", key="pasted", placeholder="x, y\n1.9, 0.4\n1.5, 0.2", label_visibility="collapsed"
        )
        st.form_submit_button("Use these rows", on_click=_use_pasted, args=(lab,))
    way_back(lab)
    if (offer := lab.state.offer) is None:
        return
    table, content = _table(lab, offer), offer.upload.content
    if table:
        sheets = table.sheets
    else:
        sheets = compute(digest("sheets", offer.upload.key), "Reading", lambda progress: sheet_names(content))
    # In one container, so that what comes or goes does not close the options below it.
    with st.container(gap="xsmall"):
        if len(sheets) > 1:
            _menu(lab, offer, "sheet", "Sheet", dict(zip(sheets, sheets, strict=True)), table)
        remark(*(note for note in table.notes if note not in table.warnings) if table else ())
    with st.expander("Read it differently", expanded=not table):
        _reading_options(lab, offer, table, is_text=not sheets)
    if table and lab.state.refused:
        _try_again(lab, offer, table)


def _try_again(lab: Lab, offer: File, table: Table) -> None:
    """For a file that was read, but whose preparation failed."""
    remark(f"{table.name} is not in use.")
    profiles = profiles_of(offer.upload, table)
    usable = [name for name, each in profiles.items() if each.kind != "text"]
    if not usable:
        return
    usual = offer.preparation.columns or [name for name in usable if profiles[name].role == "clustered"]
    chosen = [name for name in usual if name in usable]
    columns = st.multiselect("Its columns to cluster", usable, chosen, wrap=len(usable) <= 20)
    fill = st.checkbox("Fill in missing values", offer.preparation.missing == "impute")
    preparation = replace(offer.preparation, columns=tuple(columns), missing="impute" if fill else AUTO)
    st.button("Use this file", type="primary", on_click=lab.use, args=(offer.upload, preparation))


def _menu(lab: Lab, offer: File, name: str, label: str, options: dict[Any, str], table: Table | None) -> None:
    # The widget's values are places in the list, since False and "" would read as nothing chosen.
    chosen = getattr(offer.upload.options, name)
    found = options.get(getattr(table.options, name)) if table and chosen is None else None
    values, labels = [None, *options], [f"Detect: {found}" if found else "Detect", *options.values()]
    place = values.index(chosen) if chosen in values else 0
    # The browser holds a choice by its label, so a menu with other labels must be another widget.
    shown = bound(
        f"{name}_{digest(labels)}", place, lambda place: correcting.reread(lab, offer, {name: values[place]})
    )
    st.selectbox(label, range(len(values)), format_func=labels.__getitem__, **shown)


def _reading_options(lab: Lab, offer: File, table: Table | None, is_text: bool) -> None:
    options = offer.upload.options

    def change(name: str, value: Any) -> None:
        correcting.reread(lab, offer, {name: value})

    def drop(text: str) -> None:
        change("drop_rows", [int(line) for line in re.findall(r"\d{1,8}", text)])

    with st.grid(2, min_column_width=130):
        if is_text:
            _menu(lab, offer, "delimiter", "Separator", DELIMITERS, table)
            _menu(lab, offer, "encoding", "Encoding", ENCODINGS, table)
        _menu(lab, offer, "decimal", "Decimal mark", DECIMALS, table)
        _menu(lab, offer, "header", "First row", {True: "Column names", False: "Data"}, table)
        for name, label, least in (("skip_rows", "Lines to skip", 0), ("last_row", "Last line", 1)):
            shown = bound(name, getattr(options, name), partial(change, name))
            st.number_input(label, least, value=None, placeholder="Detect", **shown)
    if table and table.has_lines:
        dropped = bound("drop_rows", ", ".join(map(str, options.drop_rows)), drop)
        st.text_input("Lines to leave out", placeholder="Such as 12, 40", **dropped)
    if options != ReadOptions():
        fresh = replace(offer.upload, options=ReadOptions())
        st.button("Detect everything again", size="small", on_click=lab.use, args=(fresh,))
