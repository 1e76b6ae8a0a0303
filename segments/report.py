"""The report: one HTML file with Plotly inside it, so that it opens anywhere and asks for nothing."""

import json
from collections.abc import Iterator
from html import escape
from pathlib import Path
from string import Template

import pandas as pd
from plotly.graph_objects import Figure
from plotly.offline import get_plotlyjs

from algorithms import Progress

from .figures.columns import HEATMAP_COLUMNS, SPREAD_COLUMNS, categorical, spreadable
from .figures.style import SLIDE
from .found import FoundSegments
from .members import matching
from .overview import other_k_table, overview
from .workbook import method_facts

_LISTED_ROWS = 200
"""Of each segment, if the rows have names. The workbook has them all."""
_MOST_FIGURES = 6
"""Of one kind."""


def report(found: FoundSegments, progress: Progress) -> str:
    found.judgement(progress)
    found.cuts(progress)
    progress(1.0, "Drawing the figures")
    sections = {
        "Who they are": [f'<div class="means">{overview(found)}</div>', _figure(found.figure("map"))],
        "How they differ": list(map(_figure, _differences(found))),
        "Who is in them": [
            _table(found.notable(5).reset_index()),
            *_members(found),
            _figure(found.figure("silhouette")),
        ],
        "Another k": [_figure(found.figure("splits")), other_k_table(found)],
        "Method": [_table(pd.DataFrame(method_facts(found).items()), header=False)],
    }
    body = "\n".join(f"<h2>{heading}</h2>\n{''.join(parts)}" for heading, parts in sections.items())
    page = Template(Path(__file__).with_name("report.html").read_text("utf-8"))
    title = escape(f"Segments of {found.table.name}")
    return page.substitute(title=title, body=body, plotly=get_plotlyjs(), slide=json.dumps(SLIDE))


def _differences(found: FoundSegments) -> Iterator[Figure]:
    pages = (
        ("profiles", [each.name for each in found.summary.telling()], HEATMAP_COLUMNS),
        (
            "spread",
            [each.name for each in spreadable(found) if each in found.summary.measures],
            SPREAD_COLUMNS,
        ),
        ("others", [each.name for each in found.others().telling()], HEATMAP_COLUMNS),
        ("makeup", list(dict.fromkeys(each.rule.column for each in categorical(found))), 1),
    )
    for kind, names, width in pages:
        for start in range(0, len(names), width)[:_MOST_FIGURES]:
            yield found.figure(kind, names[start : start + width])


def _members(found: FoundSegments) -> Iterator[str]:
    if found.prepared.row_names is None:
        return
    for cluster, (name, size) in enumerate(zip(found.names, found.summary.sizes, strict=True)):
        names = found.prepared.names_of(matching(found, "", cluster)[:_LISTED_ROWS])
        more = f"; and {size - len(names):,} more" * bool(size > len(names))
        yield (
            f"<details><summary>{cluster} · {escape(name)}: its rows, most typical first</summary>"
            f"<p>{escape('; '.join(names))}{more}</p></details>"
        )


def _table(frame: pd.DataFrame, header: bool = True) -> str:
    return frame.to_html(index=False, header=header, border=0)


def _figure(figure: Figure) -> str:
    return (
        f'<figure data-figure="{escape(figure.to_json())}"><div></div>'
        "<figcaption>Download as <button>PNG</button> <button>SVG</button></figcaption></figure>"
    )
