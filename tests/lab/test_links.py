import base64
import json
import zlib
from pathlib import Path

import numpy as np
import pytest

from data.dataset import Preparation, open_dataset
from data.sources import GRID, Drawing, ExampleSource, Upload
from lab.course import Snapshot
from lab.links import (
    MAX_LINK,
    MAX_QUERY,
    from_file,
    from_link,
    from_record,
    from_token,
    to_file,
    to_link,
    to_token,
)
from lab.settings import SETTINGS, changed, complete

# Made by the release that introduced each format. Never regenerate them: they stand for what users have kept.
FROZEN = Path(__file__).parents[1] / "data" / "frozen"
FORMAT_1 = json.loads((FROZEN / "format-1.json").read_text())


def token_of(record, rows=b""):
    text = record if isinstance(record, str) else json.dumps(record)
    return "1." + base64.urlsafe_b64encode(zlib.compress(text.encode() + b"\0" + rows)).decode().rstrip("=")


def test_a_format_1_example_link_opens():
    snapshot = from_token(FORMAT_1["example"])
    assert (snapshot.page, snapshot.position) == ("softmax", 0.25)
    assert (snapshot.source, snapshot.preparation) == (
        ExampleSource("moons", 200, 1.5, 7),
        Preparation(scaling="z-score"),
    )
    assert changed(snapshot.settings) == {"k": 2, "seed": 5, "heat": "entropy"}


def test_a_format_1_drawing_link_opens():
    snapshot = from_token(FORMAT_1["drawing"])
    assert snapshot.source.table().frame.to_numpy().tolist() == [[0, 0], [16, 10], [6.17, 2.835]]
    assert snapshot.settings["centres"] == ((1.5, 2.5), (10.0, 7.25))
    assert (snapshot.settings["presenting"], snapshot.position) == (True, 3)


def test_a_format_1_saved_file_opens():
    snapshot = from_file((FROZEN / "format-1.clusterlab").read_bytes())
    dataset = open_dataset(snapshot.source, snapshot.preparation)
    assert dataset.prepared.X.tolist() == [[1.5, 2], [2.5, 4], [4.5, 6]]
    assert dataset.table.frame["id"].tolist() == ["007", "008", "009"]
    assert (snapshot.page, changed(snapshot.settings)) == ("ercan", {"k": 2, "neighbours": 2, "eta": 0.1})


def test_choose_k_keeps_the_cut_search_that_earlier_formats_called_ercan():
    state = {"page": "choose_k", "source": {"kind": "example"}, "settings": {"clusterer": "ercan"}}
    record = {**state, "course": {"title": "", "steps": [{"name": "a", "state": state}]}}
    earlier = from_token(token_of(record))
    assert earlier.settings["clusterer"] == earlier.course.steps[0].snapshot.settings["clusterer"] == "cut"
    assert from_token(to_token(from_record(record))).settings["clusterer"] == "ercan"


@pytest.mark.parametrize(
    ("source", "mark"),
    [
        (ExampleSource(), "?"),
        (Upload(b"1,2\n", "private.csv"), "#"),
        (Drawing((1, 2), private=True), "#"),
        (Upload(np.random.default_rng(0).bytes(45_000), "long.csv", private=False), "#"),
    ],
    ids=["public", "private", "from private rows", "long"],
)
def test_what_is_private_or_long_follows_the_hash(source, mark):
    link = to_link(Snapshot("kmeans", source), "http://host")
    assert link.startswith(f"http://host/kmeans{mark}s=4.")
    assert from_link(link).source == source


def test_what_links_leave_unsaid_has_not_changed():
    assert changed(complete(FORMAT_1["defaults"])) == {}
    for name, squares in FORMAT_1["example_sums"].items():
        X = open_dataset(ExampleSource(name, seed=3), Preparation()).prepared.X
        assert (X**2).sum() == pytest.approx(squares, abs=1e-3)


def test_1500_random_points_and_placed_centres_fit_in_a_link_without_loss():
    random = np.random.default_rng(0)
    drawing = Drawing(tuple(random.integers(0, np.add(GRID, 1), (1500, 2)).ravel().tolist()))
    centres = {name: random.uniform(0, 10, (12, 2)).tolist() for name in ("centres", "centres_b")}
    snapshot = Snapshot(
        "kmeans", drawing, settings=complete({"k": 12, "start": "hand", **centres}), position=7
    )
    link = to_link(snapshot, "https://a-fairly-long-name.example.org/teaching/cluster-lab")
    assert len(link) < MAX_QUERY
    assert from_token(link.split("?s=")[1]) == snapshot


@pytest.mark.parametrize(
    "content", [np.random.default_rng(0).bytes(60_000), b"1,2\n" * 300_000], ids=["long", "packs well"]
)
def test_rows_that_do_not_fit_a_link_fit_a_file(content):
    snapshot = Snapshot(source=Upload(content, "rows.csv"))
    assert to_link(snapshot, "http://localhost") is None
    assert from_file(to_file(snapshot)) == snapshot


def test_no_truncation_or_edit_goes_unnoticed():
    token = FORMAT_1["drawing"]
    for place in range(len(token)):
        with pytest.raises(ValueError, match="incomplete or has been altered"):
            from_token(token[:place])
        try:
            opened = from_token(token[:place] + ("A" if token[place] != "A" else "B") + token[place + 1 :])
        except ValueError:
            continue
        assert opened == from_token(token)  # A few bits are only padding.


@pytest.mark.parametrize(
    ("token", "message"),
    [
        ("5" + to_token(Snapshot())[1:], "newer Cluster Lab"),
        ("1." + "A" * MAX_LINK, "longer than the limit"),
        (token_of({"page": "kmeans"}, bytes(5_000_000)), "unpacks to more than"),
        (token_of("[" * 100_000), "altered"),
        (token_of([]), "Expected `object`"),
        (token_of({"page": "../app"}), "The page must be one of"),
        (token_of({"page": "kmeans", "position": -2}), "The step must be"),
        (token_of({"page": "kmeans", "settings": {"colour": 1}}), "does not know"),
        (token_of({"page": "kmeans", "source": {"kind": "example", "size": 10**9}}), "<= 100000.*size"),
        (token_of({"page": "kmeans", "source": {"kind": "drawing"}}, b"\xff" * 3), "outside the pad"),
        (token_of({"page": "kmeans", "source": {"kind": "drawing", "step": [0, 1]}}), "source.step"),
        (
            token_of({"page": "kmeans", "source": {"kind": "file", "options": {"encoding": "rot13"}}}),
            "encoding",
        ),
        (token_of({"page": "kmeans", "preparation": {"columns": [1]}}), "Expected `str`.*columns"),
        (token_of({"page": "kmeans", "preparation": {"colours": 1}}), "does not know"),
        (token_of({"page": "kmeans", "preparation": {"by": {"column": "a", "hue": 1}}}), "does not know"),
        (token_of({"page": "kmeans", "source": {"kind": "file", "name": "\ud800"}}), "altered"),
    ],
    ids=lambda value: value[:24],
)
def test_bad_links_name_the_cause(token, message):
    with pytest.raises(ValueError, match=message):
        from_token(token)


@pytest.mark.parametrize("name", SETTINGS)
def test_every_setting_is_checked(name):
    for value in (None, {}, -1, 10**400, float("inf"), float("nan"), "?\ud800", [[["deep"]]], [0] * 999):
        with pytest.raises(ValueError, match=name):
            from_record({"page": "kmeans", "settings": {name: value}})


def test_bad_saved_files_name_the_cause():
    content = to_file(Snapshot())
    for bad, message in (
        (content[:-3], "incomplete"),
        (b"x,y\n1,2", "incomplete"),
        (content.replace(b"4\n", b"7\n", 1), "newer"),
    ):
        with pytest.raises(ValueError, match=message):
            from_file(bad)
