"""The explorer on the Segments page. It filters in the browser, and tells the server only the outcome."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import streamlit as st

from algorithms import UserError
from data.keys import digest
from lab.segment_settings import EXPLORER, SEGMENTS_MAP
from segments import FoundSegments
from segments.explorer import Exploration, Selection, View, explore
from segments.measures.neighbours import DOING, neighbour_map
from segments.outputs.plane import Axes
from ui.jobs.job import Lane
from ui.jobs.work import compute, working_bytes
from ui.session.events import Event, Handler
from ui.session.lab import Lab

from .. import components, downloads


@dataclass(frozen=True)
class Action:
    """A button beside the selection. `act` drafts a change, as a widget's callback does."""

    label: str
    act: Callable[[Selection], None]
    help: str = ""


def draw_explorer(lab: Lab, found: FoundSegments, actions: Sequence[Action] = ()) -> Callable[[], None]:
    """Returns what fills in the neighbour map, which takes seconds, if one is wanted."""
    exploration = _exploration(lab, found)
    view, sent = _view(lab, exploration), lab.connection.explorer_parts
    slots = exploration.slots_for(view)
    # The browser keeps one part in each slot.
    sent &= {exploration.key(slot) for slot in exploration.slots}
    coming = [slot for slot in slots if exploration.key(slot) not in sent]
    lab.screen.handlers = lab.state.page, _handlers(lab, exploration, actions)
    cue = exploration.cue(view, coming) | {
        "actions": [{"label": action.label, "help": action.help} for action in actions],
        "heard": lab.connection.heard_from("explorer"),
    }
    with st.container(key="explorer_box", gap=None):
        components.load_explorer()
        components.mount("explorer", cue)
        feed = st.container(key="explorer_feed", gap=None)

    def send(wanted: Sequence[str]) -> None:
        for slot in wanted:
            key, needs = exploration.key(slot), working_bytes(found.prepared.X)
            content = compute(key, "Drawing the map", partial(exploration.part, slot), needs)
            components.mount("explorer_feed", content, key=f"explorer_{slot}")
            sent.add(key)

    def send_words() -> None:
        key = digest(
            "words", exploration.key("answer"), View(selection=view.selection, held=view.held).to_text()
        )
        words = compute(key, "Describing the selection", lambda progress: exploration.words(view))
        components.mount("explorer_feed", words, key="explorer_words")

    is_awaited = "neighbours" in slots and not exploration.analysis.knows("neighbours")
    with feed:
        send([slot for slot in coming if slot != "neighbours" or not is_awaited])
        if view.selection and not is_awaited:
            send_words()

    def fill_in() -> None:
        # A dialog and a held click come after the page, and should not wait for a picture.
        if not is_awaited or lab.screen.dialog or lab.screen.click_waits:
            return
        try:
            _lay_out_neighbours(exploration, Lane.LATER)
        except UserError:  # It was stopped.
            lab.set(EXPLORER.to(exploration.without_neighbours(view).to_text()))
            st.rerun()
        with feed:
            send([slot for slot in coming if slot == "neighbours"])
            if view.selection:
                send_words()

    return fill_in


def shown_axes(lab: Lab, found: FoundSegments) -> Axes | None:
    """The map that the visitor is looking at."""
    exploration = _exploration(lab, found)
    return exploration.axes(_view(lab, exploration))


def select_segment(lab: Lab, found: FoundSegments, cluster: int) -> None:
    exploration = _exploration(lab, found)
    view = _view(lab, exploration).having(selection=exploration.showing_segment(cluster).selection, row=None)
    lab.set(EXPLORER.to(view.to_text()))


def _exploration(lab: Lab, found: FoundSegments) -> Exploration:
    dataset = lab.dataset
    pair, kind = dataset.preparation.view, lab[SEGMENTS_MAP]
    chosen: dict[str, Axes] = {"pca": "pca", "neighbours": "neighbours"}
    axes = (pair[0], pair[1]) if len(set(pair)) == 2 else chosen.get(kind)
    return Exploration(found.analysis, found.names, digest(dataset.source.key, dataset.preparation), axes)


def _view(lab: Lab, exploration: Exploration) -> View:
    return exploration.fitted(View.from_text(lab[EXPLORER]))


def _lay_out_neighbours(exploration: Exploration, lane: Lane) -> None:
    X = exploration.analysis.prepared.X
    key, work = digest(DOING, exploration.key("neighbours")), partial(neighbour_map, X)
    exploration.analysis.learn("neighbours", compute(key, DOING, work, working_bytes(X), lane))


def _handlers(lab: Lab, exploration: Exploration, actions: Sequence[Action]) -> dict[str, Handler]:
    def view_in(event: Event) -> View:
        return exploration.fitted(View.from_browser(event.details.get("view")))

    def with_its_columns(view: View) -> View:
        if "neighbours" in exploration.slots_for(view) and not exploration.analysis.knows("neighbours"):
            _lay_out_neighbours(exploration, Lane.WORKER)
        return view

    def store(event: Event) -> None:
        view = view_in(event)
        state = lab.state.having(EXPLORER.to(view.to_text()))
        # Looking at one row after another is nothing to undo.
        if view.having(row=None) == _view(lab, exploration).having(row=None):
            lab.amend(state)
        else:
            lab.change(state)

    def act(event: Event) -> None:
        view = with_its_columns(view_in(event))
        action = next((each for each in actions if each.label == event.details.get("label")), None)
        if action and (selection := exploration.selection(view)):
            action.act(selection)
            lab.set(EXPLORER.to(exploration.pinned(view).having(selection=(), held=(), row=None).to_text()))

    def save_rows(event: Event) -> None:
        view = with_its_columns(view_in(event))
        downloads.order(f"{exploration.stem}-rows.csv", lambda progress: exploration.rows_csv(view))

    def save_page(event: Event) -> None:
        view = view_in(event)
        name = f"{exploration.stem}-explorer.html"
        downloads.order(name, lambda progress: explore(exploration, view, progress).html)

    def send_again(event: Event) -> None:
        lab.connection.explorer_parts.difference_update(map(str, event.details.get("keys", ())))

    return {
        "explore": store,
        "explorer_action": act,
        "explorer_rows": save_rows,
        "explorer_file": save_page,
        "explorer_lacks": send_again,
    }
