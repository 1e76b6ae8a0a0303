import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from algorithms import soft_membership, squared_distances, tau_range
from data.examples import TWENTY_POINTS

pytestmark = pytest.mark.filterwarnings("error")

TWENTY = np.array(TWENTY_POINTS)
CENTERS = np.array([group.mean(axis=0) for group in np.split(TWENTY, [7, 14])])


@pytest.mark.parametrize(
    ("tau", "expected"),
    [(0.1, (0, 0.083502, 0.916498)), (0.5, (0, 0.382456, 0.617544)), (0.9, (0, 0.433843, 0.566157))],
)
def test_worked_memberships(tau, expected):
    assert_allclose(soft_membership(TWENTY, CENTERS, tau)[17], expected, atol=1e-6)


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_rows_sum_to_one_at_any_temperature(scale):
    X = scale * np.random.RandomState(0).normal(size=(200, 3))
    for tau in [5e-324, *np.logspace(-12, 12, 25), 1e308]:
        memberships = soft_membership(X, X[:6], tau)
        assert memberships.min() >= 0
        assert_allclose(memberships.sum(axis=1), 1, rtol=1e-14)


def test_the_limits_are_hard_and_uniform():
    assert_array_equal(soft_membership(TWENTY, CENTERS, 1e-12), np.repeat(np.eye(3), [7, 7, 6], axis=0))
    assert_allclose(soft_membership(TWENTY, CENTERS, 1e12), 1 / 3)
    assert soft_membership([[0]], [[-1], [1], [2]], 1e-12).tolist() == [[0.5, 0.5, 0]]


def test_a_large_offset_costs_no_accuracy():
    assert squared_distances([[1e9, 1e9]], [[1e9 + 3, 1e9 - 4]]).tolist() == [[25]]
    shifted = soft_membership(TWENTY + 1e9, CENTERS + 1e9, 0.5)
    assert_allclose(shifted, soft_membership(TWENTY, CENTERS, 0.5), atol=1e-6)


@pytest.mark.parametrize("n", [30, 30_000])
def test_tau_range_runs_from_hard_to_uniform_and_follows_the_scale(n):
    X = np.random.RandomState(n).normal(size=(n, 2))
    low, high = tau_range(X, X[:4])
    assert soft_membership(X, X[:4], low).max(axis=1).mean() > 0.98
    assert np.abs(soft_membership(X, X[:4], high) - 0.25).mean() < 0.01
    assert_allclose(tau_range(X * 1e-9, X[:4] * 1e-9), (low * 1e-18, high * 1e-18))


@pytest.mark.parametrize(
    ("X", "centers"),
    [(TWENTY, CENTERS[:1]), (np.ones((5, 2)), [[1, 1]]), (TWENTY, CENTERS[[0, 0]]), ([[0]], [[-1], [1]])],
)
def test_tau_range_is_usable_where_tau_changes_nothing(X, centers):
    low, high = tau_range(X, centers)
    assert 0 < low < high < np.inf


@pytest.mark.parametrize(
    ("centers", "tau", "cause"),
    [
        (CENTERS, 0, "tau"),
        (CENTERS, np.nan, "tau"),
        (CENTERS[:, :1], 1, "columns"),
        (np.empty((0, 2)), 1, "one row for each centre"),
        ([[np.nan, 0]], 1, "NaN"),
    ],
)
def test_bad_input_names_its_cause(centers, tau, cause):
    with pytest.raises(ValueError, match=cause):
        soft_membership(TWENTY, centers, tau)
