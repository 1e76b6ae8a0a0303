"""What a tab keeps of its visitor's work, and what the page says that it keeps."""

import json
from base64 import b64decode
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.serving import serve
from lab.course import Course
from lab.lessons import BUILT_IN
from lab.links import to_link
from tests.browser.driver import Visitor, circle

ROWS = b"a,b,c\n1.5,2,0.3\n1.7,2.2,0.1\n8.5,9,0.4\n8.7,9.5,0.1\n4.4,4,0.5\n"
KEPT, REFUSED = "This browser keeps a copy", "This browser refused to keep a copy of mine.csv"
WITH_FILES = """(use) => new Promise((done) => {
    const opening = indexedDB.open("clusterlab");
    opening.onupgradeneeded = () => opening.result.createObjectStore("files", { keyPath: "id" });
    opening.onsuccess = () => {
        const transaction = opening.result.transaction("files", "readwrite");
        const request = use(transaction.objectStore("files"));
        transaction.oncomplete = () => (opening.result.close(), done(request.result));
    };
})"""
REFUSE = """() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = () => { throw new DOMException("Full", "QuotaExceededError"); };
    window.relent = () => { IDBObjectStore.prototype.put = put; };
}"""
NOTE_DIALOG = """new MutationObserver((changes) => {
    const added = changes.flatMap((change) => [...change.addedNodes]);
    window.warned ||= added.some((node) => node.textContent.includes("Connection error"));
}).observe(document.body, { childList: true, subtree: true })"""
NOTE_EXAMPLE = """new MutationObserver(() => {
    window.sawExample ||= document.querySelector(".st-key-header")?.textContent.includes("Blobs");
}).observe(document, { childList: true, subtree: true, characterData: true })"""
# As Safari does after 100 calls in 10 seconds.
LIMIT_HISTORY = """() => {
    history.pushState = history.replaceState = () => { throw new DOMException("Too many", "SecurityError"); };
    window.relent = () => { delete history.pushState; delete history.replaceState; };
}"""


def in_storage(visitor, use):
    return visitor.page.evaluate(f"({WITH_FILES})((files) => files.{use})")


def reloaded(visitor):
    visitor.settled().page.reload()
    return visitor.settled()


def has_k(visitor, k):
    expect(visitor.box("Clusters k")).to_have_value(str(k))


def test_two_tabs_keep_and_forget_each_its_own(arrive):
    one = arrive().open().upload("mine.csv", ROWS).leave_out("c")
    other = Visitor(one.page.context, one.url).open().upload("yours.csv", ROWS + b"5,5,0.2\n").view("Table")
    for value in ("2.5", "3.5", "4.5", "5.5"):
        other.set_first_cell(value).settled()
    reloaded(one).shows("mine.csv: 5 rows, 2 columns")

    one.forget_it().shows("This tab keeps no copy of your file, so a reload would lose it.")
    reloaded(other).shows("yours.csv (edited): 6 rows")
    expect(other.page.get_by_test_id("glide-cell-2-0")).to_have_text("5.5")

    one.view("Table").set_first_cell("9.5").settled().shows("mine.csv (edited)")
    assert in_storage(one, "count()") == 5
    expect_banner = "This tab has no copy of mine.csv (edited), which a reload"
    one.page.context.set_offline(True)
    one.shows(expect_banner)
    other.shows("Your work is kept in this browser")
    one.page.context.set_offline(False)
    one.reconnected().view("Upload").press("Keep a copy").shows(KEPT)
    reloaded(one).shows("mine.csv (edited): 5 rows")
    one.errors.clear()  # The browser reports each request that failed.


def test_a_refusal_is_admitted_and_an_eviction_made_good(visitor):
    visitor.open().page.evaluate(REFUSE)
    visitor.upload("mine.csv", ROWS).shows(REFUSED)
    visitor.page.evaluate("relent()")
    visitor.press("Try again").shows(KEPT)
    in_storage(visitor, "clear()")
    visitor.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    visitor.page.wait_for_timeout(200)
    assert in_storage(visitor.settled(), "count()") == 1
    reloaded(visitor).shows("mine.csv: 5 rows")


def test_the_settings_wait_for_a_missing_file(visitor):
    visitor.open().upload("mine.csv", ROWS).leave_out("c").go("k-means").type("Clusters k", 3).settled()
    visitor.page.evaluate(REFUSE)
    in_storage(visitor, "clear()")
    reloaded(visitor).shows("This browser no longer has mine.csv")
    reloaded(visitor).go("Data").view("Upload").shows("Upload mine.csv again to go on with it.")
    visitor.upload("mine.csv", ROWS).shows("mine.csv: 5 rows, 2 columns")
    has_k(visitor.go("k-means"), 3)


def test_strokes_made_in_an_outage_survive_a_reload(arrive):
    with serve() as first:
        visitor = arrive(first.url).open().view("Draw")
        visitor.drag(circle(8, 5, 3, 12), "pad")
        before = visitor.idle().drawn
        visitor.page.evaluate(NOTE_DIALOG)
    visitor.shows("Your work is kept in this browser")
    visitor.page.wait_for_function("window.warned", timeout=60_000)
    expect(visitor.page.get_by_role("dialog")).to_have_count(0)
    visitor.drag(circle(8, 5, 1, 12), "pad")
    drawn = visitor.drawn
    assert drawn > before
    address = visitor.page.url
    visitor.page.goto("about:blank")  # Or it would reconnect before the reload.
    with serve(port=first.port):
        visitor.open(address).shows(f"Your drawing: {drawn} rows")
        assert reloaded(visitor).drawn == drawn
        visitor.page.close()
    visitor.errors.clear()  # The browser reports each failed attempt to reconnect.


def test_a_course_with_two_files_of_one_name_outlasts_a_reload_and_anothers_link(visitor):
    visitor.open()
    for rows in (ROWS, ROWS + b"5,5,0.2\n"):
        visitor.upload("class.csv", rows).press("Lessons").page.get_by_role("tab", name="My course").click()
        visitor.idle().press("Add ").close_dialog()
    reloaded(visitor).open(to_link(Course("Theirs").adding(BUILT_IN.steps[:1]).opening(), visitor.url))
    visitor.settled().shows("Your course “My course” is set aside")
    reloaded(visitor).press("Lessons").press("Back to this course").close_dialog()
    for name, rows in (("own-1", 5), ("own-2", 6)):
        visitor.page.evaluate("(name) => document.querySelector('.cl-player').widget.openLesson(name)", name)
        visitor.idle().shows(f"class.csv: {rows} rows")


def test_the_toolbar_outlives_a_browser_that_limits_its_history(visitor):
    visitor.open_state("kmeans", k=2).page.evaluate(LIMIT_HISTORY)
    has_k(visitor.type("Clusters k", 5).type("Clusters k", 6).press("Undo"), 5)
    visitor.page.reload()
    has_k(visitor.settled(), 5)
    visitor.page.evaluate(LIMIT_HISTORY)
    stale = visitor.type("Clusters k", 7).page.url
    visitor.page.evaluate("relent()")
    visitor.page.wait_for_function("(stale) => location.href !== stale", arg=stale)
    visitor.page.go_back()
    has_k(visitor, 5)


def with_the_copy_of(visitor, sample, page):
    """The samples were made by the releases that they are named after: never regenerate them."""
    frozen = json.loads((Path(__file__).parent / "frozen" / f"{sample}-tab.json").read_text("utf-8"))
    visitor.forget()
    for storage in ("sessionStorage", "localStorage"):
        visitor.page.evaluate(f"(all) => Object.assign({storage}, all)", frozen.get(storage, {}))
    for file in frozen["files"]:
        content = b64decode(file["base64"]) if "base64" in file else file["content"].encode()
        blob = f"new Blob([new Uint8Array({list(content)})])"
        in_storage(visitor, f"put({{ id: '{file['id']}', content: {blob}, time: Date.now() }})")
    visitor.page.evaluate(f"(state) => history.replaceState(state, '', '/{page}')", frozen["history"])
    visitor.page.reload()
    return frozen


def test_the_copy_of_format_4_has_the_segments_and_the_selection(visitor):
    frozen = with_the_copy_of(visitor, "format-4", "segments")
    seen = visitor.segments()
    assert (seen["sizes"], seen["chips"], seen["names"][0]) == (
        frozen["sizes"],
        frozen["chips"],
        frozen["name"],
    )


@pytest.mark.parametrize(("sample", "step"), [("release-0.1", "On my file"), ("format-3", "1. k-means")])
def test_the_copy_that_a_release_kept_comes_back(visitor, sample, step):
    frozen = with_the_copy_of(visitor, sample, "kmeans")
    has_k(visitor.settled(), 3)
    visitor.shows("mine.csv: 5 rows, 2 columns")
    assert visitor.go("Data").view("Draw").drawn == frozen["drawn"]
    reloaded(visitor).press("Lessons").shows(step)
    expect(visitor.page.get_by_text("lacks the rows")).to_have_count(0)


def test_a_reload_shows_nothing_but_the_wait_until_the_work_is_back(arrive):
    visitor = arrive().open().drop("mine.csv", ROWS)
    visitor.page.add_init_script(NOTE_EXAMPLE)
    reloaded(visitor).shows("mine.csv: 5 rows")
    assert not visitor.page.evaluate("window.sawExample")

    visitor.press("Change data").forget_it()
    reloaded(reloaded(visitor)).shows("Upload mine.csv again to go on with it.")
    assert not visitor.page.evaluate("window.sawExample")
    visitor.drop("mine.csv", ROWS).shows("mine.csv: 5 rows")


def test_a_reload_that_overtakes_the_copy_says_so(visitor):
    visitor.open().settled().page.evaluate("void (indexedDB.open = () => ({}))")  # It never answers.
    visitor.drop("mine.csv", ROWS).page.reload()
    visitor.settled().shows("reloaded before this browser had a copy of mine.csv")
    expect(visitor.page.locator("h1")).to_have_text("Cluster Lab")
