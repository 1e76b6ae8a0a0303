"""The slides that show all segments at once."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from algorithms import Progress
from data.wording import counted, listed

from ...arrays import Ints
from ...language.headings import brief, readable
from ...language.outcome import measured, outcome_headline, standing_out
from ...language.sentences import finding, noun_of, rule_text
from ...language.text import cut, opening, percent
from ...language.trust import are_tiers, verdict
from ...measures.analysis import Analysis
from ...measures.series import series_of
from ...measures.summary import Measure, Summary
from ..colours import tint_on_white
from ..plane import plane_of
from .canvas import BODY, Box, Deck, Line, add_block, add_table, add_text, width_of
from .charts import Bars, add_bars, add_lines, add_map, key_lines

_SEGMENTS_A_SLIDE, _COLUMNS_A_SLIDE, _MOST_IN_KEY = 16, 6, 24


def caption(names: Sequence[str], cluster: int) -> str:
    return f"{cluster} · {names[cluster]}"


def pages_of(clusters: Ints, most: int = _SEGMENTS_A_SLIDE) -> list[Ints]:
    return np.array_split(clusters, -(-len(clusters) // most))


def title_of(measure: Measure, longest: int = 44) -> str:
    level = f": {cut(measure.rule.marked[measure.position], 20)}" if measure.rule.marked else ""
    column = measure.rule.column
    return opening(readable(column) if len(column) <= longest else brief([column])[column]) + level


def _telling(summary: Summary) -> list[Measure]:
    return [each for each in summary.telling() if each in summary.unrepeated][:_COLUMNS_A_SLIDE]


def _main_columns(summary: Summary) -> str:
    if series_of(summary):
        return "level and trend"
    headings = brief(list(dict.fromkeys(each.rule.column for each in summary.telling())))
    first, *others = _telling(summary)
    main = [first, *(each for each in others if summary.explained(each) >= summary.explained(first) / 4)]
    return listed(list(dict.fromkeys(headings[each.rule.column] for each in main))[:2])


def finding_slide(deck: Deck, analysis: Analysis, names: Sequence[str]) -> None:
    summary, judgement, noun = analysis.summary, analysis.judgement(), noun_of(analysis)
    title, trust = finding(summary, judgement, noun), verdict(judgement, names)
    if not are_tiers(judgement):  # Any other grade is said by the title, or again by its reason.
        trust = trust.partition(". ")[2]
    lines = [Line(f"They differ most in {_main_columns(summary)}."), Line(trust)]
    if summary.outcomes:
        guided = f"They were chosen to differ in {measured(summary.outcomes)}."
        about = f"{summary.sizes.sum():,} {noun} in {counted(analysis.k, 'segment')}. "
        about += f"{guided} {trust}" if summary.outcomes.guided else trust
        title, lines = outcome_headline(summary, names, noun).removesuffix("."), [Line(about)]
        if (cluster := standing_out(summary.outcomes)) is not None:
            title, _, stake = title.rpartition(": ")
            rule = rule_text(analysis.rules()[cluster].conditions)
            lines[:0] = [Line(f"That segment holds {stake}.", bold=True), Line(f"Rule of thumb: {rule}.")]
    slide = deck.open_with(title, [*lines, Line(f"Source: {analysis.table.name}", scale=0.75, gap=0.8)])
    left = 0.9
    for cluster, share in enumerate(summary.shares):
        add_block(slide, Box(left, 6.1, 11.5 * share - min(0.05, 4 * share), 0.3), cluster)
        left += 11.5 * share


def size_slides(deck: Deck, analysis: Analysis, names: Sequence[str]) -> None:
    summary, noun = analysis.summary, noun_of(analysis)
    order = np.argsort(-summary.sizes, kind="stable")
    largest, smallest = (percent(summary.shares[cluster]) for cluster in order[[0, -1]])
    title = f"The largest segment holds {largest} of the {noun}, and the smallest {smallest}"
    note = f"The number of {noun} in each segment." + f" Another {summary.n_noise:,} belong to none." * bool(
        summary.n_noise
    )
    for page in pages_of(order):
        slide = deck.add(
            f"Each segment holds {largest} of the {noun}" if largest == smallest else title, note
        )
        labels = [f"{summary.sizes[cluster]:,} ({percent(summary.shares[cluster])})" for cluster in page]
        bars = Bars(noun.capitalize(), summary.sizes[page].astype(float), labels, page.tolist())
        add_bars(slide, BODY, [caption(names, cluster) for cluster in page], bars)


def map_slide(deck: Deck, analysis: Analysis, names: Sequence[str], progress: Progress) -> None:
    plane, noun = plane_of(analysis, progress=progress), noun_of(analysis)
    slide = deck.add(f"A map of the {noun}", plane.note or "A mark for each, in the colour of its segment.")
    captions = {cluster: caption(names, cluster) for cluster in range(analysis.k)}
    captions |= {-1: "In no segment"} if analysis.summary.n_noise else {}
    add_map(slide, _beside_key(slide, captions), plane, analysis.clusters[plane.rows], captions)


def _beside_key(slide: Any, captions: Mapping[int, str]) -> Box:
    """Adds the key to the segments' colours, if they are few enough. Returns the room that is left."""
    if len(captions) > _MOST_IN_KEY:
        return BODY
    width = min(max(width_of(text, 14) for text in captions.values()) + 0.5, 4.8)
    add_text(
        slide,
        BODY._replace(left=BODY.left + BODY.width - width, width=width),
        key_lines(captions),
        14,
        centred=True,
    )
    return BODY._replace(width=BODY.width - width)


def profile_slides(deck: Deck, summary: Summary, names: Sequence[str], noun: str) -> None:
    if series := series_of(summary):
        lines = {at: (caption(names, at), means) for at, means in enumerate(series.means)}
        lines[-1] = f"All {noun}", series.overall
        slide = deck.add(
            f"The segments from {series.periods[0]} to {series.periods[-1]}",
            "Means, in the table's own units.",
        )
        area = _beside_key(slide, {at: text for at, (text, _) in lines.items()})
        return add_lines(slide, area, series.periods, lines)
    measures, title = _telling(summary), f"The segments differ most in {_main_columns(summary)}"
    note = f"Means, in the table's own units. Orange is above that of all {noun}, and blue is below."
    for page in pages_of(np.arange(len(names))):
        rows = [
            ["", "Segment", *map(title_of, measures)],
            *(["", caption(names, cluster), *(each.cell(cluster) for each in measures)] for cluster in page),
            ["", f"All {noun}", *(each.cell(None) for each in measures)],
        ]
        inks: dict[tuple[int, int], int | str] = {}
        for down, cluster in enumerate(page.tolist(), 1):
            inks[down, 0] = cluster
            inks |= {
                (down, at): tint_on_white(each.contrasts[cluster]) for at, each in enumerate(measures, 2)
            }
        first = min(max(len(row[1]) for row in rows) * 0.11 + 0.4, 5.5)
        shares = [0.22, first, *[(BODY.width - first) / len(measures)] * len(measures)]
        add_table(deck.add(title, note), BODY, rows, shares, size=16, texts=2, inks=inks)
