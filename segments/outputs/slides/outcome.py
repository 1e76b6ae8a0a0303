"""The slides on the outcome, and on what changed."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
import pandas as pd

from ...language.outcome import interval, measured, shown
from ...language.text import opening, percent
from ...measures.summary import Summary
from .canvas import BODY, Deck, Line, add_table, add_text
from .charts import Bars, add_bars
from .together import caption, pages_of

_GREY, _MOST_FLOWS = "C3C9D3", 10


class Changes(Protocol):
    """What the deck needs of a `Comparison`."""

    @property
    def findings(self) -> list[str]: ...
    @property
    def warnings(self) -> list[str]: ...
    @property
    def shares(self) -> pd.DataFrame: ...
    @property
    def flows(self) -> pd.DataFrame | None: ...
    @property
    def fits(self) -> bool | None: ...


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
        inks = [int(at) if outcomes.differs[at] else _GREY for at in page]
        bars = Bars(opening(what), outcomes.means[page], labels, inks)
        slide = deck.add(title, note)
        add_bars(slide, BODY, [caption(names, at) for at in page], bars)


def change_slides(deck: Deck, changes: Changes, names: Sequence[str]) -> None:
    titles = {
        True: "The segments still fit",
        False: "The segments no longer fit",
        None: "Too few rows to judge the fit",
    }
    lines = [Line(each, bullet="•", gap=0.8) for each in changes.findings]
    lines += [Line(each, muted=True, scale=0.8, gap=0.8) for each in changes.warnings]
    add_text(
        deck.add(f"What changed: {titles[changes.fits].lower()}"), BODY._replace(top=1.5), lines, size=20
    )

    shares = changes.shares
    for page in pages_of(np.arange(len(names)), 8):
        rows = shares.iloc[page]
        then = Bars(
            "Then",
            rows["then"].to_numpy(),
            [f"{percent(each)} then" for each in rows["then"]],
            [_GREY] * len(page),
        )
        labels = [
            f"{percent(now)} now{' *' * bool(sure)}"
            for now, sure in zip(rows["now"], rows["differs"], strict=True)
        ]
        note = (
            "A star marks a change beyond chance." if shares["differs"].any() else "No change exceeds chance."
        )
        slide = deck.add("Each segment's share, then and now", note)
        add_bars(
            slide,
            BODY,
            [caption(names, at) for at in page],
            then,
            Bars("Now", rows["now"].to_numpy(), labels, page.tolist()),
        )

    if changes.flows is not None and len(names) <= _MOST_FLOWS:
        flows = changes.flows
        starts = [*(caption(names, at) for at in range(len(names))), *flows.index[len(names) :]]
        header = ["Then", *(f"Now in {at}" for at in range(len(names))), *flows.columns[len(names) :]]
        cells = [
            [start, *(f"{count:,}" if count else "–" for count in row)]
            for start, row in zip(starts, flows.to_numpy(), strict=True)
        ]
        stayed = dict.fromkeys(((at + 1, at + 1) for at in range(len(names))), "E9ECF1")
        slide = deck.add("Who moved where", "Those in the shaded cells stayed in their segment.")
        add_table(
            slide, BODY, [header, *cells], [len(header) / 2, *[1] * (len(header) - 1)], size=16, inks=stayed
        )
