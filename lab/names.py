"""Typed names of segments. Each is kept with a sketch of its rows, and follows them to any partition.

An entry is a mark, a space and the name. The mark is the segment's share of the rows and a sample of their
places in the table, as in "0.25:3,17,40". Earlier links have a checksum of all the places instead.
"""

import re
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from data.view import sample_rows
from data.wording import named

Ints = NDArray[np.integer[Any]]
SAME = 0.7
"""The overlap (Jaccard) from which a segment counts as the one that was named. Two equals merged have 0.5."""
_SKETCHED_ROWS = 40
_MARK = re.compile(r"([01]\.[0-9]+):([0-9]{1,9}(?:,[0-9]{1,9})*)")


def name_in(entry: str) -> str:
    return entry.partition(" ")[2]


def checksum(rows: Ints) -> str:
    return f"{zlib.crc32(rows.astype('<i8').tobytes()):08x}"


def is_checksum(entry: str) -> bool:
    return not _MARK.match(entry)


def entry_for(name: str, rows: Ints, own: NDArray[np.bool_]) -> str:
    """`rows` are ascending places in the table, and `own` says which are the segment's."""
    sample = rows[own][sample_rows(int(own.sum()), _SKETCHED_ROWS)]
    return f"{own.mean():.6f}:{','.join(map(str, sample))} {name}"


def overlaps(entry: str, rows: Ints, labels: Ints) -> NDArray[np.float64]:
    """About how much each cluster overlaps with the segment that was named."""
    mark, k = entry.partition(" ")[0], int(labels.max()) + 1
    if not (parts := _MARK.fullmatch(mark)):
        return np.array([checksum(rows[labels == cluster]) == mark for cluster in range(k)], dtype=float)
    share, sample = float(parts[1]), np.array(parts[2].split(","), dtype=np.intp)
    places = np.searchsorted(rows, sample).clip(max=len(rows) - 1)
    met = labels[places[rows[places] == sample]]
    shares = np.bincount(labels + 1, minlength=k + 1)[1:] / len(labels)
    both = np.minimum(share * np.bincount(met + 1, minlength=k + 1)[1:] / max(len(met), 1), shares)
    return both / np.maximum(share + shares - both, 1e-12)


def placed(entries: Sequence[str], rows: Ints, labels: Ints) -> dict[int, str]:
    """The entry of each cluster that has one. Of two, the closer fit wins, and then the later."""
    fits = [overlaps(entry, rows, labels) for entry in entries] if labels.max() >= 0 else []
    order = sorted(range(len(fits)), key=lambda at: fits[at].max())
    return {int(fits[at].argmax()): entries[at] for at in order if fits[at].max() >= SAME}


def the_names(entries: Sequence[str]) -> str:
    return f"name{'s' * (len(entries) > 1)} {named([name_in(entry) for entry in entries], most=6)}"
