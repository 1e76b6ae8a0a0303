"""The deck: the finding, the segments side by side, a slide for each, and how far to trust them."""

from algorithms import Progress
from algorithms.progress import stage

from ...findings import Findings
from ...measures.analysis import Analysis
from ..plane import Axes, can_show, plane_of
from .canvas import Deck
from .changes import Changes, change_slides
from .each import segment_slides
from .map import map_slide
from .method import method_slides, tree_slides
from .outcome import outcome_slides
from .together import finding_slide, overview_slides, profile_slides


def slides(
    analysis: Analysis,
    findings: Findings,
    progress: Progress,
    changes: Changes | None = None,
    axes: Axes | None = None,
) -> bytes:
    plane = plane_of(analysis, axes if axes and can_show(analysis, axes) else None, stage(progress, 0, 0.5))
    deck = Deck()
    finding_slide(deck, findings)
    overview_slides(deck, findings)
    outcome_slides(deck, findings)
    map_slide(deck, findings, plane, analysis.clusters[plane.rows])
    profile_slides(deck, findings)
    segment_slides(deck, analysis, findings, stage(progress, 0.5, 0.5))
    if changes:
        change_slides(deck, changes, findings)
    tree_slides(deck, findings)
    method_slides(deck, findings)
    return deck.to_bytes()
