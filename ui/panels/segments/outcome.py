"""The outcome: the menu that names it, and the segments ranked by it."""

from functools import partial
from html import escape

import streamlit as st

from data.keys import digest
from data.preparing.outcome import can_be_outcome
from data.wording import quoted
from lab.segment_settings import SEGMENT_EXAMPLES
from segments import Segments
from segments.language.outcome import outcome_headline, outcome_method
from segments.outputs.outcome import ranking
from ui.jobs.work import compute
from ui.session.lab import Lab

from ..controls import bound
from ..text import literal, remark
from .partition import ask_for


def outcome_control(lab: Lab) -> None:
    dataset, chosen, possible = lab.dataset, lab.dataset.preparation.outcome, _possible(lab)
    st.selectbox(
        "Outcome to explain",
        list(dict.fromkeys([*possible, *filter(None, [chosen])])),
        None,
        placeholder="None",
        help="A yes or no, or a number, such as who left or what they spent. It is never clustered.",
        **bound("outcome", chosen, partial(_explain, lab)),
    )
    if chosen:
        st.toggle(
            "Let it guide the segments",
            help="On, it picks the columns that matter. Off, the usual segments are only ranked by it.",
            **bound("guided", dataset.preparation.guided, partial(_guide, lab)),
        )
    elif possible and dataset.prepared.profiles[possible[0]].role == "outcome":
        st.button(
            literal(f"Explain {quoted(possible[0], 20)}"),
            icon=":material/target:",
            help="It looks like an outcome, so it is not clustered. Find segments that differ in it.",
            on_click=_explain,
            args=(lab, possible[0]),
        )


def _explain(lab: Lab, column: str | None) -> None:
    lab.prepare_with(outcome=column, ignoring=())
    _guide(lab, lab.state.preparation.guided)


def _guide(lab: Lab, is_on: bool) -> None:
    lab.prepare_with(guided=is_on)
    if is_on and lab.state.preparation.outcome:  # Examples, or another page's method, would not be guided.
        ask_for(lab, SEGMENT_EXAMPLES.reset())


def _possible(lab: Lab) -> list[str]:
    """Plain outcomes come first, then other columns of yes and no, and the table's last before its first."""
    dataset = lab.dataset
    columns = [each for each in reversed(list(dataset.prepared.profiles.values())) if each.role != "ID"]
    columns.sort(key=lambda each: (each.role != "outcome", each.kind == "number"))
    names = [each.name for each in columns if each.kind in ("number", "yes/no", "category", "ordered")]
    return compute(
        digest("outcomes", dataset.source.key, dataset.preparation),
        "Looking at the columns",
        lambda _: [name for name in names if can_be_outcome(dataset.table.data[name])],
    )


def ranked(segments: Segments, noun: str = "rows") -> None:
    """Nothing without an outcome."""
    summary, names = segments.summary, segments.names
    if summary.outcomes is None:
        return
    table = ranking(summary, names, noun, dark=st.context.theme.type == "dark")
    with st.container(gap="xsmall"):
        st.html(
            f'<h2 class="cl-heading">{escape(outcome_headline(summary, names, noun))}</h2>'
            f'<div class="cl-listing" tabindex="0">{table}</div>'
        )
        remark(outcome_method(summary.outcomes))
