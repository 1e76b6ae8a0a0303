"""The names that the visitor gave. A name belongs to a set of rows, so it follows them to any page or k."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from data.wording import quoted
from lab.names import SAME, SUCCESSOR, entry_for, mark_in, name_in, overlaps, placed, the_names
from lab.segment_settings import SEGMENT_EXAMPLES, SEGMENT_NAMES
from lab.specs import MAX_K, Change
from segments import FoundSegments, Partition
from segments.language.naming import LONGEST_NAME
from segments.language.text import cut
from ui.session.lab import Lab

from ..text import literal, notice
from .answer import described, stored

_OWN = 0.98
"""The overlap of a name with the very segment that it was typed on."""


def _placed(lab: Lab, found: FoundSegments, least: float = SUCCESSOR) -> dict[int, str]:
    return placed(_in_play(lab, found), found.prepared.rows, found.clusters, least)


def _in_play(lab: Lab, found: FoundSegments) -> list[str]:
    """The name of a segment that was split or merged goes to no other, and waits for its own to return."""
    gone = {node.name for node in found.tree if node.cluster is None} if found.edits else set()
    return [
        entry
        for entry in lab[SEGMENT_NAMES]
        if name_in(entry) not in gone or overlaps(entry, found.prepared.rows, found.clusters).max() >= _OWN
    ]


def named(lab: Lab, found: FoundSegments, least: float = SUCCESSOR) -> FoundSegments:
    """`found` itself if the visitor has named none of them."""
    own = {cluster: name_in(entry) for cluster, entry in _placed(lab, found, least).items()}
    return found.rename(own) if own else found


def _entry(name: str, found: FoundSegments, cluster: int) -> str:
    return entry_for(name, found.prepared.rows, found.clusters == cluster)


def _keeping(entries: Iterable[str]) -> Change:
    """Past the limit, the oldest names go."""
    return SEGMENT_NAMES.to(tuple(entries)[-MAX_K:])


def rename(lab: Lab, found: FoundSegments, cluster: int, name: str) -> None:
    """A blank brings back the proposed name. A name that was on no segment moves here."""
    name, shown = " ".join(name.split())[:LONGEST_NAME], _placed(lab, found).values()
    entries = [
        entry
        for entry in lab[SEGMENT_NAMES]
        if overlaps(entry, found.prepared.rows, found.clusters)[cluster] < SUCCESSOR
        and (name_in(entry) != name or entry in shown)
    ]
    # Examples take the name too, since their segment may change much when more are given.
    examples = [
        f"{entry.partition(' ')[0]} {name}" if name and name_in(entry) == found.names[cluster] else entry
        for entry in lab[SEGMENT_EXAMPLES]
    ]
    if name:
        entries.append(_entry(name, found, cluster))
    lab.set(_keeping(entries), SEGMENT_EXAMPLES.to(tuple(examples)))


def names_after_edit(lab: Lab, before: FoundSegments, after: FoundSegments) -> Change:
    """An edit tells exactly which segments keep their names, so those are marked anew."""
    shown = _placed(lab, before)
    # As shown, since equal names get a number.
    typed = {before.names[cluster]: entry for cluster, entry in shown.items()}
    staying = [entry for name, entry in typed.items() if name in after.names]
    waiting = [entry for entry in lab[SEGMENT_NAMES] if entry not in staying]
    return _keeping(
        [*waiting, *(_entry(name, after, at) for at, name in enumerate(after.names) if name in typed)]
    )


def unplaced_names(lab: Lab, found: FoundSegments) -> None:
    """Says which typed names fit none of these segments. They are kept for when their segments return."""
    shown = _placed(lab, found)
    lost = [entry for entry in _in_play(lab, found) if name_in(entry) not in found.names]
    if not lost:
        return
    with st.container(gap="xsmall", key="unplaced"):
        notice(
            f"Your {the_names(lost)} cannot be shown, as no segment here has mostly the same rows. "
            "A name comes back with its segment."
        )
        with st.container(horizontal=True, gap="xsmall"):
            for at, entry in enumerate(lost[-3:]):
                cluster = _heir(entry, found)
                if cluster is not None and cluster not in shown:
                    st.button(
                        literal(f"Give {quoted(cut(name_in(entry), 20))} to {cluster + 1}"),
                        help="That segment has most of its rows.",
                        key=f"give_name_{at}",
                        size="small",
                        on_click=rename,
                        args=(lab, found, cluster, name_in(entry)),
                    )
            st.button("Forget unused names", size="small", on_click=lab.set, args=(_keeping(shown.values()),))


def _heir(entry: str, found: FoundSegments) -> int | None:
    """The segment that has more of a name's rows than any other."""
    mark = mark_in(entry, found.prepared.rows)
    met = found.clusters[mark.sample if mark else []]
    return int(np.bincount(met[met >= 0]).argmax()) if (met >= 0).any() else None


def names_for(lab: Lab, labels: NDArray[Any], only_if_given: bool = False) -> list[str]:
    """A name for each number up to the largest label, or none if these clusters cannot be segments."""
    if lab.state.page == "segments" and (shown := stored(lab)):
        return named(lab, shown).names
    if not 0 <= labels.max() < MAX_K:
        return []
    proposed = described(lab, Partition(labels, ""))
    if (found := named(lab, proposed, SAME)) is proposed and only_if_given:
        return []
    names = dict(zip(np.unique(labels[labels >= 0]).tolist(), found.names, strict=True))
    return [names.get(label, str(label)) for label in range(int(labels.max()) + 1)]
