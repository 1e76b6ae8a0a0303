import numpy as np
import pandas as pd
import pytest

from segments import Segments, segment

TIME = np.linspace(0, 1, 15)
SHAPES = {
    "High and falling": 30 - 12 * TIME,
    "Low and steady": 2 + 0 * TIME,
    "Mid and rising": 6 + 12 * TIME,
    "Mid, peak in 2007": 19 - 28 * np.abs(TIME - 0.5),
}


def wide(heading="{}"):
    rows = np.repeat(list(SHAPES.values()), 20, axis=0) + np.random.default_rng(0).normal(0, 0.5, (80, 15))
    return pd.DataFrame(rows, columns=[heading.format(year) for year in range(2000, 2015)])


@pytest.mark.parametrize("heading", ["{}", "Sales {}", "{0} [YR{0}]"])
def test_years_as_columns_are_named_by_level_and_trend(heading):
    found = segment(wide(heading).iloc[:, ::-1], k=4)
    assert [found.names[cluster] for cluster in found.labels[::20]] == list(SHAPES)
    assert "in 2000–2004 to" in found.sentences[0]


def test_their_profiles_are_lines_over_time_even_when_loaded():
    found = segment(wide(), k=4)
    lines = Segments.from_bytes(found.to_bytes()).figure("profiles").data
    assert list(lines[0].x) == list(range(2000, 2015))
    assert np.allclose(lines[found.labels[0]].y, wide()[:20].median(), atol=0.05)
    assert found.figure("profiles", ["2003", "2004"]).data[0].type == "heatmap"


def test_a_few_years_among_other_columns_are_no_series():
    frame = wide().set_axis([*"abcdefghij", *range(2010, 2015)], axis=1)
    assert segment(frame, k=4).figure("profiles").data[0].type == "heatmap"
