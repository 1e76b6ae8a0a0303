"""Overruling, a column at a time, what the automatic preparation chose."""

from dataclasses import replace
from typing import Any

import streamlit as st

from data.automatic.fitting import CURVES
from data.dataset import FOR_UPLOADS
from data.decisions import AUTO
from data.keys import digest
from data.preparing import MOST_WEIGHT
from data.sources import Upload
from ui.session.lab import Lab

from ..controls import bound

_UNDONE = ("columns", "scaling", "missing", "categories", "orders", "weights", "curves")


def column_overrides(lab: Lab) -> None:
    dataset = lab.dataset
    preparation, rules = dataset.preparation, {rule.column: rule for rule in dataset.prepared.recipe.rules}

    def overrule(what: str, column: str, value: Any) -> None:
        lab.use(dataset.source, lab.state.preparation.changed({what: {column: value}}))

    with st.expander("Weights and scales"):
        name = st.selectbox("Column", list(rules), key="overruled_column")
        rule, key = rules[name], digest(name)
        with st.grid(2, min_column_width=130):
            weight = bound(f"weight_{key}", rule.weight, lambda value: overrule("weights", name, value))
            help = "1 is a whole column. At 0 it is described, but plays no part in the clusters."
            st.number_input("Weight", 0.0, MOST_WEIGHT, step=0.1, help=help, **weight)
            if dataset.prepared.scaling == AUTO and not rule.levels:
                chosen = "log" if rule.curve == "log" else "bounded" if rule.bounds else "line"
                chosen = dict(preparation.curves).get(name, chosen)
                curve = bound(f"curve_{key}", chosen, lambda value: overrule("curves", name, value))
                st.selectbox("Scale", list(CURVES), format_func=CURVES.__getitem__, **curve)
    automatic = replace(preparation, **{field: getattr(FOR_UPLOADS, field) for field in _UNDONE})
    if isinstance(dataset.source, Upload) and preparation != automatic:
        st.button("Back to automatic", size="small", on_click=lab.use, args=(dataset.source, automatic))
