"""What is set aside, and what a new session makes of what a tab kept."""

from dataclasses import replace

import numpy as np
import pytest

from data.dataset import Preparation
from data.sources import Drawing, ExampleSource, Upload
from lab.course import Course
from lab.lessons import BUILT_IN
from lab.links import to_file
from lab.settings import K
from ui.session import recovery
from ui.session.events import Event
from ui.session.lab import Lab
from ui.session.state import State
from ui.session.tokens import tokens_of

FILE = Upload(b"a,b,c\n1.5,2,0.3\n1.7,2.2,0.1\n8.5,9,0.4\n8.7,9.5,0.1\n4.4,4,0.5\n", "mine.csv")
CHOSEN = Preparation(columns=("a", "b"))


def recovered(state, *files):
    lab, stored = Lab(state.page), {file.content_id: file.content for file in files}
    recovery.take_back(lab, Event({"type": "recover", **tokens_of(state).kept}))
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


def test_a_course_is_set_aside_once_by_each_other_course():
    mine, theirs = Course("Mine").adding(BUILT_IN.steps[:1]), Course("Theirs").adding(BUILT_IN.steps[:2])
    lab = Lab("kmeans")
    for course in (mine, mine, theirs, theirs):
        lab.use_file(to_file(course.opening()), "course.clusterlab")
        lab.commit()
    assert (lab.state.course, lab.state.shelved_courses) == (theirs, (mine,))
    assert lab.state.teaching(mine).shelved_courses == (theirs,)


@pytest.mark.parametrize(("x", "same_sheet"), [(3.25, True), (500.0, False)])
def test_a_drawing_holds_edited_points_on_a_sheet_that_fits(x, same_sheet):
    xy = np.array([[x, 1.0], [2.0, 4.0]])
    edited = Drawing((5, 5)).holding(xy)
    assert np.array_equal(edited.table().frame, xy)
    assert (edited.origin == Drawing().origin) == same_sheet
