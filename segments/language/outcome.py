"""The outcome in words: which segment leads, each one's part of it, and how far that can be trusted."""

import math
import re
from collections.abc import Sequence

import numpy as np

from data.preparing.outcome import is_yes
from data.wording import quoted

from ..measures.outcomes import Outcomes
from ..measures.summary import Summary
from .headings import readable
from .text import opening, percent

AFTER_LOOKING = "The segment was shaped with this outcome on show, so the figure may flatter."
_DONE_TO_THEM = re.compile(r"(re)?(admitt|hir)ed|(retain|approv|promot|reject|accept|select|terminat|fir)ed")


def shown(outcomes: Outcomes, value: float) -> str:
    """A rate as a percentage, or a mean with the digits that its spread makes meaningful."""
    if math.isnan(value):
        return "–"
    if outcomes.event is not None:
        return f"{value:z.1%}" if 0 < value < 0.02 or 0.98 < value < 1 else f"{value:z.0%}"
    spread = float(np.nanmax(np.abs(outcomes.means - outcomes.overall), initial=0)) or abs(value) or 1
    if not 1e-4 < spread < 1e12:
        return f"{value:z.3g}"
    return f"{value:z,.{max(0, 1 - math.floor(math.log10(spread)))}f}"


def interval(outcomes: Outcomes, cluster: int) -> str:
    low, high = outcomes.lows[cluster], outcomes.highs[cluster]
    return "too few rows to tell" if math.isnan(low) else f"{shown(outcomes, low)} to {shown(outcomes, high)}"


def measured(outcomes: Outcomes) -> str:
    """Such as "churn", "mean spend" or "status “bad”"."""
    heading = readable(outcomes.column, 40)
    if outcomes.event is None:
        return heading if heading.startswith(("mean ", "average ")) else f"mean {heading}"
    if verb := _verb(outcomes):
        return f"the share who {verb}"
    is_itself = is_yes(outcomes.event) or readable(outcomes.event) == heading
    return heading if is_itself else f"{heading} {quoted(outcomes.event, 24)}"


def _verb(outcomes: Outcomes) -> str:
    """What happened, if the heading or the event says so: "survived", "left"."""
    word = readable(outcomes.column if is_yes(outcomes.event or "") else outcomes.event or "")
    if _DONE_TO_THEM.fullmatch(word):
        return f"were {word}"
    return word if is_past_tense(word) else ""


def is_past_tense(word: str) -> bool:
    return bool(re.fullmatch(r"[a-z]{2,}[^e\W]ed|left|bought", word))


def outcome_lines(summary: Summary, noun: str = "rows") -> list[str]:
    """For each segment, such as "9% of customers, 31% of the churn"."""
    outcomes = _of(summary)
    about = "an estimated " if outcomes.guided else ""  # From the held-out rows, so a count of all differs.
    return [
        f"{percent(share)} of {noun}"
        + ("" if math.isnan(part) else f", {about}{percent(part)} of {_whole(outcomes)}")
        for share, part in zip(summary.shares, outcomes.shares_of_total(summary.sizes), strict=True)
    ]


def standing_out(outcomes: Outcomes) -> int | None:
    """The highest segment that is surely high, or else the lowest that is surely low."""
    sure = [int(cluster) for cluster in outcomes.ranking if outcomes.differs[cluster]]
    if not sure:
        return None
    return sure[0] if outcomes.means[sure[0]] > outcomes.overall else sure[-1]


def outcome_headline(summary: Summary, names: Sequence[str], noun: str = "rows") -> str:
    title, cluster = outcome_title(summary, names), standing_out(_of(summary))
    return f"{title}." if cluster is None else f"{title}: {outcome_lines(summary, noun)[cluster]}."


def outcome_title(summary: Summary, names: Sequence[str]) -> str:
    outcomes = _of(summary)
    overall = f"{shown(outcomes, outcomes.overall)} overall"
    if (cluster := standing_out(outcomes)) is None:
        return f"No segment differs in {measured(outcomes)} by more than chance ({overall})"
    is_high = outcomes.means[cluster] > outcomes.overall
    side = "high" if is_high else "low"
    if outcomes.means[cluster] == (np.nanmax if is_high else np.nanmin)(outcomes.means):
        side += "est"
    return (
        f"{opening(measured(outcomes))} is {side} in "
        f"“{names[cluster]}”, at {shown(outcomes, outcomes.means[cluster])} against {overall}"
    )


def outcome_ranking(summary: Summary, names: Sequence[str]) -> list[str]:
    """The headline, and a line for each segment from the highest down. Empty without an outcome."""
    if (outcomes := summary.outcomes) is None:
        return []
    lines = [
        f"  {at}  {shown(outcomes, outcomes.means[at])} ({interval(outcomes, at)})"
        + (", within chance" if outcomes.may_be_chance(at) else "")
        for at in outcomes.ranking
    ]
    return [outcome_headline(summary, names), *lines]


def outcome_method(outcomes: Outcomes) -> str:
    if not outcomes.after_looking:
        return _how_measured(outcomes)
    shaped, column = len(outcomes.after_looking), quoted(outcomes.column)
    return (
        f"{_how_measured(outcomes)} {shaped} of the {len(outcomes.counts)} segments "
        f"{'was' if shaped == 1 else 'were'} then drawn or changed after looking at {column}, so those "
        "intervals may flatter. Check them on new rows."
    )


def _how_measured(outcomes: Outcomes) -> str:
    column, rows = quoted(outcomes.column), f"{int(outcomes.counts.sum()):,} rows"
    if not outcomes.guided:
        return f"The segments were found without {column}, and are only ranked by it, on {rows}."
    return (
        f"The segments were guided by {column}, which is not clustered: half of the rows picked and weighed "
        f"the columns, and the figures come from the other {rows}. "
        "They hold whether or not the segments are natural groups, and they show no cause."
    )


def _whole(outcomes: Outcomes) -> str:
    if verb := _verb(outcomes):
        return f"those who {verb}"
    is_level = outcomes.event is not None and not is_yes(outcomes.event)
    return f"those with {measured(outcomes)}" if is_level else f"the {readable(outcomes.column, 40)}"


def _of(summary: Summary) -> Outcomes:
    assert summary.outcomes is not None
    return summary.outcomes
