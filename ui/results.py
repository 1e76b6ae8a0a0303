"""The Results dialog: every page hands back its labels through it."""

from collections.abc import Callable
from functools import cache
from pathlib import PurePath
from typing import Any

import numpy as np
import streamlit as st

from data import MAX_CELLS, cluster_profiles, labelled_csv, labelled_xlsx
from data.dataset import Dataset
from data.script import embeds_rows, reproducing_script
from data.wording import counted

from .scene.fits import Result, truth_sentence
from .scene.fits import numbered as numbered
from .state import current
from .text import notice, remark

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def offer(*makers: Callable[[float | None], Result] | Result) -> None:
    """Open the dialog if it was asked for. A function is given the player's position."""
    lab = current()
    if lab.dialog and lab.dialog.name == "results":
        results = [maker(lab.dialog.position) if callable(maker) else maker for maker in makers]
        lab.dialog = None
        _dialog(lab.dataset, results)


@st.dialog("Results", width="large", on_dismiss="rerun")
def _dialog(dataset: Dataset, results: list[Result]) -> None:
    table, prepared = dataset.table, dataset.prepared
    chosen = 0
    if len(results) > 1:
        chosen = st.selectbox("Result", range(len(results)), format_func=lambda i: results[i].summary)
    result = results[chosen]
    notice(f"{result.summary} {truth_sentence(prepared, result.labels)}")
    profiles = cluster_profiles(prepared, result.labels)
    decimals = {
        name: st.column_config.NumberColumn(format="percent" if place == 2 else "%.6g")
        for place, name in enumerate(profiles)
        if place >= 2
    }
    st.dataframe(profiles, hide_index=True, column_config=decimals, alt="Each cluster's size and means")
    too_many = result.memberships is not None and len(prepared.X) * len(profiles) > MAX_CELLS
    remark(
        "Means are in the original units.",
        "Cluster -1 is noise." if np.any(result.labels < 0) else "",
        f"The downloads hold all {counted(len(table.frame), 'row')}, with every original column.",
        f"{counted(prepared.n_skipped, 'row')} left out, each with its reason." if prepared.n_skipped else "",
        f"Memberships are left out, since there are more than {MAX_CELLS:,}." if too_many else "",
    )
    memberships = cache(lambda: result.memberships() if result.memberships and not too_many else None)
    stem = f"{PurePath(table.name).stem[:60] or 'data'}-clusters"
    downloads: list[tuple[str, Callable[[], Any], str, str]] = [
        (
            "Rows as CSV",
            lambda: labelled_csv(table, prepared, result.labels, memberships()),
            ".csv",
            "text/csv",
        ),
        ("Rows as xlsx", lambda: labelled_xlsx(table, prepared, result.labels, memberships()), ".xlsx", XLSX),
        ("Python script", lambda: reproducing_script(dataset, result.code), ".py", "text/x-python"),
    ]
    with st.container(horizontal=True):
        for label, make, suffix, mime in downloads:
            st.download_button(
                label, make, stem + suffix, mime, on_click="ignore", icon=":material/download:"
            )
    embedded = "The script contains your rows. " * embeds_rows(dataset.source)
    st.caption(f"{embedded}For the picture, use Save beside the play bar.")
