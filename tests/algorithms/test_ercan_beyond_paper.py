"""The automatic number of neighbours, landmarks and the sensitivity map."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score

from algorithms import ERCAN, ercan_sensitivity
from algorithms.ercan._auto import CutScore
from data.examples import EXAMPLES, SIX_POINTS


def example(key, *settings):
    rows = EXAMPLES[key].rows(*settings)
    return rows[["x", "y"]].to_numpy(), rows["label"].to_numpy()


@pytest.mark.parametrize("key", ["blobs", "nested", "unequal", "stretched", "moons", "rings", "spirals"])
def test_defaults_recover_the_examples(key):
    X, truth = example(key)
    model = ERCAN(EXAMPLES[key].k).fit(X)
    assert model.converged_
    assert adjusted_rand_score(truth, model.labels_) > 0.98


def test_auto_takes_few_neighbours_for_curves_and_many_for_overlapping_blobs():
    for (X, truth), c, wrong in [(example("spirals", 210), 3, 20), (example("blobs", 400, 1.4, 1), 4, 5)]:
        assert adjusted_rand_score(truth, ERCAN(c).fit_predict(X)) > 0.85
        assert adjusted_rand_score(truth, ERCAN(c, n_neighbors=wrong).fit_predict(X)) < 0.7


def test_auto_reports_its_choice_and_gives_the_papers_run_for_it():
    X, _ = example("blobs", 200, 1.4, 2)
    model = ERCAN(4).fit(X)
    assert model.neighbor_scores_[model.n_neighbors_] == min(model.neighbor_scores_.values())
    assert len(set(model.neighbor_scores_.values())) > 1
    assert f"neighbours, {model.n_neighbors_}, was chosen" in model.beyond_paper_[0]
    plain = ERCAN(4, n_neighbors=model.n_neighbors_).fit(X)
    np.testing.assert_array_equal(model.labels_, plain.labels_)
    assert [step.lam for step in model.history_] == [step.lam for step in plain.history_]


def test_a_clean_cut_ends_the_search_only_after_the_smaller_k_that_need_no_cut():
    assert list(ERCAN(2).fit(example("rings")[0]).neighbor_scores_) == [5, 6, 7, 8, 10]


def test_the_score_of_a_small_case():
    # Links 0↔1, 2→1 and 3→2 have squared lengths 1, 1, 4 and 9, whose median is 2.5.
    score = CutScore(np.array([[0.0], [1], [3], [6]]), 1)
    short, cut, long = np.exp(-np.array([1, 4, 9]) / 2.5)
    weighted = cut / (4 * short + cut) + cut / (2 * long + cut)
    assert score(np.array([0, 0, 1, 1])) == pytest.approx(np.sqrt((1 / 5 + 1 / 3) * weighted), rel=1e-4)
    assert score(np.zeros(4, dtype=int)) == pytest.approx(0)


def test_auto_reaches_for_more_neighbours_to_link_separate_groups():
    X, truth = example("nested", 450)
    model = ERCAN(3).fit(X)
    assert (model.converged_, model.n_neighbors_) == (True, 80)
    assert adjusted_rand_score(truth // 3, model.labels_) == 1


def test_auto_joins_the_closest_pieces_when_no_graph_converges_and_says_so():
    groups = np.arange(600) // 200
    X = np.random.RandomState(0).uniform(size=(600, 2)) + np.array([0, 9, 12])[groups, None]
    model = ERCAN(2).fit(X)
    np.testing.assert_array_equal(model.labels_, groups > 0)
    assert (model.converged_, model.outcome_) == (False, "disconnected")
    assert "closest components were joined" in model.beyond_paper_[-1]
    assert model.beyond_paper_[-1] in model.message_


def test_landmarks_label_every_row():
    X, truth = make_moons(20_000, noise=0.1, random_state=0)
    model = ERCAN(2, random_state=0).fit(X)
    assert adjusted_rand_score(truth, model.labels_) > 0.97
    assert model.affinity_matrix_.shape == (2000, 2000)
    assert "2,000 landmarks" in model.beyond_paper_[0]
    distances = cdist(model.graph_points_[:50], X)
    np.testing.assert_allclose(distances[range(50), model.graph_rows_[:50]], distances.min(axis=1), atol=1e-8)
    np.testing.assert_array_equal(model.predict(X), model.labels_)


def test_the_seed_fixes_the_landmarks():
    X, _ = example("moons", 1000)
    first, same, other = (ERCAN(max_samples=200, random_state=seed).fit(X) for seed in (0, 0, 1))
    np.testing.assert_array_equal(first.graph_points_, same.graph_points_)
    assert not np.array_equal(first.graph_points_, other.graph_points_)


def test_landmarks_find_rare_distinct_points():
    X = np.vstack([np.zeros((20_000, 2)), SIX_POINTS])
    assert len(set(ERCAN(3, max_samples=20, random_state=0).fit_predict(X))) == 3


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
