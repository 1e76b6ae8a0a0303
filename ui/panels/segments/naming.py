"""The names that the visitor gave. A name belongs to a set of rows, so it follows them to any page or k."""

import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from data.dataset import Dataset
from data.keys import digest
from lab.catalog import SEGMENT_NAMES
from lab.specs import MAX_K
from segments import FoundSegments, Partition
from segments.language.naming import LONGEST_NAME
from ui.jobs.work import compute
from ui.session.lab import Lab


def segments_of(dataset: Dataset, partition: Partition) -> FoundSegments:
    """Under their proposed names."""
    return compute(
        digest("segments", dataset.source.key, dataset.preparation, partition),
        "Describing the segments",
        lambda progress: FoundSegments(dataset.table, dataset.prepared, partition),
    )


def _marks(found: FoundSegments) -> list[str]:
    """For each segment, a checksum of its rows. Links hold these, so they must never change."""
    rows = found.prepared.rows.astype("<i8")
    return [f"{zlib.crc32(rows[found.clusters == cluster].tobytes()):08x}" for cluster in range(found.k)]


def _given(lab: Lab) -> dict[str, str]:
    return {mark: name for mark, _, name in (entry.partition(" ") for entry in lab[SEGMENT_NAMES])}


def named(lab: Lab, found: FoundSegments) -> FoundSegments:
    """`found` itself if the visitor has named none of them."""
    given = _given(lab)
    own = {
        cluster: given[mark] for cluster, mark in enumerate(_marks(found) if given else ()) if mark in given
    }
    return found.rename(own) if own else found


def rename(lab: Lab, found: FoundSegments, cluster: int, name: str) -> None:
    """A blank brings back the proposed name. Past the limit, the oldest names go."""
    mark = _marks(found)[cluster]
    given = {**_given(lab), mark: name.strip()[:LONGEST_NAME]}
    lab.set(SEGMENT_NAMES.to(tuple(f"{mark} {name}" for mark, name in given.items() if name)[-MAX_K:]))


def names_for(lab: Lab, labels: NDArray[Any], only_if_given: bool = False) -> list[str]:
    """A name for each number up to the largest label, or none if these clusters cannot be segments."""
    if not 0 <= labels.max() < MAX_K:
        return []
    proposed = segments_of(lab.dataset, Partition(labels, ""))
    if (found := named(lab, proposed)) is proposed and only_if_given:
        return []
    names = dict(zip(np.unique(labels[labels >= 0]).tolist(), found.names, strict=True))
    return [names.get(label, str(label)) for label in range(int(labels.max()) + 1)]
