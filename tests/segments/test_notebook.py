"""`clusterlab.show`. The browser journey opens one of its pages."""

import base64
import re

import pandas as pd
import pytest
from sklearn.cluster import DBSCAN, KMeans
from sklearn.datasets import make_blobs
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import clusterlab
from algorithms import SteppedGaussianMixture, SteppedKMeans
from lab.catalog import METHODS

X = make_blobs(60, 3, centers=3, cluster_std=0.4, random_state=0)[0]


def scene_of(model, rows=X):
    return base64.b64decode(re.search(r'"run", "([^"]+)"\]', clusterlab.show(model, rows).html)[1])


@pytest.mark.parametrize("entry", METHODS.values(), ids=METHODS)
@pytest.mark.filterwarnings("ignore:Graph is not fully connected")
def test_methods_with_a_page_play_and_the_others_show_their_labels(entry):
    model = entry.estimator(**entry.arguments(3, 0, len(X))).fit(X)
    is_plain = f"{type(model).__name__} found 3 clusters".encode() in scene_of(model)
    assert is_plain == (not any(each.page and each.estimator is entry.estimator for each in METHODS.values()))


def test_frames_pipelines_noise_and_mixtures():
    frame = pd.DataFrame(X[:, :2], [f"Town {number}" for number in range(60)], ["rain", "sun"])
    scene = scene_of(SteppedKMeans(3).fit(frame), frame)
    assert all(word in scene for word in (b"Town 59", b"rain", b"$track"))
    assert b"$track" in scene_of(make_pipeline(StandardScaler(), SteppedKMeans(3)).fit(X))
    assert b"found 0 clusters and 60 points of noise" in scene_of(DBSCAN(1e-6).fit(X))
    assert b"found 3 clusters" in scene_of(GaussianMixture(3, random_state=0).fit(X))


@pytest.mark.parametrize("mixture", [GaussianMixture, SteppedGaussianMixture])
@pytest.mark.filterwarnings("error")
def test_feature_names_raise_no_warning(mixture):
    frame = pd.DataFrame(X, columns=["a", "b", "c"])
    for fitted_on, shown in ((frame, frame), (frame, X), (X, frame)):
        assert scene_of(mixture(3, random_state=0).fit(fitted_on), shown)
    with pytest.raises(ValueError, match="not fitted on these"):
        clusterlab.show(model := mixture(3).fit(frame), frame[["c", "b", "a"]])
    assert list(model.feature_names_in_) == ["a", "b", "c"]


def test_plain_refusals():
    for model, rows, cause in [
        (KMeans(3), X, "Fit it first"),
        (KMeans(3).fit(X), X[:9], "not fitted on these 9 × 3"),
        (KMeans(3).fit(X), [["a"]], "finite numbers"),
    ]:
        with pytest.raises(ValueError, match=cause):
            clusterlab.show(model, rows)
