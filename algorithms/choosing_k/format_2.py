"""The partitions that were suggested when links had format 2, in which typed names are found again."""

from collections.abc import Iterator

from .._common import Floats, Ints, Progress, stage
from .._points import leading_axes, normalised
from ._families import mixture
from ._persistence import persistence

_MIXTURE_COLUMNS, _MIXTURE_STEPS = 10, 25


def earlier_suggestions(X: Floats, k_max: int, seed: int, progress: Progress) -> Iterator[tuple[str, Ints]]:
    """Each k-means cut on persistence's path, and then a mixture started from each, with the family."""
    path = persistence(X, k_max, random_state=seed, progress=stage(progress, 0, 0.5)).labels
    cuts = [labels for k, labels in path.items() if k > 1]
    yield from (("kmeans", cut) for cut in cuts)
    Z = normalised(X)[0]
    narrow = (Z - Z.mean(axis=0)) @ leading_axes(Z, _MIXTURE_COLUMNS)
    for done, cut in enumerate(cuts):
        progress(0.5 + 0.5 * done / len(cuts), "Fitting mixtures")
        yield "mixture", mixture(narrow, cut, _MIXTURE_STEPS)(narrow)
