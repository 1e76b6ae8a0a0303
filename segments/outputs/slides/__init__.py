"""The deck: the finding, the segments side by side, a slide for each, and how far to trust them."""

from collections.abc import Sequence

from algorithms import Progress
from algorithms._common import stage

from ...language.sentences import noun_of
from ...measures.analysis import Analysis
from .canvas import Deck
from .changes import Changes, change_slides
from .each import segment_slides
from .method import method_slides
from .outcome import outcome_slides
from .together import finding_slide, map_slide, profile_slides, size_slides


def slides(
    analysis: Analysis, names: Sequence[str], progress: Progress, changes: Changes | None = None
) -> bytes:
    analysis.judgement(stage(progress, 0, 0.3))
    deck = Deck()
    finding_slide(deck, analysis, names)
    outcome_slides(deck, analysis.summary, names)
    size_slides(deck, analysis, names)
    map_slide(deck, analysis, names, stage(progress, 0.3, 0.4))
    profile_slides(deck, analysis.summary, names, noun_of(analysis))
    segment_slides(deck, analysis, names, stage(progress, 0.7, 0.3))
    if changes:
        change_slides(deck, changes, names)
    method_slides(deck, analysis)
    return deck.to_bytes()
