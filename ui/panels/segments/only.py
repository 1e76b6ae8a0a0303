"""Working on a part of the rows: Only these, Leave these out, and the way back."""

import pandas as pd
import streamlit as st

from algorithms import UserError
from data.conditions import AnyOf, Mask, opposite
from data.preparing.leaving_out import Only
from data.wording import quoted
from lab.segment_settings import (
    SEGMENT_EXAMPLES,
    SEGMENT_MODEL,
    SEGMENT_NAMES,
    SEGMENTS_OF_ALL_ROWS,
    set_aside,
    taken_back,
)
from segments.explorer import Selection
from segments.language.text import cut
from ui.session.lab import Lab

from ..text import literal

_LONGEST_LABEL = 120
_FEWEST_ROWS = 4
_MOST_WAYS = 64
"""Each box that is left out multiplies the ways in which a row can remain."""


def keep_only(lab: Lab, selection: Selection) -> None:
    """The search starts afresh, since what was made of all the rows says little about a part."""
    _narrow(lab, selection.mask, f"only “{selection.label}”", (selection.conditions,))
    lab.set(SEGMENT_MODEL.reset(), SEGMENT_NAMES.reset(), SEGMENT_EXAMPLES.reset())


def leave_out(lab: Lab, selection: Selection) -> None:
    only = lab.state.preparation.only
    kept = ~selection.mask & only.mask(len(selection.mask)) if only else ~selection.mask
    any_of = tuple((opposite(each),) for each in selection.conditions)
    _narrow(lab, kept, f"without “{selection.label}”", any_of)


def _narrow(lab: Lab, kept: Mask, label: str, any_of: AnyOf) -> None:
    remaining = kept[lab.dataset.prepared.rows]
    if remaining.all():
        raise UserError("That would leave the rows as they are. Select a part of them.")
    if remaining.sum() < _FEWEST_ROWS:
        raise UserError(
            f"That would leave fewer than {_FEWEST_ROWS} rows, which is too few to segment. Select others."
        )
    if earlier := lab.state.preparation.only:
        label = f"{earlier.label}, {label}"
        any_of = tuple(before + now for before in earlier.any_of for now in any_of)[:_MOST_WAYS]
    else:
        lab.set(set_aside(lab.state.settings))
    lab.prepare_with(only=Only.of(kept, cut(label, _LONGEST_LABEL), any_of))
    if (outcome := lab.dataset.prepared.outcome) and pd.Series(outcome.values[remaining]).nunique() < 2:
        lab.prepare_with(outcome=None, ignoring=())
        lab.tell(
            f"These rows are all alike in {quoted(outcome.column)}, so it is no longer explained.", "info"
        )


def way_back(lab: Lab) -> None:
    """For the header of every page, while it works on a part of the rows."""
    only = lab.state.preparation.only
    if only is None or lab.connection.is_waiting:
        st.empty()  # So that what follows keeps its place.
    else:
        st.button(
            f"{literal(cut(only.label, 36))} · **Back to all rows**",
            key="way_back",
            icon=":material/filter_alt:",
            help=literal(
                f"Every page now works on a part of the table: {only.label}. Going back sets aside the names "
                "and edits made here, and Undo returns to them."
            ),
            on_click=_back_to_all_rows,
            args=(lab,),
        )


def _back_to_all_rows(lab: Lab) -> None:
    """The segments come back as they were left."""
    lab.set(*taken_back(lab[SEGMENTS_OF_ALL_ROWS]), SEGMENTS_OF_ALL_ROWS.reset())
    lab.prepare_with(only=None)
