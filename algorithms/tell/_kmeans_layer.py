"""k-means written as one neural layer, and the experiment of training that layer."""

import numpy as np
from numpy.typing import ArrayLike

from .._nearest import squared_norms
from .._tables import check_centers, check_points
from ..common import Floats, Seed, UserError, check_count, check_positive, own_random
from ..progress import Progress, no_progress
from ..softmax import squared_distances
from ._layers import FreeLayer, LayerStep, LayerTrainer, Lift, SphereLayer


def kmeans_layer(centers: ArrayLike) -> tuple[Floats, Floats]:
    """The (k, m) weights w_j = 2ω_j and (k,) biases b_j = −‖ω_j‖² of the layer for these centres."""
    table = check_centers(centers)
    return 2 * table, -squared_norms(table)


def layer_scores(X: ArrayLike, W: ArrayLike, b: ArrayLike) -> Floats:
    """(n, k) scores z_ij = w_jᵀx_i + b_j − ‖x_i‖², for any weights and biases.

    For a `kmeans_layer` this is −‖x_i − ω_j‖², so argmax z is k-means' label and softmax(z/τ) the
    soft membership.
    """
    points = check_points(X)
    halves, biases = check_centers(W, points.shape[1], "W") / 2, np.asarray(b, dtype=np.float64)
    if biases.shape != (len(halves),) or not np.isfinite(biases).all():
        raise UserError(f"b must hold {len(halves)} finite numbers, one for each row of W.")
    # Completing the square: far from the origin, the three terms as written cancel every digit.
    return (biases + squared_norms(halves)) - squared_distances(points, halves)


def train_layer(
    X: ArrayLike,
    centers: ArrayLike,
    *,
    normalize_weights: bool = True,
    normalize_gradient: bool = True,
    batch_size: int | None = None,
    epochs: int = 100,
    learning_rate: float = 0.1,
    random_state: Seed = None,
    progress: Progress = no_progress,
) -> tuple[LayerStep, ...]:
    """Train the layer from (k, m) starting centres by gradient descent; give epochs 0 to `epochs`.

    With `normalize_weights` it is `TELL`'s layer: points are lifted onto the unit sphere and ‖w‖ = 2 after
    every step, so it settles. Without, w and b are free and the points are scaled into the unit box, as
    pixels are. That loss has no minimum: the weights grow for ever and clusters die. A step is marked
    `diverged` once the loss is negative and a centre has left the data; the run ends early, before a step
    that would take a weight past 10⁶. Dead units are never re-seeded here.

    With `normalize_gradient` each unit's step has length `learning_rate`. Without, it follows the gradient
    of the mean loss, so a unit moves in proportion to its share of the points.

    `batch_size=None` takes one step an epoch; otherwise an epoch is at most 100 mini-batches, shuffled by
    `random_state`. An epoch takes O(nkm) time and at most n bytes of history for k below 128.
    """
    points = check_points(X)
    start = check_centers(centers, points.shape[1])
    epochs, rate = check_count("epochs", epochs), check_positive("learning_rate", learning_rate)
    size = None if batch_size is None else check_count("batch_size", batch_size)
    layer: SphereLayer | FreeLayer
    if normalize_weights:
        lift = Lift.around(points.mean(axis=0), points, start)
        layer = SphereLayer(lift, lift.up(start))
    else:
        corner = points.min(axis=0)
        side = max(float(np.abs(table - corner).max()) for table in (points, start))
        layer = FreeLayer.at(start, corner, side or 1.0)
    history = []
    for step in LayerTrainer(layer, rate, size, own_random(random_state), normalize_gradient).run(
        points, epochs
    ):
        history.append(step)
        progress(step.epoch / epochs, f"Epoch {step.epoch} of {epochs}")
    return tuple(history)
