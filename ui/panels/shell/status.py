"""Progress, with the button that stops the work."""

from itertools import count

import streamlit as st

from ui.jobs.work import Status, Watcher


def status_for(watcher: Watcher) -> Status:
    slot, bar, boxes = st.empty(), None, count()

    def show(progress: tuple[float, str] | None) -> None:
        nonlocal bar
        if progress is None:
            slot.empty()
            bar = None
            return
        if bar is None:
            key = f"status_{next(boxes)}"
            box = slot.container(horizontal=True, vertical_alignment="center", wrap=False, key=key)
            bar = box.container().empty()
            box.button("Stop", key=f"stop_{key}", on_click=watcher.stop, size="small")
        bar.progress(min(max(float(progress[0]), 0.0), 1.0), progress[1])

    return show
