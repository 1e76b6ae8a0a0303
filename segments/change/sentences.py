"""What changed, in a sentence each: the shares, the columns, the fit, and who moved."""

from collections.abc import Sequence

import numpy as np

from algorithms.common import Floats
from data.wording import listed, named

from ..arrays import Ints
from ..language.headings import readable
from ..language.text import cut, percent
from .measures import Drift, Fit, Moves, Shares

ONLY_NOW, ONLY_THEN = "New", "Gone"


def many_came_or_went(shares: Shares, moves: Moves | None, is_log: bool) -> bool:
    """Then the shares of those who are present say little about what became of a segment.

    A table of another size may only be another sample, but a log has everyone who was active.
    """
    if moves:
        return max(moves.n_gone, moves.n_new) > moves.n_then / 10
    return is_log and abs(shares.n_now - shares.n_then) > shares.n_then / 10


def headline(shares: Shares, moves: Moves | None, names: Sequence[str], noun: str, by_count: bool) -> str:
    """How many there are and who is gone, and then the two largest changes."""
    if by_count:
        lead = f"There were {shares.n_then:,} {noun} then, and there are {shares.n_now:,} now."
        if moves:
            gone = f"{_are(moves.n_gone)} gone ({percent(moves.n_gone / moves.n_then)})"
            lead = f"Of {moves.n_then:,} {noun} then, {gone}; {_are(moves.n_new)} new."
        changes = shares.sizes_now - shares.sizes_then
        largest = np.argsort(-np.abs(changes), kind="stable")[:2]
        parts = [f"“{cut(names[at], 60)}” {_counts(shares, at)}" for at in largest if changes[at]]
        return f"{lead} {', and '.join(parts)}." if parts else lead
    lead = f"Of {shares.n_then:,} {noun} then and {shares.n_now:,} now"
    parts = []
    for at in _extremes(np.where(shares.differs, shares.now - shares.then, 0)):
        before, after, has_risen = (
            shares.sizes_then[at],
            shares.sizes_now[at],
            shares.now[at] > shares.then[at],
        )
        share = f"from {percent(shares.then[at])} to {percent(shares.now[at])}"
        if before != after and has_risen == (after > before):
            how = f"{'grew' if has_risen else 'shrank'} {share} ({before:,} to {after:,})"
        else:
            how = f"{_counts(shares, at)}, though its share went {share}"
        parts.append(f"“{cut(names[at], 60)}” {how}")
    said = ", and ".join(parts) or "no segment's share changed by more than chance"
    return f"{lead}, {said}."


def size_labels(shares: Shares, by_count: bool) -> tuple[list[str], list[str]]:
    """For the bars of then and of now. An arrow marks a change of share beyond chance."""
    if by_count:
        return [f"then {n:,}" for n in shares.sizes_then], [f"now {n:,}" for n in shares.sizes_now]
    marks = np.where(shares.differs, np.where(shares.now > shares.then, " ▲", " ▼"), "")
    return (
        [f"then {percent(share)} ({n:,})" for share, n in zip(shares.then, shares.sizes_then, strict=True)],
        [
            f"now {percent(share)} ({n:,}){mark}"
            for share, n, mark in zip(shares.now, shares.sizes_now, marks, strict=True)
        ],
    )


def _extremes(changes: Floats) -> list[int]:
    """The largest rise and the largest fall, the greater first."""
    ends = [at for at, sign in ((changes.argmax(), 1), (changes.argmin(), -1)) if sign * changes[at] > 0]
    return sorted(map(int, ends), key=lambda at: -abs(changes[at]))


def _counts(shares: Shares, at: int) -> str:
    before, after = shares.sizes_then[at], shares.sizes_now[at]
    if before == after:
        return f"stayed at {before:,}"
    return f"{'rose' if after > before else 'fell'} from {before:,} to {after:,}"


def _are(count: int) -> str:
    return {0: "none is", 1: "1 is"}.get(count, f"{count:,} are")


def drift_sentence(drift: Drift) -> str:
    parts = []
    for at in drift.order[: drift.drifted.sum()]:
        then, now = drift.shown(at)
        how = (
            f"{then} to {now}" if drift.moved[at] else f"{'more' if drift.spreads[at] > 1 else 'less'} spread"
        )
        parts.append(f"{readable(drift.name(at), 40)} ({how})")
    if parts:
        return f"Drifted: {listed(parts)}."
    return (
        "No column that has values drifted." if np.isnan(drift.now).any() else "No clustered column drifted."
    )


def fit_sentence(fit: Fit, noun: str = "rows") -> str:
    unlike = f"{percent(fit.unlike)} of the {fit.n_rows:,} {noun} now are unlike any segment"
    if fit.lacking:
        verb = "is" if len(fit.lacking) == 1 else "are"
        return f"The fit cannot be judged: {named(fit.lacking)} {verb} missing for too many {noun} now."
    if fit.holds is None:
        return f"There are too few {noun} now to say whether the segments still fit."
    if fit.holds:
        return f"The segments still fit: {unlike}."
    off_centre = f"the {noun} now lie well away from the middles of their segments"
    return f"The segments should be found anew: {unlike if fit.too_many_unlike else off_centre}."


def moves_sentence(flows: Ints, noun: str = "rows") -> str:
    both, stayed = int(flows[:-1, :-1].sum()), int(np.trace(flows[:-1, :-1]))
    counts = {"gone": int(flows[:-1, -1].sum()), "new": int(flows[-1, :-1].sum())}
    absent = [f"{_are(count)} {state}" for state, count in counts.items() if count]
    changed = f"{both - stayed:,} changed segment ({percent(1 - stayed / both)})"
    return f"Of {both:,} {noun} in both periods, {changed}" + (
        f"; {' and '.join(absent)}." if absent else "."
    )
