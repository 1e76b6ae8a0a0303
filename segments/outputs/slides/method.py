"""The last slides: how the segments came about and were found, and what to bear in mind."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

import numpy as np

from ...findings import Findings
from ...language.text import cut
from .canvas import BODY, Deck, Line, add_table, add_text, row_heights

_AREA = BODY._replace(top=1.4, height=5.55)
_WIDTHS, _SIZE, _LONGEST = (2.2, 9.93), 12, 2400
_BRANCHES = 18


def tree_slides(deck: Deck, findings: Findings) -> None:
    lines = [
        Line(
            f"{each.caption} ({each.note})" if each.note else each.caption,
            muted=each.colour is None,
            depth=each.depth,
            bullet="■",
            ink=-1 if each.colour is None else each.colour,
        )
        for each in findings.tree
    ]
    for start in range(0, len(lines), _BRANCHES):
        slide = deck.add("How the segments came about", "Those with a number are the segments of this deck.")
        add_text(slide, BODY, lines[start : start + _BRANCHES], 18)


def method_slides(deck: Deck, findings: Findings) -> None:
    rows = [
        *(("Bear in mind", each.text) for each in findings.warnings),
        ("Grade", findings.verdict),
        *findings.method.items(),
        *findings.column_lines.items(),
        *(("Decided automatically", each.text) for each in findings.notes),
    ]
    rows = [(item, cut(text, _LONGEST)) for item, text in rows if text]
    # The type may shrink a little to save a slide, and the slides are filled evenly.
    ends = np.cumsum(row_heights(rows, _WIDTHS, _SIZE - 1, headed=False))
    places = (ends - 1e-9) // (ends[-1] / np.ceil(ends[-1] / _AREA.height))
    for place, page in groupby(zip(places, rows, strict=True), itemgetter(0)):
        slide = deck.add("How the segments were found, continued" if place else "How the segments were found")
        cells = _without_repeats([row for _, row in page])
        add_table(slide, _AREA, cells, _WIDTHS, size=_SIZE + 2, texts=2, headed=False, most_spare=0.12)


def _without_repeats(rows: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    return [("" if at and item == rows[at - 1][0] else item, text) for at, (item, text) in enumerate(rows)]
