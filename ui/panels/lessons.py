"""The Lessons menu, and the banner of the lesson that is open."""

import streamlit as st

from data.lessons import LESSONS
from data.settings import LESSON, SETTINGS
from ui.session.lab import Lab


def lessons_menu(lab: Lab) -> None:
    st.menu_button(
        "Lessons",
        list(LESSONS),
        format_func=lambda name: LESSONS[name].title.replace(".", "\\."),
        size="small",
        key="lessons",
        on_click=lambda: lab.open_lesson(st.session_state.lessons),
    )


def lesson_banner(lab: Lab) -> None:
    lesson = LESSONS.get(lab[LESSON])
    if lesson is None:
        return
    with st.container(horizontal=True, vertical_alignment="center", key="lesson"):
        st.markdown(
            f"**{lesson.title}** · {lesson.question}  \n**Try:** {lesson.suggestion}", width="stretch"
        )
        then = lesson.then or {}
        changes = [SETTINGS[name].to(value) for name, value in then.get("settings", {}).items()]
        page = then.get("page", lab.state.page)
        if page != lab.state.page or lab.state.having(*changes) != lab.state:

            def go_on() -> None:
                lab.set(*changes)
                lab.go(page)

            st.button(then["label"], on_click=go_on, size="small")
        if lesson.next:
            st.button("Next lesson", on_click=lab.open_lesson, args=(lesson.next,), size="small")
        st.button("", icon=":material/close:", type="tertiary", on_click=lab.set, args=(LESSON.reset(),))
