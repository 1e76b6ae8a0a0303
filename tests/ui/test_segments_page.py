"""Which partition the Segments page shows, and where its names go."""

import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from benchmarks.serving import ROOT
from data.dataset import Preparation
from data.packing import labels_to_text
from data.sources import ExampleSource, Upload
from lab.catalog import SEGMENT_NAMES
from lab.course import Snapshot
from lab.links import from_file, from_record, to_file, to_link, to_token
from ui.scene.wire import pack


def opened(token, page):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=60)
    app.query_params["s"] = token
    return go(app.run(), page)


def example(name, page, **settings):
    source = {"kind": "example", "name": name, "size": 120}
    return opened(to_token(from_record({"page": page, "source": source, "settings": settings})), page)


def go(app, page):
    app.switch_page(f"pages/{page}.py").run()
    assert not app.exception
    assert not [html for html in app.get("html") if "cl-error" in html.proto.body]
    return app


def names(app):
    return [box.value for box in app.text_input]


def count(app):
    return next(box for box in app.selectbox if box.label == "Number of segments")


def shown(app):
    return app.session_state.lab.screen.offered.first().labels


def test_another_pages_partition_and_its_names_survive_in_a_link():
    app = example("moons", "ercan", k=2, neighbours=8)
    curved = shown(app)
    go(app, "segments").text_input[1].set_value("Lower <moon>").run()
    again = opened(to_token(replace(app.session_state.lab.state, page="segments")), "segments")
    assert np.array_equal(shown(again), curved)
    assert (count(again).value, names(again)[1]) == ("From ERCAN", "Lower <moon>")
    assert go(again, "ercan").session_state.lab.screen.legends["ercan"][1] == "Lower <moon>"
    assert "kmeans" not in go(again, "kmeans").session_state.lab.screen.legends


def test_a_name_follows_its_rows_to_another_k_but_not_to_another_table():
    app = example("blobs", "segments", segments_by="kmeans", k=4)
    for cluster in range(4):
        app.text_input[cluster].set_value(f"Mine {cluster}").run()
    count(app).set_value("3").run()
    assert sum(name.startswith("Mine") for name in names(app)) == 2
    count(app).set_value("4").run()
    assert names(app) == [f"Mine {cluster}" for cluster in range(4)]
    app.session_state.lab.use(ExampleSource("six"))
    assert app.run().session_state.lab[SEGMENT_NAMES] == ()


@pytest.mark.parametrize("name", ["uniform", "wine", "upload"])
def test_a_name_typed_in_format_2_is_shown_though_the_rule_has_changed(name):
    """The samples were made by that release, on the partition that it suggested: never regenerate them."""
    frozen = ROOT / "tests" / "data" / "frozen"
    if name == "upload":
        token = to_token(from_file((frozen / "format-2-named.clusterlab").read_bytes()))
    else:
        token = json.loads((frozen / "format-2-named.json").read_text("utf-8"))[name]["token"]
    app = opened(token, "segments")
    assert names(app).count("Mine") == 1
    app.text_input[names(app).index("Mine") - 1].set_value("Yours").run()
    assert {"Mine", "Yours"} <= set(names(app))


def test_a_large_kept_partition_leaves_other_pages_their_links():
    labels = labels_to_text(np.random.RandomState(0).randint(8, size=30_000))
    kept = from_record(
        {"page": "segments", "source": {"kind": "example"}, "settings": {"segment_labels": labels}}
    )
    assert to_link(kept, "") is None
    assert to_link(replace(kept, page="ercan"), "") is not None
    assert from_file(to_file(replace(kept, page="ercan"))).settings["segment_labels"] == labels


def test_words_join_as_categories_and_take_an_order():
    answers, sizes = ["Agree", "Neutral", "Disagree"] * 8, ["pea", "egg", "melon", "pea"] * 6
    rows = pd.DataFrame({"x": np.arange(24) ** 1.1, "answer": answers, "like": sizes}).to_csv(index=False)
    app = opened(to_token(Snapshot(source=Upload(rows.encode(), "a.csv"))), "dataset")
    app.session_state.lab.set(("data_view", "table"))
    app.run()
    app.multiselect(key="dataset_control_columns").set_value(["x", "answer", "like"]).run()
    lab = app.session_state.lab
    assert lab.dataset.prepared.columns == ("x", "answer", "like: egg", "like: melon", "like: pea")
    next(box for box in app.selectbox if box.label == "Column of words").set_value("like").run()
    for word in ("pea", "egg", "melon"):
        app.multiselect(key="dataset_control_order").select(word).run()
    assert lab.state.preparation.orders == (
        ("answer", "Disagree", "Neutral", "Agree"),
        ("like", "pea", "egg", "melon"),
    )


def test_a_look_at_another_page_leaves_named_segments_in_place():
    app = example("blobs", "segments", k=2)
    app.text_input[0].set_value("Mine").run()
    before = names(app)
    assert names(go(go(app, "kmeans"), "segments")) == before
    next(button for button in app.button if button.label == "Use the clusters of k-means").click().run()
    assert len(names(app)) == 2 < len(before)


def test_the_answer_of_choose_k_arrives_as_the_suggestion():
    app = example("moons", "choose_k", segments_by="kmeans")
    answer = shown(app)
    assert count(go(app, "segments")).value == "Suggested"
    assert np.array_equal(shown(app), answer)


def said(app):
    return " ".join(html.proto.body for html in app.get("html"))


def test_a_name_that_is_dropped_or_undone_is_reported():
    app = example("blobs", "segments", segments_by="kmeans", k=4)
    app.text_input[0].set_value("Mine").run()
    lab = app.session_state.lab
    lab.revisit(lab.history.earlier)
    assert "That undid your segment name “Mine”" in said(app.run())
    lab.revisit(lab.history.later)
    assert "Mine" in names(app.run())
    assert "“Mine” cannot be shown" in said(count(app).set_value("20").run())
    next(button for button in app.button if button.label == "Forget unused names").click().run()
    assert lab[SEGMENT_NAMES] == ()


@pytest.mark.parametrize("page", ["choose_k", "hierarchy"])
def test_names_reach_the_legends_of_pages_with_many_partitions(page, monkeypatch):
    app, scenes = example("blobs", "segments", k=4), []
    app.text_input[0].set_value("Mine").run()
    monkeypatch.setattr("ui.scene.wire.pack", lambda scene: scenes.append(scene) or pack(scene))
    go(app, page)
    legends = next(panel for panel in scenes[-1].panels if panel.area == "main").legend.values
    assert {len(legend) for legend in legends if "Mine" in dict(legend).values()} >= {4}
    assert all("Mine" not in dict(legend).values() for legend in legends if len(legend) == 1)


def test_a_partition_from_the_kernel_form_is_named_and_graded():
    app = example("blobs", "choose_k", form="kernel", clusterer="spectral")
    lab = app.session_state.lab
    lab.screen.offered = replace(lab.screen.offered, position=5)
    assert count(go(app, "segments")).value == "From Spectral"
    assert re.search("Distinct groups|Stable segments|Arbitrary", said(app))


def test_the_header_counts_columns_and_not_levels():
    rows = pd.DataFrame({"x": np.arange(24) ** 1.1, "like": ["pea", "egg", "melon"] * 8}).to_csv(index=False)
    state = Snapshot(source=Upload(rows.encode(), "a.csv"), preparation=Preparation(columns=("x", "like")))
    assert "24 rows, 2 columns" in said(opened(to_token(state), "segments"))
