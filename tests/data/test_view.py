import numpy as np
import pytest

from data.dataset import Preparation, open_dataset
from data.examples import EXAMPLES, TWENTY_POINTS
from data.sources import MAX_DRAWN, Drawing, ExampleSource
from data.view import sample_rows


@pytest.mark.parametrize("view", [(), ("petal width (cm)", "sepal length (cm)")], ids=["PCA", "columns"])
def test_distances_from_the_plane_are_the_true_ones(view):
    shown = open_dataset(ExampleSource("iris"), Preparation(view=view)).view
    centres, places = shown.prepared.X[::40], np.random.default_rng(0).normal(size=(5, 2))
    true = ((shown.lift(places)[:, None] - centres) ** 2).sum(axis=2)
    assert np.allclose(
        ((places[:, None] - shown.project(centres)) ** 2).sum(axis=2) + shown.off_plane(centres), true
    )
    assert shown.names == (view or ("PCA 1 (92% of the variance)", "PCA 2 (5%)"))


@pytest.mark.parametrize("name", EXAMPLES)
def test_examples_open_with_all_their_rows_and_without_their_label(name):
    dataset = open_dataset(ExampleSource(name), Preparation())
    assert len(dataset.prepared.X) == (EXAMPLES[name].size or len(dataset.table.frame))
    assert "label" not in dataset.prepared.columns


def test_typed_points_are_exact_on_the_pad():
    drawing = Drawing.of_points(np.array(TWENTY_POINTS), ("x", "y"), private=False)
    assert np.array_equal(drawing.table().frame, TWENTY_POINTS)


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-9, 0), ((1e6, 0.01), 0), (1, 1e9), (0, 3)])
def test_any_points_fit_the_pad_to_within_a_cell(scale, shift):
    points = np.random.default_rng(0).normal(size=(50, 2)) * scale + shift
    drawing = Drawing.of_points(points, ("a", "b"), private=False)
    assert (np.abs(drawing.table().frame.to_numpy() - points) <= 0.51 * np.array(drawing.step)).all()


def test_too_many_points_are_thinned_for_the_pad():
    points = np.random.default_rng(0).normal(size=(MAX_DRAWN + 500, 2))
    assert len(Drawing.of_points(points, ("a", "b"), private=True).table().frame) == MAX_DRAWN


@pytest.mark.parametrize(
    ("count", "most", "total"),
    [
        (5, 2, 7),
        (10000, 9000, 44974018),
        (10001, 200, 1064296),
        (10001, 201, 1076201),
        (1000000, 20000, 9986168459),
    ],
)
def test_the_drawn_rows_are_the_same_in_every_numpy(count, most, total):
    rows = sample_rows(count, most)
    assert (len(set(rows)), rows.sum()) == (most, total)
