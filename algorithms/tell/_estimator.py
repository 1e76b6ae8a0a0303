"""TELL: k-means as a neural layer, trained alone or behind an autoencoder."""

from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from .._sampling import TELL_HISTORY_ROWS, sample_rows
from .._tables import check_magnitude
from ..common import (
    Floats,
    Ints,
    Seed,
    UserError,
    check_count,
    check_enough_points,
    check_positive,
    own_random,
)
from ..progress import Progress, no_progress
from ._end_to_end import AutoencoderStep, EndToEndTrainer
from ._layers import LayerStep, LayerTrainer, Lift, SphereLayer, best_start, start_sample


class TELL(ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin, BaseEstimator):
    """Interpretable neural clustering (Peng, Li, Tsang, Zhu, Lv and Zhou, JMLR 23(6), 2022).

    A layer of k units, whose weights are the cluster centres on the unit sphere, is trained by gradient
    descent with its weights and gradient normalised. With `autoencoder=True` it clusters an autoencoder's
    codes, and the loss is reconstruction + λ·clustering.

    Departures from the paper: without the autoencoder, points are lifted onto the sphere instead of
    normalised, which would discard their radius. Starts are k-means++, and dead units are re-seeded. The
    autoencoder is small, uses tanh and Adam, learns from noisy inputs, and spends the first 70% of the
    epochs on reconstruction alone.

    An epoch of the layer takes O(nkm); its start is chosen on a sample of large data. An epoch of the
    autoencoder is at most 16 batches whatever n is, and one pass at the end labels every row.

    Parameters
    ----------
    n_clusters : at most the number of distinct points.
    autoencoder : False behaves like k-means. True can help with many columns, such as pixels; it does not
        separate moons or rings.
    clustering_weight : the paper's λ, for the autoencoder. 0 is an autoencoder followed by the layer;
        above about 1 the codes visibly gather round their centres.
    epochs : by default 100, or 250 with the autoencoder.
    batch_size : by default all rows, or with the autoencoder n/8 kept between 4 and 128.
    learning_rate : by default a step of 0.1 for the layer, or with the autoencoder Adam's 0.003.
    n_init : k-means++ starts to try for the layer.
    code_size : the code's dimensions, at least 2; by default m + 1, up to 10.
    denoise : train the autoencoder to undo noise about as long as the way to a point's tenth neighbour.
    random_state : seed of the starts, weights, batches and noise.

    Attributes
    ----------
    cluster_centers_ : (k, m) in data space; decoded, with the autoencoder.
    labels_ : (n,)
    diverged_ : the autoencoder blew up; the results are those of its last sound epoch.
    history_ : the best start's `LayerStep`s, one an epoch; or about 40 `AutoencoderStep`s.
    history_rows_ : the rows that the steps describe: all, or with the autoencoder at most 2,000.
    """

    history_: tuple[LayerStep, ...] | tuple[AutoencoderStep, ...]
    _trainer: LayerTrainer | EndToEndTrainer

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        autoencoder: bool = False,
        clustering_weight: float = 0.01,
        epochs: int | None = None,
        batch_size: int | None = None,
        learning_rate: float | None = None,
        n_init: int = 10,
        code_size: int | None = None,
        denoise: bool = True,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.autoencoder = autoencoder
        self.clustering_weight = clustering_weight
        self.epochs = epochs
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.n_init = n_init
        self.code_size = code_size
        self.denoise = denoise
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: Any = None, *, progress: Progress = no_progress) -> Self:
        """Train from scratch on the (n, m) rows of X; y is ignored."""
        k, n_init = check_count("n_clusters", self.n_clusters), check_count("n_init", self.n_init)
        epochs, rate = (250, 0.003) if self.autoencoder else (100, 0.1)
        epochs = epochs if self.epochs is None else check_count("epochs", self.epochs)
        rate = rate if self.learning_rate is None else check_positive("learning_rate", self.learning_rate)
        batch_size = None if self.batch_size is None else check_count("batch_size", self.batch_size)
        code_size = None if self.code_size is None else check_count("code_size", self.code_size, 2)
        weight = self.clustering_weight
        if not isinstance(weight, Real) or not 0 <= float(weight) < np.inf:
            raise UserError(f"clustering_weight must be a finite number of at least 0; got {weight!r}.")
        points, random = self._validate(X, reset=True), own_random(self.random_state)
        check_enough_points(points, k)

        progress(0.0, "Preparing the layer")
        if self.autoencoder:
            shown = sample_rows(points, TELL_HISTORY_ROWS, random)
            network = EndToEndTrainer(
                points,
                k,
                code_size=code_size,
                weight=float(weight),
                rate=rate,
                batch_size=batch_size,
                denoise=self.denoise,
                random=random,
            )
            history, labels = network.fit(points, shown, epochs, n_init, progress)
            return self._publish(network, history, shown, labels)

        lift = Lift.around(points.mean(axis=0), points)
        sample = lift.up(start_sample(points, k, random))
        start = best_start(
            sample, k, n_init, epochs, rate, random, lambda done, text: progress(done / 2, text)
        )
        layer, steps = LayerTrainer(SphereLayer(lift, start, revive=True), rate, batch_size, random), []
        for step in layer.run(points, epochs):
            steps.append(step)
            progress((1 + step.epoch / epochs) / 2, f"Epoch {step.epoch} of {epochs}")
        return self._publish(layer, tuple(steps), np.arange(len(points)), steps[-1].labels)

    def partial_fit(self, X: ArrayLike, y: Any = None, *, progress: Progress = no_progress) -> Self:
        """Learn from one more batch of rows, in one pass; `labels_` and `history_` then describe that batch.

        On a new estimator this is `fit`, so the first batch should hold points of every cluster.
        Later batches may be of any size, and keep the settings of the first.
        """
        if not hasattr(self, "labels_"):
            return self.fit(X, progress=progress)
        points, trainer = self._validate(X, reset=False), self._trainer
        progress(0.0, "Learning from the batch")
        if isinstance(trainer, EndToEndTrainer):
            shown = sample_rows(points, TELL_HISTORY_ROWS, trainer.random)
            before = trainer.record(points[shown])
            trainer.learn_batch(points)
            return self._publish(
                trainer, (before, trainer.record(points[shown])), shown, trainer.predict(points)
            )
        assert isinstance(trainer.layer, SphereLayer)
        trainer.layer = trainer.layer.for_stream(points)
        steps = tuple(trainer.run(points, 1, most_batches=None))
        return self._publish(trainer, steps, np.arange(len(points)), steps[-1].labels)

    def predict(self, X: ArrayLike) -> Ints:
        """The winning unit of each row."""
        check_is_fitted(self, "labels_")
        points, trainer = self._validate(X, reset=False), self._trainer
        if isinstance(trainer, EndToEndTrainer):
            return trainer.predict(points).astype(np.int32)
        return trainer.layer.assign(trainer.layer.inputs(points)).astype(np.int32)

    def transform(self, X: ArrayLike) -> Floats:
        """The unit vectors that the layer sees: (n, code_size) codes, or the (n, m + 1) lifted points."""
        check_is_fitted(self, "labels_")
        points, trainer = self._validate(X, reset=False), self._trainer
        return (
            trainer.encode(points) if isinstance(trainer, EndToEndTrainer) else trainer.layer.inputs(points)
        )

    def _validate(self, X: ArrayLike, reset: bool) -> Floats:
        return check_magnitude(validate_data(self, X, dtype=np.float64, order="C", reset=reset))

    def _publish(
        self,
        trainer: LayerTrainer | EndToEndTrainer,
        history: tuple[LayerStep, ...] | tuple[AutoencoderStep, ...],
        rows: Ints,
        labels: Ints,
    ) -> Self:
        self._trainer, self.history_, self.history_rows_ = trainer, history, rows
        self.labels_ = labels.astype(np.int32)
        self.cluster_centers_ = np.array(history[-1].centers)
        # `get_feature_names_out` names this many columns of `transform`: tell0, tell1, …
        self._n_features_out = (
            trainer.network.sizes[-1] if isinstance(trainer, EndToEndTrainer) else self.n_features_in_ + 1
        )
        self.diverged_ = history[-1].diverged
        return self
