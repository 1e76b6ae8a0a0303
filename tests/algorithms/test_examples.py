import numpy as np
import pytest
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score

from algorithms import UserError
from algorithms.examples import partition_from_examples

CORNERS = np.array([[0, 0], [8, 0], [4, 7], [12, 7]])


def blobs(k, seed=0, n=480):
    truth = np.arange(n) % k
    return np.random.default_rng(seed).normal(CORNERS[truth]), truth


def first(truth, groups, count=3):
    return [np.flatnonzero(truth == group)[:count] for group in groups]


def test_each_cluster_has_the_number_of_its_examples():
    X, truth = blobs(3, n=9000)
    labels, classifier = partition_from_examples(X, first(truth, [2, 0, 1]))
    assert np.mean(labels == np.array([1, 2, 0])[truth]) > 0.995
    np.testing.assert_array_equal(classifier.predict(X), labels)


def test_curved_groups_are_followed():
    X, truth = make_moons(800, noise=0.06, random_state=0)
    assert adjusted_rand_score(truth, partition_from_examples(X, first(truth, [0, 1], 5))[0]) > 0.9


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("named", [[1], [0, 1], [0, 3]])
def test_groups_like_no_example_form_further_clusters(named, seed):
    X, truth = blobs(4, seed)
    labels = partition_from_examples(X, first(truth, named))[0]
    assert adjusted_rand_score(truth, labels) > 0.97
    assert [labels[truth == group][0] for group in named] == list(range(len(named)))


@pytest.mark.parametrize("seed", range(4))
def test_the_examples_choose_between_two_true_answers(seed):
    (X, truth), random = blobs(3, seed), np.random.default_rng(seed)
    other = random.integers(3, size=len(X))
    table = np.column_stack([X, random.normal(8 * np.tile(np.eye(3), 2)[other])])
    table /= table.std(axis=0)
    for wanted in (truth, other):
        examples = [random.permutation(np.flatnonzero(wanted == group))[:5] for group in range(3)]
        assert adjusted_rand_score(wanted, partition_from_examples(table, examples)[0]) > 0.95


def test_whole_numbers_and_idle_categories_make_no_further_clusters():
    random = np.random.default_rng(0)
    years, weight = random.integers(13, size=400), random.normal(size=400)
    X = np.column_stack([years / years.std(), weight, 2 * random.integers(2, size=400)])
    labels = partition_from_examples(X, [np.flatnonzero(years < 2)[:9], np.flatnonzero(years > 10)[:9]])[0]
    assert labels.max() == 1
    assert (labels[years < 4] == 0).all()
    assert (labels[years > 8] == 1).all()


def test_one_name_in_one_cloud_takes_the_rows_around_its_examples():
    X = np.random.default_rng(0).normal(size=(500, 2))
    labels = partition_from_examples(X, [np.argsort(X.sum(axis=1))[-3:]])[0]
    assert 3 < np.sum(labels == 0) < 150
    assert X[labels == 0].sum(axis=1).min() > 0


@pytest.mark.parametrize("X", [np.zeros((6, 2)), np.arange(3.0)[:, None], np.eye(4) * 1e100])
def test_odd_tables_keep_their_examples(X):
    assert partition_from_examples(X, [[1], [0]])[0][:2].tolist() == [1, 0]


@pytest.mark.parametrize(
    ("examples", "cause"),
    [
        ([], "at least one"),
        ([[0], []], "at least one"),
        ([[0], [0]], "two clusters"),
        ([[0], [480]], "0 to 479"),
    ],
)
def test_bad_examples_are_refused(examples, cause):
    with pytest.raises(UserError, match=cause):
        partition_from_examples(blobs(2)[0], examples)


def test_many_examples_of_one_class_show_its_column_and_its_reach():
    X = np.random.default_rng(0).normal(size=(1000, 5))
    is_high = X[:, 3] > 1
    labels, _ = partition_from_examples(X, first(is_high, [True], 40))
    assert np.mean((labels == 0) == is_high) > 0.97


def test_many_examples_leave_out_a_neighbour_that_no_gap_parts_from_them():
    truth = np.arange(900) % 3
    X = np.random.default_rng(0).normal(np.array([[0, 0], [3.5, 0], [20, 20]])[truth])
    labels, _ = partition_from_examples(X, first(truth, [0, 2], 40))
    assert np.mean(labels == np.array([0, 2, 1])[truth]) > 0.9


@pytest.mark.parametrize("named", [[1], [0, 1, 2]])
@pytest.mark.parametrize("count", [10, 15, 40])
@pytest.mark.parametrize("seed", range(3))
def test_many_examples_trim_nothing_from_a_plain_group(named, count, seed):
    X, truth = blobs(3, seed)
    assert adjusted_rand_score(truth, partition_from_examples(X, first(truth, named, count))[0]) > 0.98
