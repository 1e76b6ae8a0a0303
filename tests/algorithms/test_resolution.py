import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans
from sklearn.datasets import make_blobs, make_circles
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from algorithms import default_bandwidth, persistence
from data.examples import EXAMPLES, SIX_POINTS, TWENTY_POINTS


def example(name, size=None, seed=0):
    rows = EXAMPLES[name].rows(size, seed=seed)
    return rows[["x", "y"]].to_numpy(), rows["label"].to_numpy()


BLOBS, TRUTH = example("blobs", 160)


@pytest.mark.parametrize("seed", range(5))
def test_worked_examples(seed):
    twenty = persistence(TWENTY_POINTS, 4, random_state=seed)
    assert twenty.log_beta == pytest.approx(
        {1: -4.915093, 2: -3.200572, 3: -1.470178, 4: -0.402177}, abs=1e-6
    )
    assert twenty.values == pytest.approx({2: 1.714522, 3: 1.730394, 4: 1.068001}, abs=1e-6)
    assert (twenty.best_k, twenty.runner_up) == (3, 2)
    assert twenty.sse[3] == pytest.approx(4.307619, abs=1e-6)
    six = persistence(SIX_POINTS, 3, random_state=seed)
    assert six.values == pytest.approx({2: 0.520970, 3: 2.392430}, abs=1e-6)


@pytest.mark.parametrize(("radius", "sigma", "k"), [(1.5, 0.3, 3), (3, 0.1, 9)])
def test_nested_gaussians(radius, sigma, k):
    angles = np.arange(3) * 2 * np.pi / 3
    corners = np.c_[np.cos(angles), np.sin(angles)]
    centres = (10 * corners[:, None] + radius * corners).reshape(9, 2)
    X = make_blobs(900, centers=centres, cluster_std=sigma, random_state=0)[0]
    assert persistence(X, 12, random_state=0).best_k == k


@pytest.mark.parametrize("columns", [1, 3, 6, 120])
@pytest.mark.parametrize("covariance", ["scatter", "per_point"])
def test_equals_the_formula(columns, covariance):
    X = make_blobs(130, columns, random_state=1)[0]
    result = persistence(X, 4, random_state=0, covariance=covariance)
    for k, labels in result.labels.items():
        groups = [X[labels == j] for j in range(k)]
        tops = [
            np.linalg.norm(G - G.mean(axis=0), 2) ** 2 / (len(G) if covariance == "per_point" else 1)
            for G in groups
        ]
        assert result.log_beta[k] == pytest.approx(-np.log(2 * max(tops)))
        assert result.critical_cluster[k] == np.argmax(tops)
        assert result.sse[k] == pytest.approx(sum(len(G) * G.var(axis=0).sum() for G in groups))


def test_euclidean_kernel_equals_the_formula():
    result = persistence(BLOBS, 3, clusterer="kmeans", kernel=True, bandwidth=1.5, random_state=0)
    for k, labels in result.labels.items():
        tops = []
        for G in (BLOBS[labels == j] for j in range(k)):
            H = np.eye(len(G)) - 1 / len(G)
            tops.append(np.linalg.eigvalsh(H @ np.exp(-cdist(G, G, "sqeuclidean") / 4.5) @ H)[-1])
        assert result.log_beta[k] == pytest.approx(-np.log(2 * max(tops)))


@pytest.mark.parametrize("seed", range(2))
def test_kernel_counts_rings_and_spirals(seed):
    circles = make_circles(400, factor=0.5, noise=0.04, random_state=seed)
    for (X, truth), k in [(example("rings", seed=seed), 2), (example("spirals", seed=seed), 3), (circles, 2)]:
        result = persistence(X, kernel=True, random_state=seed)
        assert result.best_k == k
        assert adjusted_rand_score(truth, result.labels[k]) == 1
        assert result.bandwidth == default_bandwidth(X)


@pytest.mark.parametrize("clusterer", ["kmeans", "ward", "gmm", "spectral", "ercan"])
def test_named_clusterers_ignore_origin_and_unit(clusterer):
    plain = persistence(BLOBS, 5, clusterer=clusterer, random_state=0)
    assert plain.best_k == 4
    assert adjusted_rand_score(TRUTH, plain.labels[4]) > 0.95
    for moved in (BLOBS + 1e9, BLOBS * 1e-9):
        result = persistence(moved, 5, clusterer=clusterer, random_state=0)
        assert result.values == pytest.approx(plain.values, abs=1e-5)
        assert all(np.array_equal(result.labels[k], plain.labels[k]) for k in plain.labels)


@pytest.mark.parametrize(
    "clusterer",
    [AgglomerativeClustering(), GaussianMixture(), make_pipeline(StandardScaler(), KMeans(n_init=3))],
)
def test_scikit_learn_clusterers_are_cloned(clusterer):
    before = repr(clusterer)
    assert persistence(BLOBS, 5, clusterer=clusterer, random_state=0).best_k == 4
    assert repr(clusterer) == before


def test_given_labelings():
    own = persistence(BLOBS, 5, random_state=0)
    assert persistence(BLOBS, labelings=own.labels).values == own.values
    words = [np.array(list("abcde"))[own.labels[k]] for k in (5, 2, 4)]
    assert persistence(BLOBS, labelings=words).values == {k: own.values[k] for k in (2, 5)}


def test_noise_is_left_out():
    result = persistence([[0], [2], [10], [14], [99]], labelings=[[0, 0, 1, 1, -1]])
    assert result.sse[2] == pytest.approx(10)
    assert result.labels[2].tolist() == [0, 0, 1, 1, -1]


def test_many_clusters_get_good_optima():
    grid = 6.0 * np.indices((6, 5)).reshape(2, -1).T
    X, truth = make_blobs(900, centers=grid, cluster_std=0.6, random_state=0)
    result = persistence(X, 33, random_state=0)
    assert result.best_k == 30
    assert adjusted_rand_score(truth, result.labels[30]) == 1


def test_summary_keeps_a_tiny_remote_group():
    X = np.vstack([example("blobs", 60_000)[0], [(3000, 0), (3001, 0)]])
    result = persistence(X, 5, random_state=0)
    assert sorted(np.bincount(result.labels[5])) == pytest.approx([2] + [15_000] * 4, rel=0.01)
    assert result.labels[5].dtype == np.int8
    assert "summary" in result.notes[0]


def test_sampled_clusterer_labels_every_row():
    X, truth = example("rings", 9000)
    result = persistence(X, 3, kernel=True, random_state=0)
    assert adjusted_rand_score(truth, result.labels[result.best_k]) == 1
    assert all("sample of" in note for note in result.notes)
    assert len(result.notes) == 2


def test_detail_survives_a_remote_outlier():
    result = persistence(np.vstack([BLOBS, (1e12, 0)]), 5, random_state=0)
    assert adjusted_rand_score(TRUTH, result.labels[5][:-1]) > 0.95


@pytest.mark.parametrize("kernel", [False, True])
@pytest.mark.parametrize("clusterer", ["kmeans", "ward", "gmm", "spectral", "ercan"])
def test_k_near_the_distinct_points_gives_finite_bars(clusterer, kernel):
    result = persistence(np.repeat(SIX_POINTS, 3, axis=0), clusterer=clusterer, kernel=kernel, random_state=0)
    assert list(result.values) == [2, 3, 4, 5]
    assert np.isfinite(list(result.values.values())).all()
    assert any("lowered from 10 to 5" in note for note in result.notes)


def test_labeling_without_spread_has_no_bar():
    result = persistence([[0.1], [0.1], [0.7], [5]], labelings=[[0, 0, 0, 1], [0, 0, 1, 2]])
    assert list(result.values) == [2]
    assert "k = 3" in result.notes[0]


@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        (np.empty((0, 2)), {}, "no points"),
        ([[1, 1]] * 5 + [[2, 2]], {}, "3 distinct"),
        ([[0, 1], [np.nan, 2], [3, 4]], {}, "missing"),
        ([["a", "b"]], {}, "table of numbers"),
        (BLOBS * 1e200, {}, "Rescale"),
        (BLOBS, {"k_max": 1}, "k_max"),
        (BLOBS, {"covariance": "full"}, "covariance"),
        (BLOBS, {"clusterer": "best"}, "clusterer"),
        (BLOBS, {"clusterer": DBSCAN()}, "labelings"),
        (BLOBS, {"bandwidth": 1}, "kernel=True"),
        (BLOBS, {"kernel": True, "bandwidth": 0}, "bandwidth"),
        (BLOBS, {"labelings": [TRUTH]}, "consecutive"),
        (BLOBS, {"labelings": {2: TRUTH}}, "4 groups"),
        (BLOBS, {"labelings": [TRUTH[1:]]}, "160 rows"),
        (BLOBS, {"labelings": [TRUTH * np.nan]}, "missing labels"),
        (BLOBS, {"labelings": [TRUTH], "clusterer": "ward"}, "not both"),
    ],
)
def test_bad_input(X, options, message):
    with pytest.raises(ValueError, match=message):
        persistence(X, **options)
