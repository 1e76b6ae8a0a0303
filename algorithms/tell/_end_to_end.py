"""Training TELL's autoencoder and cluster layer together."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

import numpy as np
from sklearn.neighbors import NearestNeighbors

from .._nearest import blocks, nearest, squared_norms
from .._sampling import TELL_HISTORY_ROWS, sample_rows
from ..common import Floats, Ints, frozen
from ..labels import matching_order
from ..progress import Progress
from ._layers import batches, best_start, revived, settled, sphere_losses, sphere_step, start_sample
from ._network import Adam, Autoencoder

_HISTORY_STEPS = 40
_EPOCH_BATCHES = 16
_WARM_UP_SHARE = 0.7
_LAYER_RATE = 0.1
_SETTLE_EPOCHS, _SETTLE_RATE = 30, 4.0
"""While the encoder stands still, long steps are safe: each goes most of the way to the mean."""
_DIVERGED_LOSS = 100
"""A reconstruction loss this many times that of always answering the mean."""


@dataclass(frozen=True, eq=False)
class _Scaling:
    """Centring and one factor for all columns, so that distances keep their proportions."""

    origin: Floats
    scale: float

    def inputs(self, X: Floats) -> Floats:
        # tanh saturates long before the limit, which keeps later points inside float32.
        limit = 1e6 * self.scale
        return np.clip(X - self.origin, -limit, limit) / self.scale

    def data(self, outputs: Floats) -> Floats:
        return self.origin + self.scale * outputs


@dataclass(frozen=True, eq=False)
class AutoencoderStep:
    """The network after an epoch, applied to the r rows in `TELL.history_rows_`; d is the code's size."""

    epoch: int
    phase: Literal["warm-up", "clustering"]
    reconstruction_loss: float
    """Mean ‖x − g(h(x))‖² in the network's units, in which always answering the mean scores m."""
    clustering_loss: float | None
    """Mean 2 − wᵀh(x), before multiplying by λ. This and the next three are None in the warm-up."""
    labels: Ints | None
    """(r,)"""
    code_centers: Floats | None
    """(k, d) unit vectors."""
    centers: Floats | None
    """(k, m): the same, decoded into data space."""
    codes: Floats
    """(r, d) unit vectors."""
    diverged: bool
    """This epoch blew up: its updates were undone, and training stopped."""
    _network: Autoencoder = field(repr=False)
    _scaling: _Scaling = field(repr=False)

    @property
    def reconstruction(self) -> Floats:
        """(r, m) in data space; decoded on each call, as the decoder is far smaller than a wide table."""
        return frozen(self._scaling.data(self._network.decode(self.codes)))


def _noise_level(inputs: Floats, n_clusters: int) -> float:
    """A deviation for each column that moves a point about as far as its tenth neighbour.

    That blurs differences within a neighbourhood but not between clusters. Small data uses a nearer one.
    """
    rank = min(10, len(inputs) // (4 * n_clusters))
    if not rank:
        return 0.0
    distances = NearestNeighbors(n_neighbors=rank, algorithm="brute").fit(inputs).kneighbors()[0]
    return min(1.0, float(np.median(distances[:, -1]) / np.sqrt(inputs.shape[1])))


class EndToEndTrainer:
    """The network, its optimiser and the cluster layer's unit centres."""

    def __init__(
        self,
        X: Floats,
        n_clusters: int,
        *,
        code_size: int | None,
        weight: float,
        rate: float,
        batch_size: int | None,
        denoise: bool,
        random: np.random.RandomState,
    ) -> None:
        n, m = X.shape
        self.n_clusters, self.weight, self.rate, self.random = n_clusters, weight, rate, random
        # Small data takes small batches, or it would get too few steps to learn from.
        self.batch_size = batch_size or int(np.clip(n // 8, 4, 128))
        origin = X.mean(axis=0)
        variance = sum(squared_norms(X[block] - origin).sum() for block in blocks(n, m)) / X.size
        self.scaling = _Scaling(origin, float(np.sqrt(variance)) or 1.0)
        hidden = (32, 32) if m <= 8 else (128, 64)
        self.network = Autoencoder.initial((m, *hidden, code_size or min(m + 1, 10)), random)
        self.adam = Adam(self.network.parameters)
        sample = self.scaling.inputs(X[sample_rows(X, TELL_HISTORY_ROWS, random)])
        self.noise = _noise_level(sample, n_clusters) if denoise else 0.0
        self.noise_source = np.random.RandomState(random.randint(2**31 - 1))
        self.directions: Floats | None = None
        self.epoch, self.diverged = 0, False

    def fit(
        self, X: Floats, shown: Ints, epochs: int, n_init: int, progress: Progress
    ) -> tuple[tuple[AutoencoderStep, ...], Ints]:
        """Warm up, place the centres and train both; give the `shown` rows' history and every label."""
        warm_up = int(_WARM_UP_SHARE * epochs)
        recorded = {warm_up, *np.linspace(0, epochs, _HISTORY_STEPS).round().astype(int).tolist()}
        layer_rows, history = start_sample(X, self.n_clusters, self.random), []

        def placing(fraction: float, text: str) -> None:
            progress(self.epoch / epochs, f"Placing the centres: {text.lower()}")

        progress(0.0, "Warming up")
        while self.epoch < epochs and not self.diverged:
            if self.epoch in recorded:
                history.append(self.record(X[shown]))
            if self.epoch == warm_up:
                self.directions = self._settled_layer(layer_rows, n_init, placing)
            # Slowing down once the centres are placed lets them come to rest.
            rate = self.rate * min(1, (epochs - self.epoch) / (epochs - warm_up))
            self._train(X, _EPOCH_BATCHES, rate)
            progress(self.epoch / epochs, f"Epoch {self.epoch} of {epochs}")
        directions = self._settled_layer(layer_rows, n_init, placing)
        codes = self.encode(X, partial(progress, 1.0, "Labelling every row"))
        self.directions, labels = revived(directions, codes)
        return (*history, self.record(X[shown])), labels

    def learn_batch(self, X: Floats) -> None:
        """One pass over new rows at a tenth of the rate; passes take turns as epochs do."""
        self._train(X, None, self.rate / 10)

    def encode(self, X: Floats, report: Callable[[], None] = lambda: None) -> Floats:
        codes = np.empty((len(X), self.network.sizes[-1]))
        for block in blocks(len(X), max(self.network.sizes)):
            codes[block] = self.network.encode(self.scaling.inputs(X[block]))
            report()
        return codes

    def predict(self, X: Floats) -> Ints:
        assert self.directions is not None
        return nearest(self.encode(X), self.directions)

    def record(self, X: Floats) -> AutoencoderStep:
        codes, network = self.encode(X), self.network.copy()
        labels = directions = centers = clustering_loss = None
        if self.directions is not None:
            directions = frozen(self.directions.copy())
            labels = frozen(nearest(codes, directions))
            clustering_loss = float(sphere_losses(directions, codes, labels).mean())
            centers = frozen(self.scaling.data(network.decode(directions)))
        return AutoencoderStep(
            self.epoch,
            "warm-up" if directions is None else "clustering",
            self._reconstruction_loss(self.scaling.inputs(X), codes),
            clustering_loss,
            labels,
            directions,
            centers,
            frozen(codes),
            self.diverged,
            network,
            self.scaling,
        )

    def _reconstruction_loss(self, inputs: Floats, codes: Floats) -> float:
        return float(squared_norms(self.network.decode(codes) - inputs).mean())

    def _settled_layer(self, X: Floats, n_init: int, progress: Progress) -> Floats:
        """Centres at rest among the present codes: the current ones, unless fresh starts do better."""
        codes, k = self.encode(X), self.n_clusters
        start = best_start(codes, k, n_init, _SETTLE_EPOCHS, _SETTLE_RATE, self.random, progress)
        report = partial(progress, 1.0, "Settling")
        fresh, fresh_labels = settled(start, codes, _SETTLE_EPOCHS, _SETTLE_RATE, report)
        if self.directions is None:
            return fresh
        current, labels = settled(self.directions, codes, _SETTLE_EPOCHS, _SETTLE_RATE, report)
        gain = sphere_losses(current, codes, labels) - sphere_losses(fresh, codes, fresh_labels)
        # Renumbered, so that a cluster keeps its number through the history.
        return fresh[np.argsort(matching_order(fresh_labels, labels, k))] if gain.sum() > 0 else current

    def _train(self, X: Floats, most_batches: int | None, rate: float) -> None:
        """One epoch. If it blows up, the weights go back to where they were and `diverged` is set."""
        network, directions = self.network.copy(), self.directions
        self.epoch += 1
        move_centers = self.epoch % 2 == 0  # Odd epochs move the codes towards the centres instead.
        try:
            with np.errstate(over="raise", invalid="raise"):
                for rows in batches(len(X), self.batch_size, most_batches, self.random):
                    targets = self.scaling.inputs(X[rows]).astype(np.float32)
                    self._train_batch(targets, rate, move_centers)
                loss = self._reconstruction_loss(targets, self.network.encode(targets))
            self.diverged = not loss < _DIVERGED_LOSS * max(X.shape[1], squared_norms(targets).mean())
        except FloatingPointError:
            self.diverged = True
        if self.diverged:
            self.network, self.directions, self.adam = network, directions, Adam(network.parameters)

    def _train_batch(self, targets: Floats, rate: float, move_centers: bool) -> None:
        inputs = targets
        if self.noise:
            inputs = targets + self.noise * self.noise_source.standard_normal(targets.shape).astype(
                np.float32
            )
        pull = None if move_centers else self.directions
        gradient, codes = self.network.gradient(inputs, targets, pull, self.weight)
        self.adam.step(self.network.parameters, gradient, rate)
        if move_centers and self.directions is not None:
            labels = (codes @ self.directions.T).argmax(axis=1)
            self.directions = sphere_step(self.directions, codes.astype(np.float64), labels, _LAYER_RATE)
