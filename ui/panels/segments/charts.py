"""A Plotly figure of the segments, in the page's theme, with buttons that save it for a slide."""

from collections.abc import Callable, Sequence
from html import escape, unescape
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import streamlit as st

from algorithms import Progress
from data.keys import digest
from segments import FoundSegments, Segments
from ui.jobs.work import compute
from ui.session.lab import new_id

from .. import components
from ..text import remark

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


def worked_out(found: FoundSegments, doing: str, work: Callable[[Progress], object]) -> None:
    """Run a slow part as a job. The segments keep what it finds."""
    compute(digest("segments", found.identity, doing), doing, work)


def file_stem(found: Segments) -> str:
    return PurePath(found.method().get("Table", "")).stem[:60] or "data"


def rows_height(found: Segments) -> int:
    """Of a chart with a line for each segment."""
    return max(290, 110 + (found.k + 1) * (46 if found.k <= 10 else 26))


def chart(
    found: Segments,
    kind: str,
    columns: Sequence[str] | None = None,
    height: int = 460,
    bare: bool = False,
) -> None:
    draw(found.figure(kind, columns), kind, file_stem(found), height, bare)


def draw(figure: "Figure", kind: str, stem: str, height: int, bare: bool = False) -> None:
    """A `bare` chart leaves its title and legend to the page; its files have them all the same."""
    from segments.outputs.figures.style import SLIDE, on_page

    shown = on_page(figure, dark=st.context.theme.type == "dark", legend=not bare)
    title, note = (
        unescape(text or "") for text in (figure.layout.title.text, figure.layout.title.subtitle.text)
    )
    with st.container(gap="xsmall"):
        if not bare:
            st.html(f'<h2 class="cl-heading">{escape(title)}</h2>')
        with st.container(key=f"{'' if bare else 'wide_'}chart_{kind}"):
            config: dict[str, Any] = {
                "displaylogo": False,
                "modeBarButtons": [["zoom2d", "pan2d", "resetScale2d"]],
            }
            config |= {"displayModeBar": "hover" if bare else False}
            st.plotly_chart(shown, height=height, config=config, key=f"figure_{kind}", alt=title)
        with st.container(horizontal=True, vertical_alignment="center", key=f"foot_{kind}", gap="xsmall"):
            remark(note or " ")
            for suffix in ("png", "svg"):
                if st.button(
                    suffix.upper(), key=f"{suffix}_{kind}", icon=":material/download:", size="small"
                ):
                    options = {**SLIDE, "format": suffix, "scale": 2 if suffix == "png" else 1}
                    options["filename"] = f"{stem}-{kind}"
                    components.mount(
                        "slide", {"id": new_id(), "figure": figure.to_json(), "options": options}
                    )
