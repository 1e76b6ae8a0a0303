"""A slide for each segment: what sets it apart, its rule, its profile and its typical members."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from algorithms import Progress

from ...arrays import Ints
from ...findings import Findings, SegmentFindings
from ...language.headings import readable
from ...language.profile import Statistic, own_statistics
from ...language.text import cut, opening
from ...language.values import number
from ...measures.analysis import Analysis
from ...measures.series import series_of
from ...measures.summary import Summary
from .canvas import Box, Deck, Line, add_block, add_table, add_text, heading
from .charts import Bars, add_bars, add_lines
from .fitting import widest_word, width_of

_BARS, _TYPICAL, _COLUMNS = 6, 3, 6
_REACH = 1.4
"""In standard deviations, so that most profiles share one scale."""
_FRACTION_OF_A_SECOND = re.compile(r"(?<=\d:\d\d:\d\d)\.\d+")
_WORDS, _MEMBERS = Box(0.6, 1.75, 5.6, 3.6), Box(0.6, 5.45, 12.13, 1.6)
_PROFILE_TITLE, _PROFILE = Box(6.5, 1.75, 6.23, 0.55), Box(6.4, 2.3, 6.33, 3.0)


def segment_slides(deck: Deck, analysis: Analysis, findings: Findings, progress: Progress) -> None:
    summary, typical = findings.summary, analysis.typical(_TYPICAL)
    order = summary.outcomes.ranking.tolist() if summary.outcomes else range(analysis.k)
    for done, cluster in enumerate(order):
        progress(done / analysis.k, "Making the slides")
        segment = findings.segments[cluster]
        facts = [segment.size_text, segment.stability_text]
        if segment.n_borderline:
            facts.append(f"{segment.n_borderline:,} borderline, near another segment")
        slide = deck.add(segment.caption, "  ·  ".join(filter(None, facts)))
        add_block(slide, Box(0, 0, 0.25, 7.5), segment.colour)
        add_text(slide, _WORDS, _words(segment), size=18)
        statistics = _in_profile(summary, cluster)
        _profile(slide, findings, segment, statistics)
        ruled = segment.rule.columns if segment.rule else ()
        columns = list(dict.fromkeys([*ruled, *(each.attribute.column for each in statistics)]))
        _members(slide, analysis, typical[cluster], columns[:_COLUMNS])


def _words(segment: SegmentFindings) -> list[Line]:
    lines = [Line(segment.outcome, bold=True)] if segment.outcome else []
    lines.append(heading("What sets it apart"))
    lines += [Line(opening(each.text), bullet="•") for each in segment.traits] or [Line(segment.sentence)]
    if rule := segment.rule:
        lines += [heading("Rule of thumb"), Line(opening(rule.text), bold=True)]
        lines.append(Line(f"This {rule.record}.", muted=True, scale=0.88))
    return lines


def _in_profile(summary: Summary, cluster: int) -> list[Statistic]:
    """Those behind its traits, and then others in which it lies far out. Of a series, a few periods."""
    if series := series_of(summary):
        periods = np.unique(np.linspace(0, len(series.columns) - 1, _BARS - 1, dtype=int))
        return [Statistic(series.columns[at]) for at in periods]
    return own_statistics(summary, cluster, _BARS)


def _profile(
    slide: Any, findings: Findings, segment: SegmentFindings, statistics: Sequence[Statistic]
) -> None:
    def title(note: str) -> None:
        add_text(slide, _PROFILE_TITLE, [heading("Profile"), Line(note, muted=True, scale=0.7, gap=0)])

    cluster = segment.cluster
    if series := series_of(findings.summary):
        title(f"Its median over time, and that of all {findings.noun} as a dashed line.")
        lines = {-1: ("All", series.overall), segment.colour: ("This segment", series.lines[cluster])}
        add_lines(slide, _PROFILE, series.periods, lines)
    elif statistics:
        statistics = sorted(statistics, key=lambda each: -each.contrasts[cluster])
        inks = [segment.colour if each.attribute.role == "clustered" else -1 for each in statistics]
        grey = " Grey was not clustered." if -1 in inks else ""
        title(f"Its median or share vs all {findings.noun}. Right is higher.{grey}")
        labels = [each.against_all(cluster) for each in statistics]
        contrasts = np.array([each.contrasts[cluster] for each in statistics]).clip(-2.5, 2.5).round(3)
        bars = Bars("Standard deviations from all rows", contrasts, labels, inks)
        add_bars(slide, _PROFILE, [each.title for each in statistics], bars, reach=_REACH)


def _members(slide: Any, analysis: Analysis, positions: Ints, columns: Sequence[str]) -> None:
    prepared = analysis.prepared
    cells = analysis.table.frame.iloc[prepared.rows[positions]]
    attributes = {each.attribute.column: each.attribute for each in analysis.values()}

    def shown(column: str, value: Any) -> str:
        if pd.isna(value):
            return "–"
        if (
            isinstance(value, int | float)
            and not isinstance(value, bool)
            and attributes[column].kind != "date"
        ):
            return number(attributes[column], value)
        return cut(_FRACTION_OF_A_SECOND.sub("", str(value)), 30)

    names = prepared.names_of(positions)
    if prepared.row_names is None and analysis.table.has_lines:  # As a spreadsheet numbers the file's rows.
        names = [f"Line {line}" for line in analysis.table.lines[prepared.rows[positions]]]
    table = [["Typical members", *(cut(name, 40) for name in names)]]
    for column in columns:
        table.append(
            [opening(readable(column, 40)), *(shown(column, each) for each in cells[column].tolist())]
        )
    shares = [
        max(widest_word(title, 12, bold=True), *(width_of(text, 12) for text in texts), width_of(title, 7))
        + 0.25
        for title, *texts in table
    ]
    add_table(slide, _MEMBERS, list(zip(*table, strict=True)), shares, size=12)
