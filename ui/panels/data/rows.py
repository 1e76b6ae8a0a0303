"""Controls for what a row is: one for each ID of a log, and none for the names that are left out."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial
from html import escape
from typing import Any

import streamlit as st

from algorithms import UserError
from data import By
from data.columns.words import words_of
from data.dataset import Preparation
from data.keys import digest
from data.notices import Notice
from data.preparing.leaving_out import likely_groups
from data.reading.dates import ORDERS, DateOrder, iso_date
from data.summarising import LEVELS, Repeat, Summarised, repeating_id
from data.wording import named
from ui.jobs.work import compute
from ui.session.lab import Lab
from ui.session.loading import profiles_of

from ..controls import bound
from ..text import doubt, literal, remark
from ..visit import explained

_MOST_NAMES = 5000
"""That a list offers."""


def summarise_by(lab: Lab, by: By | None) -> None:
    """The columns become others, so the choices about them start afresh."""
    before = lab.state.preparation
    preparation = Preparation(scaling=before.scaling, missing=before.missing, by=by)
    if by and before.by and by.column == before.by.column:
        preparation = replace(preparation, leave_out=before.leave_out)
    lab.use(lab.state.source, preparation)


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
    if isinstance(table := dataset.table, Summarised):
        for place, notice in enumerate(table.notices):
            if notice.severity == "doubt":
                doubt(f"summary_{place}", notice.text, _remedies(lab, notice))
                if notice.kind in ("needs rates", "no rate"):
                    _rates_form(lab, table, str(place))
        for notice in table.notices:
            if notice.severity == "warning" and notice.remedies:
                _left_out_lines(lab, notice)


def _remedies(lab: Lab, notice: Notice) -> dict[str, Callable[[], None]]:
    return {each.label: partial(lab.prepare_with, **each.preparing) for each in notice.remedies}


def _left_out_lines(lab: Lab, notice: Notice) -> None:
    """These stay for as long as the default holds, so they are quieter than a doubt."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.html(f'<p class="cl-remark">{escape(notice.text)}</p>', width="content")
        for label, settle in _remedies(lab, notice).items():
            st.button(
                label, key=f"put_back_{notice.kind}_{digest(notice.columns)}", size="small", on_click=settle
            )


def _rates_form(lab: Lab, table: Summarised, place: str) -> None:
    by = lab.dataset.preparation.by or table.plan.by
    given = dict(by.rates)
    keys = {each: f"rate_{place}_{digest(each, by.rates)}" for each in table.currencies}

    def convert() -> None:
        rates = tuple((currency, rate) for currency, key in keys.items() if (rate := st.session_state[key]))
        with explained():
            if len(rates) < len(keys) and not given:
                raise UserError("Give a rate for each currency, with 1 for the one to count in.")
            lab.prepare_with(by=replace(by, rates=rates))

    with st.form(f"rates_{place}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        for at, (currency, key) in enumerate(keys.items()):
            st.number_input(
                literal(f"1 {currency} is worth"),
                min_value=0.0,
                value=given.get(currency, None if at or given else 1.0),
                step=0.01,
                format="%g",
                key=key,
                width=120,
            )
        st.form_submit_button("Convert", on_click=convert)


def row_controls(lab: Lab) -> None:
    dataset = lab.dataset
    table, profiles = dataset.table, profiles_of(dataset.source, dataset.as_read)
    chosen = table.plan.by.column if isinstance(table, Summarised) else None
    ids = [
        name
        for name, each in profiles.items()
        if name == chosen or dataset.as_read.frame[name].dtype.kind != "f" or each.role == "ID"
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
        remark(*(each.text for each in table.notices if each.severity != "doubt" and not each.remedies))
        numbers = [
            name for name, each in profiles.items() if each.numeric and each.kind not in ("date", "year")
        ]
        _summary_controls(lab, table, [name for name in profiles if name != chosen], numbers)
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

    def set_date_order(order: DateOrder) -> None:
        lab.prepare_with(by=replace(asked, day_first=order == "dmy", year_first=order == "ymd"))

    with st.grid(2, min_column_width=130):
        role("date", "Date or year", columns)
        role("amount", "Amount", numbers, "With none, each number column gives its level, trend and shape.")
        if by.amount:
            role("quantity", "Times a quantity", numbers, "If the amount is the price of one unit.")
            role("order", "Order number", columns, "With none, the lines of one day are one order.")
        else:
            level = bound("by_level", by.level, partial(change, "level"))
            st.selectbox("Level", list(LEVELS), format_func=LEVELS.__getitem__, **level)
        if plan.span:
            first, last = (date.fromisoformat(iso_date(day)) for day in plan.span)
            day = date.fromisoformat(by.as_of) if by.as_of else last
            st.date_input(
                "As of",
                min_value=min(first, day),
                max_value=max(last, day, date.today()),
                format="YYYY-MM-DD",
                help="Recency counts from this day, and later lines are left out.",
                **bound("by_as_of", day, partial(change, "as_of")),
            )
        if plan.date_order:
            st.selectbox(
                "Dates start with",
                list(ORDERS),
                format_func=lambda order: f"The {ORDERS[order]}",
                help="For dates such as 03/04/24. An order in which many dates do not exist is not used.",
                **bound("by_date_order", plan.date_order, set_date_order),
            )
    columns_of_words = [each.column for each in plan.statuses if "" not in each.cancelled]
    statuses = [word for name in columns_of_words for word in words_of(table.log.frame[name])[1]]
    for name, label in (("cancelled", "Also cancelled"), ("refunds", "Also a refund")) if statuses else ():
        own = list(getattr(by, name))
        st.multiselect(
            label,
            list(dict.fromkeys([*statuses, *own])),
            placeholder="Pick statuses",
            help="The usual words are known already. Pick those that are your own.",
            **bound(f"by_{name}", own, partial(change, name)),
        )
    kinds = {notice.kind for notice in table.notices}
    for name, kind, label in (
        ("keep_cancelled", "cancelled", "Count cancelled and failed orders"),
        ("keep_far_dates", "far dates", "Keep dates that lie far from the others"),
        ("keep_stand_in_ids", "stand-in ID", "Count an ID such as “Guest” as one"),
        ("sum_every_line", "order total", "Add up every line of an order"),
    ):
        if getattr(by, name) or kind in kinds:
            st.toggle(label, **bound(f"by_{name}", getattr(by, name), partial(change, name)))
    if by.rates and table.currencies:
        _rates_form(lab, table, "controls")
