import msgspec
import numpy as np
import pandas as pd
import pytest
from scipy.spatial import ConvexHull, Delaunay

from data.conditions import Condition, Levels, Outline, Range, Search, columns_of, matching

ROWS = pd.DataFrame(
    {
        "price": [1.0, 2.5, np.nan, 40.0],
        "class": [1.0, 2.0, np.nan, 1.0],
        "day": pd.to_datetime(["1970-01-02", "2024-02-05", None, "1969-12-31"]),
        "town": pd.Categorical(["Århus", "New York", None, "York"]),
        "tags": [("red", "big"), ("red",), (), None],
    }
)


@pytest.mark.parametrize(
    ("conditions", "rows"),
    [
        ([], [0, 1, 2, 3]),
        ([Range("price", 1, 2.5)], [0, 1]),
        ([Range("price", low=2.5)], [1, 3]),
        ([Range("price", high=1, negated=True)], [1, 2, 3]),
        ([Range("day", high=1)], [0, 3]),
        ([Levels("town", ("York", None))], [2, 3]),
        ([Levels("class", ("1",))], [0, 3]),
        ([Levels("price", (None,))], [2]),
        ([Levels("tags", ("red",))], [0, 1]),
        ([Search("YORK")], [1, 3]),
        ([Search("york red")], [1]),
        ([Search("å")], [0]),
        ([Search("red", ("town",))], []),
        ([Search("york"), Range("price", low=3)], [3]),
    ],
)
def test_conditions_pick_their_rows_and_can_be_stored(conditions, rows):
    stored = msgspec.json.decode(msgspec.json.encode(conditions), type=list[Condition])
    assert stored == conditions
    assert np.flatnonzero(matching(stored, ROWS)).tolist() == rows


@pytest.mark.parametrize("is_log", [False, True])
def test_an_outline_holds_the_points_of_its_polygons(is_log):
    random = np.random.default_rng(0)
    points = random.normal(size=(2000, 2))
    clouds = [random.normal(shift, 0.6, size=(12, 2)) for shift in (-0.5, 0.5)]
    expected = np.any([Delaunay(cloud).find_simplex(points) >= 0 for cloud in clouds], axis=0)
    rings = [cloud[ConvexHull(cloud).vertices] for cloud in clouds]
    if is_log:
        points, rings = 10**points, [10**ring for ring in rings]
    points[:50, 0] = points[50:100, 1] = np.nan
    expected[:100] = False
    outline = Outline("a", "b", tuple(tuple(map(tuple, ring)) for ring in rings), is_log, is_log)
    assert 100 < expected.sum() < 1900
    assert (matching([outline], pd.DataFrame(points, columns=["a", "b"])) == expected).all()


def test_a_missing_column_is_named():
    conditions = [Range("price", 0), Outline("price", "weight", (((0, 0), (1, 0), (0, 1)),))]
    assert columns_of(conditions) == ["price", "weight"]
    with pytest.raises(ValueError, match="weight"):
        matching(conditions, ROWS)
