"""From a table to its answer, and from there to the animations."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from benchmarks.serving import ROOT
from data import By
from data.example_tables import TABLES
from lab.catalog import K_MAX
from lab.links import from_file, to_file
from lab.segment_settings import SEGMENTS_BY, SEGMENTS_VIEW
from lab.settings import K
from ui.session.address import FILE_VARIABLE, arrive

RANDOM = np.random.default_rng(0)
THREE = pd.DataFrame(
    (RANDOM.normal(size=(60, 2)) + np.repeat([[0, 0], [20, 0], [0, 20]], 20, axis=0)).round(2),
    columns=["x", "y"],
)


def start(page="dataset", **query):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    app.session_state.lab = arrive(page, query)
    return go(app, page)


def go(app, page=None):
    app.switch_page(f"pages/{page or app.session_state.lab.state.page}.py").run()
    assert not app.exception
    assert "cl-error" not in text(app)
    return app


def text(app):
    return " ".join(html.proto.body for html in app.get("html"))


def drop(app, frame, name="mine.csv"):
    app.session_state.lab.use_file(frame.to_csv(index=False).encode(), name)
    return go(app)


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    return go(app)


def test_a_table_leads_to_its_answer_and_one_click_plays_its_search():
    app = drop(start(), THREE)
    lab, names = app.session_state.lab, [box.value for box in app.text_input]
    assert (lab.state.page, len(names)) == ("segments", 3)
    press(app, "Watch how this was found")
    assert (lab.state.page, lab[SEGMENTS_VIEW]) == ("segments", "watch")
    assert not app.exception
    assert not lab[SEGMENTS_BY]


def test_the_methods_start_from_the_k_that_was_found():
    assert go(drop(start(), THREE), "hierarchy").session_state.lab[K] == 3


def test_a_methods_page_stays_and_the_last_tables_numbers_do_not():
    app = drop(start("kmeans"), THREE)
    lab = app.session_state.lab
    lab.set(K.to(7), K_MAX.to(3), SEGMENTS_BY.to("kmeans"))
    drop(go(app), THREE + 1)
    assert lab.state.page == "kmeans"
    assert [lab[each] for each in (K, K_MAX, SEGMENTS_BY)] == [4, 12, ""]


def test_a_file_on_the_command_line_opens_on_its_answer(tmp_path, monkeypatch):
    THREE.to_csv(tmp_path / "mine.csv", index=False)
    monkeypatch.setenv(FILE_VARIABLE, str(tmp_path / "mine.csv"))
    assert arrive("dataset", {}).state.page == "segments"


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table.title)
def test_an_example_table_is_answered_with_no_doubt(table):
    app = press(start(), table.title)
    assert app.session_state.lab.state.page == "segments"
    assert len(app.text_input) > 1
    assert "cl-warning" not in text(app)
    assert not [button for button in app.button if (button.key or "").startswith("settle")]


def test_one_click_makes_a_row_for_each_customer_and_a_saved_file_keeps_that():
    log = TABLES[1].rows(np.random.RandomState(1)).query("Customer < 'C0080'")
    app = drop(start(), log)
    assert "“Customer” repeats" in text(app)
    lab = press(app, "Make one row for each").session_state.lab
    assert "repeats:" not in text(app)
    assert len(lab.dataset.prepared.X) == 79
    chosen = replace(
        lab.state.preparation, by=By("Customer", order=None, as_of="2025-06-30"), leave_out=("C0001",)
    )
    assert from_file(to_file(replace(lab.state, preparation=chosen))).preparation == chosen


def test_only_a_doubt_that_could_change_the_answer_interrupts():
    rows = THREE.assign(
        land=[*(f"Land {n}" for n in range(58)), "World", "Euro area"], x=THREE.x.astype(object)
    )
    rows.loc[3, "x"] = "oops"
    app = drop(start(), rows)
    lab = app.session_state.lab
    assert "oops" in lab.dataset.as_read.warnings[0]
    assert "oops" not in text(app)
    press(app, "Leave them out")
    assert not {58, 59} & set(lab.dataset.prepared.rows)


def test_an_empty_paste_says_so_and_refuses_no_file():
    app = start()
    app.session_state.lab.set(("data_view", "upload"))
    press(go(app), "Use these rows")
    assert "The box is empty" in text(app)
    assert app.session_state.lab.state.refused is None
