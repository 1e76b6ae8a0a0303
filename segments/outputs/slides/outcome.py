"""The segments ranked by their outcome."""

from collections.abc import Sequence

import numpy as np

from ...language.outcome import interval, measured, shown
from ...language.text import opening
from ...measures.summary import Summary
from .canvas import BODY, GREY, Deck
from .charts import Bars, add_bars
from .together import caption, pages_of


def outcome_slides(deck: Deck, summary: Summary, names: Sequence[str]) -> None:
    if (outcomes := summary.outcomes) is None:
        return
    what, overall = measured(outcomes), shown(outcomes, outcomes.overall)
    ends = (shown(outcomes, end(outcomes.means)) for end in (np.nanmin, np.nanmax))
    title = (
        f"{opening(what)} runs from {' to '.join(ends)}, against {overall} overall"
        if outcomes.differs.any()
        else f"No segment differs in {what} by more than chance"
    )
    note = "With 95% intervals" + ", on rows that did not shape the segments" * outcomes.guided
    note += "." + " Grey bars differ from the rest by no more than chance." * (not outcomes.differs.all())
    for page in pages_of(outcomes.ranking):
        labels = [f"{shown(outcomes, outcomes.means[at])} ({interval(outcomes, at)})" for at in page]
        inks = [int(at) if outcomes.differs[at] else GREY for at in page]
        bars = Bars(opening(what), outcomes.means[page], labels, inks)
        slide = deck.add(title, note)
        add_bars(slide, BODY, [caption(names, at) for at in page], bars)
