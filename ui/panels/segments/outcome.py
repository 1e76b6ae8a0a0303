"""The outcome: the menu that names it, the partition that it guides, and the segments ranked by it."""

from functools import partial
from html import escape
from typing import Any

import streamlit as st

from algorithms import guided_clusters
from data.columns import CONSTANT, DATE, ID
from data.keys import digest
from data.literals import call_code
from data.outcome import can_be_outcome
from data.wording import quoted
from lab.catalog import SEGMENT_LABELS, SEGMENTS_BY
from segments import Partition, Segments
from segments.guided import guided_partition
from segments.language.outcome import outcome_headline, outcome_method
from segments.outputs.outcome import ranking
from ui.jobs.job import Lane
from ui.jobs.work import compute, run, working_bytes
from ui.scene.fits import Result
from ui.session.lab import Lab
from ui.session.loading import columns_of

from ..controls import bound
from ..text import remark


def outcome_control(lab: Lab) -> None:
    dataset, chosen = lab.dataset, lab.dataset.preparation.outcome
    st.selectbox(
        "Outcome to explain",
        list(dict.fromkeys([*_possible(lab), *filter(None, [chosen])])),
        None,
        placeholder="None",
        help="A yes or no, or a number, such as who left or what they spent. It is never clustered.",
        **bound("outcome", chosen, partial(_explain, lab)),
    )
    if chosen:
        st.toggle(
            "Let it guide the segments",
            help="On, it picks the columns that matter. Off, the usual segments are only ranked by it.",
            **bound("guided", dataset.preparation.guided, lambda on: lab.prepare_with(guided=on)),
        )
    for at, column in enumerate(dataset.prepared.outcome.giveaways if dataset.prepared.outcome else ()):
        ignoring = (*dataset.preparation.ignoring, column)
        remark(f"{quoted(column)} may give the outcome away.")
        st.button("Leave it out", key=f"giveaway_{at}", on_click=partial(lab.prepare_with, ignoring=ignoring))


def _explain(lab: Lab, column: str | None) -> None:
    lab.prepare_with(outcome=column, ignoring=())
    if lab.state.preparation.guided:  # A method taken from another page would not be guided.
        lab.set(SEGMENTS_BY.reset(), SEGMENT_LABELS.reset())


def _possible(lab: Lab) -> list[str]:
    """Columns of yes and no come first, and the table's last ones before its first, where outcomes stand."""
    source, table = lab.dataset.source, lab.dataset.table
    infos = columns_of(source, table)

    def find() -> list[str]:
        data = table.data
        names = [name for name in infos if infos[name].left_out not in (ID, DATE, CONSTANT)]
        usable = [name for name in reversed(names) if can_be_outcome(data[name])]
        return sorted(usable, key=lambda name: infos[name].numeric and data[name][:2000].nunique() > 2)

    return compute(digest("outcomes", source.key, list(infos)), "Looking at the columns", lambda _: find())


def guides(lab: Lab) -> bool:
    outcome = lab.dataset.prepared.outcome
    return outcome is not None and outcome.guides


def guided(lab: Lab, arguments: dict[str, Any]) -> tuple[Partition, Result]:
    """With these arguments of `guided_clusters`."""
    prepared = lab.dataset.prepared
    assert prepared.outcome is not None
    X, y = prepared.X, prepared.outcome.guide
    key, doing = digest("guided", lab.dataset.key, y, arguments), "Placing the segments by the outcome"
    search = partial(run, guided_clusters, X, {"y": y, **arguments})
    labels = compute(key, doing, search, working_bytes(X), Lane.WORKER)
    partition = compute(digest("partition", key), doing, lambda progress: guided_partition(X, y, labels))
    code = f"labels = {call_code(guided_clusters, arguments, 'X, prepared.outcome.guide')}"
    return partition, Result("The segments that the outcome guided.", partition.labels, code)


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
