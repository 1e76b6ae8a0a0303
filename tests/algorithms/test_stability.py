import numpy as np
import pytest
from sklearn.cluster import DBSCAN, KMeans
from sklearn.datasets import make_blobs
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from algorithms import UserError, cluster_stability

BLOBS, TRUTH = make_blobs(300, centers=[(0, 0), (12, 0), (0, 12)], random_state=0)


@pytest.mark.parametrize(
    "clusterer",
    [KMeans(3), make_pipeline(StandardScaler(), KMeans(3)), lambda X: (X[:, 0] > 6) + 2 * (X[:, 1] > 6)],
)
def test_groups_far_apart_always_come_back(clusterer):
    assert cluster_stability(BLOBS, clusterer, n_resamples=5, random_state=0).tolist() == [1, 1, 1]


def test_cuts_through_a_round_cloud_do_not_and_the_seed_fixes_the_figure():
    X = np.random.RandomState(0).standard_normal((300, 8))
    first, second = (cluster_stability(X, KMeans(4), n_resamples=5, random_state=1) for _ in range(2))
    assert first.max() < 0.6
    assert first.tolist() == second.tolist()


def test_overlap_is_jaccard_in_the_order_of_the_labels():
    names = np.array(["b", "c", "a"])[TRUTH]
    found = cluster_stability(BLOBS, lambda X: X[:, 1] > 6, names, n_resamples=50, random_state=0)
    assert found == pytest.approx([1, 0.5, 0.5], abs=0.02)


def test_noise_is_no_cluster():
    labels = np.where(TRUTH == 2, -1, TRUTH)
    assert cluster_stability(BLOBS, DBSCAN(1e-6), labels, n_resamples=2).tolist() == [0, 0]


def test_no_refit_sees_more_than_max_rows():
    sizes = []
    cluster_stability(BLOBS, lambda X: sizes.append(len(X)) or X[:, 0] > 6, max_rows=50)
    assert len(sizes) == 21
    assert max(sizes) == 50


@pytest.mark.parametrize("arguments", [(KMeans,), ("kmeans",), (KMeans(3), [0, 1]), (lambda X: [0],)])
def test_mistakes_are_named(arguments):
    with pytest.raises(UserError, match=r"clusterer|label"):
        cluster_stability(BLOBS, *arguments)
