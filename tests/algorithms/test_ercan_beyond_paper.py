"""The automatic number of neighbours, landmarks and the sensitivity map."""

from functools import partial

import numpy as np
import pytest
from scipy.sparse.csgraph import laplacian
from scipy.spatial.distance import cdist
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score

from algorithms import ERCAN, ercan_sensitivity
from benchmarks.cluttered import cluttered
from data.examples import EXAMPLES, SIX_POINTS

with_auto = partial(ERCAN, n_neighbors="auto")


def example(key, *settings):
    rows = EXAMPLES[key].rows(*settings)
    return rows[["x", "y"]].to_numpy(), rows["label"].to_numpy()


@pytest.mark.parametrize("key", ["blobs", "nested", "unequal", "stretched", "moons", "rings", "spirals"])
def test_defaults_recover_the_examples(key):
    X, truth = example(key)
    model = ERCAN(EXAMPLES[key].k).fit(X)
    assert model.converged_
    assert adjusted_rand_score(truth, model.labels_) > 0.98


def test_auto_suits_both_curves_and_overlapping_blobs():
    for (X, truth), c, wrong in [(example("spirals", 210), 3, 20), (example("blobs", 400, 1.4, 1), 4, 5)]:
        assert adjusted_rand_score(truth, with_auto(c).fit_predict(X)) > 0.85
        assert adjusted_rand_score(truth, ERCAN(c, n_neighbors=wrong).fit_predict(X)) < 0.7


def test_auto_keeps_the_papers_run_where_it_cuts_as_cheaply():
    X, _ = example("blobs")
    model = with_auto(4).fit(X)
    assert not model.started_from_cut_
    assert model.neighbor_scores_[model.n_neighbors_] == min(model.neighbor_scores_.values())
    assert f"neighbours, {model.n_neighbors_}, was chosen" in model.beyond_paper_[0]
    plain = ERCAN(4, n_neighbors=model.n_neighbors_).fit(X)
    np.testing.assert_array_equal(model.labels_, plain.labels_)
    assert [step.lam for step in model.history_] == [step.lam for step in plain.history_]


CLUTTERED = {case.name: case for case in cluttered(0)}


@pytest.mark.parametrize("name", ["patches in a haze", "disc in a haze", "moons in litter", "bars in litter"])
def test_scattered_rows_neither_bridge_clusters_nor_take_one(name):
    case = CLUTTERED[name]
    ours, papers = (ERCAN(case.k, n_neighbors=K, random_state=0).fit_predict(case.X) for K in ("auto", 10))
    scored = case.labels > 0
    assert adjusted_rand_score(case.labels[scored], ours[scored]) > 0.85
    assert adjusted_rand_score(case.labels[scored], papers[scored]) < 0.85


def test_a_pair_of_strays_is_no_cluster():
    X, truth = example("blobs", 400, 1.4, 1)
    labels = with_auto(4).fit_predict(np.vstack([X, np.add(X.max(axis=0), [[3, 3], [3, 3.1]])]))
    assert adjusted_rand_score(truth, labels[:400]) > 0.85


def test_a_run_from_the_cut_says_so_and_ends_on_a_fixed_point_of_the_papers_steps():
    case = CLUTTERED["patches in a haze"]
    model = with_auto(case.k).fit(case.X)
    last = model.history_[-1]
    assert (model.started_from_cut_, model.converged_) == (True, True)
    assert "starts from the cheapest cut" in model.beyond_paper_[0]
    assert [step.action for step in model.history_] == ["double"] * (model.n_iter_ - 1) + ["stop"]
    np.testing.assert_array_equal(last.labels, model.labels_)
    links = (model.affinity_matrix_ + model.affinity_matrix_.T) / 2
    np.testing.assert_allclose(laplacian(links) @ last.embedding, 0, atol=1e-12)
    costs = cdist(case.X, case.X, "sqeuclidean") + last.lam * cdist(last.embedding, last.embedding) ** 2
    np.testing.assert_array_equal(last.neighbors, np.argsort(costs, axis=1)[:, 1 : model.n_neighbors_ + 1])


def test_auto_reaches_for_more_neighbours_to_link_separate_groups():
    X, truth = example("nested", 450)
    model = with_auto(3).fit(X)
    assert (model.converged_, model.n_neighbors_) == (True, 60)
    assert adjusted_rand_score(truth // 3, model.labels_) == 1


def test_auto_joins_the_closest_pieces_when_no_graph_converges_and_says_so():
    groups = np.arange(600) // 200
    X = np.random.RandomState(0).uniform(size=(600, 2)) + np.array([0, 9, 12])[groups, None]
    model = with_auto(2).fit(X)
    np.testing.assert_array_equal(model.labels_, groups > 0)
    assert (model.converged_, model.outcome_, model.n_neighbors_) == (False, "disconnected", 100)
    assert "cheapest cut into 2 clusters all the same" in model.message_


def test_landmarks_label_every_row():
    X, truth = make_moons(20_000, noise=0.1, random_state=0)
    model = with_auto(2, random_state=0).fit(X)
    assert adjusted_rand_score(truth, model.labels_) > 0.97
    assert model.affinity_matrix_.shape == (2000, 2000)
    assert "2,000 landmarks" in model.beyond_paper_[0]
    distances = cdist(model.graph_points_[:50], X)
    np.testing.assert_allclose(distances[range(50), model.graph_rows_[:50]], distances.min(axis=1), atol=1e-8)
    np.testing.assert_array_equal(model.predict(X), model.labels_)


def test_the_seed_fixes_the_landmarks():
    X, _ = example("moons", 1000)
    first, same, other = (with_auto(max_samples=200, random_state=seed).fit(X) for seed in (0, 0, 1))
    np.testing.assert_array_equal(first.graph_points_, same.graph_points_)
    assert not np.array_equal(first.graph_points_, other.graph_points_)


def test_landmarks_find_rare_distinct_points():
    X = np.vstack([np.zeros((20_000, 2)), SIX_POINTS])
    assert len(set(with_auto(3, max_samples=20, random_state=0).fit_predict(X))) == 3


def test_each_cell_of_the_sensitivity_map_is_a_plain_fit():
    X, truth = example("spirals", 210)
    etas, counts = (1e-6, 1.0), (1, 5, 20)
    grid = ercan_sensitivity(X, 3, etas=etas, neighbors=counts, reference=np.array(list("abc"))[truth])
    fits = [[ERCAN(3, n_neighbors=count, eta=eta).fit(X) for count in counts] for eta in etas]
    assert (grid.etas, grid.neighbors, grid.sample_size) == (etas, counts, 210)
    assert (grid.converged[1, 1], grid.converged[1, 0]) == (True, False)
    for (row, column), converged in np.ndenumerate(grid.converged):
        fit = fits[row][column]
        adjacent = [fits[1 - row][column]] + [fits[row][c] for c in (column - 1, column + 1) if 0 <= c < 3]
        assert converged == fit.converged_
        assert grid.n_components[row, column] == fit.history_[-1].n_components
        assert grid.agreement[row, column] == pytest.approx(adjusted_rand_score(truth, fit.labels_))
        assert grid.stability[row, column] == pytest.approx(
            np.mean([adjusted_rand_score(fit.labels_, other.labels_) for other in adjacent])
        )


def test_sensitivity_on_large_and_tiny_data():
    X, truth = example("rings", 5000)
    large = ercan_sensitivity(X, 2, etas=[1], neighbors=[10], reference=truth, random_state=0)
    assert (large.sample_size, large.agreement[0, 0], large.stability[0, 0]) == (1000, 1, 1)
    tiny = ercan_sensitivity(SIX_POINTS, 2, etas=[1])
    assert (tiny.neighbors, tiny.agreement) == ((3, 5), None)


@pytest.mark.parametrize(
    "settings", [{"etas": []}, {"etas": 1}, {"etas": [-1]}, {"neighbors": [0]}, {"reference": [0, 1]}]
)
def test_sensitivity_refuses_bad_settings(settings):
    with pytest.raises(ValueError, match=next(iter(settings))[:3]):
        ercan_sensitivity(SIX_POINTS, 2, **settings)
