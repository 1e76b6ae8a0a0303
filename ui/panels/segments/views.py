"""The Segments page's views of the rows at hand."""

from collections.abc import Callable, Sequence
from functools import partial
from html import escape

import streamlit as st

from data.notices import Notice
from data.wording import counted
from segments import FoundSegments
from segments.findings import Findings
from segments.language.text import cut
from ui.session.lab import Lab

from ..text import remark
from . import only, steering
from .cards import draw_cards
from .charts import chart, rows_height, worked_out
from .map import Action, draw_explorer
from .other_ways import draw_other_ways

_MENUS = {
    "profiles": "Columns, most telling first",
    "spread": "Spread of the columns",
    "others": "Columns that were not clustered",
    "makeup": "Category",
}


def headline(findings: Findings) -> None:
    verdict = findings.verdict or "Checking how far they can be trusted…"
    if n_noise := findings.summary.n_noise:
        verdict += f" {counted(n_noise, 'row')} of noise belong to none."
    answer = f"<strong>{escape(findings.headline)}</strong> {escape(verdict)}"
    st.html(f'<p class="cl-answer" role="status" tabindex="0">{answer}</p>')


def own_notices(lab: Lab, findings: Findings) -> list[Notice]:
    """Those about the segments. The table's own stand above the answer, and under What was done."""
    dataset = lab.dataset
    of_table = (*dataset.as_read.notices, *dataset.table.notices, *dataset.prepared.notices)
    return [each for each in findings.notices if each not in of_table and each.kind != "repeated ID"]


def overview(lab: Lab, found: FoundSegments, findings: Findings) -> Callable[[], None]:
    """The cards, the explorer and the other answers. Returns what fills in the explorer's slow part."""
    actions = [
        Action(
            "Make a segment",
            partial(steering.make_segment, lab, found),
            "These rows become a segment of their own.",
        ),
        Action(
            "More like these",
            partial(steering.more_like, lab, found),
            "Finds the segment that these rows are examples of. Do it once for each kind that you know.",
        ),
        Action("Only these", partial(only.keep_only, lab), "Looks for segments among these rows alone."),
        Action("Leave these out", partial(only.leave_out, lab), "Looks for segments among the other rows."),
    ]
    with st.container(key="segments_list", gap="xsmall"):
        draw_cards(
            lab, found, findings, [each for each in own_notices(lab, findings) if each.severity != "note"]
        )
        with st.container(key="other_ways", gap="xsmall"):
            draw_other_ways(lab, found)
    return draw_explorer(lab, found, actions)


def _page_of(label: str, pages: Sequence[list[str]]) -> list[str]:
    """A menu over the columns, a slide's worth at a time."""
    if len(pages) == 1:
        return pages[0]
    return pages[st.selectbox(label, range(len(pages)), format_func=lambda at: cut(", ".join(pages[at]), 80))]


def differences(lab: Lab, found: FoundSegments) -> None:
    from segments.outputs.figures import figure_pages

    for kind, pages in figure_pages(found.summary).items():
        chart(found, kind, _page_of(_MENUS[kind], pages), rows_height(found))

    worked_out(found, "Finding the notable rows", lambda progress: found.analysis.silhouettes())
    table = (
        found.notable().reset_index(drop=True).rename(columns=str.capitalize).to_html(index=False, border=0)
    )
    st.html(
        f'<h2 class="cl-heading">Rows worth a look</h2><div class="cl-listing" tabindex="0">{table}</div>'
    )
    remark(
        "Typical rows lie nearest to their segment's mean, borderline ones near its border with another, "
        "and outlying ones furthest out."
    )
    chart(found, "silhouette", height=500)
