"""Which partition the Segments page shows: the suggested one, k-means, or one taken from another page."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from algorithms import SteppedGaussianMixture, SteppedKMeans, Suggestion, suggest_partition
from data.keys import digest
from data.packing import labels_from_text
from lab.catalog import (
    CUT_DECIDES,
    K_MAX,
    MIN_PERCENT,
    NEIGHBOURS,
    SEGMENT_COUNTS,
    SEGMENT_LABELS,
    SEGMENT_NAMES,
    SEGMENTS_BY,
    Entry,
    methods,
)
from lab.earlier_names import partition_named
from lab.names import is_checksum, placed
from lab.settings import SEED
from lab.specs import Change
from segments import Partition
from segments.partition import BEST_OF_TEN, kmeans, suggested
from ui.jobs.work import compute, fit, working_bytes
from ui.scene.fits import Fit, Result, numbered, written_out
from ui.session.lab import Lab

from .outcome import guided, guides

_REFITTED_ROWS = 2000
"""The most that `cluster_stability` draws."""


def wanted(lab: Lab) -> dict[str, Any]:
    """The arguments for a search, as the visitor has limited it."""
    counts = sorted(set(lab[SEGMENT_COUNTS]))
    k = tuple(counts) if counts[1:] else next(iter(counts), None)
    return {"k": k, "min_share": lab[MIN_PERCENT] / 100, "random_state": lab[SEED]}


def suggestion(lab: Lab) -> Fit[Suggestion]:
    return fit(lab.dataset, suggest_partition, **wanted(lab))


def suggest(lab: Lab, *limits: Change) -> None:
    """Go back to the suggested partition, within these limits."""
    lab.set(*limits, SEGMENTS_BY.reset(), SEGMENT_LABELS.reset())


def by_kmeans(lab: Lab) -> tuple[Partition, Result]:
    # With the arguments of the k-means page, whose fit this then is.
    fitted = fit(
        lab.dataset, SteppedKMeans, n_clusters=lab.k, init="k-means++", n_init=10, random_state=lab[SEED]
    )
    result = numbered(f"k-means with k = {lab.k}.", fitted, fitted.value.labels_)
    return Partition(result.labels, BEST_OF_TEN, kmeans(lab.k, lab[SEED])), result


def present(lab: Lab) -> tuple[Partition, Result]:
    if packed := lab[SEGMENT_LABELS]:
        labels = labels_from_text(packed, len(lab.dataset.prepared.X))
        result = written_out(
            f"From {origin(lab)}. The script holds these labels, and does not refit.", labels
        )
        return Partition(labels, origin(lab), _clusterer(lab, len(set(labels[labels >= 0])))), result
    if lab[SEGMENTS_BY] == "kmeans":
        return by_kmeans(lab)
    if guides(lab):
        return guided(lab, wanted(lab))
    fitted = suggestion(lab)
    if named := _as_named(lab, fitted.value):
        return named
    return suggested(fitted.value), numbered(
        "The suggested partition.", fitted, fitted.value.labels, "labels"
    )


def _as_named(lab: Lab, answer: Suggestion) -> tuple[Partition, Result] | None:
    """For a link from before format 3, a partition that keeps more of its names than the suggestion does."""
    entries, prepared = [entry for entry in lab[SEGMENT_NAMES] if is_checksum(entry)], lab.dataset.prepared
    if (
        len(placed(entries, prepared.rows, answer.labels)) == len(entries)
        or lab[SEGMENT_COUNTS]
        or lab[MIN_PERCENT]
    ):
        return None
    key = digest("as named", lab.dataset.key, prepared.rows, entries, lab[K_MAX], lab[SEED])
    search = partial(
        partition_named, entries, prepared.rows, prepared.X, answer.labels, lab[K_MAX], lab[SEED]
    )
    family, labels = compute(
        key, "Looking for the segments that were named", search, working_bytes(prepared.X)
    )
    if np.array_equal(labels, answer.labels):
        return None
    k, then = int(labels.max()) + 1, "as when they were named"
    partition = {
        "suggested": replace(
            suggested(answer), labels=labels, method=f"{suggested(answer).method}, with borders {then}"
        ),
        "kmeans": Partition(labels, f"k-means, {then}", kmeans(k, lab[SEED])),
        "mixture": Partition(
            labels, f"a Gaussian mixture, {then}", SteppedGaussianMixture(k, random_state=lab[SEED])
        ),
    }[family]
    return partition, written_out(
        f"The segments {then}. The script holds these labels, and does not refit.", labels
    )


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
