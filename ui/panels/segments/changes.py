"""What changed: later rows against those that the segments were found in, and who moved."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from html import escape

import pandas as pd
import streamlit as st

from algorithms import UserError
from data import frame_csv
from data.keys import digest
from data.summarising.periods import has_later_lines, middle_day
from data.table import free_name
from segments import Comparison, FoundSegments, Segments
from segments.change.sentences import ONLY_NOW, ONLY_THEN
from ui.jobs.work import compute
from ui.session.lab import Lab
from ui.session.loading import table_of

from ..downloads import download_button
from ..text import notice, remark
from .charts import draw, file_stem, rows_height
from .new_rows import kept_upload

_LISTED_ROWS = 2000
_LATER, _EARLIER = "later_rows", "earlier_rows"


def comparison_of(lab: Lab, segments: Segments) -> Comparison | None:
    """With the attached rows, or else with the log's own later lines. Raises UserError with the cause."""
    if not _has_later(lab, segments):
        return None
    attached = lab.state.attached
    uploads = attached.get(_LATER), None if isinstance(segments, FoundSegments) else attached.get(_EARLIER)
    tables = [table_of(upload) if upload else None for upload in uploads]
    own = segments.identity if isinstance(segments, FoundSegments) else segments.to_bytes()
    key = digest("compare", own, segments.names, [upload and upload.key for upload in uploads])
    return compute(key, "Comparing the periods", lambda progress: segments.compare(*tables))


def for_files(lab: Lab, segments: Segments) -> Comparison | None:
    """What the deck and the report tell of. Rows that cannot be compared get their message in the view."""
    with suppress(UserError):
        return comparison_of(lab, segments)
    return None


def changes(lab: Lab, segments: Segments) -> None:
    stem, is_ready = file_stem(segments), _has_later(lab, segments)
    with st.expander("The two periods", expanded=not is_ready):
        left, right = st.columns(2)
        with left:
            kept_upload(_LATER, "Later rows, with the same columns in any order")
        with right:
            if isinstance(segments, FoundSegments):
                _own_halves(lab, segments)
            else:
                kept_upload(_EARLIER, "The earlier rows, to see who moved. Saved segments hold no IDs")
    try:
        comparison = comparison_of(lab, segments)
    except UserError as error:
        notice(str(error), "error")
        return
    if comparison is None:
        remark(
            "Give later rows to see which segments grew, which columns drifted, and whether the "
            "segments still fit. If both periods have an ID, you also see who moved."
        )
        return
    st.html(f'<h2 class="cl-heading">{escape(comparison.headline)}</h2>')
    notice(comparison.drift_sentence, "success" if comparison.fits else "warning", comparison.sentence)
    for each in comparison.notices:
        if each.severity == "doubt":
            notice(each.text, "warning")
    remark(_periods(lab, segments), *(each.text for each in comparison.notices if each.severity != "doubt"))
    if comparison.moves is not None:
        draw(comparison.figure("flow"), "flow", stem, max(360, rows_height(segments)))
        _movers(comparison, stem)
    draw(comparison.figure("shares"), "shares", stem, rows_height(segments) - 60)
    draw(comparison.figure("drift"), "drift", stem, 110 + 36 * min(len(comparison.drift), 12))


def _has_later(lab: Lab, segments: Segments) -> bool:
    plan = segments.plan if isinstance(segments, FoundSegments) else None
    return _LATER in lab.state.attached or bool(plan and has_later_lines(plan))


def _periods(lab: Lab, segments: Segments) -> str:
    later, earlier = map(lab.state.attached.get, (_LATER, _EARLIER))
    if not later and segments.plan:
        day = segments.plan.by.as_of
        return f"Then is this log up to {day}, where the segments were found."
    then = (
        earlier.name
        if earlier and not isinstance(segments, FoundSegments)
        else "where the segments were found"
    )
    return f"Then is {then}; now is {later and later.name}."


def _own_halves(lab: Lab, found: FoundSegments) -> None:
    plan, by = found.plan, lab.dataset.preparation.by
    if not (plan and plan.span and by) or plan.span[0] == plan.span[1] or _LATER in lab.state.attached:
        return
    if lab.state.preparation.only:  # Another period has other rows than those that were selected.
        return remark("To compare two halves of this log, go back to all rows.")
    if has_later_lines(plan):
        label, day = "Use the whole log again", None
    else:
        label, day = "Compare its two halves", middle_day(plan)
        remark(f"Or use this log alone: find the segments up to {day}, and compare them with the rest.")
    st.button(label, on_click=partial(lab.prepare_with, by=replace(by, as_of=day)))


def _movers(comparison: Comparison, stem: str) -> None:
    moves, everyone = comparison.moves, comparison.everyone
    assert moves is not None
    assert everyone is not None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        then = st.selectbox("Then", [*comparison.names, ONLY_NOW], None, placeholder="Any segment")
        now = st.selectbox("Now", [*comparison.names, ONLY_THEN], None, placeholder="Any segment")
        download_button(
            "Everyone, then and now (CSV)",
            f"{stem}-moves.csv",
            lambda progress: frame_csv(_with_ids(everyone)),
        )
    rows = everyone if then == ONLY_NOW or now == ONLY_THEN or (then and then == now) else moves
    for side, name in (("then", then), ("now", now)):
        rows = rows if name is None else rows[rows[side] == name]
    remark(
        f"{len(rows):,} of the {comparison.noun}{'' if then or now else ' changed segment'}.",
        f"The first {_LISTED_ROWS:,} are shown; the file has all." if len(rows) > _LISTED_ROWS else "",
    )
    shown = _with_ids(rows[["then", "now"]][:_LISTED_ROWS])
    st.dataframe(shown, hide_index=True, height=min(290, 38 + 35 * max(len(shown), 1)), alt="Who moved")


def _with_ids(moves: pd.DataFrame) -> pd.DataFrame:
    return moves.reset_index(names=free_name(str(moves.index.name or "ID"), moves.columns))
