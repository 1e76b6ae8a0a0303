"""Writing a course: its list of steps, and the form for one of them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from algorithms import UserError
from lab.catalog import PAGED
from lab.course import MOMENTS, TITLE, WORDS, Course, Step
from lab.settings import parse_numbers
from ui.jobs.work import compute
from ui.session.connection import new_id
from ui.session.events import Event
from ui.session.lab import Lab

from ..controls import bound
from ..text import notice, remark
from .course_file import check_moments

_MOMENTS_HELP = (
    "Where the clicker stops: numbers of the play bar's steps from 0, with -1 for the last, or values of τ "
    "on the Softmax page. The question is put at the first, and the answer comes after the last."
)


def open_button(lab: Lab, step: Step, label: str, **options: Any) -> None:
    def open_it() -> None:
        lab.open_step(step)
        lab.screen.dialog = None

    st.button(label, on_click=open_it, **options)


def _edit(lab: Lab, name: str = "") -> None:
    """Each time has an id, so that it starts from the step's own words."""
    lab.screen.unfinished["edited_step"] = name, new_id()


def _row(lab: Lab, course: Course, place: int) -> None:
    step = course.steps[place]
    name, last = step.name, len(course.steps) - 1

    def tool(label: str, icon: str, **options: Any) -> dict[str, Any]:
        shown = {"icon": f":material/{icon}:", "type": "tertiary", "key": f"{icon}_{name}", "help": label}
        return {"label": f"{label} step {place + 1}", **shown, **options}

    def moved(by: int) -> Any:
        return partial(lab.edit_course, lambda course: course.moving(name, by))

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        remark(f"{place + 1}. {step.title}", f"(needs {step.missing_file})" if step.missing_file else "")
        open_button(lab, step, **tool("Open", "play_arrow"))
        st.button(**tool("Edit", "edit"), on_click=_edit, args=(lab, name))
        st.button(**tool("Raise", "arrow_upward"), on_click=moved(-1), disabled=place == 0)
        st.button(**tool("Lower", "arrow_downward"), on_click=moved(1), disabled=place == last)
        st.button(**tool("Delete", "delete"), on_click=lab.edit_course, args=(lambda it: it.without(name),))


def _boxes(lab: Lab, step: Step, key: str) -> Callable[[Step], Step | None]:
    """Boxes for a step's words, which keep them while out of sight. Returns what gives a step those words."""
    moments = ", ".join(f"{moment:.12g}" for moment in step.moments)
    # What is suggested for one picture gives way to what is suggested for the next.
    keys = [f"{key}_{each}" for each in (f"title_{step.title}", f"moments_{moments}", "question", "answer")]
    kept: list[dict[str, Any]] = [{"key": each, "persist_state": "session"} for each in keys]
    with st.container(horizontal=True):
        st.text_input("Title", step.title, TITLE.longest, **kept[0])
        st.text_input("Key moments", moments, help=_MOMENTS_HELP, width=150, **kept[1])
    st.text_area("Question", step.question, 68, WORDS.longest, **kept[2])
    st.text_area("Answer", step.answer, 68, WORDS.longest, **kept[3])
    if mistake := lab.screen.unfinished.pop("step_mistake", None):
        notice(mistake, "error")

    def typed(bare: Step) -> Step | None:
        # The widgets keep to the lengths, and half a character cannot reach the server.
        title, numbers, question, answer = (st.session_state[each].strip() for each in keys)
        try:
            stops = MOMENTS.check("Key moments", parse_numbers(numbers, whole=False)) or bare.moments
            worded = replace(bare, title=title or bare.title, question=question, answer=answer, moments=stops)
            if not worded.missing_file:
                compute(new_id(), "Checking the key moments", lambda progress: check_moments(worded))
        except UserError as error:
            lab.screen.unfinished["step_mistake"] = str(error)
            return None
        return worded

    return typed


def _adding(lab: Lab, present: Step) -> None:
    unfinished = lab.screen.unfinished
    key = unfinished.setdefault("new_step", f"step_{new_id()}")

    def add() -> None:
        # On a slow connection the button can be pressed again before its answer has come.
        if unfinished.get("new_step") == key and (step := typed(present)):
            before = lab.state.course
            lab.edit_course(lambda course: course.adding([step]))
            if lab.state.course != before:
                del unfinished["new_step"]

    st.markdown("**Add what is on the screen**")
    typed = _boxes(lab, present, key)
    st.button("Add as a step", key=key, on_click=add, type="primary")


def _editing(lab: Lab, edited: Step, present: Step | None, key: str) -> None:
    def save() -> None:
        bare = edited
        if present and st.session_state[f"{key}_retake"]:
            bare = replace(edited, snapshot=present.snapshot, lacks="")
        if step := typed(bare):
            lab.edit_course(lambda course: course.replacing(step))
            _edit(lab)

    st.markdown(f"**Edit step {lab.state.course.steps.index(edited) + 1}**")
    typed = _boxes(lab, edited, key)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Save the step", on_click=save, type="primary")
        st.button("Cancel", on_click=_edit, args=(lab,), type="tertiary")
        st.checkbox("Take what is on the screen", key=f"{key}_retake", disabled=present is None)


def editor(lab: Lab, event: Event) -> None:
    state, course, present = lab.state, lab.state.course, None
    if moments := MOMENTS.check("The moments", event.details.get("moments", ())):
        present = Step("", state.alone(), PAGED[state.page][0].name, moments=moments)

    def rename(title: str) -> None:
        lab.edit_course(lambda course: replace(course, title=TITLE.check("The course's name", title)))

    listing, writing = st.columns(2, gap="medium")
    with listing:
        if course.steps:
            many = len(course.steps) > 7
            st.text_input("Name", max_chars=TITLE.longest, **bound("course_title", course.title, rename))
            with st.container(key="steps", gap=None, height=290 if many else "content", border=False):
                for place in range(len(course.steps)):
                    _row(lab, course, place)
            if course.shortfall:
                notice(course.shortfall, "warning")
            st.caption("This tab keeps the course through a reload. To keep it longer, share it as a file.")
        else:
            st.markdown(
                "Set up any page, with its data and settings, and add it here with a question and an answer. "
                "Then close this, set up the next, and add that.\n\n"
                "To open a saved course, upload its file as you would a table."
            )
    with writing:
        name, time = lab.screen.unfinished.get("edited_step", ("", ""))
        if edited := course.named(name):
            _editing(lab, edited, present, f"step_{time}")
        elif present:
            _adding(lab, present)
        else:
            notice("A step is a page with a moving picture. Set one up, then come back to add it.")
