"""Forgotten rows are gone from every tab that is closed, every entry of the history, and courses."""

import base64
import json
import re
import zlib

from playwright.sync_api import expect

from tests.browser.driver import Visitor, circle, shops
from tests.browser.test_browser_copy import KEPT, in_storage, reloaded

ROWS = b"salary,bonus\n1.5,2\n1.7,2.2\n8.5,9\n8.7,9.5\n4.4,4\n"
OTHER = ROWS.replace(b"salary", b"height") + b"5,5\n"


def holds_the_heading(visitor):
    """Whether any token in this entry of the history, or in web storage, has it."""
    stored = visitor.page.evaluate("[history.state, { ...sessionStorage }, { ...localStorage }]")
    tokens = re.findall(r"\b4\.(eN[\w-]+)", json.dumps(stored))
    return any(b"salary" in zlib.decompress(base64.urlsafe_b64decode(token + "==")) for token in tokens)


def test_a_closed_tabs_copy_and_its_edit_go_too(arrive):
    closed = arrive().open().upload("mine.csv", ROWS).view("Table").set_first_cell("9.5").settled()
    visitor = Visitor(closed.page.context, closed.url).open().upload("mine.csv", ROWS).settled()
    closed.page.close()
    assert (in_storage(visitor, "count()"), holds_the_heading(visitor)) == (3, True)
    visitor.forget_it()
    assert (in_storage(visitor, "count()"), holds_the_heading(visitor)) == (0, False)
    reloaded(visitor).shows("This browser no longer has mine.csv")


def test_a_duplicate_forgets_only_its_own(arrive):
    first = arrive().open().upload("mine.csv", ROWS).settled()
    second = first.duplicate()
    second.shows("mine.csv: 5 rows")
    second.upload("yours.csv", OTHER).settled().forget_it()
    assert in_storage(first, "count()") == 1
    first.shows(KEPT)
    reloaded(first).shows("mine.csv: 5 rows")
    reloaded(second).shows("This browser no longer has yours.csv")


def test_rows_on_the_pad_leave_the_history_and_the_course(visitor):
    visitor.open().upload("mine.csv", ROWS).view("Draw").press("Take the current data into the pad")
    visitor.drag(circle(5, 5, 1, 6), "pad")
    visitor.idle().go("k-means").press("Lessons").page.get_by_role("tab", name="My course").click()
    visitor.idle().press("Add ").close_dialog().go("Data").view("Upload")
    reloaded(visitor).shows("Your drawing: ")
    assert holds_the_heading(visitor)

    reloaded(visitor.forget_it()).shows("This browser no longer has your drawing")
    visitor.press("Lessons").shows("needs a forgotten drawing")
    visitor.close_dialog()
    for _ in range(6):
        assert not holds_the_heading(visitor)
        visitor.page.go_back()
        expect(visitor.settled().page.locator(".st-key-header")).to_contain_text("Blobs")


def test_segments_their_names_and_selections_go_with_the_rows(visitor):
    visitor.open().drop("mine.csv", shops()).type("Name of segment 1", "Top salary").colour_by("salary")
    visitor.select("town", "Ayr").press("Make a segment").select("town", "Bath").press("Leave these out")
    visitor.press("Change data").forget_it()
    for _ in range(6):
        assert not holds_the_heading(visitor)
        visitor.page.go_back()
        visitor.settled()
    visitor.page.go_forward()
    reloaded(visitor).shows("This browser no longer has mine.csv")
    assert "Top salary" not in visitor.drop("mine.csv", shops()).segments()["names"]


def test_one_button_clears_every_tab(arrive):
    one = arrive().open().view("Draw")
    one.drag(circle(5, 5, 2, 6), "pad")
    one.idle().upload("mine.csv", ROWS).go("k-means").settled()
    other = Visitor(one.page.context, one.url).open().view("Upload")
    other.shows("This browser still has a file")
    with one.page.expect_navigation(), other.page.expect_event("load"):
        other.press("Clear everything").page.get_by_role("button", name="Yes, clear everything").click()
    for visitor in (one, other):
        expect(visitor.page.locator(".st-key-header")).to_contain_text("Blobs: 400 rows")
        assert (in_storage(visitor.settled(), "count()"), holds_the_heading(visitor)) == (0, False)
    one.page.go_back()
    assert one.settled().view("Draw").drawn == 0
