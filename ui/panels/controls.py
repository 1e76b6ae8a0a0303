"""Widgets that show and change the visitor's state. The state is the truth; a widget only mirrors it."""

from collections.abc import Callable, Container, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from algorithms import UserError
from data.wording import counted
from lab.settings import ROW, SEED, K, parse_numbers
from lab.specs import Amount, Choice, Number, Setting
from ui.session.events import Event

from .components import has_news, is_rejoining
from .text import notice
from .visit import current, explained, unattended

Value = TypeVar("Value")


def file_input(name: str, label: str, take: Callable[[bytes, str], None], **options: Any) -> None:
    """Passes each file's content and name to `take`."""
    # A new key for each file empties the widget, so that Streamlit lets go of its copy.
    unfinished = current().screen.unfinished
    count = unfinished.get(f"{name}_count", 0)

    def hand_over() -> None:
        if file := st.session_state[f"{name}_{count}"]:
            unfinished[f"{name}_count"] = count + 1
            take(file.getvalue(), file.name)

    st.file_uploader(label, key=f"{name}_{count}", on_change=hand_over, **options)


def bound(name: str, value: Any, store: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments that make a widget show `value` and pass the user's changes to `store`."""
    if unattended.get():  # Without a session, Streamlit's state is one that all visitors share.
        return {}
    lab, state = current(), st.session_state
    key = f"{lab.screen.page}_control_{name}"  # To Streamlit, each page's widget is another one.
    # Until the browser hears of a value set from our side, it repeats an older one with each event that it
    # sends. That must not pass for the user's change.
    shown = lab.screen.shown.setdefault(name, [])
    if shown[-1:] != [value]:
        shown[:] = *shown[-30:], value

    def on_change() -> None:
        if has_news(lab) and (state[key] in shown or is_rejoining(lab)):
            state[key] = value  # What the browser is about to show, and so what the next value must replace.
            return
        shown.clear()
        with explained():
            store(state[key])

    # Setting a value that the browser already has would undo a change that is on its way here.
    if key not in state or state[key] != value:
        state[key] = value
    # With `persist_state`, Streamlit itself sends the value to a browser that lacks the widget.
    return {"key": key, "on_change": on_change, "persist_state": "session"}


def mirroring(setting: Setting[Value], shown: Value | None = None) -> dict[str, Any]:
    """`bound` for a setting."""
    lab = current()
    return bound(
        setting.name, lab[setting] if shown is None else shown, lambda value: lab.set(setting.to(value))
    )


def _options(setting: Setting[str]) -> Mapping[str, str]:
    assert isinstance(setting.spec, Choice)
    return setting.spec.options


def number(
    setting: Setting[Amount], label: str, help: str | None = None, most: Amount | None = None, **options: Any
) -> Amount:
    spec = setting.spec
    assert isinstance(spec, Number)
    kind = type(setting.spec.default)
    high = kind(spec.high if most is None else most)
    value = min(current()[setting], high)
    st.number_input(label, kind(spec.low), high, help=help, **mirroring(setting, value), **options)
    return value


def choice(
    setting: Setting[str], label: str, help: str | None = None, first: Callable[[str], None] | None = None
) -> str:
    """`first` hears of a new choice while the setting still holds the old one."""
    lab, options = current(), _options(setting)

    def store(value: str) -> None:
        if first:
            first(value)
        lab.set(setting.to(value))

    shown = bound(setting.name, lab[setting], store)
    st.selectbox(label, list(options), format_func=options.__getitem__, help=help, filter_mode=None, **shown)
    return lab[setting]


def views(setting: Setting[str], only: Container[str] | None = None, **options: Any) -> str:
    """A row of buttons that switches what the page shows, among all the setting's options or `only` some."""
    labels = {key: label for key, label in _options(setting).items() if only is None or key in only}
    view = current()[setting] if current()[setting] in labels else setting.spec.default
    st.segmented_control(
        "View",
        list(labels),
        format_func=labels.__getitem__,
        required=True,
        label_visibility="collapsed",
        **{"width": "stretch", **mirroring(setting, view), **options},
    )
    return view


def switch(setting: Setting[bool], label: str, help: str | None = None) -> bool:
    st.toggle(label, help=help, **mirroring(setting))
    return current()[setting]


def expander(setting: Setting[bool], label: str) -> DeltaGenerator:
    shown = mirroring(setting)
    if shown.pop("persist_state", None):  # An expander lacks that option, and a new label resets it.
        st.session_state[shown["key"]] = current()[setting]
    return st.expander(label, **shown)


def slider(
    name: str, label: str, values: Sequence[Any], value: Any, store: Callable[[Any], None], **options: Any
) -> None:
    """A slider over some values, and over the current one if a link brought another."""
    shown = bound(name if value in values else f"{name}_{value}", value, store)
    st.select_slider(label, sorted({*values, value}), **shown, **options)


def stops(
    setting: Setting[Amount], label: str, values: Sequence[Amount], help: str | None = None, zero: str = "0"
) -> Amount:
    lab = current()

    def written(value: float) -> str:
        return f"{value:.12g}" if value else zero

    def store(value: Amount) -> None:
        lab.set(setting.to(value))

    slider(setting.name, label, values, lab[setting], store, format_func=written, help=help)
    return lab[setting]


def numbers(
    setting: Setting[tuple[Amount, ...]],
    label: str,
    whole: bool,
    help: str | None = None,
    shown: Sequence[Amount] | None = None,
    count: Setting[int] | None = None,
) -> None:
    """A typed list, whose length goes to `count`. A mistake is named beside it."""
    lab, mistake = current(), f"mistake_{setting.name}"

    def store(text: str) -> None:
        try:
            values = setting.spec.check(f"“{label}”", parse_numbers(text, whole))
        except UserError as error:
            lab.screen.unfinished[mistake] = str(error)
        else:
            lab.set(setting.to(values), *([count.to(len(values))] if count and values else []))

    st.text_input(label, help=help, **bound(setting.name, ", ".join(map(str, shown or lab[setting])), store))
    if mistake in lab.screen.unfinished:
        notice(lab.screen.unfinished.pop(mistake), "error")


def cluster_count(label: str = "Clusters k") -> int:
    lab = current()
    asked = number(K, label, "All pages share this number. Choose k can suggest one.")
    if (k := lab.k) < asked:
        notice(
            f"The data has only {counted(k, 'distinct point')}, so {k} is used in place of {asked}.",
            "warning",
        )
    return k


def seed(setting: Setting[int] = SEED) -> int:
    return number(setting, "Seed", "The same seed always gives the same run.")


def lesson_button(label: str, name: str) -> None:
    st.button(label, type="tertiary", icon=":material/school:", on_click=current().open_lesson, args=(name,))


def selected_point() -> int:
    """The position in X of the selected row, or of the next one that is in use."""
    rows = current().dataset.prepared.rows
    row = number(ROW, "Selected row", "Or click a point. Rows count from 0.", most=int(rows[-1]))
    return int(rows.searchsorted(row))


def select_row(event: Event) -> None:
    current().set(ROW.to(event.details["index"]))
