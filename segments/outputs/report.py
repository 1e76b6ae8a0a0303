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

from ..language.method import method_and_trust
from ..language.sentences import rule_sentences
from ..measures.analysis import Analysis
from .figures import figure
from .figures.columns import HEATMAP_COLUMNS, SPREAD_COLUMNS, categorical, spreadable
from .figures.style import SLIDE
from .overview import other_k_table, overview
from .tables import notable

_LISTED_ROWS = 200
"""Of each segment, if the rows have names. The workbook has them all."""
_BORDERLINE_ROWS = 100_000
_MOST_FIGURES = 6
"""Of one kind."""


def report(
    analysis: Analysis, names: Sequence[str], progress: Progress, changes: Sequence[str | Figure] = ()
) -> str:
    """`changes` are the sentences and figures of a comparison with later rows."""
    analysis.judgement(progress)
    analysis.cuts(progress)
    if analysis.pca_hides():
        analysis.neighbours(progress)
    progress(1.0, "Drawing the figures")
    sections = {
        "Who they are": [
            f'<div class="means">{overview(analysis.summary, names, analysis.judgement())}</div>',
            *([_figure(figure(analysis, names, "outcome"))] if analysis.summary.outcomes else []),
            _table(pd.DataFrame({"Segment": _captions(names), "Rule": rule_sentences(analysis)})),
            _figure(figure(analysis, names, "map")),
        ],
        "How they differ": list(map(_figure, _differences(analysis, names))),
        "Who is in them": [
            _table(notable(analysis, names, 5).reset_index()),
            *_members(analysis, names),
            *_borderline(analysis, names),
            _figure(figure(analysis, names, "silhouette")),
        ],
        "What changed": [
            f"<p>{escape(each)}</p>" if isinstance(each, str) else _figure(each) for each in changes
        ],
        "Another k": [_figure(figure(analysis, names, "splits")), other_k_table(analysis)],
        "Method": [_table(pd.DataFrame(method_and_trust(analysis).items()), header=False)],
    }
    body = "\n".join(f"<h2>{heading}</h2>\n{''.join(parts)}" for heading, parts in sections.items() if parts)
    page = Template(Path(__file__).with_name("report.html").read_text("utf-8"))
    title = escape(f"Segments of {analysis.table.name}")
    return page.substitute(title=title, body=body, plotly=get_plotlyjs(), slide=json.dumps(SLIDE))


def _differences(analysis: Analysis, names: Sequence[str]) -> Iterator[Figure]:
    pages = (
        ("profiles", [each.name for each in analysis.summary.telling()], HEATMAP_COLUMNS),
        (
            "spread",
            [each.name for each in spreadable(analysis) if each in analysis.summary.measures],
            SPREAD_COLUMNS,
        ),
        ("others", [each.name for each in analysis.others().telling()], HEATMAP_COLUMNS),
        ("makeup", list(dict.fromkeys(each.rule.column for each in categorical(analysis))), 1),
    )
    for kind, columns, width in pages:
        for start in range(0, len(columns), width)[:_MOST_FIGURES]:
            yield figure(analysis, names, kind, columns[start : start + width])


def _members(analysis: Analysis, names: Sequence[str]) -> Iterator[str]:
    if analysis.prepared.row_names is None:
        return
    for cluster, (name, size) in enumerate(zip(names, analysis.summary.sizes, strict=True)):
        listed = analysis.prepared.names_of(analysis.matching(cluster=cluster)[:_LISTED_ROWS])
        more = f"; and {size - len(listed):,} more" * bool(size > len(listed))
        yield (
            f"<details><summary>{cluster} · {escape(name)}: its rows, most typical first</summary>"
            f"<p>{escape('; '.join(listed))}{more}</p></details>"
        )


def _borderline(analysis: Analysis, names: Sequence[str]) -> Iterator[str]:
    captions, room = _captions(names), _BORDERLINE_ROWS // analysis.k
    for caption, rows in zip(captions, analysis.borderline(), strict=True):
        called, others = analysis.prepared.names_of(rows[:room]), analysis.cover().neighbour[rows[:room]]
        lists = [
            f"<p><b>Runner-up {escape(captions[other])}:</b> "
            f"{escape('; '.join(compress(called, others == other)))}</p>"
            for other in np.unique(others)
        ]
        more = f"<p>The workbook marks these and {len(rows) - room:,} more.</p>" * (len(rows) > room)
        if lists:
            title = f"{escape(caption)}: {counted(len(rows), 'borderline row')}"
            yield f"<details><summary>{title}</summary>{''.join(lists)}{more}</details>"


def _captions(names: Sequence[str]) -> list[str]:
    return [f"{cluster} · {name}" for cluster, name in enumerate(names)]


def _table(frame: pd.DataFrame, header: bool = True) -> str:
    return frame.to_html(index=False, header=header, border=0)


def _figure(drawn: Figure) -> str:
    return (
        f'<figure data-figure="{escape(drawn.to_json())}"><div></div>'
        "<figcaption>Download as <button>PNG</button> <button>SVG</button></figcaption></figure>"
    )
