"""Controls for what a row is: one for each ID of a log, and none for the names that are left out."""

from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

import streamlit as st

from data import By
from data.columns import DATE, ID
from data.dataset import Preparation
from data.keys import digest
from data.leaving_out import likely_groups
from data.recipe import words_of
from data.summarising import LEVELS, Repeat, Summarised, repeating_id
from data.summarising.dates import spelt
from data.wording import named
from ui.jobs.work import compute
from ui.session.lab import Lab
from ui.session.loading import columns_of

from ..controls import bound
from ..text import doubt, remark

_MOST_NAMES = 5000
"""That a list offers."""


def summarise_by(lab: Lab, by: By | None) -> None:
    """The columns become others, so the choices about them start afresh."""
    before = lab.state.preparation
    lab.use(lab.state.source, Preparation(scaling=before.scaling, missing=before.missing, by=by))


def _repeat(lab: Lab) -> Repeat | None:
    dataset = lab.dataset
    key = digest("repeat", dataset.source.key)
    return compute(key, "Looking at the rows", lambda progress: repeating_id(dataset.as_read))


def _names(lab: Lab) -> tuple[str, ...]:
    names = lab.dataset.prepared.row_names
    return () if names is None or len(names) > _MOST_NAMES else words_of(names)[1]


def suspected_groups(lab: Lab) -> list[str]:
    """Once the visitor has picked names, the rest are meant to stay."""
    groups = [] if lab.dataset.preparation.leave_out else likely_groups(_names(lab))
    return groups if len(groups) > 1 else []


def row_doubts(lab: Lab) -> None:
    """Rows that are not what the visitor means to group."""
    dataset, by = lab.dataset, lab.dataset.preparation.by
    if by is None and (repeat := _repeat(lab)):
        doubt(
            "repeat",
            repeat.sentence,
            {"Make one row for each": partial(summarise_by, lab, By(repeat.column))},
        )
    elif groups := suspected_groups(lab):
        doubt(
            "groups",
            f"{len(groups)} rows sound like totals or groups of the others: {named(groups[::-1])}.",
            {"Leave them out": partial(lab.prepare_with, leave_out=tuple(groups))},
        )
    for place, warning in enumerate(dataset.table.warnings if by else ()):
        assert by is not None
        remedies = dataset.table.remedies.get(warning, {}).items()
        settle = {label: partial(lab.prepare_with, by=replace(by, **change)) for label, change in remedies}
        doubt(f"summary_{place}", warning, settle)


def row_controls(lab: Lab) -> None:
    dataset = lab.dataset
    table, infos = dataset.table, columns_of(dataset.source, dataset.as_read)
    chosen = table.plan.by.column if isinstance(table, Summarised) else None
    ids = [
        name
        for name, info in infos.items()
        if name == chosen or dataset.as_read.frame[name].dtype.kind != "f" or info.left_out == ID
    ]
    st.selectbox(
        "One row for each",
        ids,
        None,
        placeholder="Line of the table",
        help="For a log of purchases or a table by year: the customer or country that repeats.",
        **bound("by", chosen, lambda name: summarise_by(lab, name and By(name))),
    )
    if isinstance(table, Summarised):
        remark(*(note for note in table.notes if note not in table.warnings))
        numbers = [name for name, info in infos.items() if info.numeric and info.left_out not in (ID, DATE)]
        _summary_controls(lab, table, [name for name in infos if name != chosen], numbers)
    if names := _names(lab):
        left_out = list(dataset.preparation.leave_out)
        st.multiselect(
            "Rows to leave out",
            list(dict.fromkeys([*names, *left_out])),
            placeholder="Pick names",
            **bound("leave_out", left_out, lambda picked: lab.prepare_with(leave_out=tuple(picked))),
        )


def _summary_controls(lab: Lab, table: Summarised, columns: list[str], numbers: list[str]) -> None:
    plan, by, asked = table.plan, table.plan.by, lab.dataset.preparation.by or table.plan.by

    def role(name: str, label: str, options: list[str], help: str | None = None) -> None:
        value = getattr(by, name)
        shown = bound(f"by_{name}", value, lambda column: summarise_by(lab, replace(asked, **{name: column})))
        options = list(dict.fromkeys([*options, *filter(None, [value])]))
        st.selectbox(label, options, None, placeholder="None", help=help, **shown)

    def change(name: str, value: Any) -> None:
        lab.prepare_with(by=replace(asked, **{name: value}))

    with st.grid(2, min_column_width=130):
        role("date", "Date or year", columns)
        role("amount", "Amount", numbers, "With none, each number column gives its level and its trend.")
        if by.amount:
            role("quantity", "Times a quantity", numbers, "If the amount is the price of one unit.")
            role("order", "Order number", columns, "With none, the lines of one day are one order.")
        else:
            level = bound("by_level", by.level, partial(change, "level"))
            st.selectbox("Level", list(LEVELS), format_func=LEVELS.__getitem__, **level)
        if plan.span:
            first, last = (date.fromisoformat(spelt(day)) for day in plan.span)
            day = date.fromisoformat(by.as_of) if by.as_of else last
            st.date_input(
                "As of",
                min_value=min(first, day),
                max_value=max(last, day, date.today()),
                format="YYYY-MM-DD",
                help="Recency counts from this day, and later lines are left out.",
                **bound("by_as_of", day, partial(change, "as_of")),
            )
