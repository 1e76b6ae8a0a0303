"""The controls for how many segments there are, and how small one may be."""

import streamlit as st

from lab.catalog import MIN_PERCENT, SEGMENT_COUNTS, SEGMENT_LABELS, SEGMENTS_BY
from ui.session.lab import Lab
from ui.session.loading import distinct_rows

from ..controls import bound
from .partition import origin, suggest

_MOST_OFFERED = 30
_SUGGESTED, _RANGE = "Suggested", "Within limits…"
_USUAL_RANGE, _USUAL_PERCENT = (3, 7), 5


def use_k(lab: Lab, k: int) -> None:
    suggest(lab, SEGMENT_COUNTS.to((k,)), MIN_PERCENT.reset())


def count_control(lab: Lab) -> None:
    counts, most = lab[SEGMENT_COUNTS], max(min(_MOST_OFFERED, distinct_rows(lab.dataset)), 3)
    if lab[SEGMENT_LABELS]:
        chosen = f"From {origin(lab)}"
    elif lab[SEGMENTS_BY] == "kmeans":
        chosen = f"{lab.k}, by k-means"
    else:
        chosen = _RANGE if counts[1:] else str(counts[0]) if counts else _SUGGESTED

    def choose(option: str) -> None:
        if option.isdigit():
            use_k(lab, int(option))
        elif option == _RANGE:
            suggest(lab, SEGMENT_COUNTS.to(_USUAL_RANGE), MIN_PERCENT.to(_USUAL_PERCENT))
        else:
            suggest(lab, SEGMENT_COUNTS.reset(), MIN_PERCENT.reset())

    st.selectbox(
        "Number of segments",
        list(dict.fromkeys([_SUGGESTED, _RANGE, *map(str, range(2, most + 1)), chosen])),
        help="The method is chosen to suit the table. For a particular one, run its page and come back.",
        **bound("segment_count", chosen, choose),
    )
    if chosen == _RANGE:
        _limits(lab, *sorted(counts))


def _limits(lab: Lab, low: int, high: int) -> None:
    def ends(first: int, last: int) -> None:
        suggest(lab, SEGMENT_COUNTS.to((first, last)))

    top = max(_MOST_OFFERED, high)
    with st.container(horizontal=True, wrap=False, gap="xsmall"):
        st.number_input("From", 2, top, **bound("fewest_segments", low, lambda k: ends(k, max(k, high))))
        st.number_input("To", 2, top, **bound("most_segments", high, lambda k: ends(min(k, low), k)))
        share = bound("min_percent", lab[MIN_PERCENT], lambda percent: suggest(lab, MIN_PERCENT.to(percent)))
        st.number_input("Least %", 0, 50, **share)
