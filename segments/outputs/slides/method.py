"""The last slides: how the segments were found, and what to bear in mind."""

from ...language.method import method_and_trust
from ...language.text import cut
from ...language.warnings import warnings_of
from ...measures.analysis import Analysis
from .canvas import BODY, Deck, add_table, row_heights

_AREA = BODY._replace(top=1.4, height=5.55)
_AMONG_WARNINGS = ("Warnings", "Decided automatically", "Gaps")
_WIDTHS, _LONGEST = (2.0, 10.13), 600


def method_slides(deck: Deck, analysis: Analysis) -> None:
    facts = [(item, text) for item, text in method_and_trust(analysis).items() if item not in _AMONG_WARNINGS]
    said = warnings_of(analysis.table, analysis.prepared, for_python=False)
    warnings = [("Bear in mind" * (not place), text) for place, text in enumerate(said)]
    pages: list[list[tuple[str, str]]] = [[]]
    for item, text in (*facts, *warnings):
        row = item, cut(text, _LONGEST)
        if sum(row_heights([*pages[-1], row], _WIDTHS, 12)) > _AREA.height:
            pages.append([])
        pages[-1].append(row)
    for place, rows in enumerate(pages):
        slide = deck.add("How the segments were found" + ", continued" * bool(place))
        add_table(slide, _AREA, rows, _WIDTHS, texts=2, headed=False)
