"""What the hierarchy, DBSCAN and mixture pages say and list."""

import io
from ast import literal_eval
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

import algorithms
from algorithms import SteppedAgglomerative, SteppedDBSCAN, SteppedGaussianMixture
from data import frame_csv
from data.dataset import Preparation, open_dataset
from data.sources import ExampleSource
from ui.panels.teaching import worked
from ui.scene import dbscan, hierarchy, mixture
from ui.scene.fits import Fit
from ui.scene.marks import Points


def fitted(example, model, size=None):
    view = open_dataset(ExampleSource(example, size), Preparation()).view
    return view, Fit("", "model", model.fit(view.prepared.X))


def dots(scene):
    return next(mark for mark in scene.panels[0].layers if isinstance(mark, Points))


@pytest.mark.parametrize("linkage", hierarchy.MEANINGS)
def test_the_marked_distance_is_the_least_and_the_next_merges(linkage):
    view, fit = fitted("twenty", SteppedAgglomerative(3, linkage=linkage))
    tree = hierarchy.Tree(fit, 3)
    for count, table in zip(
        tree.counts[:-1], hierarchy.merging(view, tree).panels[2].rows.values, strict=False
    ):
        distances = hierarchy.linkage_distances(view.prepared.X, tree.groups(count), linkage)
        (marked,) = (float(cell[1:-1]) for row in table for cell in row if cell.startswith("["))
        assert distances[np.triu_indices(count, 1)].min() == pytest.approx(tree.step(count - 1).height)
        assert marked == pytest.approx(tree.step(count - 1).height, rel=5e-3)


def test_every_cut_is_downloaded_and_scripted_as_it_is_drawn():
    view, fit = fitted("blobs", SteppedAgglomerative(4, max_samples=90), 200)
    tree = hierarchy.Tree(fit, 4)
    frames = dots(hierarchy.merging(view, tree)).labels.values
    for count, drawn in zip(tree.counts, frames, strict=True):
        result, names = tree.result(count), {"model": fit.value, "algorithms": algorithms}
        exec(result.code, names)
        assert np.array_equal(names["labels"], result.labels)
        assert np.array_equal(algorithms.renumber(result.labels), fit.value.cut(count))
        assert np.array_equal(drawn[drawn >= 0], result.labels[drawn >= 0])
    for before, after in pairwise(frames[-10:-3]):  # A merge recolours one cluster.
        assert len(set(before[before != after])) == 1


def test_dbscan_on_six_points_by_hand():
    view, fit = fitted("six", SteppedDBSCAN(0.2, min_samples=2))
    captions = dbscan.play(view, fit, 2).captions
    assert captions[0].startswith("Row 2 has 1 point within ε = 0.2")
    assert captions[-1].startswith("Done: 1 cluster, with 2 core, 0 border and 4 noise points.")
    table = next(worked.dbscan(view.prepared, fit.value))[2]
    assert table["within ε"].tolist() == ["0, 1", "0, 1", "2", "3", "4", "5"]
    assert table["kind"].tolist() == ["core"] * 2 + ["noise"] * 4


def test_a_long_dbscan_run_is_thinned_and_still_ends_at_its_labels():
    view, fit = fitted("uniform", SteppedDBSCAN(1e-9, min_samples=1))
    scene = dbscan.play(view, fit)
    assert len(scene.captions) <= dbscan.MOST_FRAMES < len(fit.value.history_)
    assert np.array_equal(dots(scene).labels.values[-1], fit.value.labels_)


def test_a_mixture_draws_and_lists_its_responsibilities_in_the_given_order():
    view, fit = fitted("iris", SteppedGaussianMixture(3, init="random", random_state=0))
    order = np.array([2, 0, 1])
    expected = fit.value.predict_proba(view.prepared.X)[:, [1, 2, 0]]
    drawn = dots(mixture.play(view, fit, 0, order))
    assert np.abs(drawn.shares.values[-1] / 255 - expected).max() <= 1 / 255
    assert np.array_equal(drawn.labels.values[-1], expected.argmax(axis=1))
    assert np.allclose(list(worked.mixture(view.prepared, fit.value, order))[-1][2].iloc[:, 1:], expected)


@pytest.mark.parametrize("shape", ["full", "tied", "diag", "spherical"])
def test_a_mixtures_steps_hold_whole_covariances(shape):
    view, fit = fitted("wine", SteppedGaussianMixture(2, covariance_type=shape, random_state=0))
    steps = next(worked.mixture(view.prepared, fit.value, np.arange(2)))[2]
    last = pd.read_csv(io.BytesIO(frame_csv(steps))).iloc[-1]
    expected = fit.value.covariances_ if shape == "tied" else fit.value.covariances_[-1]
    assert np.shape(literal_eval(last["covariance"])) == expected.shape
    assert np.allclose(literal_eval(last["covariance"]), expected, atol=1e-6)
    assert np.allclose(literal_eval(last["mean"]), fit.value.means_[-1], atol=1e-6)
