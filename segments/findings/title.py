"""The main finding, in one sentence."""

from collections.abc import Sequence

from data.notices import Notice
from data.wording import listed

from ..language.headings import readable
from ..language.outcome import outcome_title
from ..language.text import percent
from ..language.themes import theme
from ..language.trust import tier_order
from ..measures.summary import Summary
from ..partition import Judgement
from .records import RESTATED, SegmentFindings

_LONGEST_LIST = 110


def title_of(
    summary: Summary,
    segments: Sequence[SegmentFindings],
    judgement: Judgement | None,
    notices: Sequence[Notice],
    noun: str,
) -> str:
    """It counts only segments that the search found, and that hold."""
    if summary.outcomes:
        return outcome_title(summary, [each.name for each in segments])
    rows, by = f"{int(summary.sizes.sum()) + summary.n_noise:,} {noun}", f"by {theme(summary)}"
    if len(segments) == 1:
        return f"The {rows} form one segment"
    if restated := next((each.columns[0] for each in notices if each.kind == RESTATED), None):
        return f"The {rows} divide by {readable(restated)}, and the segments say little more than that"
    if drawn := [each for each in segments if each.by_hand]:
        which = _called(drawn[0]) if len(drawn) == 1 else f"{len(drawn)} of them"
        return f"The {rows} in {len(segments)} segments, {by}, with {which} made by hand"
    if judgement and (order := tier_order(judgement, summary)):
        first, last = _called(segments[order[0]]), _called(segments[order[-1]])
        return f"The {rows} lie along one scale, from {first} to {last}"
    if judgement and judgement.grade == "arbitrary":
        if judgement.nature:
            return f"The {rows} differ in {theme(summary)} by degrees, and form no natural groups"
        return f"No natural groups were found in the {rows}: this cut {by} is one of many"
    firm = sorted((each for each in segments if not each.caveat), key=lambda each: -each.size)
    weak = len(firm) < len(segments)
    if not firm:
        return f"The {rows} differ in {theme(summary)}, but no segment is firm"
    if len(firm) == 1:
        return f"Of the {rows}, only {_called(firm[0])} is a firm segment"
    names = listed([_called(each) for each in firm])
    if len(firm) == 2 or (len(firm) <= 4 and len(names) <= _LONGEST_LIST):
        return f"Among the {rows}, {names} stand out" if weak else f"The {rows} divide into {names}"
    if weak:
        return f"{len(firm)} firm segments stand out among the {rows}; the largest is {_called(firm[0])}"
    return f"The {rows} fall into {len(firm)} segments {by}; the largest is {_called(firm[0])}"


def _called(segment: SegmentFindings) -> str:
    return f"“{segment.name}” ({percent(segment.share)})"
