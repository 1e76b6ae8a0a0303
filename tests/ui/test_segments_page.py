"""Which segments the Segments page shows, where their names go, and how they are steered."""

import json
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from algorithms import UserError
from benchmarks.serving import ROOT
from data.conditions import Range
from data.dataset import FOR_UPLOADS, Preparation
from data.sources import ExampleSource, Upload
from data.writing.packing import labels_to_text
from lab.catalog import CUT_DECIDES
from lab.course import Snapshot
from lab.links import from_file, from_record, to_file, to_link, to_token
from lab.script import reproducing_script
from lab.segment_settings import (
    MIN_PERCENT,
    SEGMENT_COUNTS,
    SEGMENT_NAMES,
    SEGMENTS_OF_ALL_ROWS,
    SEGMENTS_VIEW,
)
from lab.settings import complete
from segments import Segments
from segments.explorer import Selection
from ui.panels.segments import answer, only, steering
from ui.panels.segments.naming import named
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
    assert len(to_link(kept, "")) > 10_000
    assert len(to_link(replace(kept, page="ercan"), "")) < 200
    assert from_file(to_file(replace(kept, page="ercan"))).settings["segment_labels"] == labels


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


def make_shops():
    """Three regions of 60 shops, and in each of them two sizes."""
    random, region, is_large = np.random.default_rng(0), np.arange(180) % 3, np.arange(180) % 2
    columns = {
        "rain": np.array([20, 60, 100])[region],
        "sun": np.array([90, 20, 70])[region],
        "wind": np.array([30, 40, 110])[region],
        "staff": 30 + 40 * is_large,
        "floor": 50 + 40 * is_large,
    }
    return pd.DataFrame({name: random.normal(means, 3).round(1) for name, means in columns.items()})


SHOPS = make_shops()
UPLOAD = Upload(SHOPS.to_csv(index=False).encode(), "shops.csv")


@pytest.fixture
def app():
    snapshot = Snapshot("segments", UPLOAD, FOR_UPLOADS, complete({"segment_counts": [3]}))
    return opened(to_token(snapshot), "segments")


def lab_of(app):
    return app.session_state.lab


def found_on(app):
    return named(lab_of(app), answer.stored(lab_of(app)))


def undo(app):
    lab_of(app).revisit(lab_of(app).history.earlier)
    return app.run()


def selection(mask, label="Chosen"):
    return Selection(np.asarray(mask), (), label)


def run_script(app, folder):
    lab = lab_of(app)
    (folder / UPLOAD.name).write_bytes(UPLOAD.content)
    script = reproducing_script(lab.dataset, lab.screen.offered.first().code, names(app))
    (folder / "again.py").write_text(script, "utf-8")
    subprocess.run([sys.executable, "again.py"], cwd=folder, env={"PYTHONPATH": str(ROOT)}, check=True)
    return pd.read_csv(folder / "clustered.csv")


def test_a_split_leaves_the_others_alone_and_is_one_undo(app):
    app.text_input[2].set_value("Mine").run()
    before = found_on(app)
    after = found_on(app.button(key="split_0").click().run())
    assert after.k > 3
    assert (after.names[1:3], after.colours[1:3]) == (before.names[1:], before.colours[1:])
    assert np.array_equal(after.clusters[before.clusters > 0], before.clusters[before.clusters > 0])
    assert "cl-tree" in said(app)
    assert names(undo(app)) == before.names


def test_edits_and_names_are_in_the_link_and_in_the_script(app, tmp_path):
    app.button(key="split_0").click().run()
    steering.merge(lab_of(app), found_on(app), (1, 2))
    steering.make_segment(lab_of(app), found_on(app.run()), selection(SHOPS["floor"] > 93))
    app.run().text_input[-1].set_value("Roomy").run()
    assert len(found_on(app).edits) == 3

    again = opened(to_token(lab_of(app).state), "segments")
    assert (names(again), shown(again).tolist()) == (names(app), shown(app).tolist())
    written = run_script(app, tmp_path)
    assert written["cluster"].tolist() == shown(app).tolist()
    assert (written["cluster_name"] == "Roomy").equals(SHOPS["floor"] > 93)


@pytest.mark.parametrize("kind", ["offer_", "rung_"])
def test_a_click_on_another_answer_gives_exactly_that_one(app, kind):
    first, offers = shown(app), answer.held(lab_of(app))["offers"][1]
    button = next(each for each in app.button if (each.key or "").startswith(kind))
    rungs = {f"rung_{rung.labels.max() + 1}": rung.labels for rung in offers.ladder}
    promised = rungs[button.key] if kind == "rung_" else offers.alternatives[0].clusters
    assert np.array_equal(shown(button.click().run()), promised)
    assert np.array_equal(shown(opened(to_token(lab_of(app).state), "segments")), promised)
    assert np.array_equal(shown(undo(app)), first)


def test_only_these_holds_on_every_page_and_the_way_back_restores_the_edits(app, tmp_path):
    app.button(key="split_0").click().run().text_input[0].set_value("Mine").run()
    before, is_wet = (names(app), shown(app).tolist()), SHOPS["rain"] > 80
    only.keep_only(lab_of(app), selection(is_wet, "Wet"))
    count(app.run()).set_value("2").run()
    assert "2 segments in 60 rows" in said(app)
    assert "Mine" not in said(app)
    written = run_script(app, tmp_path)["cluster"]
    assert written.dropna().tolist() == written[is_wet].tolist() == shown(app).tolist()

    app = opened(to_token(lab_of(app).state), "kmeans")
    assert len(shown(app)) == 60
    go(app.button(key="way_back").click().run(), "segments")
    assert (names(app), shown(app).tolist()) == before


def test_later_rows_are_narrowed_as_the_first_were_and_every_file_names_the_part(app):
    is_wet, is_large = SHOPS["rain"] >= 50, SHOPS["staff"] >= 50
    only.keep_only(lab_of(app), Selection(is_wet.to_numpy(), (Range("rain", 50),), "Wet"))
    only.leave_out(lab_of(app.run()), Selection(is_large.to_numpy(), (Range("staff", 50),), "Large"))
    found = found_on(opened(to_token(lab_of(app.run()).state), "segments"))
    for segments in (found, Segments.from_bytes(found.to_bytes())):
        assert segments.findings().table == "shops.csv, only “Wet”, without “Large”"
        assigned = segments.assign(SHOPS)
        assert assigned["cluster"].notna().equals(is_wet & ~is_large)
        assert assigned["why"][0].startswith("It is outside the part that was segmented")
        shares = segments.compare(SHOPS).shares
        assert shares["n_now"].tolist() == shares["n_then"].tolist()


def test_a_part_that_no_conditions_pick_out_is_compared_with_a_doubt(app):
    only.keep_only(lab_of(app), selection(SHOPS["rain"] > 50))
    notices = found_on(app.run()).compare(SHOPS).notices
    assert [each.kind for each in notices if each.severity == "doubt"] == ["part"]


def test_rows_that_all_have_one_outcome_are_segmented_without_it():
    rows = SHOPS.assign(closed=np.where(np.random.default_rng(0).random(180) < 0.4, "yes", "no"))
    upload = Upload(rows.to_csv(index=False).encode(), "shops.csv")
    snapshot = Snapshot("segments", upload, replace(FOR_UPLOADS, outcome="closed"), complete({}))
    app = opened(to_token(snapshot), "segments")
    only.keep_only(lab_of(app), selection(rows["closed"] == "yes"))
    assert len(shown(app.run())) == (rows["closed"] == "yes").sum()
    assert "no longer explained" in said(app)


@pytest.mark.parametrize("kind", ["offer_", "rung_"])
def test_a_segment_made_by_hand_and_its_name_outlast_another_answer(app, kind):
    is_roomy = SHOPS["floor"] > 93
    steering.make_segment(lab_of(app), found_on(app), selection(is_roomy))
    app.run().text_input[-1].set_value("Roomy").run()
    next(each for each in app.button if (each.key or "").startswith(kind)).click().run()
    assert names(app)[-1] == "Roomy"
    assert np.array_equal(shown(app) == shown(app).max(), is_roomy)


def test_the_name_of_a_merged_segment_waits_for_it_in_silence(app):
    app.text_input[0].set_value("Mine").run()
    steering.merge(lab_of(app), found_on(app), (0, 1))
    assert "Mine" not in names(app.run())
    assert "cannot be shown" not in said(app)
    count(app).set_value("2").run()
    assert names(count(app).set_value("3").run())[0] == "Mine"


def test_leaving_out_adds_up_and_refuses_to_leave_nothing(app):
    only.leave_out(lab_of(app), selection(SHOPS["rain"] > 80))
    only.leave_out(lab_of(app.run()), selection(SHOPS["staff"] > 50))
    assert len(shown(app.run())) == 60
    with pytest.raises(UserError, match="too few"):
        only.leave_out(lab_of(app), selection(np.ones(180, dtype=bool)))
    assert len(shown(undo(app))) == 120


def test_a_segment_made_by_hand_outlasts_leaving_out_a_whole_other_one(app):
    is_wet, is_roomy = SHOPS["rain"] > 80, (SHOPS["rain"] < 40) & (SHOPS["floor"] > 70)
    steering.make_segment(lab_of(app), found_on(app), selection(is_wet & (SHOPS["floor"] > 70), "Soaked"))
    steering.make_segment(lab_of(app), found_on(app.run()), selection(is_roomy, "Roomy"))
    only.leave_out(lab_of(app.run()), selection(is_wet))
    assert names(app.run())[-1] == "Roomy"
    assert np.array_equal(shown(app) == shown(app).max(), is_roomy[~is_wet])
    assert "without the segment “Soaked”" in said(app)


def test_the_way_back_restores_a_partition_with_noise():
    labels = np.where(np.arange(180) < 5, -1, np.arange(180) % 3)
    settings = complete({"segments_by": "dbscan", "segment_labels": labels_to_text(labels)})
    app = opened(to_token(Snapshot("segments", UPLOAD, FOR_UPLOADS, settings)), "segments")
    before = shown(app)
    assert (before < 0).sum() == 5
    only.keep_only(lab_of(app), selection(SHOPS["rain"] > 80))
    assert np.array_equal(shown(app.run().button(key="way_back").click().run()), before)


def test_an_edit_keeps_names_that_are_equal_spaced_or_just_typed(app):
    count(app).set_value("6").run()
    for cluster, name in enumerate(["Mine", "Mine", "Two  spaces"]):
        app.text_input[cluster].set_value(name).run()
    assert "cannot be shown" not in said(app)
    steering.merge(lab_of(app), found_on(app), (4, 5))
    assert names(app.text_input[3].set_value("Late").run())[:4] == ["Mine", "Mine (2)", "Two spaces", "Late"]
    assert len(names(app)) == 5


def test_every_view_shows_a_single_segment(app):
    steering.merge(lab_of(app), found_on(app), (0, 1, 2))
    for view in SEGMENTS_VIEW.spec.options:
        lab_of(app).set(SEGMENTS_VIEW.to(view))
        assert "1 segment in 180 rows" in said(go(app, "segments"))


def test_the_way_back_from_a_damaged_link_finds_the_segments_anew(app):
    only.keep_only(lab_of(app), selection(SHOPS["rain"] > 80))
    lab_of(app).set(SEGMENTS_OF_ALL_ROWS.to('{"segments_by": 7}'))
    assert len(shown(app.run().button(key="way_back").click().run())) == 180


def test_more_like_these_finds_the_cut_of_the_examples(app):
    for rows in ([0, 2, 4], [1, 3, 5]):
        steering.more_like(lab_of(app), found_on(app), selection(SHOPS.index.isin(rows)))
        app.run()
    assert names(app) == ["Like selection 1", "Like selection 2"]
    assert shown(app).tolist() == [0, 1] * 90
    assert len(names(count(app).set_value("3").run())) == 3


def test_limits_and_names_outlast_a_change_of_the_preparation(app):
    count(app).set_value("Within limits…").run().text_input[0].set_value("Mine").run()
    lab = lab_of(app)
    lab.prepare_with(weights=(("rain", 1.2),))
    assert "Mine" in names(app.run())
    assert (lab[SEGMENT_COUNTS], lab[MIN_PERCENT]) == ((3, 7), 5)
    lab.prepare_with(columns=("staff", "floor"))
    assert "“Mine” cannot be shown" in said(app.run())
    assert (lab[SEGMENT_COUNTS], lab[MIN_PERCENT]) == ((3, 7), 5)


def test_the_cut_search_does_not_stay_on_for_the_next_upload(app):
    lab = lab_of(app)
    lab.set(CUT_DECIDES.to(True))
    app.run()
    lab.use_file(SHOPS[:60].to_csv(index=False).encode(), UPLOAD.name)
    assert not lab_of(app.run())[CUT_DECIDES]


@pytest.mark.parametrize("words", [0, 3])
def test_what_is_watched_is_the_search_and_ends_on_the_edited_segments(words, monkeypatch):
    kinds = np.array(["fir", "oak", "elm"])
    rows = SHOPS.assign(
        **{
            f"tree {at}": kinds[(SHOPS[["rain", "sun", "wind"][at]] // 40).astype(int) % 3]
            for at in range(words)
        }
    )
    upload, scenes = Upload(rows.to_csv(index=False).encode(), "shops.csv"), []
    app = opened(to_token(Snapshot("segments", upload, FOR_UPLOADS)), "segments")
    first = shown(app)
    steering.make_segment(lab_of(app), found_on(app), selection(SHOPS["floor"] > 93))
    monkeypatch.setattr("ui.scene.wire.pack", lambda scene: scenes.append(scene) or pack(scene))
    next(each for each in app.run().button if each.label == "Watch how this was found").click().run()
    opening, *searched, answered, edited = scenes[-1].panels[0].layers[0].labels.values
    assert set(opening) == {-1}
    assert any(np.array_equal(each, first) for each in searched)
    assert np.array_equal(answered, first)
    assert np.array_equal(edited, np.array(found_on(app).colours)[shown(app)])
