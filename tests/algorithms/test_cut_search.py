"""The cut search under its own name."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import check_estimator

from algorithms import ERCAN, CutSearch
from algorithms.cut_search._cuts import normalised_cut
from benchmarks.cluttered import cluttered

CLUTTERED = {case.name: case for case in cluttered(0)}


def test_it_follows_scikit_learn():
    check_estimator(CutSearch(), on_skip=None)


def test_the_normalised_cut_of_a_small_case():
    path = sparse.diags([[3.0, 1, 2]] * 2, [1, -1], format="csr")
    charge = (0.2 / 2) ** 3
    assert normalised_cut(path, np.array([0, 0, 1, 1])) == pytest.approx(1 / 7 + 1 / 5 + 2 * charge)


@pytest.mark.parametrize("name", ["patches in a haze", "moons in litter"])
def test_the_cheapest_proposal_wins_and_is_what_auto_gives(name):
    case = CLUTTERED[name]
    model = CutSearch(case.k, random_state=0).fit(case.X)
    scored = case.labels > 0
    assert adjusted_rand_score(case.labels[scored], model.labels_[scored]) > 0.85
    cheapest = min(model.history_, key=lambda step: step.score)
    assert (len(model.history_) > 1, cheapest.score) == (True, model.cut_score_)
    assert adjusted_rand_score(cheapest.labels, model.graph_labels_) == 1
    np.testing.assert_array_equal(
        model.labels_, ERCAN(case.k, n_neighbors="auto", random_state=0).fit_predict(case.X)
    )


def test_landmarks_stand_for_every_row():
    X, truth = make_moons(5000, noise=0.08, random_state=0)
    model = CutSearch(max_samples=500, random_state=0).fit(X)
    assert model.graph_points_.shape == (500, 2)
    assert adjusted_rand_score(truth, model.labels_) > 0.98
    np.testing.assert_array_equal(model.predict(X), model.labels_)


def test_it_gives_exactly_the_clusters_asked_for_on_small_gridded_data():
    random = np.random.RandomState(0)
    for _ in range(40):
        X = random.randint(6, size=(random.randint(8, 150), random.randint(1, 5))) * 1.0
        k = random.randint(1, min(len(np.unique(X, axis=0)), 12) + 1)
        assert len(set(CutSearch(k).fit_predict(X))) == k
