"""The Watch view: what the search tried, the fit that won, and then each edit, on the player."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import streamlit as st

from algorithms import matching_order, renumber
from algorithms.selection import SearchStep
from data.view import View
from data.wording import counted
from lab.catalog import METHODS
from lab.segment_settings import SEGMENTS_BY, SEGMENTS_VIEW
from segments import FoundSegments
from segments.arrays import Ints
from segments.language.text import cut
from segments.model.words import edit_sentences
from ui.scene.parts import MAX_LEGEND, plane, points, view_note
from ui.scene.stage import Scene
from ui.scene.wire import Track
from ui.session.lab import Lab

from .. import player
from ..text import literal
from . import later


class Frame(NamedTuple):
    caption: str
    colours: Ints
    """For each clustered row a position in the palette, or -1."""
    legend: tuple[tuple[int, str], ...] = ()


def watch_button(lab: Lab) -> None:
    """A method's own page plays it better. Its settings may have changed since, so nothing is promised."""
    if (entry := METHODS.get(lab[SEGMENTS_BY])) and entry.page:
        st.button(f"Go to {literal(entry.name)}", width="stretch", on_click=lab.go, args=(entry.page.name,))
    elif lab[SEGMENTS_VIEW] != "watch":
        icon = ":material/play_circle:"
        st.button("Watch how this was found", icon=icon, width="stretch", on_click=_to_watch, args=(lab,))


def _to_watch(lab: Lab) -> None:
    lab.set(SEGMENTS_VIEW.to("watch"))
    lab.go(position=0, play=True)


def watch(lab: Lab, found: FoundSegments) -> None:
    frames, shown = list(_answer_frames(found)), np.arange(len(found.clusters))
    if steps := later.search_history(lab, found):
        shown, frames = np.sort(steps[0].rows), [*_search_frames(steps, frames[0].colours), *frames]
    opening = "The rows, before the search. Press play or →."
    frames.insert(0, Frame(opening, np.full(len(found.clusters), -1)))
    player.show(scene, frames, found.prepared.rows, shown)
    lab.screen.scene = None  # Results has the page's segments, whatever the step.


def _answer_frames(found: FoundSegments) -> Iterator[Frame]:
    """The model's first segments, and those after each edit."""
    model, said = found.model, edit_sentences(found.model.edits_named(found.names))
    first = f"The answer: {counted(model.root.k, 'segment')}, found by {found.partition.method}."
    for done, caption in enumerate([first, *said]):
        is_last = done == len(model.edits)
        earlier = replace(model, edits=model.edits[:done])
        labels = found.clusters if is_last else earlier.place(found.analysis.points).labels
        colours = (
            found.colours if is_last else [node.colour for node in earlier.nodes([""] * (labels.max() + 1))]
        )
        names = [cut(name, 40) for name in found.names] if is_last and found.k <= MAX_LEGEND else []
        yield Frame(caption, np.array([*colours, -1])[labels], tuple(zip(colours, names, strict=False)))


def _search_frames(steps: Sequence[SearchStep], answer: Ints) -> list[Frame]:
    rows = steps[0].rows
    frames, following = [], answer[rows]
    for at in reversed(range(len(steps))):
        step, before = steps[at], steps[at - 1]
        groups = counted(len(np.unique(step.labels)), "group")
        if step.kind == "try":
            caption = f"The search tries several methods. The one that will win cuts the rows into {groups}."
        elif step.kind == "start":
            caption = f"Back to the try that was chosen. It began with this rough cut into {groups}."
        elif moved := int(np.count_nonzero(step.labels != before.labels)):
            caption = (
                "Each group is described by its rows, and each row goes to the group that fits it best: "
                f"{counted(moved, 'row')} moved."
            )
        else:
            continue
        # Each group takes the colour of what it becomes.
        following = renumber(step.labels, matching_order(step.labels, following))
        colours = np.full(len(answer), -1)
        colours[rows] = following
        frames.append(Frame(caption, colours))
    return frames[::-1]


def scene(view: View, frames: Sequence[Frame], table_rows: Ints, shown: Ints) -> Scene:
    """`table_rows` are those that the frames colour, and `shown` the positions among them to draw."""
    drawn = view.prepared.rows[view.drawn]
    _, among, at = np.intersect1d(drawn, table_rows[shown], return_indices=True)
    dots = points(view, Track([frame.colours[shown[at]] for frame in frames]), among)
    legend = Track([list(frame.legend) for frame in frames])
    picture = plane(view, "How the segments were found", dots, legend=legend)
    return Scene(
        [frame.caption for frame in frames], [picture], note=view_note(view, drawn=len(among)), pace=1100
    )
