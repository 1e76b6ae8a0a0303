"""The Segments page's views of the rows at hand."""

from collections.abc import Callable, Sequence
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from data.wording import counted
from segments import FoundSegments
from segments.language.text import cut
from segments.measures.series import series_of
from segments.measures.summary import Measure
from segments.outputs.overview import other_k_table
from ui.session.lab import Lab

from ..text import remark
from .cards import draw_cards
from .charts import chart, rows_height, worked_out
from .count import use_k
from .map import draw_map
from .outcome import ranked

_HEIGHT = 500
_LISTED_ROWS = 2000


def headline(place: DeltaGenerator, found: FoundSegments) -> None:
    noise = f" {counted(found.summary.n_noise, 'row')} of noise belong to none." * bool(found.summary.n_noise)
    verdict = found.verdict if found.is_judged else "Checking how far they can be trusted…"
    place.html(
        f'<p class="cl-answer" role="status"><strong>{found.headline}</strong> {escape(verdict)}{noise}</p>'
    )


def overview(lab: Lab, found: FoundSegments) -> Callable[[], None]:
    """The map and a card for each segment. Returns what fills in their slow parts."""
    ranked(found, found.noun)
    cards, plane = st.columns(2, gap="medium")
    with cards:
        fill_in_cards = draw_cards(lab, found)
    with plane:
        fill_in_map = draw_map(lab, found)

    def fill_in() -> None:
        fill_in_cards()
        fill_in_map()

    return fill_in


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
    columns = [] if series_of(found.summary) else found.summary.telling()  # Years are drawn as lines.
    chart(
        found,
        "profiles",
        _page_of("Columns, most telling first", columns, HEATMAP_COLUMNS),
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
    with st.container(horizontal=True, vertical_alignment="bottom"):
        search = st.text_input("Search", placeholder="A name, an ID or any word", icon=":material/search:")
        options = ["All", *(f"{cluster} · {name}" for cluster, name in enumerate(found.names))]
        cluster = options.index(st.selectbox("Segment", options)) - 1
        worked_out(found, "Finding the borderline rows", lambda progress: found.analysis.borderline())
        n_borderline = sum(map(len, found.analysis.borderline()))
        only_borderline = st.toggle(f"Only the {n_borderline:,} borderline", key="only_borderline")
    rows = found.members(
        search, None if cluster < 0 else cluster, _LISTED_ROWS + 1, borderline=only_borderline
    )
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

    worked_out(found, "Finding the notable rows", lambda progress: found.silhouettes())
    table = found.notable().reset_index().rename(columns=str.capitalize).to_html(index=False, border=0)
    st.html(
        f'<h2 class="cl-heading">Rows worth a look</h2><div class="cl-listing" tabindex="0">{table}</div>'
    )
    remark(
        "Typical rows lie nearest to their segment's mean, borderline ones near its border with another, "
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
