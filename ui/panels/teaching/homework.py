"""Tables to check by hand, each as CSV and LaTeX, and the homework sheets."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from algorithms import Progress, UserError
from data import frame_csv, frame_latex
from lab import homework
from lab.catalog import TAUS
from lab.homework import MOST_LISTED
from lab.settings import TABLES
from ui.scene.fits import Run
from ui.session.lab import Lab

from .. import controls
from ..downloads import Maker, download_button
from ..text import notice, remark
from .starts import B, kmeans_run

MOST_ROWS = 200


def show_table(
    title: str,
    name: str,
    frame: pd.DataFrame,
    for_paper: Callable[[pd.DataFrame], pd.DataFrame] = pd.DataFrame,
) -> None:
    files: dict[tuple[str, str], Maker] = {
        ("CSV", "csv"): lambda progress: frame_csv(frame),
        ("LaTeX", "tex"): lambda progress: frame_latex(for_paper(frame)),
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{title}**", width="content")
        for (label, suffix), make in files.items():
            key = f"{name}.{suffix}"
            download_button(label, key, make, key=key, size="small", icon=None)
    decimals = {column: st.column_config.NumberColumn(format="%.6f") for column in frame.select_dtypes(float)}
    height: Any = "content" if len(frame) <= 25 else 420
    st.dataframe(
        frame,
        hide_index=True,
        column_config=decimals,
        height=height,
        row_height=26,
        placeholder="",
        alt=title,
    )


def _matrices(lab: Lab, name: str, run: Run) -> None:
    prepared = lab.dataset.prepared
    rows, X, labels = (each[:MOST_ROWS] for each in (prepared.rows, prepared.X, run.labels))
    found = list(homework.matrices(rows, X, labels, run.centres(), lab[TAUS]))
    grid = st.grid(len(found), min_column_width=min(1200, 70 + 75 * len(run.order)))
    for tau, frame in found:
        title, file = ("0/1 matrix", "hard") if tau is None else (f"τ = {tau:g}", f"tau-{tau!r}")
        with grid.cell():
            show_table(f"{name}{name and ': '}{title}", f"{file}{'-B' if name == 'B' else ''}", frame)


def tables(lab: Lab, runs: dict[str, Run]) -> None:
    """Every step of each run, and its hard and soft matrices."""
    with controls.expander(TABLES, "Tables: every step, the 0/1 matrix and memberships"):
        if not lab[TABLES]:
            return
        rows = lab.dataset.prepared.rows
        remark(
            "Clusters are numbered as in the picture: step 0 shows which centre has which number.",
            "Lessons has question and answer sheets.",
            (
                f"The matrices have the first {MOST_ROWS} rows; Results, on the Softmax page, has them all."
                if len(rows) > MOST_ROWS
                else ""
            ),
        )
        with st.container(width=260):
            controls.numbers(TAUS, "Values of τ", False, "Up to four.")
        for name, run in runs.items():
            if not run.held:
                steps, title = (
                    homework.steps_table(rows, run.model, run.order),
                    f"Steps{name and ' of start '}",
                )
                show_table(f"{title}{name}", f"steps{name and '-'}{name}", steps, homework.upright)
            _matrices(lab, name, run)


def sheets(lab: Lab) -> None:
    prepared, k, taus = lab.dataset.prepared, lab.k, lab[TAUS]
    few, given = len(prepared.X) <= MOST_LISTED, None
    remark(
        f"k-means by hand from two starts, with k = {k}, on",
        "" if few else f"{homework.DRAWN_POINTS} rows of",
        f"{lab.dataset.table.name}. The seed decides the sheet, so each student can have their own.",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        # A number box would keep its last value in silence when given one out of range.
        typed = st.text_input("Seed of the sheet", "1", width=180, key="sheet_seed", persist_state="session")
        label = "Use starts A and B of the k-means page instead"
        if few and st.checkbox(label, key="sheet_starts", persist_state="session"):
            first = kmeans_run(lab)
            given = [first.centres(0), kmeans_run(lab, B, match=first).centres(0)]

    try:
        seed = 0 if given else homework.read_seed(typed)
    except UserError as error:
        return notice(str(error), "error")

    def write(sheet: Callable[[homework.Exercise], str], progress: Progress) -> str:
        if given:
            return sheet(homework.given_exercise(prepared, given, taus))
        return sheet(homework.drawn_exercise(prepared, k, seed, taus))

    with st.container(horizontal=True):
        for name, sheet in (("Question", homework.question_sheet), ("Answer", homework.answer_sheet)):
            file = f"homework{'' if given else f'-{seed}'}-{name.lower()}s.tex"
            download_button(f"{name} sheet (LaTeX)", file, partial(write, sheet))
