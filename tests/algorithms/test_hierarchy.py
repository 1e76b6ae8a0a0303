import pickle

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn.cluster import AgglomerativeClustering
from sklearn.datasets import make_blobs
from sklearn.utils.estimator_checks import check_estimator

from algorithms import SteppedAgglomerative, UserError, renumber
from data.examples import TWENTY_POINTS

every_linkage = pytest.mark.parametrize("linkage", ["single", "complete", "average", "ward"])
GRID = np.mgrid[:5, :5].reshape(2, -1).T * 0.1


@every_linkage
@pytest.mark.parametrize("X", [np.array(TWENTY_POINTS), GRID, make_blobs(150, 7, random_state=0)[0]])
def test_the_tree_is_scipys_and_every_step_follows_it(X, linkage):
    model, tree = SteppedAgglomerative(3, linkage=linkage).fit(X), hierarchy.linkage(X, linkage)
    assert np.array_equal(model.linkage_, tree)
    assert np.array_equal(model.leaves_, hierarchy.leaves_list(tree))
    groups = np.arange(len(X))
    assert np.array_equal(model.history_[0].labels, groups)
    for number, step in enumerate(model.history_[1:]):
        members = np.flatnonzero(np.isin(groups, step.merged))
        assert step.sizes == tuple(np.sum(groups == cluster) for cluster in step.merged)
        assert sorted(model.leaves_[step.first_leaf :][: len(members)]) == members.tolist()
        groups[members] = len(X) + number
        assert np.array_equal(step.labels, renumber(groups))
        assert (step.height, step.n_clusters) == (tree[number, 2], len(set(groups)))


@every_linkage
def test_the_labels_are_scikit_learns(linkage):
    X = make_blobs(200, centers=5, random_state=1)[0]
    theirs = AgglomerativeClustering(4, linkage=linkage).fit_predict(X)
    assert np.array_equal(SteppedAgglomerative(4, linkage=linkage).fit_predict(X), renumber(theirs))


@pytest.mark.parametrize("columns", [2, 12])
def test_rows_outside_the_sample_follow_the_nearest_in_it(columns):
    X = make_blobs(900, columns, centers=4, random_state=0)[0] + 1e9
    model = pickle.loads(pickle.dumps(SteppedAgglomerative(30, max_samples=100).fit(X)))
    rows = model.sample_rows_
    assert np.array_equal(model.linkage_, hierarchy.linkage(X[rows], "ward"))
    assert np.array_equal(model.labels_, model.labels_[rows][cdist(X, X[rows]).argmin(axis=1)])
    assert len(set(model.cut(7))) == 7


def test_mistakes_are_named():
    with pytest.raises(UserError, match="linkage must be one of"):
        SteppedAgglomerative(linkage="centroid").fit(GRID)
    with pytest.raises(UserError, match="19 distinct points"):
        SteppedAgglomerative(20).fit(TWENTY_POINTS)
    with pytest.raises(UserError, match="only 25 leaves"):
        SteppedAgglomerative().fit(GRID).cut(26)


def test_follows_scikit_learn():
    check_estimator(SteppedAgglomerative(), on_skip=None)
