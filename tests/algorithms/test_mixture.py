from itertools import pairwise

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.datasets import load_iris
from sklearn.mixture import GaussianMixture
from sklearn.utils.estimator_checks import check_estimator

from algorithms import SteppedGaussianMixture, UserError

IRIS = load_iris().data
every_shape = pytest.mark.parametrize("shape", ["spherical", "diag", "tied", "full"])


@every_shape
@pytest.mark.parametrize("init", ["kmeans", "random"])
def test_the_result_is_scikit_learns_from_the_same_start(shape, init):
    ours = SteppedGaussianMixture(4, covariance_type=shape, init=init, random_state=1).fit(IRIS)
    theirs, start = GaussianMixture(4, covariance_type=shape, random_state=1), ours.history_[0]
    if init == "random":
        precisions = np.linalg.inv(start.covariances) if shape in ("tied", "full") else 1 / start.covariances
        theirs.set_params(weights_init=start.weights, means_init=start.means, precisions_init=precisions)
    assert np.array_equal(ours.labels_, theirs.fit_predict(IRIS))
    for name in ("weights_", "means_", "covariances_", "n_iter_", "converged_"):
        assert np.allclose(getattr(ours, name), getattr(theirs, name))
    for name in ("score", "bic", "predict_proba", "predict"):
        assert np.allclose(getattr(ours, name)(IRIS + 0.1), getattr(theirs, name)(IRIS + 0.1))


@every_shape
def test_each_half_step_is_the_textbooks(shape):
    model = SteppedGaussianMixture(3, covariance_type=shape, init=IRIS[:3] ** 1.01, max_iter=4).fit(IRIS)
    assert [step.kind for step in model.history_] == ["start", *"EMEMEMEME"]
    assert not model.converged_
    for before, step in pairwise(model.history_):
        gaussians = zip(before.weights, before.means, before.covariances_along(np.eye(4)), strict=True)
        joint = np.column_stack([w * multivariate_normal(mean, C).pdf(IRIS) for w, mean, C in gaussians])
        shares = joint / joint.sum(axis=1, keepdims=True)
        assert before.log_likelihood == pytest.approx(np.log(joint.sum(axis=1)).mean())
        assert step.log_likelihood >= before.log_likelihood
        assert np.array_equal(step.labels, shares.argmax(axis=1))
        if step.kind == "E":
            assert np.allclose(step.responsibilities(IRIS), shares)
        else:
            assert np.allclose(step.means, shares.T @ IRIS / shares.sum(axis=0)[:, None])


@every_shape
@pytest.mark.parametrize(("unit", "offset"), [(1e-7, 0), (1, 1e8)])
def test_the_unit_and_origin_do_not_decide(shape, unit, offset):
    model = SteppedGaussianMixture(3, covariance_type=shape, random_state=0)
    assert np.mean(model.fit_predict(IRIS) == model.fit_predict(IRIS * unit + offset)) > 0.99


@pytest.mark.parametrize(
    ("options", "X", "message"),
    [
        ({"covariance_type": "round"}, IRIS, "covariance_type must be"),
        ({"init": IRIS[:2]}, IRIS, "init has 2 means"),
        ({}, np.eye(500), "500 columns are too many"),
        ({}, IRIS[:, [0, 0, 0]] * 1e12, "collapsed"),
    ],
)
def test_mistakes_are_named(options, X, message):
    with pytest.raises(UserError, match=message):
        SteppedGaussianMixture(3, random_state=0, **options).fit(X)


def test_follows_scikit_learn():
    check_estimator(SteppedGaussianMixture(), on_skip=None)


def test_the_best_of_several_starts_is_scikit_learns():
    one, ours = (SteppedGaussianMixture(6, n_init=count, random_state=1).fit(IRIS) for count in (1, 5))
    assert np.allclose(ours.means_, GaussianMixture(6, n_init=5, random_state=1).fit(IRIS).means_)
    assert ours.score(IRIS) > one.score(IRIS)
