"""Writing a course: its list of steps, and the form for one of them."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from algorithms import UserError
from lab.catalog import PAGED
from lab.course import MOMENTS, TITLE, WORDS, Course, Step
from lab.settings import parse_numbers
from ui.session.events import Event
from ui.session.lab import Lab

from ..controls import bound
from ..text import notice, remark

_MOMENTS_HELP = (
    "Where the clicker stops: numbers of the play bar's steps from 0, with -1 for the last, or values of τ "
    "on the Softmax page. The question is put at the first, and the answer comes after the last."
)
_MOMENTS_MISTAKE = (
    f"Key moments are up to {MOMENTS.most} numbers, none below -1. Type a list such as 0, 2, -1."
)


def open_button(lab: Lab, step: Step, label: str, **options: Any) -> None:
    def open_it() -> None:
        lab.open_step(step)
        lab.screen.dialog = None

    st.button(label, on_click=open_it, **options)


def _edit(name: str | None) -> None:
    st.session_state.edited_step = name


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
        st.button(**tool("Edit", "edit"), on_click=_edit, args=(name,))
        st.button(**tool("Raise", "arrow_upward"), on_click=moved(-1), disabled=place == 0)
        st.button(**tool("Lower", "arrow_downward"), on_click=moved(1), disabled=place == last)
        st.button(**tool("Delete", "delete"), on_click=lab.edit_course, args=(lambda it: it.without(name),))


def _form(lab: Lab, present: Step | None, edited: Step | None) -> None:
    """For the step that is being edited, or else for adding the `present` state."""
    step = edited or present
    if step is None:
        return notice("A step is a page with a moving picture. Set one up, then come back to add it.")
    steps = lab.state.course.steps
    key = f"step_{step.name}_{len(steps)}"

    def save() -> None:
        typed = {
            field: st.session_state[f"{key}_{field}"] for field in ("title", "question", "answer", "moments")
        }
        try:
            moments = MOMENTS.check("The moments", parse_numbers(typed.pop("moments"), whole=False))
        except UserError:
            st.session_state.step_mistake = _MOMENTS_MISTAKE
            return
        # The widgets keep to the lengths, and half a character cannot reach the server.
        words = {field: text.strip() for field, text in typed.items()}
        retaken = present if edited and st.session_state.get(f"{key}_retake") else None
        words["title"] = words["title"] or step.title
        new = replace(step, snapshot=(retaken or step).snapshot, moments=moments or step.moments, **words)
        lab.edit_course(lambda course: course.replacing(new) if edited else course.adding([new]))
        _edit(None)

    with st.form(key, enter_to_submit=False):
        st.markdown(f"**Edit step {steps.index(edited) + 1}**" if edited else "**Add what is on the screen**")
        with st.container(horizontal=True):
            st.text_input("Title", step.title, TITLE.longest, f"{key}_title")
            moments = ", ".join(f"{moment:.12g}" for moment in step.moments)
            st.text_input("Key moments", moments, key=f"{key}_moments", help=_MOMENTS_HELP, width=150)
        st.text_area("Question", step.question, 68, WORDS.longest, f"{key}_question")
        st.text_area("Answer", step.answer, 68, WORDS.longest, f"{key}_answer")
        if mistake := st.session_state.pop("step_mistake", None):
            notice(mistake, "error")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.form_submit_button(
                "Save the step" if edited else "Add as a step", on_click=save, type="primary"
            )
            if edited:
                st.form_submit_button("Cancel", on_click=_edit, args=(None,), type="tertiary")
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
            st.caption("This tab keeps the course through a reload. To keep it longer, share it as a file.")
        else:
            st.markdown(
                "Set up any page, with its data and settings, and add it here with a question and an answer. "
                "Then close this, set up the next, and add that.\n\n"
                "To open a saved course, upload its file as you would a table."
            )
    with writing:
        _form(lab, present, course.named(st.session_state.get("edited_step") or ""))
