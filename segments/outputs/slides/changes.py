"""The slides on what changed in later rows."""

from typing import Protocol

import numpy as np
import pandas as pd

from ...findings import Findings
from ...language.text import percent
from .canvas import BODY, GREY, Deck, Line, add_table, add_text
from .charts import Bars, add_bars
from .together import pages_of

_FIT = {True: "the segments still fit", False: "the segments no longer fit", None: "the fit cannot be judged"}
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
    @property
    def goes_by_counts(self) -> bool: ...


def change_slides(deck: Deck, changes: Changes, findings: Findings) -> None:
    lines = [Line(each, bullet="•", gap=0.8) for each in changes.findings]
    lines += [Line(each, muted=True, scale=0.8, gap=0.8) for each in changes.warnings]
    add_text(deck.add(f"What changed: {_FIT[changes.fits]}"), BODY._replace(top=1.5), lines, size=20)
    _sizes(deck, changes.shares, changes.goes_by_counts, findings)
    if changes.flows is not None and len(findings.segments) <= _MOST_FLOWS:
        _flows(deck, changes.flows, findings)


def _sizes(deck: Deck, shares: pd.DataFrame, by_count: bool, findings: Findings) -> None:
    then, now = shares[["n_then", "n_now"] if by_count else ["then", "now"]].to_numpy().T
    written = "{:,}".format if by_count else percent
    stars = np.where(shares["differs"] & (not by_count), " *", "")
    note = "A star marks a change beyond chance." if shares["differs"].any() else "No change exceeds chance."
    if by_count:
        note = f"Of {then.sum():,} then and {now.sum():,} now."
    for page in pages_of(np.arange(len(findings.segments)), _PAIRS_A_SLIDE):
        before = Bars("Then", then[page], [f"{written(then[at])} then" for at in page], [GREY] * len(page))
        labels = [f"{written(now[at])} now{stars[at]}" for at in page]
        after = Bars("Now", now[page], labels, [findings.colours[at] for at in page])
        slide = deck.add(f"Each segment's {'size' if by_count else 'share'}, then and now", note)
        add_bars(slide, BODY, [findings.segments[at].caption for at in page], before, after)


def _flows(deck: Deck, flows: pd.DataFrame, findings: Findings) -> None:
    k = len(findings.segments)
    starts = [*(findings.segments[at].caption for at in range(k)), *flows.index[k:]]
    rows = [["Then", *(f"Now in {at + 1}" for at in range(k)), *flows.columns[k:]]]
    for start, counts in zip(starts, flows.to_numpy(), strict=True):
        rows.append([start, *(f"{count:,}" if count else "–" for count in counts)])
    stayed = {(at, at): "E9ECF1" for at in range(1, k + 1)}
    slide = deck.add("Who moved where", "Those in the shaded cells stayed in their segment.")
    add_table(slide, BODY, rows, [len(rows) / 2, *[1] * len(flows.columns)], size=16, inks=stayed)
