"""The report: one HTML file with Plotly inside it, so that it opens anywhere and asks for nothing."""

import json
from collections.abc import Iterator, Sequence
from html import escape
from itertools import compress
from pathlib import Path
from string import Template

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure
from plotly.offline import get_plotlyjs

from algorithms import Progress
from data.wording import counted

from ..findings import Findings
from ..measures.analysis import Analysis
from .colours import colour
from .figures import figure, figure_pages
from .figures.map import map_figure
from .figures.style import SLIDE
from .outcome import outcome_section
from .overview import html_list, segments_table
from .plane import Axes, can_show, plane_of
from .tables import column_uses, notable

_LISTED_ROWS = 200
"""Of each segment, if the rows have names. The workbook has them all."""
_BORDERLINE_ROWS = 100_000
_MOST_FIGURES = 4
"""Of one kind."""
_NO_RULE = "No short rule picks out this segment well."


def report(
    analysis: Analysis,
    findings: Findings,
    progress: Progress,
    changes: Sequence[str | Figure] = (),
    axes: Axes | None = None,
) -> str:
    """`changes` are the sentences and figures of a comparison with later rows."""
    plane = plane_of(analysis, axes if axes and can_show(analysis, axes) else None, progress)
    progress(1.0, "Drawing the figures")
    segments = findings.segments
    rules = {
        "Segment": [each.caption for each in segments],
        "Rule": [each.rule.sentence if each.rule else _NO_RULE for each in segments],
    }
    warnings = html_list(each.text for each in findings.warnings)
    sections = {
        "Bear in mind": [warnings] if warnings else [],
        "Who they are": [
            outcome_section(findings),
            f'<div class="means">{segments_table(findings)}</div>',
            *([_figure(figure(analysis, findings, "outcome"))] if findings.summary.outcomes else []),
            _table(pd.DataFrame(rules)),
            _figure(map_figure(analysis, findings, plane)),
        ],
        "How they differ": list(map(_figure, _differences(analysis, findings))),
        "Who is in them": [
            *_members(analysis, findings),
            *_borderline(analysis, findings),
            _figure(figure(analysis, findings, "silhouette")),
        ],
        "What changed": [
            f"<p>{escape(each)}</p>" if isinstance(each, str) else _figure(each) for each in changes
        ],
        "How they came about": [_tree(findings)] if findings.tree else [],
        "Method": [
            _table(pd.DataFrame(findings.method.items()), header=False),
            html_list(each.text for each in findings.notes),
        ],
        "Columns": [_table(column_uses(findings))],
    }
    said = f"{findings.aside} {findings.verdict}"
    lead = f'<p class="lead"><b>{escape(findings.title)}.</b> {escape(said)}</p>'
    body = "\n".join(f"<h2>{heading}</h2>\n{''.join(parts)}" for heading, parts in sections.items() if parts)
    page = Template(Path(__file__).with_name("report.html").read_text("utf-8"))
    title = escape(f"Segments of {findings.table}")
    return page.substitute(title=title, body=lead + body, plotly=get_plotlyjs(), slide=json.dumps(SLIDE))


def _differences(analysis: Analysis, findings: Findings) -> Iterator[Figure]:
    for kind, pages in figure_pages(findings.summary).items():
        for columns in pages[:_MOST_FIGURES]:
            yield figure(analysis, findings, kind, columns)


def _members(analysis: Analysis, findings: Findings) -> Iterator[str]:
    if analysis.prepared.row_names is None:
        return
    captions = [each.caption for each in findings.segments]
    yield _table(
        notable(analysis, captions, 3).rename(columns={"name": "segment"}).rename(columns=str.capitalize)
    )
    for segment in findings.segments:
        listed = analysis.prepared.names_of(analysis.matching(cluster=segment.cluster)[:_LISTED_ROWS])
        more = f"; and {segment.size - len(listed):,} more" if segment.size > len(listed) else ""
        yield (
            f"<details><summary>{escape(segment.caption)}: its rows, most typical first</summary>"
            f"<p>{escape('; '.join(listed))}{more}</p></details>"
        )


def _borderline(analysis: Analysis, findings: Findings) -> Iterator[str]:
    captions, room = [each.caption for each in findings.segments], _BORDERLINE_ROWS // analysis.k
    for caption, rows in zip(captions, analysis.borderline(), strict=True):
        called, others = analysis.prepared.names_of(rows[:room]), analysis.placed().runner_up[rows[:room]]
        lists = [
            f"<p><b>Runner-up {escape(captions[other])}:</b> "
            f"{escape('; '.join(compress(called, others == other)))}</p>"
            for other in np.unique(others)
        ]
        more = f"<p>The workbook marks these and {len(rows) - room:,} more.</p>" if len(rows) > room else ""
        if lists:
            title = f"{escape(caption)}: {counted(len(rows), 'borderline row')}"
            yield f"<details><summary>{title}</summary>{''.join(lists)}{more}</details>"


def _tree(findings: Findings) -> str:
    lines = []
    for each in findings.tree:
        ink, weight = (colour(-1, 0.4), "normal") if each.colour is None else (colour(each.colour), "bold")
        lines.append(
            f'<p style="margin:4px 0 4px {2 * each.depth}em;padding-left:8px;border-left:6px solid {ink}">'
            f'<span style="font-weight:{weight}">{escape(each.caption)}</span> '
            f"<small>{escape(each.note)}</small></p>"
        )
    return "".join(lines)


def _table(frame: pd.DataFrame, header: bool = True) -> str:
    return frame.to_html(index=False, header=header, border=0)


def _figure(drawn: Figure) -> str:
    return (
        f'<figure data-figure="{escape(drawn.to_json())}"><div></div>'
        "<figcaption>Download as <button>PNG</button> <button>SVG</button></figcaption></figure>"
    )
