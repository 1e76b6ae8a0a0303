import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits, load_iris, make_blobs
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
from sklearn.utils.estimator_checks import check_estimator

from algorithms import TELL
from algorithms.tell._layers import unit
from algorithms.tell._network import Autoencoder
from data.examples import TWENTY_POINTS

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

TWENTY = np.array(TWENTY_POINTS)
CENTERS = [(0, 0), (6, 6), (12, 12)]
COLLINEAR, GROUPS = make_blobs(300, centers=CENTERS, random_state=0)
both_modes = pytest.mark.parametrize("autoencoder", [False, True])


def quick(n_clusters=3, **settings):
    return TELL(n_clusters, **{"epochs": 30, "n_init": 2, "random_state": 0, **settings})


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("X", "least"), [(TWENTY, 0.99), (COLLINEAR, 0.99), (load_iris().data, 0.95)])
def test_the_lifted_layer_agrees_with_kmeans(X, least, seed):
    model = TELL(3, random_state=seed).fit(X)
    assert adjusted_rand_score(model.labels_, KMeans(3, n_init=10, random_state=0).fit_predict(X)) >= least
    assert model.history_[-1].n_alive == 3
    assert_allclose(model.cluster_centers_, [X[model.labels_ == j].mean(axis=0) for j in range(3)], atol=0.05)


def test_mini_batches_find_the_same_clusters():
    assert adjusted_rand_score(quick(batch_size=32).fit_predict(COLLINEAR), GROUPS) == 1


@pytest.mark.parametrize("weight", [0, 0.01, 3])
def test_the_network_gradient_matches_central_differences(weight):
    random = np.random.RandomState(0)
    sizes = (4, 6, 5, 3)
    parameters = Autoencoder.initial(sizes, random).parameters.astype(np.float64)
    inputs, targets = random.normal(size=(2, 9, 4))
    directions = unit(random.normal(size=(3, 3)))

    def loss(values):
        network = Autoencoder(sizes, values)
        codes = network.encode(inputs)
        clustering = (2 - 2 * codes @ directions.T).min(axis=1)
        return np.mean(((targets - network.decode(codes)) ** 2).sum(axis=1) + weight * clustering)

    numeric = [(loss(parameters + h) - loss(parameters - h)) / 2e-6 for h in 1e-6 * np.eye(len(parameters))]
    gradient, _ = Autoencoder(sizes, parameters).gradient(inputs, targets, directions, weight)
    assert_allclose(gradient, numeric, rtol=1e-6, atol=1e-8)


def test_the_autoencoder_beats_kmeans_on_digits():
    X, digits = load_digits(return_X_y=True)
    model = TELL(10, autoencoder=True, random_state=0).fit(X)
    assert normalized_mutual_info_score(digits, model.labels_) > 0.78
    means = np.array([X[model.labels_ == j].mean(axis=0) for j in range(10)])
    assert np.corrcoef(means.ravel(), model.cluster_centers_.ravel())[0, 1] > 0.95


def test_the_autoencoders_history():
    X = make_blobs(2500, centers=CENTERS, random_state=0)[0] + 1e9
    model = quick(autoencoder=True, epochs=60).fit(X)
    first, *_, last = history = model.history_
    rows = model.history_rows_
    assert (len(set(rows)), first.epoch, last.epoch) == (2000, 0, 60)
    assert 40 <= len(history) <= 41
    for step in history:
        warming = step.epoch <= 42
        assert step.phase == ("warm-up" if warming else "clustering")
        assert {v is None for v in (step.labels, step.centers, step.code_centers, step.clustering_loss)} == {
            warming
        }
        error = ((step.reconstruction - X[rows]) ** 2).sum(axis=1).mean() / X.var(axis=0).mean()
        assert step.reconstruction_loss == pytest.approx(error, rel=1e-4)
    assert last.reconstruction_loss < first.reconstruction_loss / 20
    assert last.clustering_loss == pytest.approx(
        (2 - 2 * last.codes @ last.code_centers.T).min(axis=1).mean()
    )
    assert_array_equal(last.labels, model.labels_[rows])
    assert_allclose(last.codes, model.transform(X[rows]))
    assert_allclose(np.sort(model.cluster_centers_, axis=0) - 1e9, CENTERS, atol=0.7)


def test_the_clustering_weight_tightens_the_codes():
    loose, tight = (quick(autoencoder=True, clustering_weight=w).fit(COLLINEAR).history_[-1] for w in (0, 10))
    assert tight.clustering_loss < loose.clustering_loss / 2


@both_modes
def test_origin_and_unit_change_no_label(autoencoder):
    model = quick(autoencoder=autoencoder)
    labels = model.fit_predict(COLLINEAR)
    assert adjusted_rand_score(labels, GROUPS) > 0.98
    for X in (COLLINEAR + 1e9, COLLINEAR * 1e-100, COLLINEAR * 1e100):
        assert_array_equal(model.fit_predict(X), labels)
        assert_array_equal(model.predict(X), labels)


@both_modes
def test_partial_fit_follows_a_drifting_stream(autoencoder):
    model = quick(autoencoder=autoencoder).partial_fit(COLLINEAR)
    labels, before = model.labels_, model.cluster_centers_
    model = pickle.loads(pickle.dumps(model))
    for _ in range(40):
        model.partial_fit(COLLINEAR + np.array([1, 0]))
    assert np.mean(model.labels_ == labels) > 0.98
    assert_allclose(model.cluster_centers_ - before, [(1, 0)] * 3, atol=0.5)
    assert model.partial_fit(COLLINEAR[:1]).labels_.tolist() == [labels[0]]
    assert np.isfinite(model.partial_fit(COLLINEAR * 1e100).cluster_centers_).all()


def test_partial_fit_leaves_alone_the_units_that_a_batch_misses():
    model = quick().fit(COLLINEAR)
    before, unit_of_batch = model.cluster_centers_, model.labels_[0]
    model.partial_fit(COLLINEAR[model.labels_ == unit_of_batch] + 0.5)
    assert_array_equal(
        np.abs(model.cluster_centers_ - before).max(axis=1) > 1e-9, np.arange(3) == unit_of_batch
    )


@pytest.mark.parametrize(
    "settings", [{"learning_rate": 1e4}, {"learning_rate": 1e300}, {"clustering_weight": 1e300}]
)
def test_divergence_is_reported_with_finite_results(settings):
    model = quick(autoencoder=True, **settings).fit(COLLINEAR)
    last = model.history_[-1]
    assert model.diverged_
    assert last.diverged
    assert last.epoch < 30
    assert np.isfinite(
        [*model.cluster_centers_.ravel(), last.reconstruction_loss, last.clustering_loss]
    ).all()


@both_modes
@pytest.mark.parametrize(
    ("X", "k"),
    [
        ([[1, 2]], 1),
        (np.ones((6, 3)), 1),
        ([[-1], [0], [1]], 3),
        (TWENTY, 19),
        (np.vstack([TWENTY, [1e9, 0]]), 3),
        (np.vstack([np.zeros((20_000, 2)), np.eye(2)]), 3),
    ],
)
def test_awkward_data_leaves_no_dead_unit(autoencoder, X, k):
    model = quick(k, autoencoder=autoencoder, epochs=4).fit(X)
    assert len(set(model.labels_)) == k
    assert np.isfinite(model.cluster_centers_).all()
    assert not model.diverged_


@pytest.mark.parametrize(
    "setting",
    [
        {"n_clusters": 20},
        {"epochs": 0},
        {"batch_size": 0},
        {"clustering_weight": -1},
        {"code_size": 1},
        {"n_init": 0},
    ],
)
def test_bad_settings_are_named(setting):
    with pytest.raises(ValueError, match=f"{next(iter(setting))}|19 distinct"):
        quick(**setting).fit(TWENTY)


@both_modes
def test_progress_rises_to_one(autoencoder):
    seen = []
    quick(autoencoder=autoencoder).fit(TWENTY, progress=lambda fraction, text: seen.append(fraction))
    assert seen == sorted(seen)
    assert (seen[0] < 0.1, seen[-1]) == (True, 1)


@both_modes
def test_follows_scikit_learn(autoencoder):
    check_estimator(TELL(3, autoencoder=autoencoder, epochs=3, n_init=1), on_skip=None)


@both_modes
def test_names_the_columns_that_it_gives(autoencoder):
    model = TELL(3, autoencoder=autoencoder, epochs=3, n_init=1).set_output(transform="pandas")
    assert list(model.fit_transform(TWENTY_POINTS)) == ["tell0", "tell1", "tell2"]


def test_a_seed_gives_the_same_noise_in_every_numpy():
    model = TELL(3, autoencoder=True, epochs=5, n_init=1, random_state=0).fit(TWENTY_POINTS)
    assert model.history_[-1].reconstruction_loss == pytest.approx(0.27916, abs=2e-5)
