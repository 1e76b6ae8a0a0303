"""The controls for how many segments there are, and how small one may be."""

import streamlit as st

from lab.segment_settings import MIN_PERCENT, SEGMENT_COUNTS, SEGMENT_EXAMPLES, SEGMENTS_BY
from lab.specs import Change
from ui.session.lab import Lab
from ui.session.loading import distinct_rows

from ..controls import bound
from .partition import ask_for, origin

_MOST_OFFERED = 30
_SUGGESTED, _RANGE, _EXAMPLES = "Suggested", "Within limits…", "From examples"
_USUAL_RANGE, _USUAL_PERCENT = (3, 7), 5


def _chosen(lab: Lab) -> str:
    counts = lab[SEGMENT_COUNTS]
    if lab[SEGMENTS_BY]:
        return f"From {origin(lab)}"
    if len(counts) == 2:
        return _RANGE
    if counts:
        return str(counts[0])
    return _EXAMPLES if lab[SEGMENT_EXAMPLES] else _SUGGESTED


def _changes(option: str) -> list[Change]:
    """Examples decide the number by themselves, so any other choice takes their place."""
    examples = [] if option == _EXAMPLES else [SEGMENT_EXAMPLES.reset()]
    if option == _RANGE:
        return [SEGMENT_COUNTS.to(_USUAL_RANGE), MIN_PERCENT.to(_USUAL_PERCENT), *examples]
    return [SEGMENT_COUNTS.to((int(option),) if option.isdigit() else ()), MIN_PERCENT.reset(), *examples]


def count_control(lab: Lab) -> None:
    chosen, most = _chosen(lab), max(min(_MOST_OFFERED, distinct_rows(lab.dataset)), 3)
    options = [_SUGGESTED, _EXAMPLES, _RANGE] if lab[SEGMENT_EXAMPLES] else [_SUGGESTED, _RANGE]
    st.selectbox(
        "Number of segments",
        list(dict.fromkeys([*options, *map(str, range(2, most + 1)), chosen])),
        help="The method is chosen to suit the table. For a particular one, run its page and come back.",
        **bound("segment_count", chosen, lambda option: ask_for(lab, *_changes(option))),
    )
    if chosen == _RANGE:
        _limits(lab, *sorted(lab[SEGMENT_COUNTS]))


def _limits(lab: Lab, low: int, high: int) -> None:
    def ends(first: int, last: int) -> None:
        ask_for(lab, SEGMENT_COUNTS.to((first, last)))

    top = max(_MOST_OFFERED, high)
    st.number_input("From", 2, top, **bound("fewest_segments", low, lambda k: ends(k, max(k, high))))
    st.number_input("To", 2, top, **bound("most_segments", high, lambda k: ends(min(k, low), k)))
    share = bound("min_percent", lab[MIN_PERCENT], lambda percent: ask_for(lab, MIN_PERCENT.to(percent)))
    st.number_input("Least %", 0, 50, help="The least share of the rows in any segment.", **share)
