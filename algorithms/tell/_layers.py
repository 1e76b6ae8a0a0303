"""The two trainable cluster layers, and the loop that trains either and records its epochs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from .._nearest import blocks, label_dtype, nearest, squared_norms
from .._points import group_sums
from .._sampling import sample_rows, tell_start_rows
from .._starts import draw_starts
from ..common import Floats, Ints, frozen
from ..progress import Progress

MAX_BATCHES = 100
"""Mini-batches in an epoch. A constant step has forgotten the first of them long before the last."""
_WEIGHT_LIMIT = 1e6


@dataclass(frozen=True, eq=False)
class LayerStep:
    """A cluster layer after an epoch of training; epoch 0 is before any.

    In data space the layer gives x the label argmax_j of
    `quadratic[j]·‖x − origin‖² + linear[j]·(x − origin) + constant[j]`, which `scores` computes.
    """

    epoch: int
    labels: Ints
    """(n,)"""
    centers: Floats
    """(k, m), in data space."""
    weight_norms: Floats
    """(k,); always 2 when the weights are normalised."""
    loss: float
    """The mean loss of a point, in the layer's own units. Only a decoupled layer can make it negative."""
    n_alive: int
    """Units that win at least one point."""
    diverged: bool
    quadratic: Floats
    linear: Floats
    constant: Floats
    origin: Floats

    def scores(self, X: Floats) -> Floats:
        """(n, k) scores of any points, for drawing the layer's regions."""
        offsets = X - self.origin
        return np.outer(squared_norms(offsets), self.quadratic) + offsets @ self.linear.T + self.constant


def unit(rows: Floats) -> Floats:
    """Rows scaled to length 1; a zero row stays zero."""
    lengths = np.sqrt(squared_norms(rows))
    return rows / np.where(lengths > 0, lengths, 1)[:, None]


def sphere_gradient(H: Floats, labels: Ints, n_clusters: int) -> Floats:
    """(k, d) gradient of mean(2 − w_jᵀh) by the weights, with the labels held fixed."""
    return group_sums(H, labels, n_clusters) / -len(H)


def sphere_step(directions: Floats, H: Floats, labels: Ints, rate: float, normalize: bool = True) -> Floats:
    """One gradient step for unit centres ω = w/2, and back onto the sphere."""
    gradient = sphere_gradient(H, labels, len(directions))
    step = unit(gradient) if normalize else gradient / 2
    # Dividing by 1 + rate keeps the direction, and keeps any rate from overflowing.
    moved = unit(directions / (1 + rate) - step * (rate / (1 + rate)))
    return np.where(gradient.any(axis=1, keepdims=True) & moved.any(axis=1, keepdims=True), moved, directions)


def sphere_losses(directions: Floats, H: Floats, labels: Ints) -> Floats:
    """Each point's 2 − wᵀh, computed as ‖h − ω‖², which cancels no digits."""
    return np.concatenate(
        [squared_norms(H[b] - directions.take(labels[b], axis=0)) for b in blocks(*H.shape)]
    )


def revived(directions: Floats, H: Floats) -> tuple[Floats, Ints]:
    """Move each unit that wins no point onto the worst-served point; give the units and the labels."""
    labels = nearest(H, directions)
    for _ in range(2 * len(directions)):
        sizes = np.bincount(labels, minlength=len(directions))
        if sizes.all():
            break
        directions = directions.copy()
        directions[sizes.argmin()] = H[sphere_losses(directions, H, labels).argmax()]
        labels = nearest(H, directions)
    return directions, labels


def start_sample(X: Floats, k: int, random: np.random.RandomState) -> Floats:
    """The rows on which to compare starts."""
    return X[sample_rows(X, tell_start_rows(X.shape[1], k), random)]


def settled(
    directions: Floats, H: Floats, epochs: int, rate: float, report: Callable[[], None]
) -> tuple[Floats, Ints]:
    """Units and labels after full-batch training, without a record."""
    directions, labels = revived(directions, H)
    for epoch in range(epochs):
        if epoch % 10 == 0:
            report()
        directions, labels = revived(sphere_step(directions, H, labels, rate), H)
    return directions, labels


def best_start(
    H: Floats,
    k: int,
    n_init: int,
    epochs: int,
    rate: float,
    random: np.random.RandomState,
    progress: Progress,
) -> Floats:
    """The k-means++ start from which full-batch training ends with the lowest loss."""
    starts, losses = [], np.empty(n_init)
    for number, start in enumerate(draw_starts(H, k, "k-means++", n_init, random, progress)):
        starts.append(start)
        report = partial(progress, number / n_init, f"Trying start {number + 1} of {n_init}")
        directions, labels = settled(start, H, epochs, rate, report)
        losses[number] = sphere_losses(directions, H, labels).mean()
    # Equally good starts differ by rounding, which must not pick the winner.
    return starts[np.argmax(losses <= losses.min() * (1 + 1e-6))]


@dataclass(frozen=True, eq=False)
class Lift:
    """Stereographic projection onto a small, nearly flat cap of the unit sphere in m + 1 dimensions."""

    origin: Floats
    radius: float

    @classmethod
    def around(cls, origin: Floats, *tables: Floats, least_radius: float = 0.0) -> Self:
        reach = max(float(squared_norms(table - origin).max()) for table in tables) ** 0.5
        return cls(frozen(origin), max(4 * reach, least_radius) or 1.0)

    def up(self, X: Floats) -> Floats:
        # Further out than this, every point lands on the far pole anyway.
        U = np.clip(X - self.origin, -1e20 * self.radius, 1e20 * self.radius) / self.radius
        squares = squared_norms(U)[:, None]
        return np.hstack([2 * U, 1 - squares]) / (1 + squares)

    def down(self, H: Floats) -> Floats:
        return self.origin + self.radius * H[:, :-1] / (1 + H[:, -1:])


@dataclass(frozen=True, eq=False)
class SphereLayer:
    """TELL's layer: lifted inputs, ‖w‖ = 2 and no bias to drift."""

    lift: Lift
    directions: Floats
    revive: bool = False

    def for_stream(self, X: Floats) -> "SphereLayer":
        """The same centres, under a lift wide enough for a later batch, and no longer re-seeded.

        A unit that wins nothing in one batch is not dead.
        """
        wider = Lift.around(self.lift.origin, X, least_radius=self.lift.radius)
        return SphereLayer(wider, wider.up(self.lift.down(self.directions)))

    def inputs(self, X: Floats) -> Floats:
        return self.lift.up(X)

    def assign(self, H: Floats) -> Ints:
        return nearest(H, self.directions)

    def reviewed(self, H: Floats) -> tuple[Self, Ints]:
        """The layer and its labels at the end of an epoch."""
        if not self.revive:
            return self, self.assign(H)
        directions, labels = revived(self.directions, H)
        return replace(self, directions=directions), labels

    def stepped(self, H: Floats, labels: Ints, rate: float, normalize_gradient: bool) -> Self:
        return replace(self, directions=sphere_step(self.directions, H, labels, rate, normalize_gradient))

    def record(self, epoch: int, H: Floats, labels: Ints) -> LayerStep:
        # wᵀh, less the positive factor 2/(1 + ‖u‖²) that all units share.
        heights, radius = self.directions[:, -1], self.lift.radius
        return LayerStep(
            epoch,
            frozen(labels),
            frozen(self.lift.down(self.directions)),
            weight_norms=frozen(2 * np.sqrt(squared_norms(self.directions))),
            loss=float(sphere_losses(self.directions, H, labels).mean()),
            n_alive=int(np.count_nonzero(np.bincount(labels))),
            diverged=False,
            quadratic=frozen(-heights / radius**2),
            linear=frozen(2 * self.directions[:, :-1] / radius),
            constant=frozen(heights.copy()),
            origin=self.lift.origin,
        )


@dataclass(frozen=True, eq=False)
class FreeLayer:
    """The k-means layer on inputs u = (x − origin)/scale, with w and b decoupled."""

    origin: Floats
    scale: float
    parameters: Floats
    """(k, m + 1): w, then b."""

    @classmethod
    def at(cls, centers: Floats, origin: Floats, scale: float) -> Self:
        start = (centers - origin) / scale
        return cls(frozen(origin), scale, np.column_stack([2 * start, -squared_norms(start)]))

    def inputs(self, X: Floats) -> Floats:
        return np.column_stack([(X - self.origin) / self.scale, np.ones(len(X))])

    def assign(self, U: Floats) -> Ints:
        k = len(self.parameters)
        winners = [(U[block] @ self.parameters.T).argmax(axis=1) for block in blocks(len(U), k)]
        return np.concatenate(winners).astype(label_dtype(k))

    def reviewed(self, U: Floats) -> tuple[Self, Ints]:
        return self, self.assign(U)

    def loss(self, U: Floats, labels: Ints) -> float:
        """mean(‖u‖² − w_jᵀu − b_j): the mean squared distance, for as long as w and b agree."""
        linear_part = np.vdot(self.gradient(U, labels), self.parameters)
        return float(squared_norms(U[:, :-1]).mean() + linear_part)

    def gradient(self, U: Floats, labels: Ints) -> Floats:
        return group_sums(U, labels, len(self.parameters)) / -len(U)

    def stepped(self, U: Floats, labels: Ints, rate: float, normalize_gradient: bool) -> Self:
        gradient = self.gradient(U, labels)
        step = rate * (unit(gradient) if normalize_gradient else gradient)
        if np.abs(self.parameters - step).max() > _WEIGHT_LIMIT:
            raise OverflowError
        return replace(self, parameters=self.parameters - step)

    def record(self, epoch: int, U: Floats, labels: Ints) -> LayerStep:
        weights, loss = self.parameters[:, :-1], self.loss(U, labels)
        norms = np.sqrt(squared_norms(weights))
        # No real centres give a negative loss, and no mean lies further out than every point.
        diverged = loss < -1e-9 and norms.max() > 2 * np.sqrt(squared_norms(U[:, :-1]).max())
        return LayerStep(
            epoch,
            frozen(labels),
            frozen(self.origin + self.scale * weights / 2),
            weight_norms=frozen(norms),
            loss=loss,
            n_alive=int(np.count_nonzero(np.bincount(labels))),
            diverged=bool(diverged),
            quadratic=frozen(np.zeros(len(weights))),
            linear=frozen(weights / self.scale),
            constant=frozen(self.parameters[:, -1].copy()),
            origin=self.origin,
        )


def batches(n_rows: int, size: int, most: int | None, random: np.random.RandomState) -> list[Ints]:
    """Random rows in at most `most` batches of nearly equal size, none above `size`."""
    wanted = n_rows if most is None else most * size
    # Shuffling a large table for a few of its rows would make an epoch's time grow with n.
    rows = (
        random.randint(n_rows, size=wanted) if n_rows > 10 * wanted else random.permutation(n_rows)[:wanted]
    )
    return np.array_split(rows, -(-len(rows) // size))


@dataclass
class LayerTrainer:
    """Gradient descent with hard assignments. `layer` is always the latest state."""

    layer: SphereLayer | FreeLayer
    rate: float
    batch_size: int | None
    random: np.random.RandomState
    normalize_gradient: bool = True
    epoch: int = 0

    def run(self, X: Floats, epochs: int, most_batches: int | None = MAX_BATCHES) -> Iterator[LayerStep]:
        """The present state, then each epoch's; it ends early if the weights run away."""
        inputs = self.layer.inputs(X)
        self.layer, labels = self.layer.reviewed(inputs)
        yield self.layer.record(self.epoch, inputs, labels)
        for _ in range(epochs):
            self.epoch += 1
            try:
                self._train_epoch(inputs, labels, most_batches)
            except OverflowError:
                yield replace(self.layer.record(self.epoch, inputs, self.layer.assign(inputs)), diverged=True)
                return
            self.layer, latest = self.layer.reviewed(inputs)
            if not np.array_equal(latest, labels):  # Settled epochs share one array.
                labels = latest
            yield self.layer.record(self.epoch, inputs, labels)

    def _train_epoch(self, inputs: Floats, labels: Ints, most_batches: int | None) -> None:
        if self.batch_size is None or self.batch_size >= len(inputs):
            self.layer = self.layer.stepped(inputs, labels, self.rate, self.normalize_gradient)
            return
        for rows in batches(len(inputs), self.batch_size, most_batches, self.random):
            batch = inputs[rows]
            self.layer = self.layer.stepped(
                batch, self.layer.assign(batch), self.rate, self.normalize_gradient
            )
