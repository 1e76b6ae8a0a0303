"""The cut search as a second opinion on a run of the paper's method."""

import numpy as np
from sklearn.metrics import adjusted_rand_score

from algorithms import ERCAN, CutSearch, matching_order, renumber
from data.view import View
from data.wording import counted

from .fits import truth_ari
from .parts import plane, points
from .stage import Plot

_ALIKE = 0.8
_STRAY_SHARE = 0.5


def doubt(model: ERCAN, search: CutSearch) -> str:
    """Why the two may differ, or nothing if they agree."""
    if not model.converged_:
        return f"The cut search, which is not in the paper, gives {counted(model.n_clusters, 'cluster')}."
    agreement = adjusted_rand_score(search.labels_, model.labels_)
    if agreement >= _ALIKE:
        return ""
    smallest = int(np.bincount(model.labels_).min())
    cause = (
        f"ERCAN spent a component on {counted(smallest, 'row')}: a few loose points are easiest to cut off"
        if smallest < _STRAY_SHARE * np.bincount(search.labels_).min()
        else "ERCAN gives a stray point as many links as any other, so scatter ties the groups together"
    )
    return (
        f"The cut search disagrees (ARI {agreement:z.2f}). {cause}. "
        f"Or the data has no {model.n_clusters} clear groups."
    )


def search_picture(view: View, model: ERCAN, search: CutSearch) -> Plot:
    labels = renumber(search.labels_, matching_order(search.labels_, model.labels_))
    score = truth_ari(view.prepared, labels)
    title = "The cut search, not ERCAN" + ("" if score is None else f": ARI {score:z.3f}")
    return plane(view, title, points(view, labels[view.drawn]), area="search")
