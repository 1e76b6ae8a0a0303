"""The names that the visitor gave. A name belongs to a set of rows, so it follows them to any page or k."""

from typing import Any

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from data.dataset import Dataset
from data.keys import digest
from lab.catalog import SEGMENT_NAMES
from lab.names import SAME, entry_for, name_in, overlaps, placed, the_names
from lab.specs import MAX_K
from segments import FoundSegments, Partition
from segments.language.naming import LONGEST_NAME
from ui.jobs.work import compute
from ui.session.lab import Lab

from ..text import notice


def segments_of(dataset: Dataset, partition: Partition) -> FoundSegments:
    """Under their proposed names."""
    return compute(
        digest("segments", dataset.source.key, dataset.preparation, partition),
        "Describing the segments",
        lambda progress: FoundSegments(dataset.table, dataset.prepared, partition),
    )


def _placed(lab: Lab, found: FoundSegments) -> dict[int, str]:
    return placed(lab[SEGMENT_NAMES], found.prepared.rows, found.clusters)


def named(lab: Lab, found: FoundSegments) -> FoundSegments:
    """`found` itself if the visitor has named none of them."""
    own = {cluster: name_in(entry) for cluster, entry in _placed(lab, found).items()}
    return found.rename(own) if own else found


def rename(lab: Lab, found: FoundSegments, cluster: int, name: str) -> None:
    """A blank brings back the proposed name. Past the limit, the oldest names go."""
    rows, labels = found.prepared.rows, found.clusters
    entries = [entry for entry in lab[SEGMENT_NAMES] if overlaps(entry, rows, labels)[cluster] < SAME]
    if name := name.strip()[:LONGEST_NAME]:
        entries.append(entry_for(name, rows, labels == cluster))
    lab.set(SEGMENT_NAMES.to(tuple(entries[-MAX_K:])))


def unplaced_names(lab: Lab, found: FoundSegments) -> None:
    """Says which typed names fit none of these segments. They are kept for when their segments return."""
    shown = tuple(_placed(lab, found).values())
    lost = [entry for entry in lab[SEGMENT_NAMES] if name_in(entry) not in map(name_in, shown)]
    with st.container(gap="xsmall"):
        if lost:
            notice(
                f"Your {the_names(lost)} cannot be shown, as no segment here has mostly the same rows. "
                "A name comes back with its segment."
            )
            st.button("Forget unused names", size="small", on_click=lab.set, args=(SEGMENT_NAMES.to(shown),))


def names_for(lab: Lab, labels: NDArray[Any], only_if_given: bool = False) -> list[str]:
    """A name for each number up to the largest label, or none if these clusters cannot be segments."""
    if not 0 <= labels.max() < MAX_K:
        return []
    proposed = segments_of(lab.dataset, Partition(labels, ""))
    if (found := named(lab, proposed)) is proposed and only_if_given:
        return []
    names = dict(zip(np.unique(labels[labels >= 0]).tolist(), found.names, strict=True))
    return [names.get(label, str(label)) for label in range(int(labels.max()) + 1)]
