"""The slides on what changed in later rows."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
import pandas as pd

from ...language.text import percent
from .canvas import BODY, GREY, Deck, Line, add_table, add_text
from .charts import Bars, add_bars
from .together import caption, pages_of

_FIT = {True: "the segments still fit", False: "the segments no longer fit", None: "too few rows to judge"}
_PAIRS_A_SLIDE, _MOST_FLOWS = 8, 10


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


def change_slides(deck: Deck, changes: Changes, names: Sequence[str]) -> None:
    lines = [Line(each, bullet="•", gap=0.8) for each in changes.findings]
    lines += [Line(each, muted=True, scale=0.8, gap=0.8) for each in changes.warnings]
    add_text(deck.add(f"What changed: {_FIT[changes.fits]}"), BODY._replace(top=1.5), lines, size=20)
    _shares(deck, changes.shares, names)
    if changes.flows is not None and len(names) <= _MOST_FLOWS:
        _flows(deck, changes.flows, names)


def _shares(deck: Deck, shares: pd.DataFrame, names: Sequence[str]) -> None:
    then, now, differs = (shares[column].to_numpy() for column in ("then", "now", "differs"))
    note = "A star marks a change beyond chance." if differs.any() else "No change exceeds chance."
    for page in pages_of(np.arange(len(names)), _PAIRS_A_SLIDE):
        before = Bars("Then", then[page], [f"{percent(then[at])} then" for at in page], [GREY] * len(page))
        labels = [f"{percent(now[at])} now" + " *" * bool(differs[at]) for at in page]
        after = Bars("Now", now[page], labels, page.tolist())
        slide = deck.add("Each segment's share, then and now", note)
        add_bars(slide, BODY, [caption(names, at) for at in page], before, after)


def _flows(deck: Deck, flows: pd.DataFrame, names: Sequence[str]) -> None:
    k = len(names)
    starts = [*(caption(names, at) for at in range(k)), *flows.index[k:]]
    rows = [["Then", *(f"Now in {at}" for at in range(k)), *flows.columns[k:]]]
    for start, counts in zip(starts, flows.to_numpy(), strict=True):
        rows.append([start, *(f"{count:,}" if count else "–" for count in counts)])
    stayed = {(at, at): "E9ECF1" for at in range(1, k + 1)}
    slide = deck.add("Who moved where", "Those in the shaded cells stayed in their segment.")
    add_table(slide, BODY, rows, [len(rows) / 2, *[1] * len(flows.columns)], size=16, inks=stayed)
