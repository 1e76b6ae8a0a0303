"""Controls for what is clustered and how it is viewed."""

from collections.abc import Container
from functools import partial

import streamlit as st

from data import MISSING_RULES, SCALINGS, ColumnInfo
from data.categories import can_be_category
from data.columns import CODED
from data.decisions import AUTO
from data.durations import duration_unit
from data.keys import digest
from data.rating_scales import usual_order
from data.recipe import Rule, words_of
from data.wording import quoted
from ui.jobs.work import compute
from ui.session.lab import Lab
from ui.session.loading import columns_of

from ..controls import bound
from ..text import notice, remark
from .overrides import column_overrides

_OFFERS = {"log": "Use log scaling", "robust": "Use robust scaling"}


def advice(lab: Lab, besides: Container[str] = ()) -> None:
    """What would spoil the clusters, with the remedy where there is one."""
    prepared = lab.dataset.prepared
    for warning in prepared.warnings:
        if warning not in besides:
            notice(warning, "warning")
    if lab.dataset.preparation.missing == "skip" and prepared.n_skipped > len(
        lab.dataset.table.left_out_rows
    ):
        st.button("Fill in the gaps", on_click=partial(lab.prepare_with, missing=AUTO), size="small")
    if offer := prepared.offer:
        notice(offer.reason)
        st.button(
            _OFFERS[offer.scaling], on_click=partial(lab.prepare_with, scaling=offer.scaling), size="small"
        )


def preparation(lab: Lab, with_advice: bool = True) -> None:
    dataset = lab.dataset
    prepared, infos = dataset.prepared, columns_of(dataset.source, dataset.table)
    categorical = compute(
        digest("categories", dataset.source.key, dataset.preparation.by),
        "Looking at the columns",
        lambda progress: [name for name, values in dataset.table.frame.items() if can_be_category(values)],
    )
    # In one container, so that advice which comes or goes does not close the options below it.
    with st.container(gap="xsmall"):
        if with_advice:
            advice(lab)

    usable = [
        name
        for name, info in infos.items()
        if info.numeric
        or name in (*categorical, *prepared.chosen)
        or duration_unit(name, dataset.table.frame[name][:100])
    ]
    st.multiselect(
        "Columns to cluster",
        usable,
        wrap=len(usable) <= 20,
        help="Categories and yes/no columns can be added too. Each counts as one column.",
        **bound("columns", list(prepared.chosen), partial(_choose_columns, lab, infos)),
    )
    told = (*prepared.warnings, prepared.offer and prepared.offer.reason)
    remark(*(note for note in prepared.notes if note not in told))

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
        naming = None if prepared.row_names is None else prepared.row_names.name
        if others := [
            name for name in infos if name == naming or name not in (*prepared.chosen, prepared.truth_column)
        ]:
            names = bound("row_names", naming, lambda value: lab.prepare_with(row_names=value))
            st.selectbox(
                "Row names", others, None, placeholder="Row numbers", help="Shown on hover.", **names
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
    column_overrides(lab)
    codes = [name for name in prepared.chosen if infos[name].numeric and name in categorical]
    words = [
        rule for rule in prepared.recipe.rules if len(rule.levels) > 2 and not infos[rule.column].numeric
    ]
    if codes or words:
        with st.expander("Codes and ordered words"):
            if codes:
                marked = [name for name in dataset.preparation.categories if name in codes]
                shown = bound("categories", marked, lambda names: lab.prepare_with(categories=tuple(names)))
                st.multiselect("Numbers that stand for categories", codes, placeholder="None", **shown)
            if words:
                _order_control(lab, words)


def _choose_columns(lab: Lab, infos: dict[str, ColumnInfo], columns: list[str]) -> None:
    dataset = lab.dataset
    prepared, orders = dataset.prepared, dataset.preparation.orders
    categories = dataset.preparation.categories
    for name in (name for name in columns if name not in prepared.chosen):
        categories += (name,) * (infos[name].left_out == CODED and name not in categories)
        if not infos[name].numeric:
            order = usual_order(words_of(dataset.table.frame[name])[1])
            orders += ((name, *order),) if order else ()
    kept = tuple(order for order in orders if order[0] in columns)
    lab.prepare_with(
        columns=tuple(columns),
        scaling=dataset.preparation.scaling_to_keep(prepared),
        orders=kept,
        categories=tuple(name for name in categories if name in columns),
    )


def _order_control(lab: Lab, rules: list[Rule]) -> None:
    by_column = {rule.column: rule for rule in rules}
    rule = by_column[st.selectbox("Column of words", list(by_column))]
    draft = f"order_draft_{digest(rule.column, sorted(rule.levels))}"

    def store(words: list[str]) -> None:
        # An order counts once it holds every word; until then it is only what the widget shows.
        is_whole = len(words) == len(rule.levels)
        lab.screen.unfinished[draft] = [] if is_whole else words
        others = tuple(order for order in lab.dataset.preparation.orders if order[0] != rule.column)
        lab.prepare_with(orders=(*others, (rule.column, *words)) if is_whole else others)

    chosen = list(rule.levels) if rule.kind == "ordered" else lab.screen.unfinished.get(draft, [])
    st.multiselect(
        "Its words, from least to most",
        sorted(rule.levels),
        placeholder="No order",
        **bound("order", chosen, store),
    )
    if rule.kind == "ordered":
        remark(f"{quoted(rule.levels[0])} counts as 1 and {quoted(rule.levels[-1])} as {len(rule.levels)}.")
    else:
        remark("Until every word has its place, the column is a plain category.")
