"""The groups that persistence measures: one partition for each k, from any clusterer or as given."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from .._kmeans_path import kmeans_path, summary_size
from .._points import group_sums, stand_ins
from .._sampling import sample_rows
from .._scatter import scatter
from .._spectrum import clearest, graph_rows, spectra
from ..common import Floats, Ints, UserError, check_choice, check_count
from ..ercan import ERCAN
from ..hierarchy import SteppedAgglomerative
from ..progress import Progress

CLUSTERERS = ("kmeans", "ward", "gmm", "spectral", "ercan")
Labelings = Mapping[int, ArrayLike] | Sequence[ArrayLike]
Partitions = Iterator[tuple[int, Ints]]
Grouper = Callable[[int], Ints]
"""From k to the labels of the rows that a clusterer was set up on."""

_SAMPLE_ROWS = {"ward": 4000, "gmm": 3000, "ercan": 1500}
_ESTIMATOR_ROWS = 5000


def _mixture(Z: Floats, k_max: int, random: RandomState, progress: Progress) -> Grouper:
    starts = dict(kmeans_path(Z, k_max, random, progress))

    def fit(k: int) -> Ints:
        sizes = np.bincount(starts[k])
        # In units of the clusters' own spread, the mixture's fixed regularisation is always slight.
        spread = max(np.sqrt(scatter(Z, starts[k])[1] / Z.size), 1e-4)
        model = GaussianMixture(
            k,
            weights_init=sizes / len(Z),
            means_init=group_sums(Z, starts[k], k) / sizes[:, None] / spread,
            precisions_init=np.tile(np.eye(Z.shape[1]), (k, 1, 1)),
            init_params="random_from_data",
            reg_covar=1e-4,
            random_state=0,
        )
        return model.fit_predict(Z / spread)

    return fit


def _estimator(template: Any, X: Floats, random: RandomState) -> Grouper:
    usable = hasattr(template, "get_params") and hasattr(template, "fit_predict")
    names = template.get_params() if usable and not isinstance(template, type) else {}
    # A pipeline's clusterer is its last step.
    prefix = f"{template.steps[-1][0]}__" if "steps" in names else ""
    count = next((prefix + name for name in ("n_clusters", "n_components") if prefix + name in names), None)
    if count is None:
        raise UserError(
            f"clusterer must be one of {', '.join(map(repr, CLUSTERERS))}, or an estimator with fit_predict "
            f"and n_clusters or n_components; got {template!r}. Pass other methods' results as labelings."
        )
    seeds = missing_seeds(template, random)
    return lambda k: as_groups(clone(template).set_params(**{count: k}, **seeds).fit_predict(X))


def missing_seeds(estimator: Any, random: RandomState) -> dict[str, int]:
    """A seed for each `random_state` that an estimator or pipeline leaves at None."""
    seed, names = random.randint(2**31 - 1), estimator.get_params()
    return {name: seed for name, value in names.items() if name.endswith("random_state") and value is None}


def as_groups(labels: ArrayLike) -> Ints:
    """Any labels as 0, 1, 2 … without gaps. Negative numbers mean noise and become -1."""
    names, groups = np.unique(labels, return_inverse=True)
    noise = np.count_nonzero(names < 0) if names.dtype.kind in "if" else 0
    return np.maximum(groups - noise, -1)


def clustered(
    X: Floats, Z: Floats, clusterer: Any, k_max: int, random: RandomState, progress: Progress
) -> tuple[Partitions, list[str]]:
    """(k, labels of every row) for k = 2 … k_max, and notes. Z is X normalised."""
    name = clusterer if isinstance(clusterer, str) else None
    if name is not None:
        check_choice("clusterer", name, CLUSTERERS)
    if name == "kmeans":
        cells = summary_size(len(Z), k_max)
        note = f"k-means searched a summary of about {cells:,} points, then refined on all {len(Z):,} rows."
        return kmeans_path(Z, k_max, random, progress), [note] if cells < len(Z) else []

    def preparing(done: float, text: str) -> None:
        progress(done / k_max, text)

    preparing(0.0, "Preparing the clusterer")
    group: Grouper
    if name == "spectral":
        rows = graph_rows(Z, random, k_max + 1)
        group = clearest(spectra(Z[rows], k_max + 1, preparing)).partition
    else:
        size = max(_SAMPLE_ROWS[name] if name else _ESTIMATOR_ROWS, 10 * k_max)
        rows = sample_rows(Z, size, random, k_max + 1)
        if name == "ward":
            group = SteppedAgglomerative(1, max_samples=len(rows)).fit(Z[rows]).cut
        elif name == "gmm":
            group = _mixture(Z[rows], k_max, random, preparing)
        else:
            group = _estimator(ERCAN(2) if name else clusterer, X[rows], random)

    def partitions() -> Partitions:
        positions = stand_ins(Z, rows)
        for k in range(2, k_max + 1):
            progress((k - 1) / k_max, f"Clustering with k = {k}")
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                labels = as_groups(group(k))  # A wrong number of groups is reported in the notes.
            yield k, labels[positions]

    note = (
        f"The clusterer was fitted on a sample of {len(rows):,} of the {len(Z):,} rows; "
        "every other row has the label of the nearest of them."
    )
    return partitions(), [note] if len(rows) < len(Z) and len(Z) > min(_SAMPLE_ROWS.values()) else []


def given(labelings: Labelings, n_rows: int) -> dict[int, Ints]:
    """Checked labelings by k, from the lowest k up."""
    if isinstance(labelings, Mapping):
        pairs: list[tuple[int | None, ArrayLike]] = [
            (check_count("Each k in labelings", k), labels) for k, labels in labelings.items()
        ]
    elif np.iterable(labelings):
        pairs = [(None, labels) for labels in labelings]
    else:
        raise UserError("labelings must be a mapping from k to labels, or a sequence of labels.")
    found: dict[int, Ints] = {}
    for k, labels in pairs:
        labels = np.asarray(labels)
        if labels.shape != (n_rows,):
            raise UserError(f"Each labeling needs one label for each of {n_rows} rows; got {labels.shape}.")
        if any(label is None or label != label for label in set(labels.tolist())):
            raise UserError("A labeling has missing labels. Mark rows without a cluster as -1.")
        groups = as_groups(labels.astype(str) if labels.dtype == object else labels)
        count = int(groups.max()) + 1
        if count == 0:
            raise UserError("A labeling marks every row as noise. Leave it out.")
        if k is not None and k != count:
            raise UserError(f"The labeling given for k = {k} has {count} groups. Give it under k = {count}.")
        if count in found:
            raise UserError(f"Two labelings have {count} groups. Give one for each k.")
        found[count] = groups
    return dict(sorted(found.items()))
