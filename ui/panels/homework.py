"""Tables to check by hand, each as CSV and LaTeX."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import NDArray

from algorithms import renumber, soft_membership
from data import Prepared, frame_csv, frame_latex
from data.catalog import TAUS
from data.settings import TABLES
from ui.jobs.scheduler import Progress
from ui.scene.fits import Run
from ui.session.lab import Lab

from . import controls
from .downloads import download_button
from .text import remark

MOST_ROWS = 200
MOST_LISTED = 40
MOST_COORDINATES = 4


def steps_table(prepared: Prepared, run: Run) -> pd.DataFrame:
    records = []
    for index, step in enumerate(run.model.history_):
        record: dict[str, Any] = {
            "step": index,
            "action": step.kind,
            "SSE": step.sse,
            "changed": step.n_changed,
        }
        for j, centre in enumerate(run.centres(index)):
            listed = ", ".join(f"{value:.6f}" for value in centre[:MOST_COORDINATES])
            record[f"centre {j}"] = f"({listed}{', …' * (len(centre) > MOST_COORDINATES)})"
        if len(prepared.X) <= MOST_LISTED:
            labels = renumber(step.labels, run.order)
            record |= {
                f"rows in {j}": " ".join(map(str, prepared.rows[labels == j])) for j in range(len(run.order))
            }
        records.append(record)
    return pd.DataFrame(records)


def _matrix(prepared: Prepared, values: NDArray[Any]) -> pd.DataFrame:
    return pd.DataFrame(
        {"row": prepared.rows[:MOST_ROWS], **{f"cluster {j}": column for j, column in enumerate(values.T)}}
    )


def _written(
    write: Callable[[pd.DataFrame], bytes | str], frame: pd.DataFrame, progress: Progress
) -> bytes | str:
    return write(frame)


def show_table(title: str, name: str, frame: pd.DataFrame) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{title}**", width="content")
        for label, write, suffix in (("CSV", frame_csv, "csv"), ("LaTeX", frame_latex, "tex")):
            key = f"{name}.{suffix}"
            download_button(label, key, partial(_written, write, frame), key=key, size="small", icon=None)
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


def tables(lab: Lab, runs: dict[str, Run]) -> None:
    """Every step of each run, and the first one's hard and soft matrices."""
    with st.expander("Tables: every step, the 0/1 matrix and memberships", **controls.mirroring(TABLES)):
        if not lab[TABLES]:
            return
        prepared = lab.dataset.prepared
        remark(
            "Clusters are numbered as on every page, by their first row in the result,",
            "not in the order of the starting rows.",
        )
        for name, run in runs.items():
            if run.held:
                continue
            show_table(
                f"Steps{name and ' of start '}{name}",
                f"steps{name and '-'}{name}",
                steps_table(prepared, run),
            )
        first = next(iter(runs.values()))
        matrices = [("0/1 matrix", "hard", np.eye(len(first.order), dtype=int)[first.labels[:MOST_ROWS]])]
        with st.container(width=260):
            controls.numbers(TAUS, "Values of τ", False, "Up to four.")
        for tau in dict.fromkeys(lab[TAUS]):
            matrices.append(
                (
                    f"τ = {tau:g}",
                    f"tau-{tau!r}",
                    soft_membership(prepared.X[:MOST_ROWS], first.centres(), tau),
                )
            )
        if len(prepared.X) > MOST_ROWS:
            remark(f"These are the first {MOST_ROWS} rows. Results, on the Softmax page, has them all.")
        grid = st.grid(len(matrices), min_column_width=min(1200, 70 + 75 * len(first.order)))
        for title, name, values in matrices:
            with grid.cell():
                show_table(title, name, _matrix(prepared, values))
