import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime
from scipy.special import softmax

from algorithms import SteppedKMeans, kmeans_layer, layer_scores, soft_membership, train_layer
from algorithms.tell._layers import FreeLayer, LayerTrainer, Lift, sphere_gradient
from data.examples import EXAMPLES, TWENTY_POINTS

pytestmark = pytest.mark.filterwarnings("error")

TWENTY = np.array(TWENTY_POINTS)
BLOBS = EXAMPLES["blobs"].rows()[["x", "y"]].to_numpy()
START = BLOBS[[0, 100, 200, 300]]
MODES = [
    {"normalize_weights": weights, "normalize_gradient": gradient, "batch_size": size, "random_state": 0}
    for weights, gradient, size in itertools.product([True, False], [True, False], [None, 64])
]


def test_weights_and_biases():
    W, b = kmeans_layer([[1, 2], [-3, 0]])
    assert (W.tolist(), b.tolist()) == ([[2, 4], [-6, 0]], [-5, -9])


@pytest.mark.parametrize("X", [TWENTY, BLOBS, BLOBS + 1e9, BLOBS * 1e-9])
def test_the_raw_layer_is_kmeans(X):
    model = SteppedKMeans(5, random_state=0).fit(X)
    scores = layer_scores(X, *kmeans_layer(model.cluster_centers_))
    assert_array_equal(scores.argmax(axis=1), model.labels_)
    assert_allclose(softmax(scores / 0.5, axis=1), soft_membership(X, model.cluster_centers_, 0.5))


def test_scores_follow_the_formula_for_any_bias():
    W, b = np.array([[1.0, -2], [0.5, 3]]), np.array([4.0, -1])
    assert_allclose(layer_scores(TWENTY, W, b), TWENTY @ W.T + b - (TWENTY**2).sum(axis=1, keepdims=True))


def test_the_lift_is_on_the_sphere_and_reversible():
    lift = Lift.around(TWENTY.mean(axis=0), TWENTY)
    assert_allclose(np.linalg.norm(lift.up(TWENTY), axis=1), 1)
    assert_allclose(lift.down(lift.up(TWENTY)), TWENTY)


def test_both_layers_gradients_match_finite_differences():
    layer = FreeLayer.at(START, np.zeros(2), 1.0)
    inputs, H = layer.inputs(BLOBS), Lift.around(np.zeros(2), BLOBS).up(BLOBS)

    def free_loss(flat):
        return -layer_scores(BLOBS, flat.reshape(4, 3)[:, :2], flat[2::3]).max(axis=1).mean()

    def sphere_loss(flat):
        return (2 - H @ flat.reshape(4, 3).T).min(axis=1).mean()

    labels, W = layer.assign(inputs), 2 * H[::100]
    assert layer.loss(inputs, labels) == pytest.approx(free_loss(layer.parameters.ravel()))
    numeric = approx_fprime(layer.parameters.ravel(), free_loss, 1e-7)
    assert_allclose(layer.gradient(inputs, labels).ravel(), numeric, atol=1e-6)
    numeric = approx_fprime(W.ravel(), sphere_loss, 1e-7)
    assert_allclose(sphere_gradient(H, (H @ W.T).argmax(axis=1), 4).ravel(), numeric, atol=1e-6)


def test_worked_divergence_on_the_raw_twenty_points():
    layer = FreeLayer.at(
        SteppedKMeans(3, init=TWENTY[[0, 1, 14]]).fit(TWENTY).cluster_centers_, np.zeros(2), 1.0
    )
    first, *_, last = LayerTrainer(layer, 0.1, None, np.random.RandomState(0), False).run(TWENTY, 1000)
    assert (round(first.weight_norms.max()), round(last.weight_norms.max()), last.n_alive) == (12, 386, 1)


def test_the_decoupled_layer_diverges_and_clusters_die():
    first, *_, last = train_layer(BLOBS, START, normalize_weights=False, normalize_gradient=False)
    assert (first.diverged, first.n_alive, last.diverged, last.n_alive) == (False, 4, True, 1)
    assert last.weight_norms.max() > 3 * first.weight_norms.max()


def test_normalising_only_the_gradient_still_diverges():
    assert train_layer(BLOBS, START, normalize_weights=False)[-1].diverged


@pytest.mark.parametrize("mode", MODES[:4])
def test_normalised_weights_settle_on_the_kmeans_partition(mode):
    history = train_layer(BLOBS, START, **mode)
    assert not any(step.diverged for step in history)
    assert_allclose([step.weight_norms for step in history], 2)
    assert history[-1].loss < history[0].loss
    assert_array_equal(history[-1].labels, SteppedKMeans(4, init=START).fit_predict(BLOBS))


@pytest.mark.parametrize("mode", MODES)
def test_steps_start_at_the_centres_and_their_regions_give_their_labels(mode):
    history = train_layer(BLOBS, START, epochs=15, **mode)
    assert [step.epoch for step in history] == list(range(16))
    assert_allclose(history[0].centers, START)
    for step in history:
        assert_array_equal(step.scores(BLOBS).argmax(axis=1), step.labels)
        assert step.n_alive == len(set(step.labels))
    moved = train_layer(BLOBS * 1e3 + 1e9, START * 1e3 + 1e9, epochs=15, **mode)
    assert_array_equal(moved[-1].labels, history[-1].labels)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("X", "start", "rate"),
    [
        (BLOBS, START, 1e308),
        (BLOBS, START * 1e30, 0.1),
        (np.ones((3, 1)), [[1], [1]], 0.1),
        (BLOBS * 1e130, START, 1e5),
    ],
)
def test_extremes_stay_finite(mode, X, start, rate):
    history = train_layer(X, start, epochs=20, learning_rate=rate, **mode)
    assert len(history) == 21 or history[-1].diverged
    for step in history:
        assert all(np.isfinite(value).all() for value in vars(step).values())


@pytest.mark.parametrize("name", ["epochs", "learning_rate", "batch_size"])
def test_bad_settings_are_named(name):
    with pytest.raises(ValueError, match=name):
        train_layer(BLOBS, START, **{name: 0})
