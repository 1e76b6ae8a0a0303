"""The slides that show all segments at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from data.wording import counted

from ...arrays import Ints
from ...findings import Findings
from ...language.outcome import AFTER_LOOKING, standing_out
from ...language.profile import Statistic, main_statistics, statistics_note
from ...language.text import cut, opening, percent
from ...measures.series import series_of
from ..colours import tint_on_white
from .canvas import BODY, Box, Deck, Line, add_block, add_table, add_text
from .charts import Bars, add_bars, add_lines
from .fitting import height_of, widest_word, width_of

_SEGMENTS_A_SLIDE, _COLUMNS_A_SLIDE, _MOST_DESCRIBED, _MOST_IN_KEY = 16, 7, 8, 24
_SWATCH = 0.22
_BAR = Box(0.9, 6.2, 11.5, 0.25)


def pages_of(clusters: Ints, most: int = _SEGMENTS_A_SLIDE) -> list[Ints]:
    return np.array_split(clusters, -(-len(clusters) // most))


def finding_slide(deck: Deck, findings: Findings) -> None:
    lines, outcomes = [], findings.summary.outcomes
    if outcomes and (cluster := standing_out(outcomes)) is not None:
        segment = findings.segments[cluster]
        lines.append(Line(f"That segment holds {segment.stake}.", bold=True))
        if cluster in outcomes.after_looking:
            lines.append(Line(AFTER_LOOKING))
        if segment.rule:
            lines.append(Line(f"Rule of thumb: {segment.rule.text}."))
    if findings.aside:
        lines.append(Line(findings.aside, bold=True))
    lines.append(Line(findings.verdict))
    if gravest := findings.gravest:
        more = (
            f" The last slides have {counted(len(gravest) - 1, 'more such warning')}." if gravest[1:] else ""
        )
        lines.append(Line(f"Bear in mind: {cut(gravest[0].text, 300)}{more}", bold=True, scale=0.85))
    slide = deck.open_with(findings.title, [*lines, Line(f"Source: {findings.table}", scale=0.75, gap=0.8)])
    _size_bar(slide, findings)


def _size_bar(slide: Any, findings: Findings) -> None:
    """Under each part stands its name or, if there is no room, its number."""
    left = _BAR.left
    for segment in findings.segments:
        width = _BAR.width * segment.share
        part = _BAR._replace(left=left, width=width - min(0.05, width / 3))
        add_block(slide, part, segment.colour)
        below, room = part._replace(top=_BAR.top + _BAR.height, height=0.75), part.width - 0.2
        for text in (segment.caption, str(segment.number)):
            if widest_word(text, 12) < room and height_of(text, 12, room) <= 0.65:
                add_text(slide, below, [Line(text, on_dark=True)], 12)
                break
        left += width


def overview_slides(deck: Deck, findings: Findings) -> None:
    """Who the segments are, in words. Of many, only their sizes."""
    summary, noun, segments = findings.summary, findings.noun, findings.segments
    noise = f"Another {summary.n_noise:,} {noun} belong to no segment." if summary.n_noise else ""
    if len(segments) > _MOST_DESCRIBED:
        return _size_slides(deck, findings, noise)
    rows, inks = [["", "Segment", noun.capitalize(), "What sets it apart"]], {}
    for down, segment in enumerate(segments, 1):
        traits = [opening(each.text) for each in segment.traits[: max(2, 18 // len(segments))]]
        rows.append(
            [
                "",
                segment.marked_caption,
                f"{segment.size:,} ({percent(segment.share)})",
                "\n".join(traits) or segment.sentence,
            ]
        )
        inks[down, 0] = segment.colour
    slide = deck.add(
        f"Who is in the {len(segments)} segments" if segments[1:] else "Who is in the segment", noise
    )
    area = BODY if noise else BODY._replace(top=1.4, height=5.55)
    add_table(slide, area, rows, [_SWATCH, 3.6, 1.7, 6.6], size=16, texts=4, inks=inks, bold_column=1)


def _size_slides(deck: Deck, findings: Findings, note: str) -> None:
    summary, noun = findings.summary, findings.noun
    order = np.argsort(-summary.sizes, kind="stable")
    largest, smallest = (percent(summary.shares[cluster]) for cluster in order[[0, -1]])
    title = f"The largest segment holds {largest} of the {noun}, and the smallest {smallest}"
    for page in pages_of(order):
        segments = [findings.segments[cluster] for cluster in page]
        slide = deck.add(
            f"Each segment holds {largest} of the {noun}" if largest == smallest else title, note
        )
        labels = [f"{each.size:,} ({percent(each.share)})" for each in segments]
        bars = Bars(
            noun.capitalize(), summary.sizes[page].astype(float), labels, [each.colour for each in segments]
        )
        add_bars(slide, BODY, [each.marked_caption for each in segments], bars)


def beside_key(slide: Any, key: Sequence[Line]) -> Box:
    """Adds a legend as text, since a chart's own neither keeps the order nor fits long names.

    Returns the room that is left.
    """
    if len(key) > _MOST_IN_KEY:
        return BODY
    width = min(max(width_of(line.text, 14) for line in key) + 0.5, 4.2)
    add_text(slide, BODY._replace(left=BODY.left + BODY.width - width, width=width), key, 14, centred=True)
    return BODY._replace(width=BODY.width - width)


def profile_slides(deck: Deck, findings: Findings) -> None:
    summary, noun = findings.summary, findings.noun
    if series := series_of(summary):
        lines = {each.colour: (each.caption, series.lines[each.cluster]) for each in findings.segments}
        lines[-1] = f"All {noun}", series.overall
        note = f"{statistics_note(map(Statistic, series.columns))}."
        slide = deck.add(f"The segments from {series.periods[0]} to {series.periods[-1]}", note)
        area = beside_key(slide, [Line(text, bullet="■", ink=ink) for ink, (text, _) in lines.items()])
        return add_lines(slide, area, series.periods, lines)
    statistics = main_statistics(summary, _COLUMNS_A_SLIDE)
    if len(findings.segments) < 2 or not statistics:
        return
    title = f"The segments can be told apart by {findings.theme}"
    note = f"{statistics_note(statistics)}. A darker cell is higher."
    for page in pages_of(np.arange(len(findings.segments))):
        segments = [findings.segments[cluster] for cluster in page]
        rows = [
            ["", "Segment", *(each.title for each in statistics)],
            *(["", own.caption, *(each.cell(own.cluster) for each in statistics)] for own in segments),
            ["", f"All {noun}", *(each.cell(None) for each in statistics)],
        ]
        inks: dict[tuple[int, int], int | str] = {}
        for down, segment in enumerate(segments, 1):
            inks[down, 0] = segment.colour
            for across, each in enumerate(statistics, 2):
                inks[down, across] = tint_on_white(each.contrasts[segment.cluster])
        names = min(max(width_of(each.caption, 14) for each in segments) + 0.3, 3.6)
        others = [max(widest_word(each.title, 14, bold=True), 0.9) + 0.25 for each in statistics]
        add_table(deck.add(title, note), BODY, rows, [_SWATCH, names, *others], size=16, texts=2, inks=inks)
