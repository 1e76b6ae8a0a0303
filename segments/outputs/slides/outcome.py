"""The segments ranked by their outcome."""

import numpy as np

from ...findings import Findings
from ...language.outcome import interval, measured, shown
from ...language.text import opening
from .canvas import BODY, GREY, Deck
from .charts import Bars, add_bars
from .together import pages_of


def outcome_slides(deck: Deck, findings: Findings) -> None:
    if (outcomes := findings.summary.outcomes) is None:
        return
    what, overall = measured(outcomes), shown(outcomes, outcomes.overall)
    ends = (shown(outcomes, end(outcomes.means)) for end in (np.nanmin, np.nanmax))
    title = (
        f"{opening(what)} runs from {' to '.join(ends)}, against {overall} overall"
        if outcomes.differs.any()
        else f"No segment differs in {what} by more than chance"
    )
    note = (
        "With 95% intervals, on rows that did not shape the segments."
        if outcomes.guided
        else "With 95% intervals."
    )
    if not outcomes.differs.all():
        note += " Grey bars may differ from the rest by chance."
    if outcomes.after_looking:
        note += f" * Drawn after looking at {what}."
    for page in pages_of(outcomes.ranking):
        labels = [f"{shown(outcomes, outcomes.means[at])} ({interval(outcomes, at)})" for at in page]
        labels = [
            f"{text} *" if at in outcomes.after_looking else text
            for at, text in zip(page, labels, strict=True)
        ]
        inks = [findings.colours[at] if outcomes.differs[at] else GREY for at in page]
        bars = Bars(opening(what), outcomes.means[page], labels, inks)
        add_bars(deck.add(title, note), BODY, [findings.segments[at].marked_caption for at in page], bars)
