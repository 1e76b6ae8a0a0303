"""The Lessons dialog: the built-in course, and the visitor's own."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from data.wording import counted
from lab.course import Course
from lab.lessons import BUILT_IN
from lab.settings import PRESENTING
from ui.session.events import Event
from ui.session.lab import Lab

from ..downloads import download_button
from ..share import share
from ..text import remark
from .authoring import editor, open_button
from .course_file import course_page
from .homework import sheets


def _file_name(course: Course) -> str:
    return "-".join(re.findall(r"\w+", course.title.lower())) or "course"


def _ways_to_give(lab: Lab, course: Course, key: str) -> None:
    def present() -> None:
        lab.set(PRESENTING.to(True))
        lab.open_step((course.ready or course.steps)[0])
        lab.screen.dialog = None

    st.button(
        "Present from the start", type="primary", icon=":material/play_arrow:", on_click=present, key=key
    )
    download_button(
        "Offline page (HTML)",
        f"{_file_name(course)}.html",
        partial(course_page, course, lab.watcher.share),
        key=f"{key}_offline",
        help="One file with every step, its run and its points. It needs no server.",
    )


def _built_in(lab: Lab) -> None:
    st.caption(
        "Each lesson asks, shows and then answers. PageDown and PageUp, or a clicker, give the whole course."
    )
    with st.container(key="contents"), st.grid(3, min_column_width=220, gap="xsmall"):
        for number, step in enumerate(BUILT_IN.steps, 1):
            open_button(lab, step, f"{number}\\. {step.title}", width="stretch")
    with st.container(horizontal=True):
        _ways_to_give(lab, BUILT_IN, "give_built_in")
        st.button(
            "Copy into my course",
            on_click=partial(lab.edit_course, lambda course: course.adding(BUILT_IN.steps)),
        )


def _own(lab: Lab, event: Event) -> None:
    with st.container(gap="xsmall"):
        _shelved(lab)
    editor(lab, event)
    if (course := lab.state.course).steps:
        with st.container(horizontal=True, vertical_alignment="center"):
            _ways_to_give(lab, course, "give_own")
            sharing = st.toggle("Share it, as a link or a file")
        if sharing:
            share(course.opening(), event, _file_name(course))


def _shelved(lab: Lab) -> None:
    def back_to(course: Course) -> None:
        lab.change(lab.state.teaching(course))

    def delete(course: Course) -> None:
        others = tuple(each for each in lab.state.shelved_courses if each != course)
        lab.change(replace(lab.state, shelved_courses=others))

    for place, course in enumerate(lab.state.shelved_courses):
        with st.container(horizontal=True, vertical_alignment="center"):
            remark(f"Set aside: “{course.title}”, of {counted(len(course.steps), 'step')}.")
            shown: dict[str, Any] = {"args": (course,), "size": "small"}
            st.button("Back to this course", key=f"unshelve_{place}", on_click=back_to, **shown)
            st.button("Delete it", key=f"discard_{place}", on_click=delete, type="tertiary", **shown)


def lessons(lab: Lab, event: Event) -> None:
    if lab.has_draft:  # A click in a dialog reruns only the dialog.
        st.rerun()
    has_own, names = bool(lab.state.course.steps), ["Built-in course", "My course", "Homework sheets"]
    built_in, own, homework = st.tabs(names, default=names[has_own], key="lessons_tab", on_change="rerun")
    for tab, show in ((built_in, _built_in), (own, partial(_own, event=event)), (homework, sheets)):
        if tab.open:
            with tab:
                show(lab)
