"""What the figures share: the look of a slide, and users' text kept as text."""

import html
import json
import textwrap
from collections.abc import Sequence
from typing import Any

from plotly.graph_objects import Figure

from ...findings import Findings
from ...language.text import cut
from ..colours import DARK, PALETTE, rgba

Spec = dict[str, Any]
SLIDE = {"width": 1280, "height": 720}
"""The size at which figures are exported."""
_AXIS = {
    "gridcolor": "#e9ecf1",
    "zeroline": False,
    "ticks": "",
    "ticklabelstandoff": 4,
    "automargin": True,
    "title": {"standoff": 12},
}
_TEMPLATE = {
    "layout": {
        "font": {"family": "Arial, Helvetica, sans-serif", "size": 15, "color": "#1f2633"},
        "title": {"x": 0.02, "y": 1, "yanchor": "top", "pad": {"t": 26}, "font": {"size": 24}},
        "margin": {"l": 80, "r": 30, "t": 110, "b": 80},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "xaxis": _AXIS,
        "yaxis": _AXIS,
    }
}


def plain(text: object) -> str:
    """Plotly reads tags and entities in any text, templates after %, and LaTeX between dollar signs."""
    return html.escape(str(text), quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def wrapped(text: str, width: int, lines: int = 2) -> str:
    parts = textwrap.wrap(text, width, break_long_words=False) or [""]
    kept = [*parts[: lines - 1], cut(" ".join(parts[lines - 1 :]), max(width, 20))]
    return "<br>".join(map(plain, filter(None, kept)))


def captions(findings: Findings) -> list[str]:
    """Each segment's number, name and size, on as many lines as their count leaves room for."""
    k = len(findings.segments)
    width, lines = (32, 3) if k <= 6 else (40, 2) if k <= 10 else (56, 1)
    return [f"{wrapped(each.caption, width, lines)} ({each.size:,})" for each in findings.segments]


def listing_axis(labels: Sequence[str]) -> Spec:
    """An axis with a text at each of 0, 1, 2, …, from the top down."""
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": list(labels),
        "range": [len(labels) - 0.5, -0.5],
        "showgrid": False,
        "fixedrange": True,
        "ticklabelstandoff": 8,
        **({"tickfont": {"size": 12}} if len(labels) > 11 else {}),
    }


def slide(traces: Sequence[Spec], title: str, subtitle: str, **layout: Any) -> Figure:
    heading = {"text": plain(cut(title, 95)), "subtitle": {"text": plain(subtitle), "font": {"size": 14}}}
    return Figure(
        {"data": list(traces), "layout": {"template": _TEMPLATE, "title": heading, "height": 640, **layout}}
    )


def legend(k: int) -> Spec:
    size = 15 if k <= 10 else 13 if k <= 24 else 9
    return {"itemsizing": "constant", "valign": "top", "font": {"size": size}, "traceorder": "normal"}


def on_page(figure: Figure, dark: bool, legend: bool) -> Spec:
    """The figure without its title and white paper, for a page that has a theme and headings of its own."""
    text = figure.to_json()
    for light, lighter in zip(PALETTE, DARK, strict=True) if dark else ():
        text = text.replace(rgba(light).removesuffix("1)"), rgba(lighter).removesuffix("1)"))
    shown: Spec = json.loads(text)
    layout = shown["layout"]
    del layout["title"], layout["height"]
    layout["template"] = {"layout": {}}
    layout["hoverlabel"] = {"bgcolor": "white", "font": {"color": "#1f2633", "size": 14}, "align": "left"}
    layout.setdefault("legend", {})["font"] = {"size": 13}
    for name in [name for name in layout if name.startswith(("xaxis", "yaxis"))]:
        layout[name]["zeroline"] = False
    layout["margin"] = {"l": 10, "r": 10, "t": 10, "b": 10}
    if layout.get("yaxis", {}).get("title", {}).get("text"):
        # Left to widen the margins itself, Plotly draws every point a second time.
        layout["margin"] |= {"l": 76, "b": 64}
    layout["showlegend"] = legend and layout.get("showlegend", True)
    return shown
