import numpy as np

from data.examples import TWENTY_POINTS
from tests.browser.driver import circle


def test_tools_undo_clear_and_replace(visitor):
    visitor.open().view("Draw").press("Point")
    for x in range(2, 14):
        visitor.page.mouse.click(*visitor.pixel(x, 5, "pad"))
    visitor.shows("Your drawing: 12 rows")
    visitor.press("Erase").drag([(1.8, 5), (4.2, 5)], "pad")
    visitor.shows("Your drawing: 9 rows")
    visitor.press("Undo").shows("Your drawing: 12 rows")
    visitor.press("Clear").shows("Blobs: 400 rows")
    visitor.press("Undo").go("k-means").go("Data")
    assert visitor.drawn == 12
    visitor.view("Examples").press("Six points").view("Draw").press("Replace this drawing")
    assert visitor.drawn == 6
    assert visitor.key("Control+z").idle().drawn == 12


def test_touch_and_pen_draw_without_scrolling(arrive):
    visitor = (
        arrive(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True).open().view("Draw")
    )
    # The pad reaches below the first screen, so a downward stroke has room to scroll the page back.
    visitor.page.locator(".cl-pad").scroll_into_view_if_needed()
    top = visitor.pixel(8, 9, "pad")
    visitor.touch([visitor.pixel(8, y, "pad") for y in range(9, 0, -1)])
    by_touch = visitor.idle().drawn
    assert by_touch > 10
    assert visitor.pixel(8, 9, "pad") == top

    session = visitor.page.context.new_cdp_session(visitor.page)
    for kind, x in (("mousePressed", 2), ("mouseMoved", 6), ("mouseReleased", 6)):
        across, down = visitor.pixel(x, 5, "pad")
        event = {
            "type": kind,
            "x": across,
            "y": down,
            "button": "left",
            "clickCount": 1,
            "pointerType": "pen",
        }
        session.send("Input.dispatchMouseEvent", event)
    assert visitor.drawn > by_touch
    visitor.shows(f"Your drawing: {visitor.drawn} rows")


def test_data_is_taken_into_the_pad_exactly_and_takes_both_edits_and_strokes(visitor):
    visitor.open_state("dataset", "twenty", data_view="draw").press("Take the current data into the pad")
    assert visitor.drawn == 20
    assert np.array_equal(visitor.go("k-means").layer("points", "xy").reshape(-1, 2), TWENTY_POINTS)
    visitor.go("Data").view("Table").set_first_cell("0.25").view("Draw").press("Point")
    visitor.click_at(2, 1, "pad").shows("Your drawing: 21 rows")
    assert visitor.view("Examples").layer("points", "xy")[0] == 0.25


def test_a_reload_keeps_a_drawing_that_is_too_large_for_a_link_or_not_in_use(visitor):
    visitor.open_state("dataset", size=3000, data_view="draw").press("Take the current data into the pad")
    visitor.drag(circle(0, 0, 1, 8), "pad")
    count = visitor.idle().drawn
    assert "s=" not in visitor.page.url
    visitor.page.reload()
    visitor.shows(f"Your drawing: {count:,} rows")

    visitor.idle().view("Examples").press("Moons").page.reload()
    visitor.idle().shows("Moons: 400 rows")
    assert visitor.view("Draw").drawn == count
