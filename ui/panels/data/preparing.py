"""Controls for what is clustered and how it is viewed."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

import streamlit as st

from data import MISSING_RULES, SCALINGS
from data.dataset import FOR_UPLOADS
from data.keys import digest
from data.notices import Notice
from data.preparing.leaving_out import Only
from data.reading.currencies import currencies_of
from data.sources import Upload
from ui.jobs.work import compute
from ui.session.lab import Lab

from ..controls import bound
from ..text import doubt
from .column_grid import column_grid

_MOST_CURRENCIES = 3
"""That get a button of their own."""


def remedies(lab: Lab, notice: Notice) -> dict[str, Callable[[], None]]:
    """What each button of a notice about the preparation does."""
    dataset = lab.dataset
    changes = {remedy.label: remedy.preparing for remedy in notice.remedies}
    if notice.kind == "currencies left out":
        key = digest("currencies", dataset.source.key, dataset.preparation, notice.columns[0])
        each = compute(key, "Looking at the rows", lambda progress: _each_currency(lab, notice.columns[0]))
        changes = {f"Use {only.label}": {"only": only} for only in each} | changes
    return {
        label: partial(lab.use, dataset.source, dataset.preparation.changed(change))
        for label, change in changes.items()
    }


def _each_currency(lab: Lab, column: str) -> list[Only]:
    table = lab.dataset.table
    currencies = currencies_of(table, column).where(table.is_data)
    counts = currencies.value_counts()
    commonest = counts[counts > 0].index[:_MOST_CURRENCIES]
    return [Only.of(currencies == name, f"only the rows in {name}") for name in commonest]


def advice(lab: Lab, also: Iterable[str] = ()) -> None:
    """What would spoil the clusters, with its remedies. So are the notes of the kinds in `also`."""
    for place, notice in enumerate(lab.dataset.prepared.notices):
        if notice.severity != "note" or notice.kind in ("offer", *also):
            doubt(f"preparing_{place}", notice.text, remedies(lab, notice))


def preparation(lab: Lab, with_view: bool = True) -> None:
    """`with_view` offers the plane that the methods' pages draw."""
    dataset = lab.dataset
    chosen, prepared = dataset.preparation, dataset.prepared
    column_grid(lab)
    with st.grid(2, min_column_width=130):
        scaling = bound("scaling", prepared.scaling, lambda value: lab.prepare_with(scaling=value))
        st.selectbox("Scaling", list(SCALINGS), format_func=SCALINGS.__getitem__, **scaling)
        if prepared.n_imputed or prepared.n_skipped > len(dataset.table.left_out_rows):
            missing = bound("missing", chosen.missing, lambda value: lab.prepare_with(missing=value))
            st.selectbox(
                "Missing values", list(MISSING_RULES), format_func=MISSING_RULES.__getitem__, **missing
            )
    if with_view and len(prepared.columns) > 2:
        view = [name for name in chosen.view if name in prepared.columns]
        st.multiselect(
            "View: two columns, or none for PCA",
            prepared.columns,
            max_selections=2,
            placeholder="PCA",
            **bound("view", view, lambda names: lab.prepare_with(view=tuple(names))),
        )
    about_rows = {"by": chosen.by, "leave_out": chosen.leave_out, "only": chosen.only, "plan": chosen.plan}
    about_outcome = {"outcome": chosen.outcome, "guided": chosen.guided}
    automatic = replace(FOR_UPLOADS, view=chosen.view, **about_rows, **about_outcome)  # type: ignore[arg-type]
    if isinstance(dataset.source, Upload) and chosen != automatic:
        st.button("Back to automatic", size="small", on_click=lab.use, args=(dataset.source, automatic))
