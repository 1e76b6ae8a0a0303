"""Mounting the browser widgets.

Streamlit resends a component's code with each change of its data. So the code travels once, in a loader whose
message never changes, and the widgets are stubs that wait for it.
"""

import json
from functools import cache
from typing import Any

import streamlit as st

from segments import explorer
from ui.scene import assets
from ui.session.lab import Lab

_MEETING_PLACE = """
globalThis.clusterLab ??= new Promise((resolve) => { globalThis.announceClusterLab = resolve; });
"""


@cache
def _loader_script() -> str:
    css = json.dumps("".join(map(assets.style, ("player", "app", "way-in", "columns"))))
    return f"""{assets.script()}{_MEETING_PLACE}
document.head.appendChild(document.createElement("style")).textContent = $main.streamlit.withParts({css});
globalThis.announceClusterLab($main);
export default () => {{}};
"""


def load_code() -> None:
    st.components.v2.component("clusterlab_loader", js=_loader_script())(key="loader")


@cache
def _explorer_script() -> str:
    return f"""{explorer.script()}{_MEETING_PLACE}
globalThis.clusterLab.then((main) => main.takeExplorer($explorer.widgets));
export default () => {{}};
"""


def load_explorer() -> None:
    """The explorer has a bundle of its own, which only the page that shows it pays for."""
    st.components.v2.component("clusterlab_explorer_loader", js=_explorer_script())(key="explorer_loader")


def mount(kind: str, data: Any, key: str | None = None) -> None:
    """Show a widget of web/main.js. Their events leave through the shell's outbox."""
    stub = f"{_MEETING_PLACE}export default async (it) => (await globalThis.clusterLab).mount('{kind}', it);"
    component = st.components.v2.component(f"clusterlab_{kind}", js=stub, isolate_styles=False)
    component(
        key=key or kind,
        data=data,
        width="content" if kind == "shell" else "stretch",
        on_outbox_change=lambda: None,
    )


def outbox() -> Any:
    return st.session_state.get("shell", {}).get("outbox")


def has_news(lab: Lab) -> bool:
    """Whether this run was asked for by the outbox, rather than by one of Streamlit's widgets."""
    now = outbox()
    events = now["events"] if now else []
    # "typed" only asks whether a widget's own value has arrived.
    return now != lab.connection.outbox and not (events and events[-1]["type"] == "typed")


def is_rejoining(lab: Lab) -> bool:
    """Whether the tab is handing its work over, so its widgets may hold an ended session's values."""
    now = outbox()
    return bool(now) and (
        now["session"] != lab.connection.session
        or any(event["type"] == "recover" and event.get("goesOn") for event in now["events"])
    )
