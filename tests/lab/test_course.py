"""Courses in links and files."""

from dataclasses import replace
from pathlib import Path

import pytest

from algorithms import UserError
from data.sources import Drawing, Upload
from lab.course import MAX_STEPS, Course, Snapshot, Step
from lab.lessons import BUILT_IN, LESSONS, lesson_in
from lab.links import from_file, from_record, from_token, to_file, to_link, to_token
from lab.settings import changed, complete, parse_numbers

FROZEN = Path(__file__).parents[1] / "data" / "frozen"
FILE = Upload(b"a,b\n1.5,2\n1.7,2.2\n8.5,9\n8.7,9.5\n", "mine.csv")
DRAWING = Drawing((10, 20, 3000, 400, 2900, 500))
STEPS = [
    Step("", Snapshot("kmeans", FILE, settings=complete({"k": 2})), "Mine", "<b>Wer?</b>", "Ω", (0, 2, -1)),
    Step("", Snapshot("softmax", DRAWING, settings=complete({"k": 2})), "Drawn", moments=(0.5, 20)),
    Step("", Snapshot("ercan", FILE, settings=complete({"k": 2})), "Mine again"),
    LESSONS["rings"],
]
COURSE = Course("Week 1", ()).adding(STEPS)


def titles(course):
    return [step.title for step in course.steps]


def test_a_course_comes_back_whole_with_each_table_stored_once():
    for snapshot in (COURSE.opening(), Snapshot("tell", course=COURSE)):
        assert from_token(to_token(snapshot)) == from_file(to_file(snapshot)) == snapshot
    steps = from_file(to_file(COURSE.opening())).course.steps
    assert steps[0].snapshot.source.content is steps[2].snapshot.source.content


def test_the_frozen_link_and_file_of_a_course_open():
    link = (FROZEN / "format-2-course.txt").read_text().strip()
    for snapshot in (
        from_token(link.split("?s=")[1]),
        from_file((FROZEN / "format-2-course.clusterlab").read_bytes()),
    ):
        course, step = lesson_in(snapshot)
        assert (course.title, titles(course)) == (
            "Week 1",
            ["Mine", "Drawn", "Mine again", "Rings defeat k-means"],
        )
        assert (step.question, step.answer, step.moments) == ("<b>Wer?</b>", "Ω", (0, 2, -1))
        assert [each.snapshot.page for each in course.steps] == ["kmeans", "softmax", "ercan", "kmeans"]
        assert (course.sources[1].cells, course.sources[2].content) == (DRAWING.cells, FILE.content)
        assert changed(course.steps[3].snapshot.settings) == {"k": 2, "start": "random", "neighbours": 12}


def test_the_built_in_course_fits_a_link_and_one_with_a_large_file_does_not():
    assert to_link(Course().adding(BUILT_IN.steps).opening(), "http://host")
    large = Step("", Snapshot(source=Upload(b"1,2\n" * 300_000, "large.csv")))
    assert to_link(Course().adding([LESSONS["soft"], large]).opening(), "http://host") is None


def test_steps_are_moved_and_deleted_and_keep_distinct_names():
    assert (
        titles(COURSE.moving("own-1", 1))[:2] == titles(COURSE.moving("own-2", -1))[:2] == ["Drawn", "Mine"]
    )
    assert COURSE.moving("own-1", -1) == COURSE.moving("own-4", 1) == COURSE
    assert len({step.name for step in COURSE.without("own-2").adding(STEPS).steps}) == 7
    with pytest.raises(UserError, match=f"at most {MAX_STEPS} steps"):
        COURSE.adding(STEPS * 15)


def test_an_upload_in_any_step_needs_consent_and_can_be_left_out_and_given_back():
    assert Snapshot(course=COURSE).private
    bare = COURSE.without_uploads()
    assert [step.missing_file for step in bare.steps] == ["mine.csv", None, "mine.csv", None]
    assert bare.supplied(FILE) == bare.supplied(replace(FILE, name="renamed.csv")) == COURSE


def test_steps_on_two_files_of_one_name_each_get_their_own_rows_back():
    other = replace(FILE, content=FILE.content + b"4,4\n")
    course = Course().adding(Step("", Snapshot("kmeans", file)) for file in (FILE, other))
    kept = from_token(to_token(Snapshot(course=course.without_uploads().without_uploads()))).course
    assert [source.content for source in kept.supplied(other).sources] == [b"", other.content]
    assert kept.supplied(other).supplied(FILE) == course


def test_a_step_that_was_stored_with_only_its_files_name_takes_the_file_of_that_name():
    stored = Course("Week 1", tuple(replace(step, lacks="") for step in COURSE.without_uploads().steps))
    assert stored.supplied(replace(FILE, name="other.csv")) == stored
    assert stored.supplied(FILE) == COURSE


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [
        ("0,5; 2,5", (0.5, 2.5)),
        ("0,5;", (0.5,)),
        ("0, 5", (0, 5)),
        ("0,2,-1", (0, 2, -1)),
        ("0.5,2.5", (0.5, 2.5)),
    ],
)
def test_key_moments_are_read_as_they_were_meant(typed, numbers):
    assert parse_numbers(typed, whole=False) == numbers


def test_a_comma_that_could_be_either_is_asked_about():
    for typed in ("0,5", "0,5 2,5", "0,5, 2,5"):
        with pytest.raises(UserError, match=r"Type 0\.5 for one, or 0, 5 for two"):
            parse_numbers(typed, whole=False)
    assert parse_numbers("0,5", whole=True) == (0, 5)
    with pytest.raises(UserError, match="“0,5” is not a whole number"):
        parse_numbers("0,5; 2", whole=True)


def test_a_lesson_follows_into_its_sequel_and_ends_elsewhere():
    def shown(**changes):
        found = lesson_in(replace(LESSONS["rings"].opening, **changes))
        return found and found[1].name

    assert (shown(), shown(page="ercan"), shown(page="tell"), shown(source=FILE)) == (
        "rings",
        "rings-ercan",
        None,
        None,
    )
    assert shown(settings=complete({})) is None


STATE = {"page": "kmeans", "source": {"kind": "example"}}
STEP = {"name": "a", "state": STATE}


@pytest.mark.parametrize(
    "fault",
    [
        {"steps": [STEP, STEP]},
        {"steps": [{**STEP, "name": "</script>"}]},
        {"steps": [{**STEP, "moments": []}]},
        {"steps": [{**STEP, "block": 1}]},
        {"steps": [{**STEP, "question": "?" * 501}]},
        {"steps": [{**STEP, "state": {"page": "kmeans"}}]},
        {"steps": [{**STEP, "state": {**STATE, "course": {"title": "", "steps": []}}}]},
        {"steps": [{"state": STATE}]},
        {"steps": [7]},
        {"steps": None},
        {"blocks": [5]},
        {"blocks": []},
    ],
)
def test_a_damaged_course_is_refused(fault):
    sound = {"title": "", "steps": [STEP]}
    assert from_record({**STATE, "course": sound}).course.named("a")
    with pytest.raises(UserError):
        from_record({**STATE, "course": sound | fault})
