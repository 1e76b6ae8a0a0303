"""A slide for each segment: what sets it apart, its rule, its profile and its typical members."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from algorithms import Progress

from ...arrays import Ints
from ...language.headings import readable
from ...language.outcome import measured, outcome_lines, shown
from ...language.sentences import noun_of, points, rule_record, rule_text
from ...language.text import cut, opening, percent
from ...language.trust import stability_text
from ...measures.analysis import Analysis
from ...measures.series import series_of
from ...measures.summary import Measure, Summary
from .canvas import Box, Deck, Line, add_block, add_table, add_text, heading
from .charts import Bars, add_bars, add_lines
from .together import caption, title_of

_BARS, _TYPICAL, _COLUMNS = 6, 3, 6
_REACH = 1.4
"""In standard deviations, so that most profiles share one scale."""
_WORTH_A_BAR = 0.2
"""The contrast from which a column that was not clustered joins the profile."""
_WORDS, _MEMBERS = Box(0.6, 1.75, 5.0, 3.55), Box(0.6, 5.4, 12.13, 1.55)
_PROFILE_TITLE, _PROFILE = Box(5.9, 1.75, 6.83, 0.55), Box(5.8, 2.3, 6.93, 3.0)


def segment_slides(deck: Deck, analysis: Analysis, names: Sequence[str], progress: Progress) -> None:
    summary, noun, typical = analysis.summary, noun_of(analysis), analysis.typical(_TYPICAL)
    traits, rules = points(summary), analysis.rules()
    order = summary.outcomes.ranking.tolist() if summary.outcomes else range(analysis.k)
    for done, cluster in enumerate(order):
        progress(done / analysis.k, "Making the slides")
        rule = rules[cluster]
        size, n_borderline = summary.sizes[cluster], len(analysis.borderline()[cluster])
        facts = [
            f"{size:,} of {len(analysis.clusters):,} {noun} ({percent(summary.shares[cluster])})",
            stability_text(analysis.judgement(), cluster),
            f"{n_borderline:,} borderline, near another segment" * bool(n_borderline),
        ]
        slide = deck.add(caption(names, cluster), "  ·  ".join(filter(None, facts)))
        add_block(slide, Box(0, 0, 0.25, 7.5), cluster)
        lines = [
            *_outcome(summary, cluster, noun),
            heading("What sets it apart"),
            *(Line(opening(trait), bullet="•") for trait in traits[cluster]),
            heading("Rule of thumb"),
            Line(opening(rule_text(rule.conditions)), bold=True),
            Line(f"This {rule_record(rule, size)}.", muted=True, scale=0.88),
        ]
        add_text(slide, _WORDS, lines, size=18)
        measures = _in_profile(analysis, cluster)
        _profile(slide, analysis, cluster, measures)
        ruled = [condition.column for condition in rule.conditions]
        columns = list(dict.fromkeys([*ruled, *(measure.rule.column for measure in measures)]))
        _members(slide, analysis, typical[cluster], columns[:_COLUMNS])


def _outcome(summary: Summary, cluster: int, noun: str) -> list[Line]:
    if (outcomes := summary.outcomes) is None:
        return []
    own, overall = (shown(outcomes, each) for each in (outcomes.means[cluster], outcomes.overall))
    doubt = "" if outcomes.differs[cluster] else ", which may be chance"
    return [
        heading(measured(outcomes)),
        Line(f"{own} against {overall} overall{doubt}", bold=True),
        Line(f"{outcome_lines(summary, noun)[cluster]}.", muted=True, scale=0.88),
    ]


def _in_profile(analysis: Analysis, cluster: int) -> list[Measure]:
    """The clustered columns in which it lies furthest out, and then others. Of a series, a few periods."""
    if series := series_of(analysis.summary):
        return [
            series.measures[at]
            for at in np.unique(np.linspace(0, len(series.measures) - 1, _BARS - 1, dtype=int))
        ]

    def furthest(measures: list[Measure]) -> list[Measure]:
        return sorted(measures, key=lambda each: -abs(each.contrasts[cluster]))

    # The outcome has its own figure, from rows that did not shape the segments.
    outcome = analysis.summary.outcomes and analysis.summary.outcomes.column
    others = [
        each
        for each in analysis.others().unrepeated
        if each.rule.column != outcome and abs(each.contrasts[cluster]) >= _WORTH_A_BAR
    ]
    return [*furthest(analysis.summary.unrepeated), *furthest(others)][:_BARS]


def _profile(slide: Any, analysis: Analysis, cluster: int, measures: Sequence[Measure]) -> None:
    if series := series_of(analysis.summary):
        note = "Its mean over time, and that of all as a dashed line."
        add_text(slide, _PROFILE_TITLE, [heading("Profile"), Line(note, muted=True, scale=0.7, gap=0)])
        lines = {-1: ("All", series.overall), cluster: ("This segment", series.means[cluster])}
        return add_lines(slide, _PROFILE, series.periods, lines)
    inks = [cluster if each in analysis.summary.measures else -1 for each in measures]
    note = "Its mean vs that of all; bars in standard deviations." + " Grey was not clustered." * (-1 in inks)
    add_text(slide, _PROFILE_TITLE, [heading("Profile"), Line(note, muted=True, scale=0.7, gap=0)])
    labels = [
        each.cell(cluster) + f" vs {each.cell(None)}" * (each.rule.kind != "ordered") for each in measures
    ]
    contrasts = np.array([each.contrasts[cluster] for each in measures]).round(3)
    bars = Bars("Standard deviations from the mean of all", contrasts, labels, inks)
    add_bars(slide, _PROFILE, [title_of(each, 30) for each in measures], bars, reach=_REACH)


def _members(slide: Any, analysis: Analysis, positions: Ints, columns: Sequence[str]) -> None:
    prepared = analysis.prepared
    cells = analysis.table.frame.iloc[prepared.rows[positions]][list(columns)]
    rows = [
        ["Typical members", *(opening(readable(column, 40)) for column in columns)],
        *(
            [cut(name, 40), *map(_cell, row)]
            for name, row in zip(prepared.names_of(positions), cells.astype(object).to_numpy(), strict=True)
        ),
    ]
    add_table(slide, _MEMBERS, rows, [1.8, *[1] * len(columns)], size=12)


def _cell(value: Any) -> str:
    if pd.isna(value):
        return "–"
    if isinstance(value, bool) or not isinstance(value, int | float):
        return cut(str(value), 24)
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"
