"""The order in which the slow parts follow the first answer. Each is shown by running the page again."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from algorithms import UserError
from segments import FoundSegments
from ui.session.lab import Lab

from ..text import notice
from . import answer, later, other_ways


def fill_in(lab: Lab, found: FoundSegments, fill_in_map: Callable[[], None] | None) -> None:
    """`fill_in_map` is None in a view that has neither the explorer nor the other answers."""
    # Streamlit keeps what an earlier run drew until this one ends. From here on, app.css hides that.
    st.container(key="drawn").html("<span></span>")
    # A dialog and a held click come after the page, and should not wait for these.
    if lab.screen.dialog or lab.screen.click_waits:
        return
    if not (found.is_judged and found.analysis.knows("rules")):
        _then_rerun(lab, partial(_rules_and_grade, lab, found))
    if fill_in_map is None:
        return
    fill_in_map()
    if other_ways.offers_for(lab, found) is None:
        _then_rerun(lab, partial(other_ways.look_for, lab, found))


def _rules_and_grade(lab: Lab, found: FoundSegments) -> None:
    later.find_rules(found)
    later.grade(lab, found)
    answer.keep_grade(lab, found)


def _then_rerun(lab: Lab, step: Callable[[], None]) -> None:
    """The answer stays on the page if the step is stopped or refused."""
    try:
        step()
    except UserError as error:
        with st.container(horizontal=True, vertical_alignment="center"):
            notice(str(error), "warning")
            if lab.watcher.halted:
                st.button("Go on with it", on_click=lab.watcher.halted.clear, size="small")
        st.stop()
    st.rerun()
