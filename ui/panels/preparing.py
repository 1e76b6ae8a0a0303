"""Controls for what is clustered and how it is viewed."""

import streamlit as st

from data import MISSING_RULES, SCALINGS
from ui.session.lab import Lab
from ui.session.loading import columns_of

from .controls import bound
from .text import notice, remark


def preparation(lab: Lab) -> None:
    dataset = lab.dataset
    prepared, infos = dataset.prepared, columns_of(dataset.source, dataset.table)
    for warning in prepared.warnings:
        notice(warning, "warning")

    def choose_columns(columns: list[str]) -> None:
        # Left to itself, the scaling would fall back to raw units once two columns remain.
        scaling = dataset.preparation.scaling if prepared.scaling == "none" else prepared.scaling
        lab.prepare_with(columns=tuple(columns), scaling=scaling)

    numeric = [name for name, info in infos.items() if info.numeric or name in prepared.columns]
    st.multiselect(
        "Columns to cluster",
        numeric,
        wrap=len(numeric) <= 20,
        **bound("columns", list(prepared.columns), choose_columns),
    )
    remark(*(note for note in prepared.notes if note not in prepared.warnings))

    with st.grid(2, min_column_width=130):
        scaling = bound("scaling", prepared.scaling, lambda value: lab.prepare_with(scaling=value))
        st.selectbox("Scaling", list(SCALINGS), format_func=SCALINGS.__getitem__, **scaling)
        if prepared.n_skipped or prepared.n_imputed:
            missing = bound(
                "missing", dataset.preparation.missing, lambda value: lab.prepare_with(missing=value)
            )
            st.selectbox(
                "Missing values", list(MISSING_RULES), format_func=MISSING_RULES.__getitem__, **missing
            )
        if truths := [
            name for name, info in infos.items() if info.can_be_truth or name == prepared.truth_column
        ]:
            truth = bound("truth", prepared.truth_column, lambda value: lab.prepare_with(truth=value))
            st.selectbox(
                "Ground truth", truths, None, placeholder="None", help="For colour and ARI only.", **truth
            )
    if len(prepared.columns) > 2:
        view = [name for name in dataset.preparation.view if name in prepared.columns]
        st.multiselect(
            "View: two columns, or none for PCA",
            prepared.columns,
            max_selections=2,
            placeholder="PCA",
            **bound("view", view, lambda names: lab.prepare_with(view=tuple(names))),
        )
