import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import make_circles, make_moons
from sklearn.mixture import GaussianMixture

from algorithms.classifiers import Gaussians, Prototypes, fit_classifier, fit_prototypes

RANDOM = np.random.default_rng(0)
CLOUD = RANDOM.normal(size=(600, 3)) * [1, 2, 3]


@pytest.mark.parametrize(
    ("X", "labels"),
    [
        make_moons(900, noise=0.08, random_state=3),
        make_circles(900, noise=0.05, factor=0.4, random_state=0),
        (CLOUD + 1e9, KMeans(4, tol=0, random_state=0).fit_predict(CLOUD)),
        (CLOUD, np.digitize(CLOUD[:, 0], [-1, 0.2])),
    ],
)
def test_plain_partitions_are_given_back_whole_without_a_row(X, labels):
    classifier = fit_classifier(X, labels)
    assert (classifier.predict(X) == labels).all()
    for point in getattr(classifier, "points", ()):
        assert not (point == X).all(axis=1).any()


def test_no_prototype_stands_for_a_stray_row():
    X = np.vstack([CLOUD, [[90, 90, 90]]])
    points = fit_prototypes(X, RANDOM.integers(2, size=len(X))).points
    assert np.abs(points).max() < 90 / 4


def test_noise_is_ignored_and_numbers_are_kept():
    X = np.array([[0.0], [1], [50], [10], [11]])
    assert fit_classifier(X, np.array([3, 3, -1, 0, 0])).predict(X).tolist() == [3, 3, 0, 0, 0]


@pytest.mark.parametrize("shape", ["full", "diag"])
def test_gaussians_score_as_scikit_learn_does(shape):
    mixture = GaussianMixture(3, covariance_type=shape, random_state=0).fit(CLOUD)
    ours = Gaussians.of_covariances(mixture.weights_, mixture.means_, mixture.covariances_)
    logs = np.sort(np.log(mixture.predict_proba(CLOUD)), axis=1)
    labels, _, leads = ours.margins(CLOUD)
    assert (labels == mixture.predict(CLOUD)).all()
    assert leads == pytest.approx(logs[:, -1] - logs[:, -2])


def test_renumbering_moves_no_row_even_on_a_border():
    X = np.array([[2.0], [1], [0]])
    classifier, labels = Prototypes.of_centres(np.array([[0.0], [9], [2]])).numbered(X)
    assert labels.tolist() == classifier.predict(X).tolist() == [0, 1, 1]
    assert classifier.k == 2
    assert classifier.predict(np.array([[9.0], [1e300]])).tolist()[0] == 0


def test_merged_clusters_have_no_border_between_them():
    merged = Prototypes.of_centres(np.array([[0.0], [2], [10]])).relabelled([0, 0, 1])
    labels, seconds, leads = merged.margins(np.array([[1.0]]))
    assert (labels[0], seconds[0], leads[0]) == (0, 1, 80)
