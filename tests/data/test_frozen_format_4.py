"""What users kept in format 4. That release made the samples: never regenerate them."""

import json
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from benchmarks.serving import ROOT
from lab.hosted import TABLES_VARIABLE
from lab.links import from_file, from_link
from lab.segment_settings import EXPLORER
from segments.explorer import View

FROZEN = Path(__file__).parent / "frozen"
VIEWS = json.loads((FROZEN / "format-4-views.json").read_text("utf-8"))


@pytest.fixture(autouse=True)
def hosted_tables(monkeypatch):
    monkeypatch.setenv(TABLES_VARIABLE, str(FROZEN / "format-4-tables"))


def saved(name):
    return from_file((FROZEN / f"format-4-{name}.clusterlab").read_bytes())


@pytest.mark.parametrize("name", VIEWS)
def test_a_link_and_a_file_hold_the_same_columns_and_view(name):
    wanted, snapshot = VIEWS[name], saved(name)
    assert from_link(wanted["link"]) == snapshot
    assert list(snapshot.dataset().prepared.chosen) == wanted["columns"]
    assert (
        json.loads(View.from_text(snapshot.settings[EXPLORER.name]).to_text() or "{}") == wanted["explorer"]
    )


@pytest.mark.parametrize("name", VIEWS)
def test_the_page_shows_the_same_segments_without_a_search(name, monkeypatch):
    monkeypatch.delattr("ui.panels.segments.partition.asked_for")
    wanted, app = VIEWS[name], AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    app.query_params["s"] = wanted["link"].partition("s=")[2]
    app.run().switch_page("pages/segments.py").run()
    assert "".join(map(str, app.session_state.lab.screen.offered.first().labels)) == wanted["labels"]
    assert set(wanted["typed"]) <= {box.value for box in app.text_input}


def test_a_course_has_its_hosted_table_its_upload_and_its_example():
    course = saved("course").course
    assert from_link((FROZEN / "format-4-course.txt").read_text("utf-8").strip()).course == course
    assert [(step.question, len(step.snapshot.dataset().prepared.X)) for step in course.steps] == [
        ("Which shops go together?", 120),
        ("And the members?", 180),
        ("Why does this fail?", 400),
    ]
    assert [step.is_hosted for step in course.steps] == [True, False, False]
