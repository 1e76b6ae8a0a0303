"""Widgets that show and change the visitor's state. The state is the truth; a widget only mirrors it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

from data.settings import SETTINGS, Choice, Number, parse_numbers

from .state import current

Item = TypeVar("Item")


def bound(name: str, value: Any, store: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments that make a widget show `value` and pass the user's changes to `store`."""
    key = f"control_{name}"

    def on_change() -> None:
        st.session_state.just_changed = key
        store(st.session_state[key])

    # Streamlit resets a widget whose page, options or range change, so the value is always set. The one
    # exception is the echo of the user's own change, which would fight their next click.
    if st.session_state.get("just_changed") == key and st.session_state.get(key) == value:
        del st.session_state.just_changed
    else:
        st.session_state[key] = value
    return {"key": key, "on_change": on_change}


def _setting(name: str, shown: Any = None) -> dict[str, Any]:
    lab = current()
    return bound(name, lab[name] if shown is None else shown, lambda value: lab.set(**{name: value}))


def _options(name: str) -> Mapping[str, str]:
    spec = SETTINGS[name]
    assert isinstance(spec, Choice)
    return spec.options


def number(name: str, label: str, help: str | None = None, most: int | None = None, **options: Any) -> Any:
    spec = SETTINGS[name]
    assert isinstance(spec, Number)
    kind = type(spec.default)
    high = kind(spec.high if most is None else most)
    value = min(current()[name], high)
    return st.number_input(label, kind(spec.low), high, help=help, **_setting(name, value), **options)


def choice(name: str, label: str, help: str | None = None, first: Callable[[str], None] | None = None) -> Any:
    """`first` hears of a new choice while the setting still holds the old one."""
    lab, options = current(), _options(name)

    def store(value: str) -> None:
        if first:
            first(value)
        lab.set(**{name: value})

    shown = bound(name, lab[name], store)
    return st.selectbox(
        label, list(options), format_func=options.__getitem__, help=help, filter_mode=None, **shown
    )


def views(name: str, **options: Any) -> Any:
    """A row of buttons that switches what the page shows."""
    labels = _options(name)
    return st.segmented_control(
        "View",
        list(labels),
        format_func=labels.__getitem__,
        required=True,
        label_visibility="collapsed",
        **{"width": "stretch", **_setting(name), **options},
    )


def switch(name: str, label: str, help: str | None = None) -> bool:
    return st.toggle(label, help=help, **_setting(name))


def slider(
    name: str, label: str, values: list[Any], value: Any, store: Callable[[Any], None], **options: Any
) -> Any:
    """A slider over some values, and over the current one if a link brought another."""
    shown = bound(name if value in values else f"{name}_{value}", value, store)
    return st.select_slider(label, sorted({*values, value}), **shown, **options)


def stops(name: str, label: str, values: list[Any], help: str | None = None, zero: str = "0") -> Any:
    lab = current()

    def written(value: float) -> str:
        return f"{value:.12g}" if value else zero

    return slider(
        name, label, values, lab[name], lambda value: lab.set(**{name: value}), format_func=written, help=help
    )


def numbers(name: str, label: str, whole: bool, help: str | None = None, count: str = "") -> tuple[Any, ...]:
    """A typed list. Its length goes to the setting named by `count`."""
    lab = current()

    def store(text: str) -> None:
        try:
            values = SETTINGS[name].check(f"“{label}”", parse_numbers(text, whole))
            lab.set(**{name: values}, **({count: len(values)} if count and values else {}))
        except ValueError as error:
            lab.tell(str(error))

    st.text_input(label, help=help, **bound(name, ", ".join(map(str, lab[name])), store))
    return tuple(lab[name])


def cluster_count(label: str = "Clusters k") -> int:
    return int(number("k", label, "All pages share this number. Choose k can suggest one."))


def seed(name: str = "seed") -> int:
    return int(number(name, "Seed", "The same seed always gives the same run."))


def lesson_button(label: str, name: str) -> None:
    st.button(label, type="tertiary", icon=":material/school:", on_click=current().open_lesson, args=(name,))


def selected_point() -> int:
    """The position in X of the selected row, or of the next one that is in use."""
    lab = current()
    rows = lab.dataset.prepared.rows
    row = number("row", "Selected row", "Or click a point. Rows count from 0.", most=int(rows[-1]))
    return int(rows.searchsorted(row))


def select_row(event: Mapping[str, Any]) -> None:
    current().set(row=event.get("index"))


def picked(items: Sequence[Item], event: Mapping[str, Any], field: str = "index") -> Item:
    """The item that a browser event points at. The scene may have changed since, so the place is clamped."""
    place = event.get(field)
    return items[int(min(max(place, 0), len(items) - 1)) if isinstance(place, int | float) else 0]
