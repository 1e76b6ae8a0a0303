"""What the visitor asks for, and the partition that answers it: searched for, or taken from another page."""

import zlib
from functools import partial
from typing import Any

import numpy as np

from algorithms import SteppedKMeans, renumber
from data.keys import digest
from data.sources import Upload
from data.writing.packing import labels_from_text
from lab.catalog import CUT_DECIDES, K_MAX, NEIGHBOURS, Entry, methods
from lab.migrations import labels_as_named
from lab.names import mark_in, name_in
from lab.segment_settings import (
    MIN_PERCENT,
    SEGMENT_COUNTS,
    SEGMENT_EXAMPLES,
    SEGMENT_LABELS,
    SEGMENT_MODEL,
    SEGMENT_NAMES,
    SEGMENTS_BY,
)
from lab.settings import SEED
from lab.specs import Change
from segments import Partition
from segments.language.naming import distinct
from segments.partition import BEST_OF_TEN, kmeans
from segments.searching import Count, find_partition
from ui.jobs.job import Lane
from ui.jobs.work import compute, fit, working_bytes
from ui.session.lab import Lab

_REFITTED_ROWS = 2000
"""The most that `cluster_stability` draws."""


def request(lab: Lab) -> str:
    """Stands for all that is asked for. Links hold it, so what it is made of must never change."""
    outcome = lab.dataset.prepared.outcome
    asked = [
        *lab[SEGMENT_COUNTS],
        lab[MIN_PERCENT],
        lab[SEGMENTS_BY],
        outcome.column if outcome and outcome.guides else "",
        *(entry.partition(" ")[0] for entry in lab[SEGMENT_EXAMPLES]),
    ]
    text = "\n".join(map(str, asked))
    return f"{zlib.crc32(text.encode()):08x}"


def ask_for(lab: Lab, *changes: Change) -> None:
    """Have the search answer, and no longer another page."""
    lab.set(*changes, SEGMENTS_BY.reset(), SEGMENT_LABELS.reset())


def data_key(lab: Lab, *parts: Any) -> str:
    return digest(lab.dataset.source.key, lab.dataset.preparation, *parts)


def _count(lab: Lab) -> Count:
    counts = sorted(set(lab[SEGMENT_COUNTS]))
    if len(counts) == 2:
        return counts[0], counts[1]
    return counts[0] if counts else None


def _examples(lab: Lab) -> dict[str, list[int]]:
    entries, rows = lab[SEGMENT_EXAMPLES], lab.dataset.prepared.rows
    names = distinct(map(name_in, entries))
    marks = {name: mark_in(entry, rows) for name, entry in zip(names, entries, strict=True)}
    return {name: mark.sample.tolist() for name, mark in marks.items() if mark and len(mark.sample)}


def searched(lab: Lab) -> Partition:
    prepared = lab.dataset.prepared
    asked = _count(lab), lab[MIN_PERCENT] / 100, lab[SEED], _examples(lab) or None
    # On a table of one's own, nobody else's result will do.
    lane = Lane.WORKER if isinstance(lab.dataset.source, Upload) else Lane.NOW
    work = partial(find_partition, prepared, *asked)
    return compute(
        data_key(lab, "search", asked), "Looking for segments", work, working_bytes(prepared.X), lane
    )


def by_kmeans(lab: Lab, k: int) -> Partition:
    # With the arguments of the k-means page, whose fit this then is.
    fitted = fit(
        lab.dataset, SteppedKMeans, n_clusters=k, init="k-means++", n_init=10, random_state=lab[SEED]
    )
    return Partition(renumber(fitted.value.labels_), BEST_OF_TEN, kmeans(k, lab[SEED]))


def is_from_a_page(lab: Lab) -> bool:
    """Whether a new partition would be a method page's. Only k-means can be run again on other points."""
    return bool(lab[SEGMENT_LABELS]) or lab[SEGMENTS_BY] == "kmeans"


def asked_for(lab: Lab) -> Partition:
    if packed := lab[SEGMENT_LABELS]:
        labels = labels_from_text(packed, len(lab.dataset.prepared.X))
        return Partition(labels, origin(lab), _clusterer(lab, len(set(labels[labels >= 0]))))
    partition = by_kmeans(lab, lab.k) if is_from_a_page(lab) else searched(lab)
    if lab[SEGMENT_NAMES] and not lab[SEGMENT_MODEL]:
        return _as_named(lab, partition)
    return partition


def _as_named(lab: Lab, today: Partition) -> Partition:
    """For a link that has typed names but not their model, as before format 4."""
    prepared = lab.dataset.prepared
    given = lab[SEGMENT_NAMES], prepared.rows, prepared.X, today.labels, lab[K_MAX], lab[SEED]
    key, work = digest("as named", *given), partial(labels_as_named, *given)
    labels = compute(key, "Looking for the segments that were named", work, working_bytes(prepared.X))
    if np.array_equal(labels, today.labels):
        return today
    lab.tell(
        "This was saved by an earlier Cluster Lab, which kept only some rows of each named segment. "
        "The segments were rebuilt from those, so other rows may have changed sides.",
        "info",
    )
    return Partition(labels, "the sample of rows that was stored with each of your names")


def _method(lab: Lab) -> Entry | None:
    return methods(lab[CUT_DECIDES] and not lab[NEIGHBOURS]).get(lab[SEGMENTS_BY])


def origin(lab: Lab) -> str:
    entry = _method(lab)
    return entry.name if entry else "another page"


def _clusterer(lab: Lab, k: int) -> Any:
    """The method with its page's settings, to refit on resampled rows."""
    entry = _method(lab)
    if entry is None or entry.estimator is None:
        return None
    rows = len(lab.dataset.prepared.X)
    # A distance that suits all the rows is too short for a sample of them.
    tuned = {
        name: lab[setting]
        for name, setting in entry.tuning.items()
        if lab[setting] != setting.spec.default and not (setting.about_data and rows > _REFITTED_ROWS)
    }
    return entry.estimator(**{**entry.arguments(k, lab[SEED], min(rows, _REFITTED_ROWS)), **tuned})
