"""One run of the app: hear the browser, commit the state, then draw the header, the page and any dialog."""

from contextvars import ContextVar
from dataclasses import replace
from html import escape
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lab.catalog import PAGED
from lab.lessons import lesson_in
from lab.settings import PAGES, PRESENTING
from ui.jobs.work import start_tidying, watch_as
from ui.scene.dataset import preview
from ui.session.address import arrive
from ui.session.lab import Lab, explain
from ui.session.state import SAVED_SEGMENTS

from .. import components, downloads, player
from ..data.browser_copy import receive_awaited
from ..data.source_menu import data_menu, describe
from ..data.uploading import ask_for_missing_file, lacks_its_file
from ..segments.handover import hand_over
from ..segments.only import way_back
from ..share import share
from ..teaching.lessons import lessons
from ..text import notice
from ..visit import current, explained, unattended, visitor
from .about import about
from .bridge import hear, show_shell
from .dialogs import show_dialog
from .navigation import navigate
from .results import results_at, show_results
from .status import status_for

_ICON = (Path(__file__).parents[2] / "web" / "icon.svg").read_text("utf-8")
_framed = ContextVar("framed", default=False)
_picture: ContextVar[DeltaGenerator | None] = ContextVar("picture", default=None)


def begin() -> Lab:
    """Every page's first call.

    On a fresh server, a deep link runs the page's file without app.py, because its folder is named `pages`.
    Declaring the navigation ends that for good, and the rerun then comes through `run`.
    """
    if not _framed.get() and not unattended.get():
        navigate()
        st.rerun()
    return current()


def layout(controls_width: int = 250) -> tuple[DeltaGenerator, DeltaGenerator]:
    """The places of the picture and, beside it, of the controls."""
    body = st.container(horizontal=True, wrap=False, gap="medium", key="body")
    picture = body.container(key="picture")
    _picture.set(picture)
    side, state = body.container(width=controls_width, key="controls"), current().state
    # Where a method fails is often the answer to a lesson's question.
    if state.page not in (PAGES[0], "segments") and not lesson_in(state):
        with side:
            about(PAGED[state.page][0])
    else:
        side.empty()  # So that the controls keep their places.
    return picture, side


def details() -> DeltaGenerator:
    """The place of what opens on demand, below the picture."""
    return st.container(key="details")


def run() -> None:
    st.set_page_config(page_icon=_ICON, layout="wide")
    page, pages = navigate()
    lab = _visit(page.url_path or PAGES[0])
    components.load_code()
    start_tidying()
    watch_as(lab.watcher, status_for(lab.watcher))
    hear(lab)
    destination = pages[lab.state.page]
    # A switch would drop what follows `#` in the address, before the browser has handed that over.
    if destination.url_path != page.url_path and lab.connection.greeted:
        # With the address's own parameters, the switch is one entry in the browser's history and not two.
        st.switch_page(
            destination,
            query_params=st.query_params.to_dict() if lab.connection.query is None else lab.connection.query,
        )

    if not lab.connection.is_waiting:
        with explained():
            hand_over(lab)
    lab.commit()
    messages = _header(lab)
    if lab.connection.is_waiting or ask_for_missing_file(lab):
        return
    handlers, offered = lab.screen.handlers, lab.screen.offered
    lab.screen.steps[lab.state.page] = lab.history.now
    _picture.set(None)
    _framed.set(True)
    try:
        page.run()
    except Exception as error:
        lab.screen.offered = None
        _explain(lab, messages, error, pictured=lab.screen.handlers is not handlers)
    finally:
        _framed.set(False)
    _dialog(lab, messages, has_results=lab.screen.offered not in (None, offered))


def _visit(page: str) -> Lab:
    if "lab" not in st.session_state:
        st.session_state.lab = arrive(page, st.query_params.to_dict())
        st.session_state.lab.connection.greeted = st.context.url is None  # Only a browser has one.
    lab: Lab = st.session_state.lab
    visitor.set(lab)
    if page != lab.screen.page:
        if page != lab.state.page:  # The visitor chose it, from the menu or with Back.
            lab.change(replace(lab.state, page=page))
        lab.screen.page, lab.screen.dialog = page, None
    return lab


def _header(lab: Lab) -> DeltaGenerator:
    """Returns the place of the messages below it."""
    downloads.make_ordered(lab)
    title, awaited = PAGED[lab.state.page][1].title, lab.connection.blocking
    data = awaited.part.name if awaited else describe(lab.dataset)
    if not lab.connection.greeted:
        data = "Opening…"
    elif lacks_its_file(lab):
        data = ""
    elif lab.state.page == "segments" and (saved := lab.state.attached.get(SAVED_SEGMENTS)):
        data = saved.name
    with st.container(horizontal=True, vertical_alignment="center", key="header"):
        st.html(f'<h1>{title}</h1><p class="cl-remark">{escape(data)}</p>')
        way_back(lab)
        if lab[PRESENTING] or lab.state.page == PAGES[0] or lab.connection.is_waiting:
            st.empty()  # So that the shell keeps its place.
        else:
            data_menu(lab)
        show_shell(lab)
    messages = st.container(gap="xsmall")
    with messages:
        receive_awaited(lab)
        for text, tone in lab.notices:
            notice(text, tone)
        downloads.deliver(lab)
    lab.notices_seen = len(lab.notices)
    return messages


def _explain(lab: Lab, messages: DeltaGenerator, error: Exception, pictured: bool) -> None:
    """Say why the method could not run, and show the data in its place."""
    with messages:
        notice(explain(error), "error")
        if lab.watcher.halted:
            st.button("Run it again", on_click=lab.watcher.halted.clear, size="small")
    if (picture := _picture.get()) is not None and not pictured:
        with picture:
            player.show(preview, "")


def _dialog(lab: Lab, messages: DeltaGenerator, has_results: bool) -> None:
    event, offered = lab.screen.dialog, lab.screen.offered
    if event is None:
        return
    if event.type == "share":
        snapshot = replace(lab.state, position=event.position)
        show_dialog("Share", "medium", lambda: share(snapshot.alone(), event, snapshot.page, snapshot))
    elif event.type == "lessons":
        show_dialog("Lessons", "large", lambda: lessons(lab, event))
    elif offered and has_results:
        show_dialog(
            "Results",
            "large",
            lambda: show_results(lab.dataset, results_at(lab, offered, event.position)),
        )
    else:
        lab.screen.dialog = None
        with messages:
            notice("There are no results yet, since the method has not run.")
