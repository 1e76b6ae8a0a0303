"""The built-in lessons say what their pages compute, and a visitor's course is part of their state."""

import re
from dataclasses import replace

import pytest
from streamlit.testing.v1 import AppTest

from algorithms import UserError
from benchmarks.serving import ROOT
from data.sources import Upload
from lab.catalog import START
from lab.course import Course, Snapshot, Step
from lab.lessons import BUILT_IN, LESSONS, lesson_in
from lab.links import from_token, to_file, to_token
from ui.jobs.job import Share
from ui.panels.player import lesson_cue
from ui.panels.teaching.course_file import check_moments, course_page, scene_of
from ui.scene.wire import header_of
from ui.session import address, recovery
from ui.session.events import Event
from ui.session.lab import Lab
from ui.session.tokens import tokens_of

FILE = Upload(b"a,b\n1.5,2\n1.7,2.2\n8.5,9\n8.7,9.5\n", "mine.csv")
# What the sentences at a lesson's key moments must say, in order, for its answer to be true.
CLAIMS = {
    "start": "disagree on 135 points",
    "start-many": r"Final SSE 503\.98",
    "soft": "",
    "nested": "1 centre.*3 centres.*9 centres",
    "nested-persistence": "k = 3 .*k = 9 ",
    "rings": r"ARI -?0\.00",
    "rings-ercan": "ARI 1.000",
    "halving": "3 components.*5 components.*halve.*4 components",
    "scatter": r"ARI 0\.[0-4]",
    "tree": r"\{0\} and \{1\} join.*3 clusters remain",
    "tree-moons": "2 clusters remain.*ARI 1.000",
    "density": "Done: 3 clusters.*ARI 1.000",
    "density-unequal": r"Done: \d\d clusters.* \d{3} noise",
    "clouds": r"Done.*ARI 0\.[01]",
    "ellipses": "Done.*ARI 1.000",
    "words": r"drawn by lot.*Done.*“Likes”\. .*ARI 0\.[89]",
    "answers": "ARI 1.000",
    "other-answer": r"ARI -?0\.00",
    "layer": "k-means' own label",
    "layer-training": "no minimum",
    "homework": "A ends at SSE 4.307619 and B at 12.74685",
}


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_stops_where_its_answer_shows(name):
    step = LESSONS[name]
    check_moments(step)
    scene = header_of(scene_of(step)[1])
    said = [] if "temperature" in scene else [scene["captions"][int(moment)] for moment in step.moments]
    assert re.search(CLAIMS[name], " ".join(said))
    assert not re.search("Click a (point|cell)", scene["note"])


@pytest.mark.parametrize(
    ("name", "moment", "cause"),
    [
        ("tree", 6, "no step 6.*0 to 5"),
        ("tree", 1.5, "whole numbers"),
        ("tree", -0.5, "-1"),
        ("soft", 0, "above 0"),
    ],
)
def test_a_key_moment_that_the_run_lacks_is_refused(name, moment, cause):
    with pytest.raises(UserError, match=cause):
        check_moments(replace(LESSONS[name], moments=(1, moment)))


def test_a_step_that_cannot_be_played_is_named():
    table = Step("", Snapshot(settings={**Snapshot().settings, "data_view": "table"}), "Rows")
    lost = Step("", Snapshot("kmeans", replace(FILE, content=b"")), "Lost")
    for step, reason in ((table, "no moving picture"), (lost, "needs mine.csv")):
        with pytest.raises(UserError, match=f"Step 2, “{step.title}”.*{reason}"):
            course_page(Course().adding([LESSONS["soft"], step]), Share(), lambda *shown: None)


def lab_with_a_course():
    lab = Lab("kmeans")
    lab.use(FILE)
    lab.commit()
    lab.edit_course(lambda course: course.adding([Step("", lab.state, "Mine"), LESSONS["soft"]]))
    lab.commit()
    return lab


def test_the_course_outlasts_lessons_and_links_and_is_undone_like_anything_else():
    lab = lab_with_a_course()
    course = lab.state.course
    for go_on in (
        lambda: lab.open_lesson("rings"),
        lambda: lab.restore(Snapshot),
        lambda: lab.open_lesson("own-1"),
    ):
        go_on()
        lab.commit()
        assert lab.state.course == course
    assert lab.dataset.table.name == "mine.csv"
    lab.restore(Course().adding(BUILT_IN.steps).opening)
    lab.commit()
    lab.revisit(lab.history.earlier)
    assert lab.state.course == course


def test_the_tab_keeps_a_course_without_its_uploads_which_come_back_with_the_file():
    lab = lab_with_a_course()
    lab.open_lesson("own-2")
    lab.commit()
    tokens = tokens_of(lab.state)
    assert from_token(tokens.link).course == Course()
    kept = [source for part in tokens.kept["aside"] for source in from_token(part["token"]).sources]
    assert {source.content for source in kept if isinstance(source, Upload)} == {b""}
    again = address.arrive("softmax", {"s": tokens.link})
    held = {**tokens.kept, "withheld": tokens.withheld}
    recovery.take_back(again, Event({"type": "recover", **held, "goesOn": False}))
    again.commit()
    assert [step.missing_file for step in again.state.course.steps] == ["mine.csv", None]
    again.use(FILE)
    again.commit()
    assert again.state.course == lab.state.course


def test_a_course_that_lacks_a_file_says_so_to_both_ends_and_its_clicker_goes_on():
    course = lab_with_a_course().state.course.adding([Step("", Snapshot("kmeans", FILE)), LESSONS["tree"]])
    guest = Lab("dataset")
    guest.use_file(to_file(course.without_uploads().opening()), "course.clusterlab")
    guest.commit()
    ((told, _),) = guest.notices
    assert "lacks the rows of mine.csv, so it skips steps 1 and 3" in told
    assert lesson_cue(*lesson_in(guest.state))["names"] == ["own-2", "own-4"]

    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=60)
    guest.notices, guest.screen.page, guest.screen.dialog = [], "softmax", Event({"type": "share"})
    app.session_state.lab = guest
    assert any(told in html.proto.body for html in app.switch_page("pages/softmax.py").run().get("html"))
    assert app.caption[-1].value.startswith("The file holds everything else.")


def test_only_a_bare_address_means_the_opening_state():
    fresh, linked = (address.arrive("kmeans", query) for query in ({}, {"s": to_token(Snapshot())}))
    linked.commit()
    assert (fresh[START], tokens_of(fresh.state).link) == ("rows", "")
    assert (linked[START], from_token(tokens_of(linked.state).link).settings) == ("best", Snapshot().settings)
    fresh.use(FILE)
    fresh.commit()
    assert fresh[START] == "best"
