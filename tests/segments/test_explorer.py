"""What the explorer is sent, and what its selections mean. tests/browser/test_explorer.py drives it."""

import io
import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import clusterlab
from data.conditions import Levels, Range, Search
from segments.explorer import Exploration, View
from segments.explorer.columns import POSITION
from segments.explorer.packing import Heading, pack
from segments.measures import neighbours


def unpacked(content):
    cells = pa.ipc.open_stream(content).read_all().to_pylist()[0]
    return json.loads(cells.pop("about"))["columns"], cells


@pytest.fixture(scope="module")
def exploration(found):
    return Exploration(found.analysis, found.names)


@pytest.mark.parametrize(
    ("values", "is_whole"),
    [
        ([1, 126, -126, np.nan], True),
        ([0.1, 0.7, 32.767, -1234.5678], True),
        ([1 / 3, 2.0], False),
        ([1e300, -5e-324, np.nan], False),
        ([2.0**31, 1.0], False),
        ([np.nan, np.nan], True),
    ],
)
def test_numbers_arrive_to_the_last_bit(values, is_whole):
    (heading,), cells = unpacked(pack("table", "", [(Heading("a", "a", "number"), pd.Series(values))]))
    codes = np.array(cells["values 0"], dtype=float)
    numbers = np.where(codes == heading.get("missing"), np.nan, codes / heading.get("divisor", 1))
    assert np.array_equal(numbers, values, equal_nan=True)
    assert ("divisor" in heading) == is_whole


def test_a_selection_is_of_the_tables_rows_and_keeps_only_conditions_on_its_columns(exploration, found):
    frame, is_clustered = found.table.frame, found.labels.notna().to_numpy()
    rich = exploration.selection(View(selection=(Range("income", 60_000), Levels("card", ("yes",)))))
    assert (rich.mask == ((frame["income"] >= 60_000) & (frame["card"] == "yes"))).all()
    assert len(rich.conditions) == 2

    first = exploration.selection(exploration.showing_segment(0))
    assert (first.mask == (found.labels == 0).fillna(False).to_numpy()).all()
    assert (first.conditions, first.label) == ((), found.names[0])

    # A part of a segment can be stored as its range within that segment.
    part = exploration.showing_segment(0)
    upper = Range("spending", frame["spending"][first.mask].median())
    part = exploration.selection(part.having(selection=(*part.selection, upper)))
    assert part.conditions == (upper,)
    assert not found.with_segment("Part", part.mask, part.conditions).edits[-1].is_fitted

    picked = exploration.selection(View(selection=(Search("shopper 11"), Levels(POSITION, ("3",)))))
    assert (picked.mask == (frame["shopper"].str.contains("11") & is_clustered) | (frame.index == 3)).all()
    assert exploration.selection(View(selection=(Range("income", high=-1),))) is None


def test_a_selection_is_put_into_words_and_can_be_held_against_another(exploration):
    rich, poor = (Range("income", 60_000),), (Range("income", high=40_000), Range("spending", 50))
    (alone,) = exploration.words(View(selection=rich))
    assert "income" in alone["traits"][0].lower()
    assert "income" in alone["rule"].lower()
    (against,) = exploration.words(View(selection=rich, held=poor))
    assert any("spending" in trait.lower() for trait in against["traits"])
    assert not any("spending" in trait.lower() for trait in alone["traits"])


def test_only_conditions_on_the_segments_lapse_with_an_edit(exploration, found):
    view = exploration.showing_segment(0)
    view = view.having(selection=(*view.selection, Range("income", 1)), x="income", y="region", colour="gone")
    assert exploration.fitted(View.from_text(view.to_text())) == view.having(colour=None)
    merged = found.merge([0, 1])
    assert Exploration(merged.analysis, merged.names).fitted(view).selection == (Range("income", 1),)


def test_other_prepared_rows_are_sent_under_other_keys(found):
    other = clusterlab.segment(found.table.frame, columns=["income", "spending"], k=2)
    ours, theirs = (Exploration(each.analysis, each.names, "one preparation") for each in (found, other))
    assert all(ours.key(slot) != theirs.key(slot) for slot in ours.slots)


@pytest.mark.parametrize("text", ["", "{", "[1]", '{"selection": [{"type": "outline", "x": "a"}]}'])
def test_a_stored_view_that_cannot_be_read_is_the_opening_one(text):
    assert View.from_text(text) == View()


def test_the_selected_rows_are_downloaded_as_typed(tmp_path):
    lines = [f"00{row};{row % 2 * 50 + row / 10:.2f};{row % 3};=1+{row}" for row in range(30)]
    (path := tmp_path / "t.csv").write_text("code;size;rooms;note\n" + "\n".join(lines).replace(".", ","))
    found = clusterlab.segment(path, k=2)
    view = View(selection=(Range("size", 50, 50.6),))
    content = Exploration(found.analysis, ["Small", "Large"]).rows_csv(view)
    rows = pd.read_csv(io.BytesIO(content), sep=";", dtype=str)
    assert rows["code"].tolist() == ["001", "003", "005"]
    assert rows["size"].tolist() == ["50,10", "50,30", "50,50"]
    assert rows["note"][0] == "'=1+1"
    assert set(rows["segment"]) == {["Small", "Large"][found.labels[1]]}


def test_the_saved_page_holds_text_as_text_and_the_report_holds_no_explorer(tmp_path, found):
    explorer = found.rename({0: "</script><script>alert(1)</script>"}).explore()
    assert explorer.html.count("</script>") == 1
    assert "<script" not in explorer._repr_html_()
    explorer.save(tmp_path / "page.html")
    assert (tmp_path / "page.html").read_text("utf-8") == explorer.html
    assert "$explorer" not in found.report()


def test_the_neighbour_map_puts_every_row_with_its_own_cloud(monkeypatch):
    monkeypatch.setattr(neighbours, "MAPPED_ROWS", 120)
    cloud = np.arange(900) % 3
    places = neighbours.neighbour_map(np.random.default_rng(0).normal(size=(900, 5)) + 9 * np.eye(5)[cloud])
    middles = np.array([places[cloud == each].mean(axis=0) for each in range(3)])
    assert (np.linalg.norm(places[:, None] - middles, axis=2).argmin(axis=1) == cloud).all()


@pytest.mark.parametrize(
    ("conditions", "label"),
    [
        ((Levels("region", ("North", "East")),), "Region is North or East"),
        (
            (Range("income", 60_000), Levels("card", ("yes",), negated=True)),
            "Income from 60,000, card is not yes",
        ),
    ],
)
def test_a_selection_is_called_by_what_was_selected_and_not_by_what_it_is_like(
    exploration, conditions, label
):
    assert exploration.selection(View(selection=conditions)).label == label
