"""What changed, in a sentence each: the shares, the columns, the fit, and who moved."""

from collections.abc import Sequence

import numpy as np

from data.wording import listed

from ..arrays import Ints
from ..measures.change import Drift, Fit, Shares
from ..measures.summary import Measure
from .headings import readable
from .text import cut, percent

ONLY_NOW, ONLY_THEN = "New", "Gone"


def shares_sentence(shares: Shares, names: Sequence[str], noun: str = "rows") -> str:
    """The largest rise and the largest fall that exceed chance."""
    changes = np.where(shares.differs, shares.now - shares.then, 0)
    ends = sorted({int(changes.argmax()), int(changes.argmin())}, key=lambda at: -abs(changes[at]))
    parts = [
        f"“{cut(names[at], 60)}” {'grew' if changes[at] > 0 else 'shrank'} "
        f"from {percent(shares.then[at])} to {percent(shares.now[at])}"
        for at in ends
        if changes[at]
    ]
    said = ", and ".join(parts) or "No segment's share changed by more than chance"
    return f"{said} (of {shares.n_then:,} {noun} then, and {shares.n_now:,} now)."


def drift_sentence(drift: Drift, measures: Sequence[Measure]) -> str:
    parts = []
    for at in drift.order[: drift.drifted.sum()]:
        then, now = (measures[at].shown(each[at]) for each in (drift.then, drift.now))
        how = (
            f"{then} to {now}" if drift.moved[at] else f"{'more' if drift.spreads[at] > 1 else 'less'} spread"
        )
        parts.append(f"{readable(measures[at].name, 40)} ({how})")
    return f"Drifted: {listed(parts)}." if parts else "No clustered column drifted."


def fit_sentence(fit: Fit, noun: str = "rows") -> str:
    unlike = f"{percent(fit.unlike)} of the {fit.n_rows:,} {noun} now are unlike any segment"
    if fit.holds is None:
        return f"There are too few {noun} now to say whether the segments still fit."
    if fit.holds:
        return f"The segments still fit: {unlike}."
    off_centre = f"the {noun} now lie well away from the middles of their segments"
    return f"The segments should be found anew: {unlike if fit.too_many_unlike else off_centre}."


def moves_sentence(flows: Ints, noun: str = "rows") -> str:
    both, stayed = int(flows[:-1, :-1].sum()), int(np.trace(flows[:-1, :-1]))
    absent = [f"{flows[:-1, -1].sum():,} are gone"] * bool(flows[:-1, -1].any())
    absent += [f"{flows[-1, :-1].sum():,} are new"] * bool(flows[-1, :-1].any())
    changed = f"{both - stayed:,} changed segment ({percent(1 - stayed / both)})"
    return f"Of {both:,} {noun} in both periods, {changed}" + (
        f"; {' and '.join(absent)}." if absent else "."
    )
