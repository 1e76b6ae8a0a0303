"""What the Segments page needs for links and files from before format 4, and nothing else.

Those hold typed names, but not the segments that they were typed on: the search was simply run again. Today's
search may give others, so the named ones are found again, once, and then stored as a model like any other.
"""

from collections.abc import Sequence
from functools import partial
from itertools import chain

from algorithms import renumber
from algorithms.common import Floats, Ints
from algorithms.progress import Progress

from ..names import mark_in, overlaps
from .format_2 import earlier_suggestions, mended
from .format_3 import compatible, rebuilt

_UNCHANGED = 0.98
"""The overlap from which a segment is taken for the very one that was named."""


def labels_as_named(
    entries: Sequence[str], rows: Ints, X: Floats, today: Ints, k_max: int, seed: int, progress: Progress
) -> Ints:
    """Labels that have each named segment. They are `today`, those of the search, if that will do."""

    def n_found(wanted: Sequence[str], labels: Ints) -> int:
        return sum(overlaps(entry, rows, labels).max() >= _UNCHANGED for entry in wanted)

    # A name is kept when its segment goes, so some belong to other partitions. The latest are the likeliest.
    latest_first = entries[::-1]
    by_priority = sorted(latest_first, key=lambda entry: -n_found([entry], today))
    marks = {entry: mark for entry in by_priority if (mark := mark_in(entry, rows))}
    checksums = [entry for entry in entries if entry not in marks]
    kept = [list(marks)[at] for at in compatible(list(marks.values()), X)]
    score = partial(n_found, kept + checksums)
    if score(today) == len(kept + checksums):
        return today

    candidates = [today, *earlier_suggestions(X, k_max, seed, progress)]
    if max(map(score, candidates)) < len(kept + checksums):
        repairs = [mended(checksums, rows, X, labels, progress) for labels in candidates if checksums]
        built = [rebuilt([marks[entry] for entry in kept], X, today)] if kept else []
        candidates = list(chain(candidates, repairs, built))
    best = max(candidates, key=score)
    return today if best is today else renumber(best)
