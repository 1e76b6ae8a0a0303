"""Whatever a visitor does, there is a way back."""

import numpy as np
import pytest
from playwright.sync_api import expect

from algorithms import DeterministicAnnealing
from data.examples import EXAMPLES
from tests.browser.driver import circle

ROWS = b"a,b,c,d\n1.5,200,3.1,0.4\n1.7,220,2.2,0.1\n8.5,900,7.7,0.9\n8.7,950,9.1,0.3\n4.4,400,5.5,0.6\n"
GAPS = (
    b"name,a,b,c,d\nAl,1.5,,,\nBo,,2.5,,\nCy,,,3.5,\nDi,,,,7.1\n"
    b"Ed,2.2,,,\nFay,,6.5,,\nGus,,,0.4,\nHal,,,,1.3\n"
)

HOLD_MESSAGES = """() => {
    const { send } = WebSocket.prototype;
    window.held = [];
    WebSocket.prototype.send = function (message) { held.push(send.bind(this, message.slice())); };
    window.stopHolding = () => { WebSocket.prototype.send = send; };
}"""


def has_k(visitor, k):
    expect(visitor.box("Clusters k")).to_have_value(str(k))
    return visitor.idle()


def test_back_and_forward_retrace_settings_lessons_and_the_homework(visitor):
    visitor.open_state("ercan", "moons", k=2).go("k-means").type("Clusters k", 6).key(
        "ArrowRight", "ArrowRight"
    )
    visitor.press("Open the homework").shows("Twenty points: 20 rows")
    visitor.press("Lessons").press("Three or nine").shows("Deterministic annealing")
    visitor.idle().page.go_back()
    visitor.shows("Twenty points: 20 rows")
    visitor.idle().page.go_back()
    visitor.shows("Moons: 400 rows")
    assert has_k(visitor, 6).position == 2
    visitor.page.go_back()
    has_k(visitor, 2).page.go_forward()
    has_k(visitor, 6).page.go_forward()
    visitor.shows("Twenty points: 20 rows")
    visitor.idle().page.reload()
    visitor.idle().page.go_back()
    has_k(visitor, 6).shows("Moons: 400 rows")


def test_undo_and_redo_by_button_and_key_bring_an_upload_back(visitor):
    visitor.open().upload("mine.csv", ROWS).go("k-means").type("Clusters k", 5).type("Clusters k", 3)
    visitor.press("Open the homework").press("Undo").shows("mine.csv: 5 rows")
    has_k(visitor, 3).key("Control+z")
    has_k(visitor, 5).key("Control+Shift+z")
    has_k(visitor, 3).press("Redo").shows("Twenty points: 20 rows")
    visitor.page.go_back()
    visitor.shows("mine.csv: 5 rows")


def test_a_reload_keeps_the_step_and_tau(visitor):
    visitor.open_state("kmeans", position=1, start="random").key(*["ArrowRight"] * 4).page.reload()
    assert visitor.idle().position == 5
    visitor.go("Softmax").type("Exact τ", 0.37).page.reload()
    visitor.idle().says("At τ = 0.37")
    assert visitor.go("k-means").position == 5


@pytest.mark.parametrize("pause", [0, 400])
def test_every_click_places_a_centre(visitor, pause):
    visitor.open_state("kmeans", size=30_000, start="hand", k=1, centres=[[0, 0]])
    places = circle(0, 0, 3, 6)[:-1]
    for pixel in [visitor.pixel(*place) for place in places]:
        visitor.page.mouse.click(*pixel, delay=40)
        visitor.page.wait_for_timeout(pause)
    has_k(visitor, 7).says("Start: 7 centres")
    assert np.allclose(visitor.layer("centres", "xy").reshape(-1, 2)[1:], places, atol=0.1)
    has_k(visitor.press("Undo"), 6)


@pytest.mark.parametrize("first", ["a setting", "an event"])
def test_a_change_survives_the_late_answer_to_an_earlier_one(visitor, first):
    page = visitor.open_state("kmeans", k=3).page
    page.evaluate(HOLD_MESSAGES)
    if first == "a setting":
        visitor.type("Seed", 7)
    else:
        page.evaluate("document.querySelector('.cl-shell').widget.emit('delivered', { file: 'none' })")
    page.wait_for_function("held.length >= 1")
    visitor.type("Clusters k", 5)
    page.wait_for_function("held.length >= 2")
    page.evaluate("stopHolding()")
    while page.evaluate("held.length"):  # On a slow machine the outbox has sent its event again.
        page.evaluate("held.shift()()")
        visitor.idle()
    assert len(has_k(visitor.type("Seed", 8), 5).layer("centres", "xy")) == 2 * 5


@pytest.mark.parametrize("leave", ["view", "page"])
def test_an_edited_cell_holds_without_a_word(visitor, leave):
    visitor.open_state("dataset", "six", data_view="table", k=2)
    visitor.edit_first_cell("9.5")
    visitor.view("Examples") if leave == "view" else visitor.go("k-means")
    visitor.shows("(edited): 6 rows")
    assert visitor.idle().layer("points", "xy")[0] == 9.5
    visitor.key("Control+z", "Control+z").shows("Six points: 6 rows")


def test_a_refused_file_leaves_the_way_back_and_can_be_mended(visitor):
    visitor.open().upload("mine.csv", ROWS).view("Examples").press("Blobs")
    visitor.upload("photo.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256))).shows(
        "The previous data is still in use"
    )
    visitor.shows("Blobs: 400 rows")
    visitor.upload("gaps.csv", GAPS).shows("The previous data is still in use")
    visitor.press("Use this file").shows("Too many rows lack values")
    visitor.press("Back to my file").shows("mine.csv: 5 rows")

    visitor.upload("gaps.csv", GAPS).page.get_by_text("Fill in missing values").click()
    visitor.idle().press("Use this file").shows("gaps.csv: 8 rows, 4 columns")
    visitor.go("k-means").press("Open the homework").shows("Twenty points: 20 rows")
    visitor.press("Change data").press("Back to my file").shows("gaps.csv: 8 rows, 4 columns")


def test_softmax_shows_the_annealed_centres_and_undo_returns(visitor):
    X = EXAMPLES["blobs"].rows()[["x", "y"]].to_numpy()
    history = DeterministicAnnealing(4, random_state=0).fit(X).history_
    step = next(index for index, each in enumerate(history) if len(each.centers) == 3) + 1
    visitor.open_state("annealing", position=step).press("Softmax at this τ").shows(
        "3 centres from Annealing"
    )
    shown = visitor.layer("centres", "xy").reshape(-1, 2)
    assert np.allclose(sorted(shown.tolist()), sorted(history[step].centers.tolist()))
    assert visitor.position == pytest.approx(1 / history[step].beta, rel=1e-3)
    visitor.press("Undo").shows("Deterministic annealing")
    assert visitor.idle().position == step
    assert len(has_k(visitor.go("Softmax"), 4).layer("centres", "xy")) == 8


def test_a_file_is_read_differently_and_the_choices_that_still_apply_stay(visitor):
    visitor.open().upload("mine.csv", ROWS)
    for column in "dc":
        visitor.leave_out(column)
    visitor.shows("mine.csv: 5 rows, 2 columns")
    visitor.page.get_by_text("Read it differently").click()
    visitor.page.wait_for_timeout(600)  # A menu closes if the expander is still moving it.
    visitor.choose("Separator", "Comma").shows("mine.csv: 5 rows, 2 columns")
    assert np.allclose(visitor.layer("points", "xy").reshape(-1, 2).std(axis=0), 1)

    visitor.upload("years.csv", b"2020,2021\n1.5,2.5\n3.5,4.5\n5.5,6.5\n")
    visitor.page.get_by_text("Read it differently").click()
    visitor.page.wait_for_timeout(600)
    visitor.choose("First row", "Data").shows("years.csv: 4 rows")
    visitor.choose("First row", "Column names").shows("years.csv: 3 rows")
