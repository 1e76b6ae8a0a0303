import base64
import json
import zlib
from pathlib import Path

import numpy as np
import pytest

from data.dataset import Preparation, open_dataset
from data.sources import GRID, Drawing, ExampleSource, Upload
from lab.course import Snapshot
from lab.links import MAX_LINK, from_file, from_token, to_file, to_link, to_token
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
    assert len(link) < MAX_LINK
    assert from_token(link.split("?s=")[1]) == snapshot


@pytest.mark.parametrize(
    "content", [np.random.default_rng(0).bytes(20_000), b"1,2\n" * 300_000], ids=["long", "packs well"]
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
        ("4" + to_token(Snapshot())[1:], "newer Cluster Lab"),
        ("1." + "A" * 9000, "longer than the limit"),
        (token_of({"page": "kmeans"}, bytes(5_000_000)), "unpacks to more than"),
        (token_of("[" * 100_000), "altered"),
        (token_of([]), "does not know"),
        (token_of({"page": "../app"}), "The page must be one of"),
        (token_of({"page": "kmeans", "position": float("nan")}), "The step must be"),
        (token_of({"page": "kmeans", "settings": {"colour": 1}}), "does not know"),
        (token_of({"page": "kmeans", "source": {"kind": "example", "size": 10**9}}), "size must be"),
        (token_of({"page": "kmeans", "source": {"kind": "drawing"}}, b"\xff" * 3), "outside the pad"),
        (token_of({"page": "kmeans", "source": {"kind": "drawing", "step": [0, 1]}}), "step must be"),
        (
            token_of({"page": "kmeans", "source": {"kind": "file", "options": {"encoding": "rot13"}}}),
            "encoding",
        ),
        (token_of({"page": "kmeans", "preparation": {"columns": [1]}}), "columns must be"),
    ],
    ids=lambda value: value[:24],
)
def test_bad_links_name_the_cause(token, message):
    with pytest.raises(ValueError, match=message):
        from_token(token)


@pytest.mark.parametrize("name", SETTINGS)
def test_every_setting_is_checked(name):
    for value in (None, {}, -1, 10**400, float("inf"), float("nan"), "?" * 99, [[["deep"]]], [0] * 999):
        with pytest.raises(ValueError, match=name):
            from_token(token_of({"page": "kmeans", "settings": {name: value}}))


def test_bad_saved_files_name_the_cause():
    content = to_file(Snapshot())
    for bad, message in (
        (content[:-3], "incomplete"),
        (b"x,y\n1,2", "incomplete"),
        (content.replace(b"3\n", b"7\n", 1), "newer"),
    ):
        with pytest.raises(ValueError, match=message):
            from_file(bad)
