"""The neighbour map: when it is chosen, and that it is only a picture."""

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans
from sklearn.neighbors import KNeighborsClassifier

import clusterlab
from data import prepare, table_from_frame
from segments import FoundSegments, Partition
from segments.measures.neighbours import neighbour_plane


def corners(count):
    """Groups that are all equally far apart, which a plane has room for only three of."""
    X = np.random.RandomState(0).normal(np.eye(12)[np.arange(180) % count], 0.12)
    return clusterlab.segment(X, scaling="none", clusterer=KMeans(count, n_init=5, random_state=0))


def test_it_is_chosen_where_pca_hides_the_segments():
    assert "distorts" not in corners(3).figure().layout.title.subtitle.text
    found = corners(12)
    figure = found.figure()
    assert "distorts" in figure.layout.title.subtitle.text
    assert not found.is_judged
    xy = np.vstack([np.column_stack([trace.x, trace.y]) for trace in figure.data])
    assert KNeighborsClassifier().fit(xy, np.sort(found.clusters)).score(xy, np.sort(found.clusters)) > 0.95
    assert found.figure("pca").layout.xaxis.title.text.startswith("PCA 1")


def test_two_columns_that_hold_nearly_all_the_spread_keep_their_units(frame):
    aged = frame.assign(age=np.random.RandomState(0).normal(40, 9, len(frame)))
    found = clusterlab.segment(aged, ["age", "income", "spending"], k=4, weights={"age": 0.3})
    layout = found.figure().layout
    assert (layout.xaxis.title.text, layout.yaxis.title.text) == ("Income", "Spending")


def test_a_category_is_an_axis_where_that_shows_the_segments():
    random = np.random.RandomState(0)
    frame = pd.DataFrame({"plan": random.choice(list("ABC"), 300), "tenure": random.uniform(0, 70, 300)})
    table = table_from_frame(frame.assign(noise=random.normal(size=300)), "t")
    labels = 2 * pd.factorize(frame.plan)[0] + (frame.tenure > 30).to_numpy()
    layout = FoundSegments(table, prepare(table, scaling="auto"), Partition(labels, "")).figure().layout
    assert (layout.xaxis.title.text, layout.yaxis.ticktext) == ("Tenure", ("A", "B", "C"))


def test_it_reports_progress_and_can_be_stopped():
    def stop(done, text):
        if done > 0.1:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        neighbour_plane(np.random.RandomState(0).normal(size=(80, 5)), stop)
