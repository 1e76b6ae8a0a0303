"""What surrounds every page: navigation, the header, messages and the place of the picture."""

from contextvars import ContextVar
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.navigation.page import StreamlitPage

from data.lessons import LESSONS
from data.settings import PAGES

from . import components, player
from .choosing import data_menu, describe
from .scene.dataset import preview
from .share import share_dialog
from .shell import show_shell
from .state import Lab, current
from .text import notice, remark
from .work import log, status_slot

_FOLDER = Path(__file__).parent.parent / "pages"
_TITLES = {
    "dataset": ("Data", "Cluster Lab"),
    "kmeans": ("k-means", "k-means, step by step"),
    "softmax": ("Softmax", "Softmax membership"),
    "choose_k": ("Choose k", "How many clusters?"),
    "ercan": ("ERCAN", "ERCAN: a graph falls apart"),
    "tell": ("TELL", "TELL: k-means as a network"),
    "annealing": ("Annealing", "Deterministic annealing"),
    "compare": ("Compare", "Methods side by side"),
}
_UNEXPECTED = (
    "Something went wrong on our side. Your data is still here: change a setting or try another page."
)
_framed = ContextVar("framed", default=False)
_picture: ContextVar[DeltaGenerator | None] = ContextVar("picture", default=None)


def _navigate() -> tuple[StreamlitPage, dict[str, StreamlitPage]]:
    home = _FOLDER / f"{PAGES[0]}.py"
    pages = {PAGES[0]: st.Page(home, title=_TITLES[PAGES[0]][0], url_path="home", default=True)}
    pages |= {name: st.Page(_FOLDER / f"{name}.py", title=_TITLES[name][0]) for name in PAGES[1:]}
    # The default page answers only at the root, so its own name needs a page that leads there.
    alias = st.Page(lambda: None, url_path=PAGES[0], title="Data", visibility="hidden")
    return st.navigation([*pages.values(), alias], position="top"), pages


def begin() -> Lab:
    """Every page's first call.

    On a fresh server, a deep link runs the page's file without app.py, because its folder is named `pages`.
    Declaring the navigation ends that for good, and the rerun then comes through `run`.
    """
    if not _framed.get():
        _navigate()
        st.rerun()
    return current()


def layout(controls_width: int = 250) -> tuple[DeltaGenerator, DeltaGenerator]:
    """The places of the picture and, beside it, of the controls."""
    body = st.container(horizontal=True, wrap=False, gap="medium", key="body")
    picture = body.container(key="picture")
    _picture.set(picture)
    return picture, body.container(width=controls_width, key="controls")


def details() -> DeltaGenerator:
    """The place of what opens on demand, below the picture."""
    return st.container(key="details")


def run() -> None:
    st.set_page_config(page_icon=Path(__file__).parent / "web" / "icon.svg", layout="wide")
    page, pages = _navigate()
    components.load_code()
    status_slot.set(st.container(key="status").empty())
    lab = current()
    lab.page = page.url_path or PAGES[0]
    lab.grant_wish()
    going_to, lab.going_to = lab.going_to, None
    destination = pages[going_to or lab.page]
    if destination.url_path != page.url_path:
        # With the address's own parameters, the switch is one entry in the browser's history and not two.
        st.switch_page(
            destination, query_params=st.query_params.to_dict() if lab.query is None else lab.query
        )

    header = st.container(horizontal=True, vertical_alignment="center", key="header")
    with header:
        st.title(_TITLES[lab.page][1], anchor=False, width="content")
        remark(describe(lab.dataset))
        if not lab["presenting"]:
            data_menu(lab)
            _lessons_menu(lab)
        shell = st.container(width="content")
    messages = st.container(gap="xsmall")
    with messages:
        _lesson_banner(lab)
        for text, tone in lab.notices:
            notice(text, tone)
    with shell:
        show_shell(lab)

    lab.showing = False
    _picture.set(None)
    _framed.set(True)
    try:
        page.run()
    except ValueError as error:
        _explain(messages, str(error))
    except Exception:
        log.exception("The %s page failed", lab.page)
        _explain(messages, _UNEXPECTED)
    finally:
        _framed.set(False)
    if lab.dialog and lab.dialog.name == "share":
        share_dialog(lab.snapshot(lab.dialog.position), lab.dialog.address)
    lab.dialog, lab.last_notices, lab.notices = None, lab.notices, []


def _explain(messages: DeltaGenerator, text: str) -> None:
    """Say why the method could not run, and show the data in its place."""
    with messages:
        notice(text, "error")
    if (picture := _picture.get()) is not None and not current().showing:
        with picture:
            player.show(preview, "")


def _lessons_menu(lab: Lab) -> None:
    st.menu_button(
        "Lessons",
        list(LESSONS),
        format_func=lambda name: LESSONS[name].title.replace(".", "\\."),
        size="small",
        key="lessons",
        on_click=lambda: lab.open_lesson(st.session_state.lessons),
    )


def _lesson_banner(lab: Lab) -> None:
    lesson = LESSONS.get(lab["lesson"])
    if lesson is None:
        return
    with st.container(horizontal=True, vertical_alignment="center", key="lesson"):
        st.markdown(
            f"**{lesson.title}** · {lesson.question}  \n**Try:** {lesson.suggestion}", width="stretch"
        )
        then = lesson.then or {}
        changes, page = then.get("settings", {}), then.get("page", lab.page)
        if page != lab.page or any(lab[name] != value for name, value in changes.items()):

            def go_on() -> None:
                lab.set(**changes)
                lab.move_player(None, page)

            st.button(then["label"], on_click=go_on, size="small")
        if lesson.next:
            st.button("Next lesson", on_click=lab.open_lesson, args=(lesson.next,), size="small")
        st.button("", icon=":material/close:", type="tertiary", on_click=lambda: lab.set(lesson=""))
