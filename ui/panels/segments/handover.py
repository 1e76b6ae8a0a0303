"""Going to Segments from a method's page is an action that writes that page's clusters into the state.

Segments itself then reads only the state, so links, files and Undo keep what it shows.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import streamlit as st

from algorithms import UserError, renumber
from algorithms.classifiers import fit_means
from data.sources import Upload
from data.writing.packing import labels_to_text
from lab.catalog import METHODS, PAGED
from lab.segment_settings import (
    MODEL_REQUEST,
    SEGMENT_EXAMPLES,
    SEGMENT_LABELS,
    SEGMENT_NAMES,
    SEGMENTS_BY,
    SEGMENTS_VIEW,
)
from lab.settings import K
from lab.specs import MAX_K, Change
from segments import FoundSegments
from ui.scene.fits import Result
from ui.session.lab import Lab
from ui.session.screen import Offered

from ..visit import current
from .answer import held, stored
from .partition import searched

PAGE = "segments"


def hand_over(lab: Lab) -> None:
    """On arriving by the menu. After a mere look at another page, a file's or named segments stay."""
    offered, step = lab.screen.offered, lab.history.now
    if lab.state.page != PAGE:
        held(lab).clear()
    if offered is None or (lab.state.page == PAGE) == (offered.page == PAGE):
        return
    if offered.page == PAGE:
        return _lend_k(lab, offered)
    changes = _pinning(lab, offered.first(), offered.page) if offered.dataset_key == lab.dataset.key else []
    lab.screen.offered = None
    if lab.state.having(*changes) == lab.state:
        return
    shown = _shown(lab)
    is_steered = bool(lab[SEGMENT_EXAMPLES]) or (shown is not None and _was_steered(shown))
    is_own = bool(lab[SEGMENT_NAMES]) or isinstance(lab.state.source, Upload)
    if is_steered or (is_own and lab.screen.steps.get(PAGE) == step):
        lab.change(replace(lab.state, passed_over=(offered.page, tuple(changes))), step=step)
    else:
        _take(lab, *changes)


def _shown(lab: Lab) -> FoundSegments | None:
    with suppress(UserError):  # The page itself tells of a damaged model.
        return stored(lab)
    return None


def _was_steered(found: FoundSegments) -> bool:
    return bool(found.edits or (found.partition.search and found.partition.search.path))


def _lend_k(lab: Lab, offered: Offered) -> None:
    """On leaving: the methods start from the k that was found in a file, rather than from none of its own."""
    is_unset = isinstance(lab.state.source, Upload) and lab[K] == K.spec.default and not lab[SEGMENTS_BY]
    if is_unset and offered.dataset_key == lab.dataset.key and lab.screen.steps.get(PAGE) == lab.history.now:
        lab.change(lab.state.having(K.to(int(offered.first().labels.max()) + 1)), step=lab.history.now)


def to_segments(result: Result) -> None:
    """Go on to the Segments page with these clusters."""
    lab = current()
    _take(lab, *_pinning(lab, result, lab.state.page), SEGMENTS_VIEW.reset())
    lab.screen.offered = None
    lab.go(PAGE)


def passed_over(lab: Lab) -> None:
    if lab.state.passed_over:
        page, changes = lab.state.passed_over
        st.button(f"Use the clusters of {PAGED[page][0].name}", on_click=_take, args=(lab, *changes))


def _take(lab: Lab, *changes: Change) -> None:
    lab.change(replace(lab.state.having(*changes), passed_over=None))


def _pinning(lab: Lab, result: Result, page: str) -> list[Change]:
    labels, X = result.labels, lab.dataset.prepared.X
    if not 0 <= labels.max() < MAX_K:
        lab.tell(
            f"That page found {labels.max() + 1:,} clusters. Segments need 1 to {MAX_K}; these are others.",
            "warning",
        )
        return []
    if (shown := _shown(lab)) and np.array_equal(renumber(labels), renumber(shown.clusters)):
        return []
    if page == "choose_k" and np.array_equal(renumber(labels), renumber(searched(lab).labels)):
        return [SEGMENTS_BY.reset(), SEGMENT_LABELS.reset(), MODEL_REQUEST.reset()]
    method = result.method or PAGED[page][0].key
    if method not in METHODS:
        method = "kmeans" if np.array_equal(fit_means(X, labels).predict(X), labels) else "other"
    return [SEGMENTS_BY.to(method), SEGMENT_LABELS.to(labels_to_text(labels)), SEGMENT_EXAMPLES.reset()]
