"""Which partition the Segments page shows: the suggested one, k-means, or one taken from another page."""

from typing import Any

import numpy as np
import streamlit as st

from algorithms import Recommendation, SteppedKMeans, recommend_k
from data.packing import labels_from_text
from lab.catalog import CUT_DECIDES, K_MAX, NEIGHBOURS, SEGMENT_LABELS, SEGMENTS_BY, Entry, methods
from lab.settings import SEED, K
from segments import Partition
from segments.partition import BEST_OF_TEN, WIDER_K_MAX, is_cut_short, kmeans, suggested
from ui.jobs.work import fit
from ui.scene.fits import Fit, Result, numbered, written_out
from ui.session.lab import Lab
from ui.session.loading import distinct_rows

from ..controls import bound

_REFITTED_ROWS = 2000
"""The most that `cluster_stability` draws."""


def suggestion(lab: Lab) -> Fit[Recommendation]:
    fitted = fit(lab.dataset, recommend_k, k_max=lab[K_MAX], random_state=lab[SEED])
    if is_cut_short(fitted.value) and lab[K_MAX] < WIDER_K_MAX:
        return fit(lab.dataset, recommend_k, k_max=WIDER_K_MAX, random_state=lab[SEED])
    return fitted


def use_k(lab: Lab, k: int | None) -> None:
    """k-means with this k, or for None the suggested partition."""
    by = [SEGMENTS_BY.reset()] if k is None else [SEGMENTS_BY.to("kmeans"), K.to(k)]
    lab.set(*by, SEGMENT_LABELS.reset())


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
            f"From {_origin(lab)}. The script holds these labels, and does not refit.", labels
        )
        return Partition(labels, _origin(lab), _clusterer(lab, len(set(labels[labels >= 0])))), result
    if lab[SEGMENTS_BY] == "kmeans":
        return by_kmeans(lab)
    fitted = suggestion(lab)
    partition, order = suggested(fitted.value), np.arange(fitted.value.suggested_k)
    result = numbered("The suggested partition.", fitted, partition.labels, "suggested_labels", order)
    return partition, result


def _method(lab: Lab) -> Entry | None:
    return methods(lab[CUT_DECIDES] and not lab[NEIGHBOURS]).get(lab[SEGMENTS_BY])


def _origin(lab: Lab) -> str:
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


def count_control(lab: Lab) -> None:
    held = [f"From {_origin(lab)}"] * bool(lab[SEGMENT_LABELS])
    chosen = held[0] if held else str(lab.k) if lab[SEGMENTS_BY] == "kmeans" else "Suggested"
    counts = map(str, range(2, min(WIDER_K_MAX, distinct_rows(lab.dataset)) + 1))
    st.selectbox(
        "Number of segments",
        list(dict.fromkeys([*held, "Suggested", *counts, chosen])),
        help="A number is cut by k-means. For another method, run its page and come back.",
        **bound(
            "segment_count", chosen, lambda option: use_k(lab, int(option) if option.isdigit() else None)
        ),
    )
