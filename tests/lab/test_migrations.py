"""Named segments are found again from the marks that links of format 3 hold."""

import numpy as np
import pytest
from sklearn.datasets import make_circles

from algorithms.progress import no_progress
from lab.migrations import labels_as_named
from lab.names import entry_for, name_in, placed


def found_again(X, segments, today):
    rows = np.arange(len(X)) * 2
    entries = [entry_for(name, rows, own) for name, own in segments.items()]
    labels = labels_as_named(entries, rows, X, today, 6, 0, no_progress)
    return labels, {name_in(entry): labels == at for at, entry in placed(entries, rows, labels).items()}


def jaccard(one, other):
    return (one & other).sum() / (one | other).sum()


@pytest.mark.parametrize("n_rows", [60, 7000])
def test_a_curved_segment_is_rebuilt_though_today_cuts_across_it(n_rows):
    X, ring = make_circles(n_rows, noise=0.04, factor=0.4, random_state=0)
    _, shown = found_again(X, {"Inner": ring == 1}, (X[:, 0] > 0).astype(int))
    assert jaccard(shown["Inner"], ring == 1) > 0.98


def test_a_segment_of_up_to_forty_rows_comes_back_exactly():
    X = np.random.default_rng(0).normal(size=(500, 3))
    own = np.arange(500) % 20 == 0
    _, shown = found_again(X, {"Scattered": own}, (X[:, 0] > 0).astype(int))
    assert np.array_equal(shown["Scattered"], own)


def test_todays_segments_stay_if_they_have_the_names_that_fit_together():
    X = np.random.default_rng(0).uniform(size=(900, 2))
    today = (X[:, 0] > 0.5).astype(int)
    labels, shown = found_again(X, {"Right": today == 1, "From another k": X[:, 0] > 0.8}, today)
    assert labels is today
    assert list(shown) == ["Right"]


def test_of_two_names_for_the_same_rows_the_later_is_shown():
    X = np.random.default_rng(0).uniform(size=(900, 2))
    left, corner, right = X[:, 0] < 0.6, (X < 0.4).all(axis=1), X[:, 0] > 0.8
    _, shown = found_again(X, {"Left": left, "Corner": corner, "Right": right}, (X[:, 1] > 0.5).astype(int))
    assert set(shown) == {"Corner", "Right"}
    assert min(jaccard(shown["Corner"], corner), jaccard(shown["Right"], right)) > 0.8
