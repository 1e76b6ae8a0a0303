"""Typed names of segments. Each is kept with a sample of its rows, and follows them to any partition.

An entry is a mark, a space and the name. The mark is the segment's share of the rows and a sample of their
places in the table, as in "0.25:3,17,40". Links of format 2 have a checksum of all the places instead.
"""

import re
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from data.view import sample_rows
from data.wording import named

Ints = NDArray[np.integer[Any]]
SAME = 0.8
"""The overlap from which any method's cluster counts as the segment that was named."""
SUCCESSOR = 0.6
"""The same for the segments of a new search. Two equals merged have 0.5."""
_SAMPLED_ROWS = 40
_MARK = re.compile(r"([01]\.[0-9]+):([0-9]{1,9}(?:,[0-9]{1,9})*)")


class Mark(NamedTuple):
    share: float
    sample: Ints
    """Positions among the rows in use. Rows that are no longer in use are left out."""
    in_use: float = 1.0
    """The share of the sampled rows that are still in use."""


def name_in(entry: str) -> str:
    return entry.partition(" ")[2]


def mark_in(entry: str, rows: Ints) -> Mark | None:
    """`rows` are the ascending places in the table of the rows in use. None for a checksum."""
    parts = _MARK.fullmatch(entry.partition(" ")[0])
    if parts is None:
        return None
    sample = np.array(parts[2].split(","), dtype=np.intp)
    positions = np.intersect1d(rows, sample, return_indices=True)[1]
    return Mark(float(parts[1]), positions, len(positions) / len(sample))


def checksum(rows: Ints) -> str:
    return f"{zlib.crc32(rows.astype('<i8').tobytes()):08x}"


def entry_for(name: str, rows: Ints, own: NDArray[np.bool_]) -> str:
    """`own` says which of the `rows` are the segment's."""
    sample = rows[own][sample_rows(int(own.sum()), _SAMPLED_ROWS)]
    return f"{own.mean():.6f}:{','.join(map(str, sample))} {name}"


def overlaps(entry: str, rows: Ints, labels: Ints) -> NDArray[np.float64]:
    """For each cluster, about how many rows it shares with the named segment, as a share of the larger."""
    mark, k = mark_in(entry, rows), int(labels.max()) + 1
    if mark is None:
        wanted = entry.partition(" ")[0]
        return np.array([checksum(rows[labels == cluster]) == wanted for cluster in range(k)], dtype=float)
    if mark.in_use < 0.5:  # The rest of a segment that is mostly left out is not that segment.
        return np.zeros(k)
    shares = np.bincount(labels + 1, minlength=k + 1)[1:] / len(labels)
    met = np.bincount(labels[mark.sample] + 1, minlength=k + 1)[1:] / max(len(mark.sample), 1)
    return np.minimum(mark.share * met, shares) / np.maximum(shares, mark.share).clip(1e-12)


def placed(entries: Sequence[str], rows: Ints, labels: Ints, least: float = SAME) -> dict[int, str]:
    """The entry of each cluster that has one. Of two, the closer fit wins, and then the later."""
    fits = [overlaps(entry, rows, labels) for entry in entries] if labels.max() >= 0 else []
    order = sorted(range(len(fits)), key=lambda at: fits[at].max())
    return {int(fits[at].argmax()): entries[at] for at in order if fits[at].max() >= least}


def the_names(entries: Sequence[str]) -> str:
    noun = "names" if len(entries) > 1 else "name"
    return f"{noun} {named([name_in(entry) for entry in entries], most=6)}"
