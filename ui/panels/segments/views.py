"""The Segments page's views of the rows at hand."""

from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from typing import TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from algorithms import Progress
from data.keys import digest
from data.wording import counted
from segments import FoundSegments
from segments.language.naming import LONGEST_NAME
from segments.language.text import cut, percent
from segments.language.trust import STABILITY, stability_text
from segments.measures.summary import Measure
from segments.outputs.colours import colour
from segments.outputs.overview import other_k_table
from ui.jobs.work import compute
from ui.session.lab import Lab

from ..controls import bound
from ..text import remark
from .charts import chart, rows_height
from .naming import rename
from .partition import use_k

Value = TypeVar("Value")
_HEIGHT = 500
_LISTED_ROWS = 2000


def worked_out(found: FoundSegments, doing: str, work: Callable[[Progress], Value]) -> None:
    """Run a slow part as a job. The segments keep what it finds."""
    compute(digest("segments", found.identity, doing), doing, work)


def headline(place: DeltaGenerator, found: FoundSegments) -> None:
    noise = f" {counted(found.summary.n_noise, 'row')} of noise belong to none." * bool(found.summary.n_noise)
    verdict = found.verdict if found.is_judged else "Checking how far they can be trusted…"
    place.html(f'<p class="cl-answer" role="status"><strong>{found.headline}</strong> {verdict}{noise}</p>')


def overview(lab: Lab, found: FoundSegments) -> Callable[[], None]:
    """The map and a card for each segment. Returns what fills in their stability, once that is known."""
    plane, cards = st.columns([11, 10], gap="medium")
    sentences, facts = found.sentences, []
    examples = [found.prepared.names_of(rows) for rows in found.analysis.typical(3)]
    in_words = found.prepared.row_names is not None and found.prepared.row_names.dtype.kind not in "iuf"
    with cards, st.container(key="cards", gap="xsmall"):
        for cluster, name in enumerate(found.names):
            with st.container(key=f"card_{cluster}", gap=None):
                store = partial(rename, lab, found, cluster)
                label, shown = f"Name of segment {cluster}", bound(f"name_{cluster}", name, store)
                st.text_input(
                    label,
                    max_chars=LONGEST_NAME,
                    label_visibility="collapsed",
                    icon=":material/edit:",
                    **shown,
                )
                facts.append(st.empty())

    def describe() -> None:
        for cluster, place in enumerate(facts):
            size = (
                f"{counted(found.summary.sizes[cluster], 'row')} ({percent(found.summary.shares[cluster])})"
            )
            stable = stability_text(found.stability[cluster]) if found.is_judged else "measuring stability…"
            like = f" Such as {'; '.join(cut(each, 30) for each in examples[cluster])}." * in_words
            place.html(
                f'<div class="cl-card" style="--ink:{colour(cluster, dark=st.context.theme.type == "dark")}">'
                f'<span class="cl-badge">{cluster}</span><b>{escape(size)}</b> · '
                f'<span title="{escape(STABILITY)}">{stable}</span><br>'
                f"{escape(sentences[cluster] + like)}</div>"
            )

    describe()
    with plane:
        view = [name for name in lab.dataset.preparation.view if name in found.prepared.columns]
        chart(found, "map", view if len(set(view)) == 2 else None, _HEIGHT, bare=True)
    return describe


def _page_of(label: str, measures: Sequence[Measure], width: int) -> list[str] | None:
    """A menu over the columns, a slide's worth at a time."""
    names = [measure.name for measure in measures]
    if len(names) <= width:
        return names

    def called(start: int) -> str:
        page = names[start : start + width]
        return f"{start + 1} to {start + len(page)} of {len(names)}: {cut(', '.join(page), 70)}"

    start = st.selectbox(label, range(0, len(names), width), format_func=called, width=620)
    return names[start : start + width]


def differences(lab: Lab, found: FoundSegments) -> None:
    from segments.outputs.figures.columns import HEATMAP_COLUMNS, SPREAD_COLUMNS, categorical, spreadable

    height = rows_height(found)
    chart(
        found,
        "profiles",
        _page_of("Columns, most telling first", found.summary.telling(), HEATMAP_COLUMNS),
        height,
    )
    worked_out(found, "Looking at the other columns", lambda progress: found.others())
    if numbers := spreadable(found.analysis):
        chart(found, "spread", _page_of("Spread of the columns", numbers, SPREAD_COLUMNS), height)
    if others := found.others().telling():
        chart(found, "others", _page_of("Columns that were not clustered", others, HEATMAP_COLUMNS), height)
    if words := list(dict.fromkeys(measure.rule.column for measure in categorical(found.analysis))):
        chart(found, "makeup", [st.selectbox("Category", words, width=320)] if words[1:] else words, height)


def members(lab: Lab, found: FoundSegments) -> None:
    with st.container(horizontal=True):
        search = st.text_input("Search", placeholder="A name, an ID or any word", icon=":material/search:")
        options = ["All", *(f"{cluster} · {name}" for cluster, name in enumerate(found.names))]
        cluster = options.index(st.selectbox("Segment", options)) - 1
    rows = found.members(search, None if cluster < 0 else cluster, _LISTED_ROWS + 1)
    if len(rows) > _LISTED_ROWS:
        remark(
            f"The first {_LISTED_ROWS:,} rows, typical ones first. Search for others, or take the workbook."
        )
    else:
        remark(f"{counted(len(rows), 'row')}, typical ones first. Click a heading to sort.")
    st.dataframe(
        rows[:_LISTED_ROWS],
        hide_index=found.prepared.row_names is not None,
        height=min(390, 38 + 35 * max(len(rows), 1)),
        alt="The rows of the segments",
    )

    worked_out(
        found, "Finding the notable rows", lambda progress: (found.cover().points, found.silhouettes())
    )
    table = found.notable().reset_index().rename(columns=str.capitalize).to_html(index=False, border=0)
    st.html(
        f'<h2 class="cl-heading">Rows worth a look</h2><div class="cl-listing" tabindex="0">{table}</div>'
    )
    remark(
        "Typical rows lie nearest to their segment's mean, borderline ones almost as near to another, "
        "and outlying ones furthest out."
    )
    chart(found, "silhouette", height=_HEIGHT)


def another_k(lab: Lab, found: FoundSegments) -> None:
    worked_out(found, "Measuring stability", found.judgement)
    worked_out(found, "Trying other values of k", found.cuts)
    chart(found, "splits", height=max(330, 24 * found.k))
    st.html(f'<div class="cl-listing" tabindex="0">{other_k_table(found.analysis)}</div>')
    remark(
        "Variance explained always rises with k. A higher silhouette means better-parted clusters, "
        "and a stability under 0.75 that some cluster does not come back on resampled rows."
    )
    with st.container(horizontal=True):
        for k in found.cuts():
            if k != found.k:
                st.button(f"Use k = {k}", on_click=use_k, args=(lab, k))
