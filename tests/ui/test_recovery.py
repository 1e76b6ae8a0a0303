"""What is set aside, and what a new session makes of what a tab kept."""

from dataclasses import replace

import numpy as np
import pytest

from data import ReadOptions
from data.checks import Text
from data.dataset import Preparation
from data.preparing.leaving_out import Only
from data.sources import Drawing, ExampleSource, Upload
from lab.catalog import CUT_DECIDES
from lab.course import Course, Step
from lab.lessons import BUILT_IN
from lab.links import from_token, to_file
from lab.segment_settings import EXPLORER, SEGMENT_MODEL, SEGMENT_NAMES, SEGMENT_SETTINGS
from lab.settings import K
from ui.session import recovery
from ui.session.events import Event
from ui.session.lab import Lab
from ui.session.state import EDITED, State
from ui.session.tokens import tokens_of

FILE = Upload(b"a,b,c\n1.5,2,0.3\n1.7,2.2,0.1\n8.5,9,0.4\n8.7,9.5,0.1\n4.4,4,0.5\n", "mine.csv")
CHOSEN = Preparation(columns=("a", "b"))


def recovered(state, *files):
    lab, stored = Lab(state.page), {file.content_id: file.content for file in files}
    tokens = tokens_of(state)
    recovery.take_back(lab, Event({"type": "recover", **tokens.kept, "withheld": tokens.withheld}))
    lab.commit()
    while lab.connection.awaited:
        asked = lab.connection.awaited[0].part.lacks
        recovery.receive(lab, asked, stored.get(asked))
        lab.commit()
    return lab


def test_everything_that_is_set_aside_comes_back_as_no_step():
    later = Upload(FILE.content + b"1,1,1\n", "later.csv")
    state = State().using(FILE, CHOSEN).attaching("new_rows", later).drawn(Drawing((1, 2, 30, 40)))
    state = state.teaching(Course("Mine", BUILT_IN.steps[:1])).teaching(Course("Theirs", BUILT_IN.steps[1:2]))
    lab = recovered(state, FILE, later)
    assert (lab.state, lab.history.earlier) == (state, None)


def test_an_edited_example_leaves_the_way_back_to_my_file():
    edited = Upload(b"x\ty\n1.5\t2\n3.5\t4.5\n", "Six points (edited)", private=False, typed=True)
    state = (
        State().using(FILE, CHOSEN).using(ExampleSource("six"), Preparation()).using(edited, Preparation())
    )
    again = recovered(state, FILE, edited).state
    assert (state.shelved_file.upload, again.shelved_file.upload, again.source) == (FILE, FILE, edited)


@pytest.mark.parametrize(
    "again", [replace(FILE, name="copy.csv"), Upload(FILE.content + b"1,1,1\n", FILE.name)]
)
def test_the_settings_of_a_missing_file_go_to_its_content_or_its_name(again):
    lab = recovered(recovered(State().using(FILE, CHOSEN).having(K.to(3))).state)
    lab.use_file(again.content, again.name)
    lab.commit()
    assert (lab.dataset.source.content, lab.dataset.prepared.chosen, lab[K]) == (again.content, ("a", "b"), 3)
    assert lab.state.lacking is None


def with_work_on(upload):
    """Each choice that can quote the table says "secret"."""
    lab = Lab("segments")
    lab.use_table(replace(upload, options=ReadOptions(missing_codes=(("secret", "-1"),))))
    lab.prepare_with(roles=(("secret", "describing"),), only=Only.of([1, 1, 1, 1, 0], "secret under 9"))
    lab.commit()
    texts = (each for each in SEGMENT_SETTINGS if isinstance(each.spec, Text))
    lists = (each for each in SEGMENT_SETTINGS if isinstance(getattr(each.spec, "item", None), Text))
    lab.set(K.to(3), *(each.to("secret") for each in texts), *(each.to(("0.5:1 secret",)) for each in lists))
    lab.commit()
    return lab


SECRET = Upload(FILE.content.replace(b"c", b"secret"), FILE.name)


def test_an_entry_of_the_history_quotes_nothing_of_a_private_table():
    state = with_work_on(SECRET).state
    state = state.teaching(Course().adding([Step("", state)]))
    for each in (state, state.drawn(Drawing((1, 2, 3, 4), names=("secret", "b"), private=True))):
        tokens = tokens_of(each)
        kept = [tokens.link, tokens.kept["state"], *(part["token"] for part in tokens.kept["aside"])]
        assert not [token for token in kept if token and "secret" in repr(from_token(token))]
        assert recovered(each, SECRET).state == each
    assert from_token(tokens_of(state).kept["state"]).settings[K.name] == 3


def test_the_work_on_a_table_outlasts_a_refused_file_and_an_edit():
    lab = with_work_on(SECRET)
    work = [lab[each] for each in (SEGMENT_MODEL, SEGMENT_NAMES, EXPLORER)]
    lab.use_file(b"id\n1\n", "bad.csv")
    lab.commit()
    assert (lab.state.refused.upload.name, lab.state.source.name) == ("bad.csv", FILE.name)
    edited = replace(
        lab.state.source, content=SECRET.content.replace(b"1.5", b"1.6"), name=FILE.name + EDITED
    )
    lab.use(edited, lab.state.preparation)
    lab.commit()
    assert lab.state.source == edited
    assert [lab[each] for each in (SEGMENT_MODEL, SEGMENT_NAMES, EXPLORER)] == work


def test_a_course_is_set_aside_once_by_each_other_course():
    mine, theirs = Course("Mine").adding(BUILT_IN.steps[:1]), Course("Theirs").adding(BUILT_IN.steps[:2])
    lab = Lab("kmeans")
    for course in (mine, mine, theirs, theirs):
        lab.use_file(to_file(course.opening()), "course.clusterlab")
        lab.commit()
    assert (lab.state.course, lab.state.shelved_courses) == (theirs, (mine,))
    assert lab.state.teaching(mine).shelved_courses == (theirs,)


@pytest.mark.parametrize(
    "next_data", [Upload(FILE.content + b"1,1,1\n", FILE.name), replace(FILE, name="b.csv")]
)
def test_the_cut_search_does_not_stay_on_for_the_next_upload(next_data):
    lab = Lab("ercan")
    for upload in (FILE, next_data):
        lab.set(CUT_DECIDES.to(True))
        lab.commit()
        lab.use_file(upload.content, upload.name)
        lab.commit()
        assert not lab[CUT_DECIDES]


@pytest.mark.parametrize(("x", "same_sheet"), [(3.25, True), (500.0, False)])
def test_a_drawing_holds_edited_points_on_a_sheet_that_fits(x, same_sheet):
    xy = np.array([[x, 1.0], [2.0, 4.0]])
    edited = Drawing((5, 5)).holding(xy)
    assert np.array_equal(edited.table().frame, xy)
    assert (edited.origin == Drawing().origin) == same_sheet
