import numpy as np
import pytest

from algorithms import first_row_order, matching_order, renumber


def test_clusters_are_numbered_by_first_row_and_noise_stays():
    assert renumber([2, -1, 2, 0, 1, 0]).tolist() == [0, -1, 0, 1, 2, 1]
    assert renumber([-1, -1]).tolist() == [-1, -1]


def test_empty_clusters_come_last():
    assert first_row_order([3, 1, 3], n_clusters=5).tolist() == [2, 1, 3, 0, 4]


@pytest.mark.parametrize("seed", range(5))
def test_any_permutation_is_undone(seed):
    random = np.random.RandomState(seed)
    reference = random.randint(6, size=100)
    shuffled = random.permutation(6)[reference]
    assert np.array_equal(renumber(shuffled), renumber(reference))
    assert np.array_equal(renumber(shuffled, matching_order(shuffled, reference)), reference)


def test_matching_maximises_total_agreement_rather_than_the_largest_overlap():
    labels, reference = [0] * 5 + [1] * 2, [0, 0, 0, 1, 1, 0, 0]
    assert matching_order(labels, reference).tolist() == [1, 0]


def test_matching_with_more_or_fewer_clusters_than_the_reference():
    assert matching_order([0, 0, 1, 2, 2], [1, 1, 1, 0, 0]).tolist() == [1, 2, 0]
    assert matching_order([0, 0, 0, 1, 1], [2, 2, 1, 0, 0]).tolist() == [2, 0]


def test_matching_ignores_noise():
    assert matching_order([0, 0, 0, 1, -1], [-1, -1, 1, 0, 1]).tolist() == [1, 0]
    assert matching_order([0, 1], [-1, -1]).tolist() == [0, 1]


def test_small_integer_labels_do_not_overflow():
    labels = np.arange(128, dtype=np.int8)
    assert np.array_equal(renumber(labels, matching_order(labels, labels[::-1])), labels[::-1])
